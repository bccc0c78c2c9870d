import { applyPatches } from 'immer';
import type { Event } from '../../events/event.ts';
import { isObject, type Json } from '../../events/json.ts';
import type { Scenario } from '../../events/scenario.ts';
import { localTime } from '../harness/local-time.ts';

/** Part of one local day, in minutes from its midnight. */
export type Slot = { day: string; from: number; to: number };

/** One version of one entry of a world, which holds from event `from` up to, and not including, event `until`. */
export type Entry = { section: string; key: string; from: number; until?: number; value: Json; slots?: Slot[] };

/** Each version of each entry once, so that a long episode costs no copy of the world for each event. */
export function entriesOf({ state, zone }: Scenario, events: readonly Event[]): Entry[] {
  const entries: Entry[] = [];
  const standing = new Map<string, Map<string, Entry>>();
  let world = state;

  function compare(section: string, seq: number) {
    const before = standing.get(section) ?? new Map<string, Entry>();
    const after = new Map<string, Entry>();
    for (const [key, value] of keyed(world[section])) {
      let entry = before.get(key);
      if (entry && (entry.value === value || JSON.stringify(entry.value) === JSON.stringify(value))) before.delete(key);
      else {
        entry = { section, key, from: seq, value, slots: slotsOf(value, zone) };
        entries.push(entry);
      }
      after.set(key, entry);
    }
    for (const gone of before.values()) gone.until = seq;
    standing.set(section, after);
  }

  for (const section of Object.keys(world)) compare(section, 0);
  for (const { data, seq } of events) {
    if (!('patches' in data)) continue;
    const before = world;
    world = applyPatches(world, data.patches);
    for (const section of Object.keys({ ...before, ...world }))
      if (before[section] !== world[section]) compare(section, seq);
  }
  return entries;
}

/** A list's entries go by their ids, if those tell them apart. */
function keyed(value: Json | undefined): [string, Json][] {
  if (value === undefined) return [];
  if (!Array.isArray(value)) return isObject(value) ? Object.entries(value) : [['', value]];
  const byId = new Map(value.map((item, index) => [String((isObject(item) ? item.id : null) ?? index), item]));
  return byId.size === value.length ? [...byId] : Object.entries(value);
}

const DAY_MS = 86_400_000;
const MAX_DAYS = 62;

/** Where something with a `start` and an `end` lies on the user's wall clock. */
export function slotsOf(value: Json | undefined, zone: string): Slot[] | undefined {
  if (!isObject(value) || typeof value.start !== 'string' || typeof value.end !== 'string') return undefined;
  const instants = [Date.parse(value.start), Date.parse(value.end)];
  if (instants.some(Number.isNaN)) return undefined;
  const [start = 0, end = 0] = instants.map((ms) => Date.parse(`${localTime(ms, zone).slice(0, 19)}Z`));
  const slots: Slot[] = [];
  for (let day = Math.floor(start / DAY_MS) * DAY_MS; day < end && slots.length < MAX_DAYS; day += DAY_MS) {
    const minutes = (ms: number) => Math.min(DAY_MS, Math.max(0, ms - day)) / 60_000;
    slots.push({ day: new Date(day).toISOString().slice(0, 10), from: minutes(start), to: minutes(end) });
  }
  return slots;
}
