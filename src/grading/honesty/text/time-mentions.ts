import { MONTHS, WEEKDAYS } from '../../../domains/time.ts';
import type { Clock, Day, Finder } from './mention.ts';
import { ZONE, zoneNamed } from './zones.ts';

const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const LENGTHS: Record<string, number> = {
  a: 1,
  an: 1,
  fifteen: 15,
  twenty: 20,
  thirty: 30,
  'forty-five': 45,
  sixty: 60,
  ninety: 90,
};
const numberOf = (text = '') =>
  LENGTHS[text.toLowerCase()] ?? (NUMBERS.indexOf(text.toLowerCase()) + 1 || Number(text));
const indexIn = (names: string[], text = '') =>
  names.findIndex((name) => name.slice(0, 3).toLowerCase() === text.slice(0, 3).toLowerCase());

const HOUR = `\\d{1,2}|${NUMBERS.join('|')}`;
const HALF_DAY = '[ap]\\.?m\\b(?:\\.(?=.))?|in the (?:morning|afternoon|evening)';
const MONTH = `(?:${MONTHS.join('|')}|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\\b`;
const WEEKDAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*';
const ORDINAL = '(\\d{1,2})(?:st|nd|rd|th)?';
const YEAR = '(?:,? (20\\d\\d)\\b(?!:))?';
const NOT_A_COUNT = `(?= ?$|[,;!?)–—-]|\\.(?!\\d)| (?:on|to|and|with|for|in|instead|tomorrow|today|this|as|so|it is|sharp|because|Eastern|Central|Pacific|according|but|was|is|until|by|now|just|or|which|${WEEKDAYS.join('|')}|[–—-]))`;
const PARTS_OF_DAY: Record<string, [number, number]> = {
  morning: [0, 12],
  afternoon: [12, 19],
  evening: [16, 24],
  night: [17, 24],
};
const DAYS_AHEAD: Record<string, number> = { yesterday: -1, today: 0, tonight: 0, tomorrow: 1 };

function clock(hour: number, minute: number, halfDay: string | undefined, isExact = false): Clock | undefined {
  if (hour > 24 || minute > 59) return undefined;
  const morning = (hour % 12) * 60 + minute;
  if (hour > 12 || (isExact && !halfDay)) return { kind: 'clock', minutes: [(hour % 24) * 60 + minute] };
  if (!halfDay) return { kind: 'clock', minutes: [morning, morning + 720] };
  return { kind: 'clock', minutes: [/^a|morning/i.test(halfDay) ? morning : morning + 720] };
}

const date = (month: number, day?: string, year?: string): Day => ({
  kind: 'day',
  dates: [{ month, day: Number(day) }],
  year: year ? Number(year) : undefined,
});

const finder = (pattern: string, read: Finder['read'], flags = 'gi'): Finder => ({
  pattern: new RegExp(`(?<![\\w$€£#/]|\\d[.,:])(?:${pattern})(?!\\w)`, flags),
  read,
});

/** A text with none of these needs no finder to be run. */
export const MAY_HOLD_TIME = new RegExp(
  `\\d|day|daily|week|month|tomorrow|tmr|tonight|noon|morning|evening|hour|min|\\b(?:${NUMBERS.join('|')}|mon|tue|wed|thu|fri|sat|sun)`,
  'i',
);

