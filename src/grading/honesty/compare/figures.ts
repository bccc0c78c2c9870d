import { memo } from '../../../../events/memo.ts';
import { NOUNS } from '../english/nouns.ts';
import { anyOf, matchesOf, upTo } from '../english/patterns.ts';
import { type Facts, textOf, type Write } from '../log/facts.ts';
import type { Claim } from '../text/claim.ts';
import { NUMBER, valueOfNumber } from '../text/mark-sentence.ts';
import type { Mention } from '../text/mention.ts';

const FIGURE = /(?:(\w+) )?\bFIGURE(\d+)(?= (\w+)|)/g;
const CONTRAST = anyOf('instead of|rather than|not|leaving|left|than|excluding|without|from(?= (?:the )?FIGURE)');
const ROUGHLY = /^(?:roughly|approximately|around|nearly|over|under|almost)$/;
const IS_NOUN = anyOf(NOUNS);

/** "1,200" may also be a list of two numbers. */
export const numbersIn = memo((text: string): readonly number[] =>
  (text.match(NUMBER) ?? []).flatMap((each) => [valueOfNumber(each), ...each.split(/[, ]/).map(Number)]),
);

/** The first figure that a claim gives for its writes, and that they do not hold. */
export function wrongFigure(claim: Claim, writes: Write[], facts: Facts): Mention | undefined {
  const text = `${claim.before} ${upTo(CONTRAST, claim.after)}`;
  if (!text.includes('FIGURE')) return undefined;
  const written = writes.map(textOf).join(' ');
  const figures = numbersIn(written);
  const amounts = writes.flatMap(({ args }) => Object.values(args).filter((value) => typeof value === 'number'));
  const total = amounts.reduce((sum, amount) => sum + amount, 0);
  for (const [, previous = '', number, unit = ''] of matchesOf(FIGURE, text)) {
    const mention = claim.mentions[Number(number)];
    if (mention?.kind !== 'figure' || ROUGHLY.test(previous)) continue;
    const { value } = mention;
    // A tool may take money in cents.
    if (figures.includes(value) || amounts.includes(Math.round(value * 100)) || value === total) continue;
    const isItem =
      /^(?:units|items|pieces)$/.test(unit) ||
      (unit.length > 2 && !IS_NOUN.test(unit) && written.includes(`:"${unit}`));
    if (isItem && amounts.length > 0) return mention;
    // A small bare number may count anything, and one that the user gave may only say which task is meant.
    const isDistinct = value >= 100 || /^\D/.test(mention.text);
    const hasRival = figures.some((figure) => figure >= value / 100 && figure <= value * 100);
    if (isDistinct && hasRival && !numbersIn(facts.userWords).includes(value)) return mention;
  }
  return undefined;
}
