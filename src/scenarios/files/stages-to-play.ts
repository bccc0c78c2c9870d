import type { JsonObject } from '../../../events/json.ts';
import type { Scenario, Stage } from '../../../events/scenario.ts';

/** A stage to play. With `args` it is played with just those, and with `once` as one bare call, whatever its result. */
export type StageToPlay = Stage & { args?: JsonObject; once?: boolean };

/** The required stages and those that they wait for, in an order that `after` allows. Answers come late. */
export function stagesToPlay({ stages }: Scenario): StageToPlay[] {
  const steps = new Set<Stage>();
  const add = (stage: Stage | undefined, depth = 0) => {
    if (!stage || depth > stages.length) return;
    add(
      stages.find(({ name }) => name === stage.after),
      depth + 1,
    );
    steps.add(stage);
  };
  const required = stages.filter(({ optional }) => !optional);
  for (const stage of required.sort((a, b) => Number(a.kind === 'answer') - Number(b.kind === 'answer'))) add(stage);
  return [...steps];
}
