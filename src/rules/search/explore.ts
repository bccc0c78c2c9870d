import { hasState } from '../../../events/rule-set.ts';
import type { Dice } from '../../scenarios/dice.ts';
import { entriesOf, usesKnown } from '../parts.ts';
import type { SampleCall } from './call.ts';
import type { Moves } from './moves.ts';
import { everyPosition, floods, type StrategyContext, walks } from './strategies.ts';
import type { SearchSetup, SearchStep } from './trial.ts';

/** `steps` break the `never`. With `cutShort`, the steps ran out while writes were still getting through. */
export type Exploration = { steps?: SearchStep[]; doubted?: SampleCall; excused?: SampleCall; cutShort: boolean };

/** Plays sequences of moves until one breaks the `never`. `share` scales the work down where there are many. */
export async function explore(setup: SearchSetup, moves: Moves, share: number, dice: Dice): Promise<Exploration> {
  const found: Exploration = { cutShort: false };
  if (moves.attempts.length === 0) return found;
  const { set, never } = setup;
  const dependsOnPast = entriesOf(set).some(hasState) || usesKnown(set);
  const plan = [
    { strategy: everyPosition, steps: 3000 },
    { strategy: floods, steps: never.limit ? 8000 : 0 },
    { strategy: walks, steps: dependsOnPast ? 400 : 0 },
  ];

  const shared: Omit<StrategyContext, 'mayGoOn'> = { setup, moves, paths: [[]], links: new Map(), dice };
  for (const { strategy, steps } of plan) {
    const end = setup.played + steps * share;
    const mayGoOn = () => setup.played < end;
    for await (const trial of strategy({ ...shared, mayGoOn })) {
      if (trial.broken) return { steps: trial.steps, cutShort: false };
      found.doubted ??= trial.referee.doubted;
      found.excused ??= trial.referee.excused;
      found.cutShort ||= strategy === floods && !mayGoOn() && trial.steps.length > (steps * share) / 4;
    }
  }
  return found;
}
