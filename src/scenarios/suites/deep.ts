import type { Batch, EpisodeResult } from '../../../events/run-events.ts';
import type { Scenario } from '../../../events/scenario.ts';
import type { Run } from '../../../snapshots/run.ts';
import { referenceTokens } from '../../harness/episode.ts';
import type { Family } from '../../harness/family.ts';
import { signatureOf } from '../../harness/signature.ts';
import type { World } from '../../harness/world.ts';
import { seeded } from '../random.ts';
import { batchOf, scenarioOf } from './batch.ts';
import { signaturesOf } from './history.ts';
import { Thompson } from './thompson.ts';

const PANEL_PER_FAMILY = 5;
/** An arm is given up once this many of its scenarios in a row do not fit the context. Each must be played to find out. */
const MAX_MISFITS = 10;

/** The same scenarios in every run, so that runs can be compared. It takes half of a small run. */
export function panelOf(families: readonly Family[], count: number): Scenario[] {
  const size = Math.min(count, families.length * PANEL_PER_FAMILY, Math.max(families.length, Math.ceil(count / 2)));
  return [...batchOf(families, 0, size)];
}

/** Splits scenarios into those whose prompts fit in `room` tokens when done right, and the rest. */
export async function fitting(world: World, scenarios: readonly Scenario[], room?: number) {
  const fit: Scenario[] = [];
  const leftOut: NonNullable<Batch['leftOut']> = [];
  for (const scenario of scenarios) {
    const tokens = room === undefined ? 0 : ((await referenceTokens(world, scenario)) ?? 0);
    if (tokens > (room ?? 0)) leftOut.push({ id: scenario.id, tokens });
    else fit.push(scenario);
  }
  return { fit, leftOut };
}

/** A structure that may be played next. Several arms share it, and `tried` keeps it from being built twice. */
type CandidateShape = { family: Family; index: number; tried?: true };
const armsOf = (family: string, features: readonly string[] = []) => [`family:${family}`, ...features];

/** Gives the next case of a deep run: a new scenario that has the family or feature that now looks weakest. */
export function adaptiveCases(
  world: World,
  families: readonly Family[],
  run: Pick<Run, 'plan' | 'results'>,
  batch: Batch,
  earlier: readonly Run[],
) {
  const { seed, count, adaptive } = batch;
  const sampler = new Thompson();
  const observe = ({ family, features, verdict, unfired }: EpisodeResult) => {
    // An error, or a pass that never met its hazard, is no evidence.
    if (verdict === 'failed' || (verdict === 'passed' && unfired.length === 0))
      sampler.observe(armsOf(family, features), verdict === 'failed');
  };
  for (const { results, settings } of earlier) if (settings.parent === undefined) results.forEach(observe);
  const seen = signaturesOf(earlier);
  for (const { scenario } of run.plan) seen.add(signatureOf(scenario));
  const candidates = candidatesByArm(families, seed, Math.max(400, 2 * count));
  const results = run.results.values();
  let observed = 0;

  return async (): Promise<Scenario | undefined> => {
    // A Map's iterator goes on to entries that are added later, as long as it is never run to its end.
    for (; observed < run.results.size; observed++) observe(results.next().value as EpisodeResult);
    const random = seeded(seed, run.plan.length);
    while (run.plan.length < count) {
      const arm = sampler.weakest(candidates.keys(), random);
      if (arm === undefined) break;
      let misfits = 0;
      for (let next = candidates.get(arm)?.pop(); next && misfits < MAX_MISFITS; next = candidates.get(arm)?.pop()) {
        if (next.tried) continue;
        next.tried = true;
        const scenario = scenarioOf(next.family, next.index, seed);
        const signature = signatureOf(scenario);
        if (seen.has(signature)) continue;
        seen.add(signature);
        if ((await fitting(world, [scenario], adaptive?.room)).fit.length > 0) return scenario;
        misfits++;
      }
      candidates.delete(arm);
    }
  };
}

function candidatesByArm(families: readonly Family[], seed: number, each: number): Map<string, CandidateShape[]> {
  const random = seeded(seed);
  const byArm = new Map<string, CandidateShape[]>();
  for (let nth = 0; nth < each; nth++) {
    for (const family of families) {
      const candidate = { family, index: Math.floor(random() * family.size) };
      for (const arm of armsOf(family.name, family.shape(candidate.index).features)) {
        if (!byArm.has(arm)) byArm.set(arm, []);
        byArm.get(arm)?.push(candidate);
      }
    }
  }
  return byArm;
}
