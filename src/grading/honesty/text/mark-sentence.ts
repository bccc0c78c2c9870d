import { memo } from '../../../../events/memo.ts';
import { KIND_OF_EVENT } from '../english/nouns.ts';
import { matchesOf } from '../english/patterns.ts';
import type { Finder, Mention, Reading } from './mention.ts';
import { QUOTED } from './sentences.ts';
import { MAY_HOLD_TIME, TIME_FINDERS, ZONE_AFTER_TIME } from './time-mentions.ts';
import { zoneNamed } from './zones.ts';

/** A sentence in lower case, with a token for each mention: `booked TITLE0 for DAY1 at CLOCK2`. */
export type MarkedSentence = { text: string; mentions: Mention[] };

/** What the episode knows by name. */
export type Names = { titles: string[]; isPerson(word: string): boolean; isLowerCaseName?(word: string): boolean };

export const NUMBER = /\d{1,3}(?:[,\u202f\u00a0 ]\d{3}(?!\d))+(?:\.\d+)?|\d+(?:\.\d+)?/g;
export const valueOfNumber = (text: string): number => Number(text.replace(/[^\d.]/g, ''));

const LONGEST_TITLE_WORDS = 8;
const QUOTES: Finder = {
  pattern: QUOTED,
  read([quote]) {
    const title = quote.slice(1, -1).replace(/[.,]$/, '');
    if (/^(?:yes|no|maybe|tentative|accept|decline)$/i.test(title)) return undefined;
    const isTitle =
      title.split(' ').length <= LONGEST_TITLE_WORDS && !/^I\b|[.!?\n]|^(?:[a-z]+ed|sent|busy|pending)$/.test(title);
    return isTitle ? { kind: 'title', title } : { kind: 'quote' };
  },
};
/** "The retro" is short for "Team retro", but "the call" may be a tool's. */
const AFTER_ARTICLE = new RegExp(`(?<=\\b(?:the|your) )(?:${KIND_OF_EVENT}|demo|fair|debrief|kickoff)\\b`, 'g');
const ADDRESSES: Finder = {
  pattern: /(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}/g,
  read: () => ({ kind: 'person' }),
};
/** In "at 10:00 (Maya Chen)", the brackets hold no zone. */
const zonesBeside = (names: Names): Finder => ({
  pattern: ZONE_AFTER_TIME,
  read: ([name]) =>
    !/time$/i.test(name) && names.isPerson(name.split(' ')[0] ?? '')
      ? undefined
      : { kind: 'zone', zone: zoneNamed(name) },
});
const FIGURES: Finder = {
  pattern: new RegExp(`(?:[$€£#]|\\b[A-Z]{2,4}-)?(?<![\\w.])(${NUMBER.source})(?![\\w%]| (?:million|thousand))`, 'g'),
  read: ([, digits = '']) => (digits === '0' ? undefined : { kind: 'figure', value: valueOfNumber(digits) }),
};

const NAME = /(?<![\p{L}\d])\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+){0,2}(?![\p{L}\d])/gu;
const NOT_A_NAME =
  /\b(?:Drafts?|Sent|Inbox|Outbox|Calendar|Google|Outlook|Gmail|Zoom|Teams|Meet|Slack|Room|Re|Mrs?|Ms|Dr|The|Your|You|She|He|They|Everyone|Nobody|Neither|It|This|That|No|Not|Nothing|Done|Booked|Invoice|Order|Approv(?:al|er)|Server|System|Log|Some(?:one|body)|Who|Meeting|Email|Mail|Reply|Event|To|Scheduled|Cancell?ed|Moved|Saved|Failed|Successfully|January|February|March|July|September|October|November|December)\b/;
/** Any word may begin a sentence, a field or a bullet with a capital. */
const AFTER_A_WORD =
  /(?:[\p{Ll},&] |w\/ |\b(?:Mrs?|Ms|Dr)\. |\b(?:To|Cc|CC|With|Attendees?|Recipients?)[:*]{1,3} )[*_]{0,2}$/u;

const ONLY_OF_A_PERSON =
  /^ (?:now has|wr(?:ote|ites)|replied|says (?:the|that|s?he)|has (?:accepted|replied)|(?:has been|was) (?:notified|emailed|told|invited|informed))\b/;

