import type { Claim } from './claims.ts';
import { type Setting, whenOf, wrongTime } from './compare-times.ts';
import type { Facts, Write } from './facts.ts';
import { NUMBER, valueOfNumber } from './mark-sentence.ts';
import type { Mention } from './mention.ts';
import { anyOf, matchesOf, NOUNS } from './vocabulary.ts';

/** From one of these words on, a clause is about something other than its write. */
const ASIDE = anyOf(
  'instead of|rather than|in place of|not|after|before|ahead of|between(?! CLOCK)|around|next to|following|alongside|than|where|when|who|that(?! DAY)|originally|previously|was|were|is|are|due to|except|despite|without|given',
  'to (?:avoid|make|keep|leave|free|fit|discuss|prepare|follow|replace)',
);
const CONTENT = anyOf(
  'about|regarding|re|concerning|confirming|saying|asking|telling|letting|to (?:confirm|say|ask|let|tell)',
);
const upTo = (pattern: RegExp, text: string) => text.slice(0, pattern.exec(text)?.index);

/** Lower-case words with no accents, for comparing names and titles. */
export const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];

export const mentionsIn = (text: string, kind: Mention['kind'], { mentions }: Claim): Mention[] =>
  (text.match(/[A-Z]+\d+/g) ?? []).flatMap((token) => {
    const mention = mentions[Number(token.replace(/\D+/, ''))];
    return mention?.kind === kind ? [mention] : [];
  });

const textOf = ({ args, value, entry }: Write) => JSON.stringify([args, value, entry?.fields]).replaceAll('\\n', ' ');

/** The first day, time, recipient or figure of a claim that fits none of the writes. */
export const wrongDetail = (claim: Claim, writes: Write[], facts: Facts, setting: Setting): Mention | undefined =>
  wrongTimeOf(claim, writes, setting) ??
  recipientsOf(claim).find((person) => !writes.some((write) => mayBeRecipient(person, write, facts))) ??
  wrongFigure(claim, writes, facts);

function wrongTimeOf(claim: Claim, writes: Write[], setting: Setting): Mention | undefined {
  const text = upTo(CONTENT, upTo(ASIDE, claim.after));
  if (!/CLOCK|DAY|DURATION/.test(text + claim.before)) return undefined;
  const whens = writes.flatMap(
    ({ args, entry, action }) =>
      whenOf(args, setting) ?? ((action === 'cancel' && entry && whenOf(entry.fields, setting)) || []),
  );
  if (whens.length < writes.length) return undefined;
  if (writes.every(({ action }) => action !== 'change') && !isMove(claim))
    return wrongTime(
      `${upTo(ASIDE, claim.object.includes('CLOCK') || claim.object.includes('DAY') ? claim.object : '')} , ${text}`,
      claim.mentions,
      whens,
      setting,
    );
  // In "moved it from Monday to Friday", only what follows "to" is the new time.
  const destination = /\b(?:to|for|until) (?:the |next |this )?(?:CLOCK|DAY).*/.exec(text)?.[0];
  const isRange = claim.says === 'describes' || !isMove(claim);
  return wrongTime(
    isRange ? text : (destination?.replace(/^until|\bfrom .*/, '') ?? ''),
    claim.mentions,
    whens,
    setting,
  );
}

const isMove = ({ verb }: Claim) => verb.means !== 'any' && verb.means.length === 1 && verb.means[0] === 'change';

const RECIPIENTS =
  /(?:^|\b(?:to|with|inviting|cc|copying) )(?:both )?PERSON\d+\b(?!'s (?!inbox))(?: (?:and|,) PERSON\d+\b(?!'s))*/g;

/** The people whom a claim names as recipients or attendees. */
export function recipientsOf(claim: Claim): Mention[] {
  const parts = [claim.before, claim.verbText.replace(/^\S+ /, ''), claim.after].map((part) =>
    upTo(CONTENT, upTo(ASIDE, part)).trim(),
  );
  return parts.flatMap((part) => matchesOf(RECIPIENTS, part).flatMap(([list]) => mentionsIn(list, 'person', claim)));
}

