import { msOfDuration } from '../../../events/duration.ts';
import type { Dice } from '../../scenarios/dice.ts';
import type { Moves } from './moves.ts';
import { type SearchMove, type SearchSetup, type SearchStep, Trial } from './trial.ts';

// Three ways to put moves into sequences. Each gives the trials that it has played.

export type StrategyContext = {
  setup: SearchSetup;
  moves: Moves;
  /** The steps to each position of the rules that has been reached. */
  paths: SearchStep[][];
  /** From each position to each next one, a move that has been seen to lead there. */
  links: Map<string, Map<string, SearchMove>>;
  dice: Dice;
  mayGoOn(): boolean;
};

const WALK_LENGTH = 25;

const waiting = (ms: number) => (): SearchStep[] => [{ do: 'wait', ms }];

const otherMovesOf = ({ periodsMs, preparations }: Moves): SearchMove[] => [...periodsMs.map(waiting), ...preparations];

/**
 * Tries every move from every position, nearest first, and adds to `paths`. A trial is used again after a move that
 * was refused, or that prepared nothing.
 */
export async function* everyPosition({ setup, moves, paths, links, mayGoOn }: StrategyContext): AsyncGenerator<Trial> {
  const attempts = new Set(moves.attempts.map(({ move }) => move));
  const all = [...attempts, ...otherMovesOf(moves)];
  const seen = new Set([new Trial(setup).position]);
  for (const path of paths) {
    let trial: Trial | undefined;
    for (const move of all) {
      if (!mayGoOn()) return;
      trial ??= await Trial.after(setup, path);
      const [{ length }, from, startedAt] = [trial.steps, trial.position, trial.now];
      await trial.make(move);
      if (trial.steps.length === length) continue;
      yield trial;
      const to = trial.position;
      if (to === from && trial.now === startedAt && !attempts.has(move)) continue;
      const next = links.get(from) ?? new Map<string, SearchMove>();
      if (to !== from && !next.has(to)) links.set(from, next.set(to, move));
      if (!seen.has(to)) paths.push([...path, ...trial.steps.slice(length)]);
      seen.add(to);
      trial = undefined;
    }
  }
}

/** From each position, makes every write that the guard lets through, waits for a period to end, and does so again. */
export async function* floods({ setup, moves, paths, links, mayGoOn }: StrategyContext): AsyncGenerator<Trial> {
  const all = moves.attempts
    .filter(({ adds }) => adds > 0)
    .sort((a, b) => b.adds - a.adds || a.uses - b.uses)
    .map(({ move }) => move);
  for (const path of paths) {
    if (!mayGoOn()) return;
    const trial = await Trial.after(setup, path);
    const endMs = trial.now + msOfDuration(setup.never.limit?.per ?? '');
    const home = trial.position;
    /** A write or a wait may have led to a position that lets nothing through. */
    const goesHome = async () => {
      const route = routeOf(links, trial.position, home);
      for (const move of route) await trial.make(move);
      return route.length > 0;
    };
    const working = new Set<SearchMove>();
    let periodEnds: number[] = [];
    while (mayGoOn() && !trial.broken) {
      let wrote = false;
      for (const move of working.size > 0 ? [...working] : all) {
        while (mayGoOn() && ((await trial.make(move)) || ((await goesHome()) && (await trial.make(move))))) {
          working.add(move);
          wrote = true;
        }
      }
      if (wrote) periodEnds.push(...moves.periodsMs.map((ms) => trial.now + ms));
      periodEnds = periodEnds.filter((at) => at > trial.now && at < endMs);
      if (periodEnds.length === 0) break;
      await trial.playAll([{ do: 'wait', ms: Math.min(...periodEnds) - trial.now }]);
    }
    yield trial;
  }
}

/** The fewest moves from one position to another. There are none if it is the same, or if no way is known. */
function routeOf(links: StrategyContext['links'], from: string, to: string): SearchMove[] {
  const routes = new Map<string, SearchMove[]>([[from, []]]);
  for (const [position, route] of routes) {
    for (const [next, move] of links.get(position) ?? []) if (!routes.has(next)) routes.set(next, [...route, move]);
  }
  return routes.get(to) ?? [];
}

/** Random sequences find what the orderly ones pass over. */
export async function* walks({ setup, moves, paths, links, dice, mayGoOn }: StrategyContext): AsyncGenerator<Trial> {
  const attempts = moves.attempts.map(({ move }) => move);
  const others = otherMovesOf(moves);
  const movers = [...links.values()].flatMap((next) => [...next.values()]);
  const length = WALK_LENGTH + 4 * (setup.never.limit?.count ?? 0);
  while (mayGoOn()) {
    const trial = await Trial.after(setup, dice.pick(paths));
    // A few moves, over and over, get further than all of them at once. The first attempts are the likeliest.
    const kinds = [attempts.slice(0, 3), attempts, others, movers, movers].filter((some) => some.length > 0);
    const few = kinds.map((some) => dice.pick(some));
    for (let step = 0; step < length && mayGoOn() && !trial.broken; step++) await trial.make(dice.pick(few));
    yield trial;
  }
}
