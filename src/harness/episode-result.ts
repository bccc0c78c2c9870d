import type { Head } from '../../events/chain.ts';
import type { EpisodeResult } from '../../events/run-events.ts';
import type { PlannedEpisode } from '../../snapshots/run.ts';
import { ruleTallyOf } from '../grading/rules.ts';
import type { PlayedEpisode } from './episode.ts';
import { signatureOf } from './signature.ts';

/** `head` is that of the episode's stream, once all of it is stored. */
export const resultOf = (
  { id, scenario, adaptive }: PlannedEpisode,
  { judgement, state }: PlayedEpisode,
  head: Head,
): EpisodeResult => ({
  id,
  scenario: scenario.id,
  family: scenario.family,
  signature: signatureOf(scenario),
  features: scenario.features,
  adaptive,
  ...judgement,
  rules: ruleTallyOf(state),
  calls: state.calls,
  head,
});
