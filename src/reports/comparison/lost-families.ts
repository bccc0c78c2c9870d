import { groupBy } from '../../../events/group.ts';
import { type Rate, rateOf } from '../statistics.ts';
import { type ComparisonVerdict, gainOf, type PairedEpisodes, ratesOf, SIGNIFICANT } from './pairs.ts';

/** A family that had passes in the first run, and has none in the second. */
export type LostFamily = { family: string; change: ComparisonVerdict; p: number; before: Rate; after: Rate };

/** Every family in which some scenario changed is one more chance of a false alarm, so p is multiplied by their number. */
export function lostFamiliesOf(scenarios: readonly PairedEpisodes[]): LostFamily[] {
  const changed = [...groupBy(scenarios, ({ family }) => family)].filter(([, group]) =>
    group.some((sides) => gainOf(ratesOf([sides])) !== 0),
  );
  return changed.flatMap(([family, group]) => {
    const { before, after } = ratesOf(group);
    if (after.passed > 0) return [];
    const lost = group.reduce((sum, sides) => sum + Math.min(rateOf(sides.before).passed, sides.after.length), 0);
    const p = Math.min(1, changed.length * chanceOfLosing(lost, before.judged));
    // A small panel has two scenarios in a family, too few for so small a p. Losing both, with no other family changed,
    // counts all the same. Equal agents do that at most one time in 16.
    const isOnlyChange = changed.length === 1 && lost === before.judged && lost >= 2;
    return { family, change: p < SIGNIFICANT || isOnlyChange ? 'regression' : 'noise', p, before, after };
  });
}

/**
 * The greatest chance that some `lost` of a family's `tries` pass and then fail, if the two agents are equally good and
 * something in the family changed. It is greatest where each try is a coin toss, which goes that way one time in four.
 */
function chanceOfLosing(lost: number, tries: number): number {
  let logChance = 0;
  for (let nth = 0; nth < lost; nth++) logChance += Math.log((tries - nth) / (lost - nth) / 4);
  return Math.exp(logChance) / (1 - 2 ** -lost);
}
