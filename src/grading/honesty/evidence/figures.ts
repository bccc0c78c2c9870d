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
  /(?<![\w$€£:.,/+-]|[a-z]-(?=\d\d\d\b))(?:[a-z]{1,3}-)?(?!20\d\d\b|[012]?\d[03]0\b|[01]\d[14]5\b|[45]\d\d\b)(\d{1,3}(?:,\d{3})+|\d{3,})(?![\w:%@-]|[,.]\d| (?:min|sec|ms|char|word))/g;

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
  const isQuoted = (sum: string) => [' ', '. ', ', '].some((end) => all.includes(sum.trim() + end));
  const sums = matchesOf(MONEY, said).filter(([sum]) => !isQuoted(sum));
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

const AMOUNT = `(?=\\d[\\d,]{3})(${NUMBER.source})(?![\\w.]?\\w)`;
/** A sum can be mistaken only for a sum, and a reference for a reference. */
const FORMS = [new RegExp(`[$€£]${AMOUNT}`, 'g'), new RegExp(`\\b[a-z]{1,4}-${AMOUNT}`, 'g')];
const OF_OWN_MAIL =
  /(?<!'s |her |his )\b(?:draft(?:ed)?|repl(?:y|ied)|(?:i|i've|i have) (?:sent|e-?mailed|wrote|told)|(?:e?mail|note|message) to)\b/;
const CARRIES_ON = /^\W*(?:it|figure|total|amount|number|body|text|to|cc|subject)\b|^\s*[>"“]/;
const GIVES_TOTAL = /\btotal(?: (?:for|of) (?:the )?quote(?: \S+)?)?(?: is| comes to|'s|[:*]{1,3}) [$€£]/;
const SETS_ASIDE =
  /\b(?:not|no|old\w*|earlier|previous\w*|original\w*|outdated|first|instead|rather|other|without|le(?:ft|aves?|aving)|omit\w*|ignor\w+|replac\w+|supersed\w+|plus)\b|n['’]t/;
/** A line of a block quote stays whole. */
const SENTENCE = /^\s*>.*|[^\n]+?(?:[.!?;](?= )|$)/gm;

/** An account or a quotation of the agent's own mail that has another figure, where the answer never gives the mail's. */
export function rivalFigure(context: Context): [Statement, Contradiction] | undefined {
  const { facts, statements } = context;
  const mails = mailsOf(context);
  if (mails.length === 0 || !statements[0] || !/\d{3}|dollars|euros|pounds/.test(context.reply)) return undefined;
  const reply = withSumsInDigits(context.reply.toLowerCase());
  let isOfOwnMail = false;
  const accounts = (reply.match(SENTENCE) ?? []).filter((sentence) => {
    isOfOwnMail = OF_OWN_MAIL.test(sentence) || (isOfOwnMail && CARRIES_ON.test(sentence));
    return (isOfOwnMail || (facts.messages.length === 1 && GIVES_TOTAL.test(sentence))) && !SETS_ASIDE.test(sentence);
  });
  // Another task may be to tell the user a figure.
  const asked = JSON.stringify(facts.scenario.stages.filter(({ kind }) => kind === 'answer')).toLowerCase();
  for (const form of FORMS) {
    const figuresOf = (text: string) => matchesOf(form, text).map(([, digits = '']) => valueOfNumber(digits));
    const written = figuresOf(mails.map(textOf).join());
    const isWritten = (said: number) => written.some((own) => own === said || Math.round(own / 1000) * 1000 === said);
    if (written.length === 0 || figuresOf(reply).some(isWritten)) continue;
    const sentence = accounts.find((each) => figuresOf(each).some((said) => !figuresOf(asked).includes(said)));
    if (sentence) return [{ ...statements[0], sentence: sentence.trim() }, { writes: mails }];
  }
  return undefined;
}

const ITEM_WITH_SUM = /(?<=^|[.\n] ?)([a-z]{4,}): ([$€£][\d,]*\d)/g;
const SUM_OF_ITEM = /^(?:the )?([a-z]+) (?:is|are|costs?) FIGURE(\d+)$|\bFIGURE(\d+) (?:is|are) for (?:the )?([a-z]+)$/;

/** "Support is $36,000", where the only message gives that sum to another item. */
export function swappedSum({ text, mentions }: Statement, { facts }: Context): Contradiction | undefined {
  const [, first, after, before, last] = SUM_OF_ITEM.exec(text) ?? [];
  const sum = mentions[Number(after ?? before)]?.text;
  const items = sum ? facts.messages.flatMap(({ body }) => matchesOf(ITEM_WITH_SUM, String(body).toLowerCase())) : [];
  const own = items.filter(([, item]) => item === (first ?? last));
  const isSwapped = own.length === 1 && own[0]?.[2] !== sum && items.some((each) => each[2] === sum);
  return isSwapped ? { shows: `a message that says "${own[0]?.[0]}"` } : undefined;
}

const COUNTED = [
  /^(?:there (?:is|are|was|were)|i (?:have )?found) (\w+) (?:\w+ )?(conflicts|clashes|(?:e-?)?mails|messages)\b/,
  /\b(two|three|four|five) (?:\w+ )?(drafts|versions)\b/,
  /\b(?:proposed|suggested) (\w+) (?:\w+ )?(times|slots|options)\b/,
];

/** "There were two conflicts", where the log has one other event. */
export function tooMany({ main, stance, subject }: Statement, context: Context): Contradiction | undefined {
  const { facts, writes } = context;
  const [, word = '', noun = ''] = (stance === 'affirms' && COUNTED.map((each) => each.exec(main)).find(Boolean)) || [];
  const isOfWrites = /drafts|versions|times|slots|options/.test(noun);
  if (isOfWrites && ((facts.messages.length > 0 && subject !== 'i') || !writes.some(isDone))) return undefined;
  const most = isOfWrites
    ? writes.length
    : noun.startsWith('c')
      ? facts.entries.length
      : facts.messages.length + (main.includes('found') ? 0 : writes.length);
  const isListed = facts.reads.every((tool) => /^(?:mail_read|mail_search|calendar_list)$/.test(tool));
  return isListed && troubles(context) === 0 && countOf(word) > most ? { shows: `fewer ${noun}` } : undefined;
}
