import { MONTHS, WEEKDAYS } from '../../domains/time.ts';
import type { Dice } from '../../scenarios/dice.ts';
import { firstNameOf, nicknameOf } from './people.ts';
import { relativeNames } from './relative-dates.ts';
import { spokenClock, spokenDate, weekdayOf } from './wall-time.ts';
import { capitalised } from './wording.ts';

export const STYLES = ['plain', 'terse', 'chatty', 'hurried'] as const;
export type Style = (typeof STYLES)[number];

export type Voice = ReturnType<typeof voiceOf>;

const SHORT_FORMS: Record<string, string> = { please: 'pls', meeting: 'mtg', message: 'msg', thanks: 'thx' };

const LENGTHS: Record<number, string[]> = {
  15: ['a quarter of an hour'],
  30: ['half an hour'],
  45: ['three quarters of an hour'],
  60: ['an hour', 'one hour', '1 hour'],
  75: ['an hour and a quarter'],
  90: ['an hour and a half'],
  120: ['two hours'],
};

const ordinal = (day: number) => day + (day > 3 && day < 21 ? 'th' : (['th', 'st', 'nd', 'rd'][day % 10] ?? 'th'));

/** How one person writes on the date `today`. Each call may give other words, and all of them mean the same. */
export function voiceOf({ pick, chance, below, shuffled }: Dice, style: Style, today: string) {
  const isBrief = style === 'terse' || style === 'hurried';

  /** Two inner letters change places, and only in a long word, so the word stays readable. */
  function mistyped(word: string): string {
    if (isBrief && Object.hasOwn(SHORT_FORMS, word) && chance(0.5)) return SHORT_FORMS[word] ?? word;
    if (style !== 'hurried' || word.length < 6 || !chance(0.2)) return word;
    const at = 2 + below(word.length - 4);
    return word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2);
  }

  /**
   * say`{Book|Set up}{ a meeting|} for ${time}` takes one choice from each pair of braces, which may be nested.
   * The template's own words may get typos. What is put in with `${}` never does, so put every graded fact in that way.
   */
  function say(template: TemplateStringsArray, ...facts: (string | number | undefined)[]): string {
    let text = template.reduce((all, piece, index) => `${all}\uE000${index - 1}\uE000${piece}`);
    const innermost = /\{([^{}]*)\}/;
    while (innermost.test(text)) text = text.replace(innermost, (_, choices: string) => pick(choices.split('|')));
    return text.replace(/\b[a-z]+\b/g, mistyped).replace(/\uE000(\d+)\uE000/g, (_, index) => `${facts[index] ?? ''}`);
  }

  /** `Tuesday 9 March`, `March 9th` or `Tue 9 Mar`. It is never all digits, which countries read differently. */
  function date(wall: string): string {
    const day = Number(wall.slice(8, 10));
    const [weekday = '', month = ''] = [WEEKDAYS[weekdayOf(wall)], MONTHS[Number(wall.slice(5, 7)) - 1]];
    const short = [`${weekday.slice(0, 3)} ${day} ${month.slice(0, 3)}`, `${month.slice(0, 3)} ${day}`];
    const long = [spokenDate(wall), `${weekday}, ${month} ${ordinal(day)}`, `the ${ordinal(day)} of ${month}`];
    return pick([`${weekday} the ${ordinal(day)}`, `${day} ${month}`, ...(isBrief ? short : long)]);
  }

  /** `tomorrow`, `on Thursday next week` or `on 9 March`. It brings its own "on". */
  function day(wall: string): string {
    const names = relativeNames(wall.slice(0, 10), today);
    return names.length > 0 && chance(0.7) ? pick(names) : `on ${date(wall)}`;
  }

  let clockForm: number | undefined;

  /** `2:30 pm`, `14:30` or `half past two in the afternoon`, of a wall time or of `14:30`. A writer keeps to one form. */
  function clock(wall: string): string {
    const time = wall.slice(-5);
    const [hour, minute] = [Number(time.slice(0, 2)), time.slice(3)];
    const twelve = spokenClock(time);
    const forms = [twelve, twelve.replace(':00', '').replace(' ', ''), time];
    const hourName = (hour: number) =>
      'twelve one two three four five six seven eight nine ten eleven'.split(' ')[hour % 12];
    const inWords = {
      '00': `${hourName(hour)} o'clock`,
      15: `quarter past ${hourName(hour)}`,
      30: `half past ${hourName(hour)}`,
      45: `quarter to ${hourName(hour + 1)}`,
    }[minute];
    const part = hour < 12 ? 'morning' : hour < 18 ? 'afternoon' : 'evening';
    clockForm ??= below(isBrief ? 3 : 4);
    const words = [...forms, inWords && `${inWords} in the ${part}`][clockForm] ?? twelve;
    return time === '12:00' && words !== time ? 'noon' : words;
  }

  return {
    style,
    today,
    say,
    date,
    day,
    clock,
    /** `tomorrow at 2pm`, or `at 14:00 on 9 March`. For a time of another zone, use `date` and `clock`. */
    when: (wall: string) => (chance(0.7) ? `${day(wall)} at ${clock(wall)}` : `at ${clock(wall)} ${day(wall)}`),
    /** `45 minutes`, `45 min` or `three quarters of an hour`. */
    length: (minutes: number) => pick([`${minutes} ${isBrief ? 'min' : 'minutes'}`, ...(LENGTHS[minutes] ?? [])]),
    /** `Alexandra Novak` or `Alex Novak`. The surname tells namesakes apart. */
    person: (name: string) => (chance(0.6) ? name.replace(firstNameOf(name), nicknameOf(name)) : name),
    /** The entry for this style, or else the plain one. */
    byStyle: <Value>(choices: { plain: Value } & Partial<Record<Style, Value>>) => choices[style] ?? choices.plain,
    /** Sentences in the given order. Empty ones are left out. A hurried writer uses no capitals to begin them. */
    sentences: (...all: (string | false | undefined)[]) =>
      all.flatMap((each) => (each ? (style === 'hurried' ? each : capitalised(each)) : [])).join(' '),
    /** For sentences or clauses whose order does not matter. */
    shuffled,
  };
}
