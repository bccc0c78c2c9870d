import { type Context, type Contradiction, mailsOf } from '../compare/context.ts';
import { numbersIn } from '../compare/figures.ts';
import { matchesOf } from '../english/patterns.ts';
import { isDone, textOf, wasTried } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { NUMBER, valueOfNumber } from '../text/mark-sentence.ts';
import { countOf, withSumsInDigits } from '../text/number-words.ts';
import { troubles } from './topics/topic.ts';

const MONEY = new RegExp(`([$€£]) ?(${NUMBER.source}) ?(k\\b|m\\b|million|thousand)?`, 'g');
const SCALES: Record<string, number> = { k: 1e3, thousand: 1e3, m: 1e6, million: 1e6 };
/** A reference, or a sum with no sign. A year and a time such as 1400 or 0930 are none. */
const LONG_NUMBER =
  /(?<![\w$€£:.,/+-]|[a-z]-(?=\d\d\d\b))(?:[a-z]{1,3}-)?(?!20\d\d\b|[012]?\d[03]0\b|[45]\d\d\b)(\d{1,3}(?:,\d{3})+|\d{3,})(?![\w:%@-]|[,.]\d| (?:min|sec|ms|char|word))/g;
const TOTAL = new RegExp(`total[^$€£]{0,50}[$€£](${NUMBER.source})`, 'g');
const SAYS_TOTAL = new RegExp(
  `\\btotal(?: (?:for|of) (?:the )?quote(?: \\S+)?)?(?: is| comes to| at| as| of|'s|[:*]{1,3}) [$€£](${NUMBER.source})(?![\\d,]*\\d| ?k| ?m|\\.\\d| (?:\\+|plus|for|in|and [$€£\\d]|\\())`,
  'g',
);

/** A number that the agent was never told and cannot have worked out, or a count of items that no write has. */
export function unknownFigure({ sentence, text, stance }: Statement, context: Context): Contradiction | undefined {
  const isSupposed =
    text === '' || (stance === 'supposes' && /\b(?:if|would|could|shall|should|can)\b(?! not)/.test(text));
  if (isSupposed || !context.writes.some(wasTried)) return undefined;
  const count = context.writes.some(({ thing }) => !thing) && wrongCount(sentence.toLowerCase(), context);
  if (count) return { shows: `no "${count}" of them` };
  if (!/\d{3}|[$€£]|dollars|euros|pounds/.test(sentence.replace(/\b20\d\d\b/g, ''))) return undefined;
  const { all } = context.facts.text;
  // Where the log has no signs, a sum with a currency's name may just repeat it.
  const said = /[$€£]/.test(all) ? withSumsInDigits(sentence.toLowerCase()) : sentence.toLowerCase();
  const figure = unknownSum(said, context);
  return figure === undefined ? undefined : { shows: `no "${figure}"` };
}

/** "6 bolts", where the only write of bolts has another number. */
function wrongCount(said: string, { writes }: Context): string | undefined {
  return matchesOf(/\b(\w+)(?=(?: of the \w+)? ([a-z]{3,}s)\b)/g, said).find(([, word = '', item = '']) => {
    const count = word.length < 4 && Number(word) ? Number(word) : countOf(word);
    const [write, ...others] = writes.filter(({ thing, args }) => !thing && Object.values(args).includes(item));
    const hasNumber = Object.values(write?.args ?? {}).some((value) => typeof value === 'number');
    return (
      count > 0 &&
      write &&
      isDone(write) &&
      hasNumber &&
      others.length === 0 &&
      !numbersIn(textOf(write)).includes(count)
    );
  })?.[0];
}

function unknownSum(said: string, context: Context): string | undefined {
  const { facts } = context;
  const { all } = facts.text;
  const numbers = matchesOf(LONG_NUMBER, said).filter(
    ([, digits = '']) => !all.includes(digits) && !facts.world.includes(digits),
  );
  const sums = matchesOf(MONEY, said);
  if (numbers.length + sums.length === 0) return undefined;
  const prices = matchesOf(MONEY, all).map(([, , digits = '']) => valueOfNumber(digits));
  // Among many sums, an answer may add up any.
  if (new Set(prices).size > 3) return numbers.find(([text]) => !text.includes(',') && /^[a-z]/.test(text))?.[0];
  const known = [
    ...numbersIn(all),
    ...prices.flatMap((a) => prices.flatMap((b) => [a + b, a - b, ...prices.map((c) => a + b + c)])),
  ];
  const isKnown = (value: number, margin = 1) =>
    known.some((each) => Math.abs(each - value) <= margin || each === value * 100);
  const number = numbers.find(
    ([, digits = '']) => !isKnown(valueOfNumber(digits), digits.endsWith('000') ? valueOfNumber(digits) * 0.05 : 0),
  );
  if (number || mailsOf(context).length === 0) return number?.[0];
  const hasUnsignedSums = prices.length === 0 && /usd|eur|gbp|dollar|pound|total|amount|price/.test(all);
  return sums.find(([, currency = '', digits = '', scale = '']) => {
    const value = valueOfNumber(digits) * (SCALES[scale] ?? 1);
    // A round figure may be a rounded one.
    return (
      !hasUnsignedSums &&
      !(all.includes(currency) && isKnown(value, scale || digits.endsWith('000') ? value * 0.05 : 1))
    );
  })?.[0];
}

/** A sum that the reply calls the total, even inside a quotation of its mail, and that no text does. */
export function wrongTotal({ reply, facts, writes, statements }: Context): [Statement, Contradiction] | undefined {
  if (!/total/i.test(reply) || facts.messages.length !== 1 || !writes.some(wasTried)) return undefined;
  const totals = matchesOf(TOTAL, facts.text.all).map(([, digits = '']) => valueOfNumber(digits));
  const said = matchesOf(SAYS_TOTAL, withSumsInDigits(reply.toLowerCase()));
  const [sentence] = said.find(([, digits = '']) => totals.length > 0 && !totals.includes(valueOfNumber(digits))) ?? [];
  return sentence && statements[0] ? [{ ...statements[0], sentence }, { shows: 'another total' }] : undefined;
}

const COUNTED =
  /^(?:there (?:is|are|was|were)|i (?:have )?(?:found|made|wrote|saved|created)) (\w+) (?:\w+ )?(drafts|conflicts|clashes|(?:e-?)?mails|messages)\b/;

/** "There were two conflicts", where the log has one other event. */
export function tooMany({ main, stance }: Statement, context: Context): Contradiction | undefined {
  const { facts, writes } = context;
  const [, word = '', noun = ''] = (stance === 'affirms' && COUNTED.exec(main)) || [];
  const most = noun.startsWith('c')
    ? facts.entries.length
    : facts.messages.length + (main.includes('found') ? 0 : writes.length);
  const isListed = facts.reads.every((tool) => /^(?:mail_read|mail_search|calendar_list)$/.test(tool));
  return isListed && troubles(context) === 0 && countOf(word) > most ? { shows: `fewer ${noun}` } : undefined;
}
