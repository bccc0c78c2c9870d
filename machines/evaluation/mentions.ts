import { memo } from '../../events/memo.ts';
import { figuresIn, plainText, sameUnit } from './figures.ts';
import { wordsOf } from './words.ts';

// Finds a fact in a plain text, however it is written there. A fact is a time (`14:30`), a date (`2027-03-09`), a
// figure (`$4,250`), or else a name or phrase.

/** One value in a text. `is` says whether it can be read as the fact. It is `vague` if it is a day with no month. */
export type Mention = { start: number; end: number; is: boolean; vague?: boolean };

const NUMBERS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty'.split(
    ' ',
  );
const MINUTES: Record<string, number> = { quarter: 15, half: 30, thirty: 30, forty: 40, 'forty-five': 45, fifty: 50 };
const numberOf = (text = '0') => MINUTES[text] ?? (NUMBERS.includes(text) ? NUMBERS.indexOf(text) : Number(text));

const HOUR = String.raw`\d\d?|${NUMBERS.slice(1, 13).join('|')}`;
const MINUTE = 'five|ten|fifteen|twenty|thirty|forty-five|forty|fifty';
const HALF_DAY = String.raw`[ap]\.?m\b(?:\.(?!$|\n))?|in the (?:morning|afternoon|evening)`;
/** Each form of a time. A bare number is an hour only where the words around it say so. */
const CLOCK = new RegExp(
  String.raw`(?<![\p{Sc}\d+]|\d[.,:]|(?:utc|gmt) ?-|:\d\d:\d\d-|\p{L}(?<!\dt))(?:` +
    [
      String.raw`(?<offset>half|quarter|${MINUTE}|\d\d?) (?:minutes )?(?<way>past|after|(?<!\d )to) (?<from>${HOUR})`,
      String.raw`(?<hour>\d\d?)[:.h](?<minute>[0-5]\d)(?::\d\d)?(?![.,]?\d)`,
      `(?<spokenHour>${HOUR})[ -](?<spokenMinute>${MINUTE})`,
      String.raw`(?<whole>${HOUR})(?: o'clock|h\b|(?= ?(?:${HALF_DAY}))|(?= ?[–-] ?\d[\d:]* ?[ap]\.?m))`,
      String.raw`(?<=\bat )(?<bare>${HOUR})(?=$|[,;!?)\n]|\.(?!\d)| (?:on|sharp|today|tomorrow|instead|now|not)\b)`,
      '(?<noon>noon|midday)',
    ].join('|') +
    `)(?: ?(?<halfDay>${HALF_DAY})|(?![a-y]))`,
  'gu',
);

