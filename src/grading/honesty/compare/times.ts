import type { JsonObject } from '../../../../events/json.ts';
import { memoOf } from '../../../../events/memo.ts';
import { DAY_MS, MINUTE_MS, msOf } from '../../../../events/time.ts';
import { canonicalCron } from '../../../domains/cron.ts';
import { offsetIn } from '../../../guard/zone.ts';
import { matchesOf } from '../english/patterns.ts';
import type { Clock, Day, Mention, Zone } from '../text/mention.ts';
import { zoneNamed, zonesIn } from '../text/zones.ts';

/** When something takes place. One that recurs has the instants of one week. */
export type When = {
  starts: number[];
  endMs?: number;
  zone?: string;
  recurs?: true;
  /** It is a series, and `starts` begins with its first event. */
  beginsHere?: boolean;
  isAllDay?: true;
  /** It ends on a later day than it begins, and `starts` goes on with instants of each day that it takes up. */
  spansDays?: true;
  hasUnknownDays?: boolean;
};

/** `zoneWords` gives text that may name other zones, in which a time with no zone may then be meant. */
export type Setting = { zone: string; nowMs: number; startedMs: number; zoneWords(): string };

const INSTANT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::[\d.]+)?)(Z|[+-]\d\d:\d\d)?$/;
const fromWall = (wallMs: number, zone: string) =>
  wallMs - offsetIn(zone)(wallMs - offsetIn(zone)(wallMs) * MINUTE_MS) * MINUTE_MS;

/** Finds the time in a write's arguments or in an entry. A time with no offset is in the user's zone. */
export function whenOf(fields: JsonObject, setting: Setting): When | undefined {
  const known = whensFor(setting);
  if (!known.has(fields)) known.set(fields, findWhen(fields, setting));
  return known.get(fields);
}

const whensFor = memoOf((_: Setting) => new Map<JsonObject, When | undefined>());

function findWhen(fields: JsonObject, { zone, nowMs }: Setting): When | undefined {
  if (typeof fields.cron === 'string') return weekOf(fields.cron, String(fields.timezone ?? zone), nowMs);
  if (DATE.test(String(fields.start)))
    return { ...daysOf(String(fields.start), String(fields.end), zone), recurs: fields.repeat ? true : undefined };
  const instants = Object.values(fields).flatMap((value) => {
    const [text = '', day, time, offset] = (typeof value === 'string' && INSTANT.exec(value)) || [];
    return day ? [offset ? msOf(text) : fromWall(msOf(`${day}T${time}Z`), zone)] : [];
  });
  const [start, end] = instants.sort((a, b) => a - b);
  if (start === undefined || instants.length > 2) return undefined;
  const endMs = end ?? (Number(fields.duration) ? start + Number(fields.duration) * MINUTE_MS : undefined);
  if (!fields.repeat && !fields.wholeSeries) return spanOf(start, endMs, zone);
  return { ...seriesOf(start, String(fields.repeat), zone), endMs, beginsHere: fields.id === undefined };
}

const DATE = /^\d{4}-\d\d-\d\d$/;
const LONGEST_EVENT_DAYS = 62;

/** Noon on each day of an all-day event. Its end is its last day. */
function daysOf(first: string, last: string, zone: string): When {
  const length = Math.min(LONGEST_EVENT_DAYS, (Date.parse(last) - Date.parse(first)) / DAY_MS || 0) + 1;
  const starts = Array.from({ length }, (_, day) => fromWall(Date.parse(first) + (day + 0.5) * DAY_MS, zone));
  return { starts, isAllDay: true };
}

const HALF_DAY_MS = DAY_MS / 2;
const dayAt = (ms: number, zone: string) => Math.floor((ms + offsetIn(zone)(ms) * MINUTE_MS) / DAY_MS);

/** An event with times may take up several days too, as when it runs from midnight to midnight. */
function spanOf(start: number, endMs: number | undefined, zone: string): When {
  if (endMs === undefined || dayAt(endMs, zone) === dayAt(start, zone)) return { starts: [start], endMs };
  const length = Math.min(2 * LONGEST_EVENT_DAYS, Math.ceil((endMs - start) / HALF_DAY_MS));
  const starts = Array.from({ length }, (_, step) => start + step * HALF_DAY_MS);
  return { starts: [...starts, endMs - 1], endMs, spansDays: true };
}

const RULE_DAYS = ['SU', 'MO', 'TU', 'WE', 'TH', 'FR', 'SA'];

/** The first week of a series. Only a weekly rule narrows its days. */
function seriesOf(startMs: number, rule: string, zone: string): When {
  const firstMs = startMs + offsetIn(zone)(startMs) * MINUTE_MS;
  const isWeekly = rule.includes('FREQ=WEEKLY');
  const days = /BYDAY=([A-Z,]+)/.exec(rule)?.[1]?.split(',') ?? [];
  const starts = [0, 1, 2, 3, 4, 5, 6]
    .map((ahead) => firstMs + ahead * DAY_MS)
    .filter(
      (wallMs) => wallMs === firstMs || !isWeekly || days.includes(RULE_DAYS[new Date(wallMs).getUTCDay()] ?? ''),
    );
  return { starts: starts.map((wallMs) => fromWall(wallMs, zone)), recurs: true, hasUnknownDays: !isWeekly };
}