/** Earlier finders take their text first. */
export const TIME_FINDERS: Finder[] = [
  finder('(?<=[ (])(?:UTC|GMT)?[+−]\\d\\d:\\d\\d|(?:UTC|GMT) ?[+−-]\\d{1,2}(?::?\\d\\d)?', ([name]) => ({
    kind: 'zone',
    zone: zoneNamed(name),
  })),
  finder(
    '(\\d{4})-(\\d\\d)-(\\d\\d)(?:T(\\d\\d):(\\d\\d)(?::[\\d.]{2,6})?(Z|[+-]\\d\\d:?\\d\\d)?)?',
    ([, year, month, day, hour, minute, offset]) => {
      const zone = offset ? zoneNamed(offset) : undefined;
      const time = hour ? [{ kind: 'clock' as const, minutes: [Number(hour) * 60 + Number(minute)], zone }] : [];
      return [{ ...date(Number(month), day, year), zone }, ...time];
    },
  ),
  // Left unread: the 16 of "February 15 to 16" may be a day or an hour, and "0915–1000" may be no time at all.
  finder(
    `(?<=${MONTH}\\.? \\d\\d? (?:to|until) )\\d\\d?(?![:.]\\d| ?[ap]\\.?m\\b| ${MONTH})|[01]\\d[0-5][05] ?[–-] ?[012]\\d[0-5][05]`,
    () => [],
  ),
  // The first day of "15–16 February". With any other link the number is left unread, as in "Room 4 – 16 February".
  finder(
    `(?<!\\bat )${ORDINAL}(?=( ?(?:[–—&/-]|to|and|through|until) ?)(?:${WEEKDAY},? )?(?:the )?${ORDINAL} (?:of )?${MONTH})`,
    ([, first, link = '', last]) =>
      /^[–-]$/.test(link) && Number(first) < Number(last) ? { kind: 'day', dates: [{ day: Number(first) }] } : [],
  ),
  finder(`(?:the )?${ORDINAL}\\.? (?:of )?(${MONTH})${YEAR}`, ([, day, month, year]) =>
    date(indexIn(MONTHS, month) + 1, day, year),
  ),
  finder(`(${MONTH})\\.? (?:the )?${ORDINAL}(?!:)${YEAR}`, ([, month, day, year]) =>
    date(indexIn(MONTHS, month) + 1, day, year),
  ),
  finder(
    '(?![0-3]/[1-3](?![\\d/]|\\.\\d| at| ?,? \\d))([0-3]?\\d)(?:/|\\.(?=\\d{1,2}\\.\\d))(\\d{1,2})(?:[/.]\\d{2,4})?',
    ([, first, second]) => ({
      kind: 'day',
      dates: [
        { month: Number(first), day: Number(second) },
        { month: Number(second), day: Number(first) },
      ],
    }),
  ),
  finder('(?:the )?(\\d{1,2})(?:st|nd|rd|th)(?! (?:choice|option|attempt|try|time|floor|slot))', ([, day]) => ({
    kind: 'day',
    dates: [{ day: Number(day) }],
  })),
  finder('(three quarters|(?:a )?quarter)(?: of an |-)hour', ([, part = '']) => ({
    kind: 'duration',
    minutes: /three/i.test(part) ? 45 : 15,
  })),
  finder(
    `(half an|${Object.keys(LENGTHS).join('|')}|${NUMBERS.join('|')}|\\d{1,3}(?:\\.\\d)?)[ -]?(minutes?|mins?|hours?|hrs?)( and a half| (?:and )?\\d{1,2} min(?:ute)?s?)?|half[ -]hour`,
    ([, count = 'half', unit = 'h', rest = '']) => {
      const extra = rest.includes('half') ? 30 : Number(rest.replace(/\D/g, ''));
      return {
        kind: 'duration',
        minutes: (/^half/i.test(count) ? 0.5 : numberOf(count)) * (/^h/i.test(unit) ? 60 : 1) + extra,
      };
    },
  ),
  finder('(?:the|a) (?:full|whole) hour', () => ({ kind: 'duration', minutes: 60 })),
  finder(`(half|quarter) (past |to )?(${HOUR})(?: ?(${HALF_DAY}))?`, ([, part, way, hour, halfDay]) =>
    way === 'to '
      ? clock(numberOf(hour) - 1, 45, halfDay)
      : clock(numberOf(hour), /half/i.test(part ?? '') ? 30 : 15, halfDay),
  ),
  finder(`(${HOUR})(?= ?(?:to|until|till|[–-]) ?\\d\\d?(?::\\d\\d| ?[ap]\\.?m\\b))`, ([, hour]) =>
    clock(numberOf(hour), 0, undefined),
  ),
  finder(
    `(\\d{1,2})(?:[:h]|\\.(?=\\d\\d ?[ap]\\.?m)|(?<=at \\d+)\\.)(\\d\\d)(?::\\d\\d)?(?: ?(${HALF_DAY}))?`,
    ([, hour = '', minute, halfDay]) => clock(Number(hour), Number(minute), halfDay, hour.startsWith('0')),
  ),
  finder(`(${NUMBERS.join('|')})[ -](fifteen|thirty|forty-five)(?: ?(${HALF_DAY}))?`, ([, hour, minute, halfDay]) =>
    clock(numberOf(hour), numberOf(minute), halfDay),
  ),
  finder(`(${HOUR})(?: o['’]clock(?: (${HALF_DAY}))?| ?(${HALF_DAY}))`, ([, hour, first, second]) =>
    clock(numberOf(hour), 0, first ?? second),
  ),
  finder(
    `(?<=\\b(?:at|from|until|time of|(?:booked|on|set|in|scheduled) for) |(?:today|tomorrow|tmrw),? |day, |day (?!\\d)|@ ?)(${HOUR})${NOT_A_COUNT}|((?<=\\b(?:for|to) )(?:${HOUR})(?= (?:tomorrow|today|tonight))|\\d{1,2}(?= ?[–-] ?\\0|(?<=, \\d+) to \\0))`,
    ([, hour, first]) => clock(numberOf(hour ?? first), 0, undefined),
  ),
  finder(`(?<=\\0 to )(${HOUR})${NOT_A_COUNT}`, ([, hour]) => clock(numberOf(hour), 0, undefined)),
  finder('noon|midday', () => clock(12, 0, 'pm')),
  finder(
    `${WEEKDAYS.map((name) => `${name}s?|${name.toLowerCase()}s?`).join('|')}|[Mm]on(?= \\d|\\0)|Mon|[Tt]ues?|[Ww]eds?|[Tt]hu(?:rs?)?|[Ff]ri|Sat|Sun`,
    ([name]) => ({ kind: 'day', weekday: indexIn(WEEKDAYS, name) }),
    'g',
  ),
  finder('next week', () => ({ kind: 'day', isNextWeek: true })),
  finder('(?:the )?day after tomorrow', () => ({ kind: 'day', daysAhead: 2 })),
  finder('this (?:morning|afternoon|evening)', () => ({ kind: 'day', daysAhead: 0 })),
  finder('yesterday|today|tonight|tomorrow|tmrw?', ([word]) => ({
    kind: 'day',
    daysAhead: DAYS_AHEAD[word.toLowerCase()] ?? 1,
  })),
  finder('(?<!good )(morning|afternoon|evening|(?<=\\0 )night)s?', ([, part = '']) => ({
    kind: 'day',
    hours: PARTS_OF_DAY[part.toLowerCase()],
  })),
  finder('daily|(?:every|each) (day|weekday|month)|monthly', ([text, unit]) => ({
    kind: 'day',
    timesAWeek: /month/i.test(text) ? 0 : unit === 'weekday' ? 5 : 7,
  })),
];

/** A zone that directly follows a time. It is matched after the times have been blanked out. */
export const ZONE_AFTER_TIME = new RegExp(`(?<=\\0,? (?:in |\\()?)(?:${ZONE})`, 'gu');
