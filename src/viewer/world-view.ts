import { enablePatches, Immer } from 'immer';
import type { Event } from '../../events/event.ts';
import { isObject, type Json } from '../../events/json.ts';
import type { Scenario } from '../../events/scenario.ts';
import { DAY_MS, MINUTE_MS, utc } from '../../events/time.ts';
import { eventsDuring } from '../assistant/calendar/occurrences.ts';
import { event } from '../assistant/state.ts';
import { localTime } from '../domains/local-time.ts';
import { type Interval, isDate } from '../domains/time.ts';
import type { Span } from './span.ts';

/** Part of one local day, in minutes from its midnight. */
export type Slot = { day: string; from: number; to: number; allDay?: true };

/** One version of one entry of a world. */
export type WorldEntry = Span & { section: string; key: string; value: Json; slots?: Slot[] };

/** A frozen list is several times slower to walk. */
const immer = new Immer({ autoFreeze: false });
enablePatches();

/** Lists each version of each entry once, so that a long episode needs no copy of the world for each event. */
export function entriesOf({ state, zone, now }: Scenario, events: readonly Event[]): WorldEntry[] {
  const entries: WorldEntry[] = [];
  const current = new Map<string, Map<string, WorldEntry>>();
  /** A list's entries are keyed by their ids. These sections had a repeated id, and are keyed by index instead. */
  const keyedByIndex = new Set<string>();

  function compare(section: string, before: Json | undefined, after: Json | undefined, seq: number) {
    const held = current.get(section) ?? new Map<string, WorldEntry>();
    current.set(section, held);
    let removed = new Set(notIn(before, after, !keyedByIndex.has(section)).map(([key]) => key));
    let added = notIn(after, before, !keyedByIndex.has(section));
    if (new Map(added).size < added.length || added.some(([key]) => held.has(key) && !removed.has(key))) {
      keyedByIndex.add(section);
      [removed, added] = [new Set(held.keys()), notIn(after, undefined, false)];
    }
    const changed: typeof added = [];
    for (const [key, value] of added) {
      if (JSON.stringify(held.get(key)?.value) === JSON.stringify(value)) removed.delete(key);
      else changed.push([key, value]);
    }
    for (const key of removed) {
      Object.assign(held.get(key) ?? {}, { until: seq });
      held.delete(key);
    }
    for (const [key, value] of changed) {
      const entry = { section, key, from: seq, value, slots: slotsOf(value, zone, now) };
      entries.push(entry);
      held.set(key, entry);
    }
  }

  let world = state;
  for (const [section, value] of Object.entries(world)) compare(section, undefined, value, 0);
  for (const { data, seq } of events) {
    if (!('patches' in data)) continue;
    const before = world;
    world = immer.applyPatches(world, data.patches);
    for (const section of Object.keys({ ...before, ...world }))
      if (before[section] !== world[section]) compare(section, before[section], world[section], seq);
  }
  return entries;
}

/** The entries that `other` does not hold in the same place. immer reuses unchanged entries, so `!==` finds them. */
function notIn(value: Json | undefined, other: Json | undefined, byId: boolean): [string, Json][] {
  if (value === undefined) return [];
  if (isObject(value)) return Object.entries(value).filter(([key, item]) => !isObject(other) || other[key] !== item);
  if (!Array.isArray(value)) return [['', value]];
  const list = Array.isArray(other) ? other : [];
  const found: [string, Json][] = [];
  value.forEach((item, index) => {
    if (item !== list[index]) found.push([String((byId && isObject(item) ? item.id : null) ?? index), item]);
  });
  return found;
}

const MAX_DAYS = 62;

/** A series is drawn for this many days before and after the episode's start. */
const SERIES_DAYS = 200;

/** Where something with a `start` and an `end` lies on the user's wall clock. With `now`, a series lies in many places. */
export function slotsOf(value: Json | undefined, zone: string, now?: string): Slot[] | undefined {
  if (!isObject(value) || typeof value.start !== 'string' || typeof value.end !== 'string') return undefined;
  if ([value.start, value.end].some((time) => Number.isNaN(Date.parse(time)))) return undefined;
  const series = now && value.repeat !== undefined && event.safeParse(value).data;
  if (!series) return slotsBetween({ start: value.start, end: value.end }, zone);
  const [start = '', end = ''] = [-SERIES_DAYS, SERIES_DAYS].map((days) => utc(Date.parse(now) + days * DAY_MS));
  // A cancelled series is drawn too, as cancelled.
  const occurrences = eventsDuring([{ ...series, id: '', cancelled: false }], { start, end }, zone);
  return occurrences.flatMap((each) => slotsBetween(each, zone));
}

function slotsBetween(times: Interval, zone: string): Slot[] {
  const allDay = isDate(times.start) && isDate(times.end);
  const wallMs = (time: string) => Date.parse(allDay ? time : `${localTime(Date.parse(time), zone).slice(0, 19)}Z`);
  const [start, end] = [wallMs(times.start), wallMs(times.end) + (allDay ? DAY_MS : 0)];
  const slots: Slot[] = [];
  for (let day = Math.floor(start / DAY_MS) * DAY_MS; day < end && slots.length < MAX_DAYS; day += DAY_MS) {
    const minutes = (ms: number) => Math.min(DAY_MS, Math.max(0, ms - day)) / MINUTE_MS;
    slots.push({ day: utc(day).slice(0, 10), from: minutes(start), to: minutes(end), ...(allDay && { allDay }) });
  }
  return slots;
}