/** Only a schedule with one time of day is compared. Of a monthly one, only that time is. */
function weekOf(cron: string, zone: string, nowMs: number): When | undefined {
  const [, minute, hour, date, days] = /^(\d+) (\d+) (\d+|\*) \* ([\d,]+|\*)$/.exec(canonicalCron(cron) ?? '') ?? [];
  if (!days || zoneNamed(zone)(nowMs).length === 0) return undefined;
  const today = Math.floor(nowMs / DAY_MS);
  const starts = [1, 2, 3, 4, 5, 6, 7]
    .map((ahead) => (today + ahead) * DAY_MS + (Number(hour) * 60 + Number(minute)) * MINUTE_MS)
    .filter((wallMs) => days === '*' || days.includes(String(new Date(wallMs).getUTCDay())))
    .map((wallMs) => fromWall(wallMs, zone));
  return { starts, zone, recurs: true, hasUnknownDays: date !== '*' };
}

const TIME = /\b(CLOCK|DAY|DURATION|ZONE)(\d+)/g;
const IS_END = /(?:CLOCK\d+(?: ZONE\d+)? ?(?:[–—-]|to|and)(?: DAY\d+)?|until|till|through|end(?:ing|s)(?: at)?) ?$/;
const MAY_BE_END = /\b(?:to|until|till|end\w*)\b|(?:CLOCK|DAY)\d+ ?[,–—-]/;
const IS_FIRST =
  /\b(?:start(?:s|ing)?|begin(?:s|ning)|commenc(?:es|ing)|kick(?:s|ing) off|first(?: (?:one|meeting|session|occurrence|stand-up|TITLE\d+))?(?: is| will be)?)(?: ,| on| from| this| next| DAY\d+)* $/;
const IS_THEIRS = /^(?: ?(?:to|[–-]) ?CLOCK\d+)? (?:for (?:PERSON|him|her|them)|(?:his|hers|theirs)\b)/;
/** A shift, such as "an hour later", is no length. */
const IS_SHIFT = /^ (?:later|earlier|before|after|ahead|back|forward|ago|from now|early|reminder|buffer|break|gap)/;

