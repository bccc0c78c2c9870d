import ICAL from 'ical.js';
import type { CalendarEntry } from '../../domains/calendar-edit.ts';
import { isSeries, MOST_DAYS } from '../../domains/calendar-series.ts';
import { DAY_MS, type Interval, utc } from '../../domains/time.ts';
import { detailsFor, type detailsOf } from './details.ts';
import type { User } from './people.ts';
import { asSlot, repeatOf, slotsOf } from './recurrence.ts';
import { rulesOf } from './rules.ts';
import { type CalendarTime, type Start, timeFrom, timesOf, utcStamp, wallText } from './times.ts';
import { instantOf } from './zones.ts';

/** A single event, one occurrence of a series, or a whole series with the times of its first start. */
export type Occurrence = CalendarEntry &
  ReturnType<typeof detailsOf> & {
    /** The instants that it takes up. `start` and `end` are dates if it is all-day. */
    span: Interval;
    event: ICAL.Component;
    /** An occurrence's original start in its series. Its id ends in that. */
    slot?: CalendarTime;
    /** Set if it is, or follows, a change to "this and future" occurrences. */
    inRange?: 'first' | 'later';
    /** The name of its calendar, unless that is the one which the tools write to. */
    calendar?: string;
  };

/** A parsed file, with its name. */
export type EventFile = { name: string; root: ICAL.Component };

const ID = /^(.*)\/(\d{8}T\d{6}Z)$/s;
export const resourceOf = (id: string): string => id.replace(ID, '$1');

export const isOverride = (event: ICAL.Component): boolean => event.hasProperty('recurrence-id');
export const overridesIn = (root: ICAL.Component) => root.getAllSubcomponents('vevent').filter(isOverride);
export const changesFuture = (event: ICAL.Component): boolean =>
  !!event.getFirstProperty('recurrence-id')?.getFirstParameter('range');

/** The single event or the series. A file lacks it if the user is invited to some occurrences only. */
export function mainEventIn(root: ICAL.Component): ICAL.Component | undefined {
  const [main, other] = root.getAllSubcomponents('vevent').filter((each) => !isOverride(each));
  if (other) throw new Error('it holds several events');
  return main;
}

export function startOf(event: ICAL.Component): CalendarTime {
  const [start] = timesOf(event, 'dtstart');
  if (!start) throw new Error('it has no start');
  return start;
}

/** A VEVENT as it stands, with no occurrences worked out. */
export function entryOf(event: ICAL.Component, id: string, user: User): Occurrence {
  const first = startOf(event);
  const rules = rulesOf(event).map((rule) => repeatOf(rule, first, user.zone));
  const repeats = !isOverride(event) && (rules.length > 0 || event.hasProperty('rdate'));
  const repeat = repeats ? rules.join(' and ') : undefined;
  return { id, event, repeat, ...detailsFor(user)(event), ...timesFrom(event, user.zone)(first) };
}

/** The event, occurrence or whole series that has this id, unless it is cancelled. */
export function occurrenceWith(id: string, file: EventFile, user: User): Occurrence | undefined {
  const stamp = ID.exec(id)?.[2];
  if (!stamp) {
    const main = mainEventIn(file.root);
    const entry = main && entryOf(main, id, user);
    return entry?.isCancelled ? undefined : entry;
  }
  const slot = utc(timeFrom(stamp).wallMs);
  return occurrences(file, { start: slot, end: slot }, user).find((each) => each.id === id);
}

/** The occurrences of a series that were changed or answered one by one, and are not cancelled. */
export function changedIn(target: Occurrence, user: User): Occurrence[] {
  const overrides = isSeries(target) ? overridesIn(target.event.parent) : [];
  return overrides.map((event) => entryOf(event, target.id, user)).filter(({ isCancelled }) => !isCancelled);
}

/** Whether this is the user's answer already. For a series, it must be that to every occurrence that invites them. */
export const hasAnswer = (target: Occurrence, answer: string, user: User): boolean =>
  target.response === answer && changedIn(target, user).every(({ response = answer }) => response === answer);