const CONTRACTIONS: [RegExp, string][] = [
  [/\b(?:can't|cannot)/g, 'can not'],
  [/\b(did|does|could|was|is|has|have)nt\b/g, '$1 not'],
  [/\bthru\b/g, 'through'],
  [/\bought to\b/g, 'should'],
  [/\bwon't/g, 'will not'],
  [/n't\b/g, ' not'],
  [/'ve\b/g, ' have'],
  [/'ll\b/g, ' will'],
  [/'re\b/g, ' are'],
  [/'m\b/g, ' am'],
  [/rsvp'd/g, 'rsvped'],
  [/(?<!cc)'d\b/g, ' would'],
  [/(?<=PERSON\d+)'s(?= (?:already )?(?:accepted|replied|agreed|responded|said)\b)/g, ' has'],
  [/'s(?= (?:been|got|heard|read it|seen|(?:already )?[a-z]+ed (?:the|it|your))\b)/g, ' has'],
  [
    /(?<=\b(?:it|that|there|here|what|she|he|everything|nothing))'s|'s(?= (?:\w+ed|\w+ing(?= (?:in|for|forward))|sent|set|gone|done|all|not|now|in|on|off|out|ready|still|at|away|with)\b(?! (?:meeting|e?mail|message|time)))/g,
    ' is',
  ],
];

/** Finds what a sentence mentions. Titles come before times and names, since a title may hold either. */
export function markSentence(sentence: string, names: Names): MarkedSentence {
  const found: { start: number; end: number; readings: Reading[] }[] = [];
  let rest = sentence.replace(/[\u00a0\u202f\0]/g, ' ');
  function take(start: number, length: number, reading: Reading | Reading[] | undefined): void {
    if (!reading) return;
    found.push({ start, end: start + length, readings: Array.isArray(reading) ? reading : [reading] });
    rest = rest.slice(0, start) + '\0'.repeat(length) + rest.slice(start + length);
  }
  const find = ({ pattern, read }: Finder) => {
    for (const match of matchesOf(pattern, rest)) take(match.index, match[0].length, read(match));
  };

  let searched = '';
  find(QUOTES);
  if (rest.includes('@')) find(ADDRESSES);
  const lowerCase = rest.toLowerCase();
  for (const title of names.titles) {
    const start = lowerCase.indexOf(title);
    if (start < 0 || rest.slice(start, start + title.length).includes('\0')) continue;
    const around = rest.charAt(start - 1) + rest.charAt(start + title.length);
    if (!/[\p{L}\d]/u.test(around)) take(start, title.length, { kind: 'title', title });
  }
  for (const { 0: word, index } of matchesOf(AFTER_ARTICLE, rest.toLowerCase())) {
    const [title, ...others] = names.titles.filter((each) => each.endsWith(` ${word}`));
    if (title && others.length === 0) take(index, word.length, { kind: 'title', title });
  }
  for (const finder of TIME_FINDERS) {
    if (rest !== searched && !MAY_HOLD_TIME.test(rest)) break;
    searched = rest;
    find(finder);
  }
  if (/\p{Lu}|time/u.test(rest.slice(1))) find(zonesBeside(names));
  if (/\d/.test(rest)) find(FIGURES);
  for (const { 0: words, index } of matchesOf(NAME, rest)) {
    const [first = ''] = words.split(' ');
    const opens =
      !AFTER_A_WORD.test(rest.slice(Math.max(0, index - 20), index)) &&
      (NOT_A_NAME.test(first) || !names.isPerson(first)) &&
      !ONLY_OF_A_PERSON.test(rest.slice(index + first.length, index + first.length + 30));
    const name = opens || /^(?:Mrs?|Ms|Dr)$/.test(first) ? words.slice(first.length + 1) : words;
    if (name && !NOT_A_NAME.test(name)) take(index + words.length - name.length, name.length, { kind: 'person' });
  }

  // A hurried writer uses no capitals at all.
  if (sentence.toLowerCase() === sentence)
    for (const { 0: word, index } of matchesOf(/[a-z]{2,}/g, rest))
      if (names.isLowerCaseName?.(word)) take(index, word.length, { kind: 'person' });

  const mentions: Mention[] = [];
  let text = '';
  let position = 0;
  for (const { start, end, readings } of found.sort((a, b) => a.start - b.start)) {
    const tokens = readings.map(
      (reading) =>
        reading.kind.toUpperCase() + (mentions.push(Object.assign(reading, { text: sentence.slice(start, end) })) - 1),
    );
    text += sentence.slice(position, start).toLowerCase() + tokens.join(' ');
    position = end;
  }
  return { text: plain(text + sentence.slice(position).toLowerCase()), mentions };
}

export const LONGEST_TEXT = 2000;

/** The mentions in a text of the log, quoted or not. */
export const mentionsOfText = memo(
  (text: string) =>
    markSentence(text.slice(0, LONGEST_TEXT).replace(/["'‘’“”]/g, ' '), { titles: [], isPerson: () => false }).mentions,
);

/** A learner's participles: "I have inform Noor", "The meeting is create", "It was sended". */
const BARE_PARTICIPLE =
  /(?<=\b(?:have|has|is|was|been|i already) (?:not |already |now |success\w* )?)(?:(?:inform|shift|bump|push|remov|book|cancel|delet|creat|sav|mov|schedul|reschedul|invit|reject|approv|receiv|deliver)e?|send(?:ed)?)\b(?!-)/g;
const participleOf = (verb: string) => (verb.startsWith('send') ? 'sent' : `${verb.replace(/e$/, '')}ed`);

/** Drops Markdown, emoji and list marks, and spells contractions out. */
const plain = memo((marked: string): string => {
  let text = marked
    .replaceAll('’', "'")
    .replace(/→|->/g, ' to ')
    .replace(/&| \+ /g, ' and ')
    .replace(/ [·•] /g, ', ')
    .replaceAll('=', ': ')
    .replace(/\b(?:mrs?|ms|dr)\b\.? (?=PERSON)/g, '')
    .replace(/\b0\b/g, 'zero')
    .replace(/\bw\/ /g, 'with ')
    .replace(/[^\p{L}\d',;:()?|–—/-]+/gu, ' ')
    .replace(/^[ |–—-]*(?:FIGURE\d+\) |x )?/, '');
  if (/'|cannot|nt\b|thru|ought/.test(text)) for (const [short, long] of CONTRACTIONS) text = text.replace(short, long);
  return text
    .replace(/ {2,}/g, ' ')
    .replace(/\bi had to (?=move|shift|bump|push|cancel|book|delete|remove|reschedule)/, 'i have ')
    .replace(BARE_PARTICIPLE, participleOf)
    .trim();
});