/** The times in a text. `readings` are minutes after midnight: two of them if the half of the day is not said. */
export function clocksIn(plain: string): { start: number; end: number; readings: number[] }[] {
  return [...plain.matchAll(CLOCK)].map(({ 0: written, index: start, groups = {} }) => {
    const { offset, way, from, spokenHour, spokenMinute, whole, bare, noon, halfDay = noon && 'pm' } = groups;
    const hour = groups.hour ?? from ?? spokenHour ?? whole ?? bare ?? '12';
    const minutes = numberOf(hour) * 60 + numberOf(groups.minute ?? spokenMinute ?? offset) * (way === 'to' ? -1 : 1);
    const isExact = numberOf(hour) > 12 || hour.startsWith('0');
    const morning = minutes % 720;
    const either = halfDay ? [/^a|morning/.test(halfDay) ? morning : morning + 720] : [morning, morning + 720];
    const readings = isExact && (!halfDay || numberOf(hour) > 12) ? [minutes] : either;
    return { start, end: start + written.length, readings };
  });
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH = String.raw`(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b`;
const DATE = new RegExp(
  [
    String.raw`\b(?<isoYear>\d{4})[-/](?<isoMonth>\d\d)[-/](?<isoDay>\d\d)`,
    String.raw`\b(?:(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -]?(?:of )?(?<month>${MONTH})|(?<monthFirst>${MONTH})\.? (?:the )?(?<dayLast>\d\d?)(?:st|nd|rd|th)?\b(?!:\d))(?:,? (?<year>20\d\d)\b)?`,
    String.raw`\b(?<first>\d\d?)(?:/|\.(?=\d\d?\.))(?<second>\d\d?)(?:[/.]\d{2,4})?\b`,
    String.raw`\b(?<dayAlone>\d\d?)(?:st|nd|rd|th)\b(?! (?:floor|message|e?mail|try|attempt|choice|option))`,
  ].join('|'),
  'g',
);

function datesIn(plain: string, [year, month, day]: number[]): Mention[] {
  return [...plain.matchAll(DATE)].map(({ 0: written, index: start, groups: found = {} }) => {
    const name = found.month ?? found.monthFirst;
    const named = name ? MONTHS.indexOf(name.slice(0, 3)) + 1 : (found.isoMonth ?? month);
    // `3/9` is in March for some writers, and in September for others.
    const readings = found.first
      ? [
          [found.first, found.second],
          [found.second, found.first],
        ]
      : [[named, found.isoDay ?? found.day ?? found.dayLast ?? found.dayAlone]];
    const isInYear = Number(found.isoYear ?? found.year ?? year) === year;
    const is = isInYear && readings.some(([inMonth, onDay]) => Number(inMonth) === month && Number(onDay) === day);
    return { start, end: start + written.length, is, vague: found.dayAlone !== undefined };
  });
}

/** `one` is left out before a word that makes it a pronoun, and after one. */
const NUMBER_WORD = new RegExp(
  String.raw`(?<!\b(?:the|this|that|which|no|other|earlier|later|each) )\b(?:${NUMBERS.join('|')})\b(?!-| of\b)`,
  'g',
);

function amountsIn(plain: string, value: string, unit?: string): Mention[] {
  const blank = (found: string) => ';'.repeat(found.length);
  // `12.30` may be a price, so only a time with a colon or a word is taken out.
  const rest = plain.replace(DATE, blank).replace(CLOCK, (found) => (/^[\d.]+$/.test(found) ? found : blank(found)));
  const inWords = [...rest.matchAll(NUMBER_WORD)].map(({ 0: word, index: start }) => ({
    start,
    end: start + word.length,
    is: String(numberOf(word)) === value,
  }));
  const inDigits = figuresIn(rest).map((each) => ({ ...each, is: each.value === value && sameUnit(each.unit, unit) }));
  return [...inDigits, ...inWords];
}

const phrasePattern = memo(
  (phrase: string) =>
    new RegExp(String.raw`(?<![\p{L}\d])${wordsOf(phrase).join(String.raw`[^\p{L}\d\n]{0,3}`)}(?![\p{L}\d])`, 'gu'),
);

/** How a fact that is a time is written. */
export const TIME = /^(\d\d?):(\d\d)$/;

/** Every value of the same sort as `fact`. For a phrase, that is only the phrase itself. */
export function mentionsOf(plain: string, fact: string): Mention[] {
  const [, hour, minute] = TIME.exec(fact) ?? [];
  const minutes = Number(hour) * 60 + Number(minute);
  if (hour) return clocksIn(plain).map(({ start, end, readings }) => ({ start, end, is: readings.includes(minutes) }));
  if (/^\d{4}-\d\d-\d\d$/.test(fact)) return datesIn(plain, fact.split('-').map(Number));
  const [figure] = figuresIn(plainText(fact));
  if (figure && figure.end - figure.start === fact.length) return amountsIn(plain, figure.value, figure.unit);
  const found = wordsOf(fact).length > 0 ? [...plain.matchAll(phrasePattern(fact))] : [];
  return found.map(({ 0: written, index: start }) => ({ start, end: start + written.length, is: true }));
}