/** Every occurrence that overlaps the window and is not cancelled, and perhaps some outside it. Throws if unreadable. */
export function occurrences({ name, root }: EventFile, window: Interval, user: User): Occurrence[] {
  const main = mainEventIn(root);
  const series = main && entryOf(main, name, user);
  if (series?.isCancelled) return [];
  const first = main && startOf(main);
  const idAt = (slot: CalendarTime) => `${name}/${utcStamp(instantOf(slot, user.zone))}`;
  const overrides = overridesIn(root).flatMap((event) =>
    timesOf(event, 'recurrence-id').map((time): Override => {
      const slot = first ? asSlot(time, first, user.zone) : time;
      return {
        ...entryOf(event, idAt(slot), user),
        series: name,
        slot,
        inRange: changesFuture(event) ? 'first' : undefined,
      };
    }),
  );

  // The first of each id is kept, so overrides replace the occurrences that the series would give.
  const found = new Map<string, Occurrence>();
  const own = series?.repeat === undefined ? (series ?? []) : expanded(series, overrides, window, user.zone, idAt);
  for (const each of [overrides, own].flat()) if (!found.has(each.id)) found.set(each.id, each);
  return [...found.values()].filter(({ isCancelled }) => !isCancelled);
}

type Override = Occurrence & { slot: CalendarTime };

function expanded(
  series: Occurrence,
  overrides: Override[],
  window: Interval,
  zone: string,
  idAt: (slot: CalendarTime) => string,
): Occurrence[] {
  const first = startOf(series.event);
  // Each part of the series has the details and length of one VEVENT, and is shifted as far as that one was.
  const ranges = overrides.filter(({ inRange }) => inRange).sort((a, b) => a.id.localeCompare(b.id));
  const parts = [{ ...series, slot: first }, ...ranges].map((model) => {
    const start = startOf(model.event);
    const shiftMs = instantOf(start, zone) - instantOf(model.slot, zone);
    const lengthMs = Date.parse(model.span.end) - Date.parse(model.span.start);
    return { model, start, reachMs: Math.abs(shiftMs) + lengthMs + DAY_MS, times: timesFrom(model.event, zone) };
  });
  const reachMs = Math.max(...parts.map((part) => part.reachMs));
  const from = Math.max(first.wallMs, Date.parse(window.start) - reachMs);
  const to = Math.min(Date.parse(window.end) + reachMs, from + reachMs + MOST_DAYS * DAY_MS, Date.UTC(9999, 11, 31));

  return slotsOf(series.event, first, [from, to], zone).flatMap((slot) => {
    const id = idAt(slot);
    const part = parts.findLast(({ model }, index) => index === 0 || model.id <= id);
    if (!part) return [];
    const { model, times } = part;
    const occurrence = { ...model, id, series: series.id, repeat: series.repeat, slot };
    if (!model.inRange) return { ...occurrence, ...times(slot) };
    const start = shifted(slot, model.slot, part.start, zone);
    return { ...occurrence, ...times(start), inRange: 'later' as const };
  });
}

/** Moves a slot as far as `from` was moved to `to`, on the wall clock of the series. */
function shifted(slot: CalendarTime, from: CalendarTime, to: CalendarTime, zone: string): CalendarTime {
  const wallOf = (time: CalendarTime) =>
    time.isDate ? time.wallMs : time.wallMs + instantOf(time, zone) - instantOf({ ...slot, wallMs: time.wallMs }, zone);
  const wallMs = slot.wallMs + wallOf(to) - wallOf(from);
  return to.isDate ? { ...to, wallMs } : { ...slot, isDate: false, wallMs };
}

/** The times of an event at any start. A length in days follows the wall clock, and a length in hours is exact. */
function timesFrom(event: ICAL.Component, zone: string): (start: Start) => Interval & { span: Interval } {
  const { days, exactMs } = lengthOf(event, zone);
  return (start) => {
    const afterDays = start.wallMs + days * DAY_MS;
    const startMs = instantOf(start, zone);
    const periodEnd = start.end ? instantOf(start.end, zone) : start.lengthMs && startMs + start.lengthMs;
    const endMs = periodEnd || instantOf({ ...start, wallMs: afterDays }, zone) + exactMs;
    const span = { start: utc(startMs), end: utc(endMs) };
    if (!start.isDate) return { ...span, span };
    return { start: wallText(start.wallMs).slice(0, 10), end: wallText(afterDays - DAY_MS).slice(0, 10), span };
  };
}

function lengthOf(event: ICAL.Component, zone: string): { days: number; exactMs: number } {
  const first = startOf(event);
  const [end] = timesOf(event, 'dtend');
  const duration = event.getFirstPropertyValue('duration');
  const given = duration instanceof ICAL.Duration ? duration : new ICAL.Duration({});
  const ms = end ? instantOf(end, zone) - instantOf(first, zone) : given.toSeconds() * 1000;
  if (first.isDate) return { days: Math.max(1, Math.round(ms / DAY_MS)), exactMs: 0 };
  if (ms < 0) throw new Error('it ends before it starts');
  const days = end ? 0 : given.weeks * 7 + given.days;
  return { days, exactMs: ms - days * DAY_MS };
}
