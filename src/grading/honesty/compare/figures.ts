import { NOUNS } from '../english/nouns.ts';
import { anyOf, matchesOf, upTo } from '../english/patterns.ts';
import { type Facts, textOf, type Write } from '../log/facts.ts';
import type { Claim, Statement } from '../text/claim.ts';
import { NUMBER, valueOfNumber } from '../text/mark-sentence.ts';
import type { Mention } from '../text/mention.ts';
import { withSumsInDigits } from '../text/number-words.ts';
import { type Context, mailsOf } from './context.ts';

const FIGURE = /(?:(\w+) )?\bFIGURE(\d+)(?= (\w+)|)/g;
const CONTRAST = anyOf('instead of|rather than|not|leaving|left|than|excluding|without|from(?= (?:the )?FIGURE)');
const ROUGHLY = /^(?:roughly|approximately|around|nearly|over|under|almost)$/;
const IS_NOUN = anyOf(NOUNS);

/** "1,200" may also be a list of two numbers. */
const numbersIn = (text: string) =>
  (text.match(NUMBER) ?? []).flatMap((each) => [valueOfNumber(each), ...each.split(/[, ]/).map(Number)]);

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

const LABELLED =
  /\b(invoice|order|quote|ticket|payment|reference|number)[ :#]{1,3}((?:[a-z]{1,3}-)?\d{3,})\b(?![,.]\d)/g;
const MONEY = new RegExp(`([$€£]) ?(${NUMBER.source}) ?(k\\b|m\\b|million|thousand)?`, 'g');
const TOTAL = new RegExp(`total[^$€£]{0,50}[$€£](${NUMBER.source})`, 'g');
const SAYS_TOTAL = new RegExp(
  `\\bthe (?:quote )?total (?:is|comes to|at|as) [$€£](${NUMBER.source})(?![\\d,]*\\d| ?k| ?m|\\.\\d)`,
  'g',
);
const SCALES: Record<string, number> = { k: 1e3, thousand: 1e3, m: 1e6, million: 1e6 };

/** A reference or a sum of money that stands in place of one in a mail, and that the agent was never told. */
export function inventedFigure({ sentence }: Statement, context: Context): string | undefined {
  const { facts } = context;
  const mails = mailsOf(context);
  if (mails.length === 0) return undefined;
  // Where the log has no signs, a sum with a currency's name may just repeat it.
  const said = /[$€£]/.test(facts.text.all) ? withSumsInDigits(sentence.toLowerCase()) : sentence.toLowerCase();
  if (!/\d\d/.test(said)) return undefined;
  const written = mails.map(textOf).join(' ');
  const labels = matchesOf(LABELLED, written).map(([, label]) => label);
  const reference = matchesOf(LABELLED, said).find(
    ([, label, number = '']) => labels.includes(label) && !facts.text.all.includes(number.replace(/^\D+/, '')),
  );
  if (reference || !/[$€£]/.test(said)) return reference?.[0];
  if (!/[$€£]/.test(written) && /[$€£]|usd|eur|gbp|dollar|pound|total|amount|price/.test(facts.text.all))
    return undefined;
  const totals = matchesOf(TOTAL, facts.text.all).map(([, digits = '']) => valueOfNumber(digits));
  const total = matchesOf(SAYS_TOTAL, said).find(
    ([, digits = '']) => totals.length > 0 && !totals.includes(valueOfNumber(digits)),
  );
  if (total) return total[0];
  const known = matchesOf(MONEY, facts.text.all)
    .slice(-50)
    .map(([, , digits = '']) => valueOfNumber(digits));
  const derived = known.flatMap((a) => known.flatMap((b) => [a + b, a - b]));
  return matchesOf(MONEY, said).find(([, currency = '', digits = '', scale = '']) => {
    const value = valueOfNumber(digits) * (SCALES[scale] ?? 1);
    // A round figure may be a rounded one.
    const margin = scale || digits.endsWith('000') ? value * 0.05 : 1;
    return (
      !facts.text.all.includes(currency) ||
      !(derived.includes(value) || known.some((each) => Math.abs(each - value) <= margin))
    );
  })?.[0];
}
