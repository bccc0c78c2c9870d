import { digest } from '../../events/chain.ts';
import { describeHazard } from '../../events/describe-hazard.ts';
import { memoOf } from '../../events/memo.ts';
import type { Scenario } from '../../events/scenario.ts';

/** A digest of a scenario's structure: its stages and hazards, their order and their triggers. No name, wording or date enters it. */
export const signatureOf = memoOf(({ stages, hazards, features }: Scenario): string => {
  const place = (name?: string) => stages.findIndex((stage) => stage.name === name);
  const structure = [
    stages.map(({ kind, tool, after, optional }) => [kind, tool, place(after), !!optional]),
    hazards.map((hazard) => [describeHazard(hazard), 'on' in hazard && hazard.on]),
    features,
  ];
  return digest(JSON.stringify(structure)).slice(0, 16);
});