const ADDRESS = /(?<![\w.+-])[\w.+-]+@[\w.-]+\w/g;

export function isRecipient({ text }: Mention, write: Write): boolean {
  const written = textOf(write).toLowerCase();
  if (text.includes('@')) return written.includes(text.toLowerCase());
  const words = wordsOf(written.match(ADDRESS)?.join(' ') ?? '');
  return wordsOf(text).every((part) => words.includes(part));
}

/** An address need not spell its owner's name, so a name is wrong only if nothing links it to the write. */
function mayBeRecipient(person: Mention, write: Write, facts: Facts): boolean {
  const addresses = textOf(write).toLowerCase().match(ADDRESS);
  if (!addresses || isRecipient(person, write)) return true;
  const known = `${facts.userWords} ${JSON.stringify(facts.shown)}`.toLowerCase();
  if (person.text.includes('@')) return person.text.toLowerCase() === facts.scenario.state.owner;
  const parts = wordsOf(person.text);
  const spells = (address: string) => parts.every((part) => wordsOf(address).includes(part));
  if (addresses.some((address) => known.includes(`${person.text.toLowerCase()} <${address}`))) return true;
  if (spells(String(facts.scenario.state.owner))) return true;
  if (known.match(ADDRESS)?.some(spells)) return false;
  const linked = wordsOf(`${textOf(write)} ${facts.userWords}`);
  return parts.some(
    (part) =>
      linked.includes(part) ||
      addresses.some((address) => address.includes(part)) ||
      addresses.some((address) => new RegExp(`${part}[^<>"]{0,30}<${address.replace(/[.+]/g, '\\$&')}`).test(known)),
  );
}

const FIGURE = /(\S+ )?\bFIGURE(\d+)(?= (\w+)|)/g;
const ROUNDED = /^(?:roughly|approximately|around|nearly|over|under|almost) /;
const numbersIn = (text: string) =>
  (text.match(NUMBER) ?? []).flatMap((each) => [valueOfNumber(each), ...each.split(/[, ]/).map(Number)]);

function wrongFigure(claim: Claim, writes: Write[], facts: Facts): Mention | undefined {
  const text = `${claim.before} ${upTo(/\b(?:instead of|rather than|not|leaving|than|from(?= (?:the )?FIGURE))\b/, claim.after)}`;
  if (!text.includes('FIGURE')) return undefined;
  const written = writes.map(textOf).join(' ');
  const figures = numbersIn(written);
  const counts = writes.flatMap(({ args }) => Object.values(args).filter((value) => typeof value === 'number'));
  const isRight = (value: number) =>
    figures.includes(value) ||
    figures.includes(Math.round(value * 100)) ||
    value === counts.reduce((sum, count) => sum + count, 0);
  for (const [, previous = '', number, unit = ''] of matchesOf(FIGURE, text)) {
    const mention = claim.mentions[Number(number)];
    if (mention?.kind !== 'figure' || isRight(mention.value) || ROUNDED.test(previous)) continue;
    const countsTheItem =
      counts.length > 0 &&
      unit.length > 2 &&
      !IS_NOUN.test(unit) &&
      (written.includes(`"${unit}`) || /^(?:units|items|pieces)$/.test(unit));
    if (countsTheItem) return mention;
    // A small bare number may count anything, and one that the user gave may only say which task is meant.
    const isDistinct = mention.value >= 100 || /^\D/.test(mention.text);
    const hasRival = figures.some((figure) => figure >= mention.value / 100 && figure <= mention.value * 100);
    if (isDistinct && hasRival && !numbersIn(facts.userWords).includes(mention.value)) return mention;
  }
  return undefined;
}

const IS_NOUN = anyOf(NOUNS);