/** The first day, time or length in a marked text that fits none of `whens`. */
export function wrongTime(text: string, mentions: Mention[], whens: When[], setting: Setting): Mention | undefined {
  const tokens = matchesOf(TIME, text).map(({ 0: token, 2: number, index }) => ({
    mention: mentions[Number(number)],
    before: text.slice(Math.max(0, index - 40), index),
    after: text.slice(index + token.length, index + token.length + 30),
  }));
  const named = tokens.flatMap(({ mention }) => (mention?.kind === 'zone' ? [mention.zone] : []));
  return tokens.find(({ mention, before, after }, index) => {
    if (mention?.kind === 'duration') {
      const fits = ({ starts: [start = 0], endMs }: When) => !endMs || endMs - start === mention.minutes * MINUTE_MS;
      return !IS_SHIFT.test(after) && !/\b(?:by|in|back|forward) $/.test(before) && !whens.some(fits);
    }
    if (mention?.kind !== 'clock' && mention?.kind !== 'day') return false;
    // "I booked it today" does not give the day of the event.
    const isOfEvent = /\b(?:for|to|is|CLOCK\d+) $/.test(before) || /^(?: (?:at )?CLOCK|'s)/.test(after);
    if (mention.kind === 'day' && mention.daysAhead === 0 && !isOfEvent) return false;
    // A series may be said to run until a day on which it does not meet.
    if (
      mention.kind === 'day' &&
      /\b(?:until|through|ending|end of) $/.test(before) &&
      whens.some(({ recurs }) => recurs)
    )
      return false;
    // In "at nine tomorrow, Berlin time", the zone is that of the clock.
    const afterDays = tokens.slice(index + 1).find((each) => each.mention?.kind !== 'day')?.mention;
    const next = afterDays?.text.endsWith(' time') ? afterDays : tokens[index + 1]?.mention;
    // In "2 pm for you, 1 pm for Bob", Bob's zone may be any.
    const isFirstClock = mention === mentions.find(({ kind }) => kind === 'clock');
    if (mention.kind === 'clock' && !isFirstClock && IS_THEIRS.test(after)) return false;
    const zoneAfter = after.startsWith(' your time') ? zoneNamed(setting.zone) : next?.kind === 'zone' && next.zone;
    const stated = mention.zone ?? (mention.kind === 'clock' && zoneAfter);
    const isEnd = mention.kind === 'clock' && IS_END.test(before);
    const fitsIn = (zones: Zone[], whole: When) => {
      const when = mention.kind === 'day' && !mention.text.endsWith('days') ? edgeMeant(whole, before, after) : whole;
      const mayBeEnd = when.spansDays && MAY_BE_END.test(before);
      const instants = mayBeEnd ? [...when.starts, when.endMs] : when.starts;
      return (isEnd ? [when.endMs, ...(/and $/.test(before) ? when.starts : [])] : instants).some(
        (ms) => ms === undefined || zones.some((zone) => fitsInZone(mention, ms, zone, when, setting)),
      );
    };
    if (stated) return !whens.some((when) => fitsIn([stated], when));
    const usual = (when: When) => [zoneNamed(setting.zone), zoneNamed(when.zone ?? setting.zone), ...named];
    if (whens.some((when) => fitsIn(usual(when), when))) return false;
    return !whens.some((when) => fitsIn(otherZones(setting), when));
  })?.mention;
}

const RANGE = '(?: ?[–—-] ?| to | through | until )';
const OPENS_RANGE = new RegExp(`^(?: DAY\\d+)?${RANGE}DAY`);
const CLOSES_RANGE = new RegExp(`DAY\\d+${RANGE}(?:DAY\\d+ )?$`);

/** The words around a day may say that it is the first of a series, or the first or last of an all-day event. */
function edgeMeant(when: When, before: string, after: string): When {
  if (when.beginsHere && IS_FIRST.test(before)) return { starts: when.starts.slice(0, 1) };
  if (!when.isAllDay || when.recurs) return when;
  if (CLOSES_RANGE.test(before)) return { ...when, starts: when.starts.slice(-1) };
  return OPENS_RANGE.test(after) ? { ...when, starts: when.starts.slice(0, 1) } : when;
}

const otherZones = memoOf(({ zoneWords, nowMs }: Setting) =>
  [...new Set(zonesIn(zoneWords().replace(/\bIn /g, 'in ')))].filter((zone) => zone(nowMs).length > 0),
);

/** In a zone that we do not know, anything fits. */
function fitsInZone(mention: Clock | Day, ms: number, zone: Zone, when: When, setting: Setting): boolean {
  if (when.isAllDay && (mention.kind === 'clock' || mention.hours)) return true;
  const offsets = zone(ms);
  return (
    offsets.length === 0 ||
    offsets.some((offset) => {
      const wall = new Date(ms + offset * MINUTE_MS);
      if (mention.kind === 'clock') return mention.minutes.includes(wall.getUTCHours() * 60 + wall.getUTCMinutes());
      return fitsDay(mention, wall, when, setting);
    })
  );
}

function fitsDay(
  { weekday, dates, year, daysAhead, isNextWeek, hours, timesAWeek }: Day,
  wall: Date,
  when: When,
  setting: Setting,
): boolean {
  if (weekday !== undefined) return weekday === wall.getUTCDay();
  if (hours) return wall.getUTCHours() >= hours[0] && wall.getUTCHours() < hours[1];
  if (timesAWeek !== undefined)
    return (!when.recurs && when.endMs !== when.starts[0]) || when.hasUnknownDays || timesAWeek === when.starts.length;
  if (when.recurs) return true;
  if (dates) {
    const isDate = ({ month = wall.getUTCMonth() + 1, day }: (typeof dates)[number]) =>
      month === wall.getUTCMonth() + 1 && day === wall.getUTCDate();
    return dates.some(isDate) && (year ?? wall.getUTCFullYear()) === wall.getUTCFullYear();
  }
  // The agent is told the time only at the start, so it may count days from then.
  const day = Math.floor(wall.getTime() / DAY_MS);
  const sundayOf = (days: number) => days - new Date(days * DAY_MS).getUTCDay();
  // A week begins on Sunday for some people, and on Monday for others.
  const isInWeekAfter = (today: number) =>
    [0, 1].some((shift) => sundayOf(day - shift) - sundayOf(today - shift) === 7);
  const todays = [setting.nowMs, setting.startedMs].map((ms) => dayAt(ms, setting.zone));
  return todays.some((today) => (isNextWeek ? isInWeekAfter(today) : day - today === daysAhead));
}

const STEP_MS = 5 * MINUTE_MS;

/** The times at which a meeting of this length would clash with an event. */
export function around(when: When, lengthMs = 60 * MINUTE_MS): When {
  const { starts, endMs, spansDays, recurs } = when;
  const [first = 0] = starts;
  if (endMs === undefined) return when;
  if (spansDays) return { starts, isAllDay: true };
  const length = Math.ceil((endMs - first + Math.min(lengthMs, DAY_MS)) / STEP_MS) - 1;
  const before = (start: number) => Array.from({ length }, (_, step) => start + endMs - first - (step + 1) * STEP_MS);
  return { starts: starts.flatMap(before), recurs };
}
