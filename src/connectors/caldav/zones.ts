import ICAL from 'ical.js';
import { IANAZone } from 'luxon';
import { tzlib_get_ical_block } from 'timezones-ical-library';
import { findIana } from 'windows-iana';
import { memo, memoOf } from '../../../events/memo.ts';
import { DAY_MS, MINUTE_MS } from '../../domains/time.ts';
import { isZone, offsetIn } from '../../guard/zone.ts';
import { rulesOf, timesByPattern } from './rules.ts';
import { type CalendarTime, definitionIn, timesOf } from './times.ts';
import { zoneLabelled } from './zone-labels.ts';

/** A zone's own name, one with a vendor's prefix such as `/mozilla.org/20050126_1/`, or its name in Windows. */
const zoneCalled = memo((tzid: string): string | null => {
  const parts = tzid.split('/');
  return [tzid, parts.slice(-3).join('/'), parts.slice(-2).join('/')].find(isZone) ?? findIana(tzid, '001')[0] ?? null;
});

/** Old names such as `CET` and `Japan`. Other abbreviations are ambiguous: the runtime reads `BST` as Bangladesh. */
const isOldZoneName = (tzid: string) => /^(CET|EET|MET|WET|GMT|.{4,})$/i.test(tzid) && IANAZone.create(tzid).isValid;

/**
 * The name under which this computer knows a time's zone, if it does. Its rules are preferred to the file's, which may
 * be old. Dates and floating times are read in the user's `zone`.
 */
export function knownZoneOf({ tzid, definition }: CalendarTime, zone: string): string | undefined {
  if (!tzid) return zone;
  return zoneCalled(tzid) ?? (!definition && isOldZoneName(tzid) ? tzid : undefined);
}

/** RFC 5545: a time that comes twice means the first, and one that is skipped keeps the earlier offset. */
export function instantOf(time: CalendarTime, zone: string): number {
  const { wallMs, tzid, definition } = time;
  if (tzid === 'UTC') return wallMs;
  const known = knownZoneOf(time, zone);
  if (!known && definition) return wallMs - definedOffsetMs(definition)(wallMs);
  const name = known ?? zoneLabelled(tzid ?? '', wallMs);
  if (!name) throw new Error(`its time zone "${tzid}" is not defined`);
  const offsetAt = (ms: number) => offsetIn(name)(ms) * MINUTE_MS;
  const [before, after] = [offsetAt(wallMs - DAY_MS), offsetAt(wallMs + DAY_MS)];
  const later = before !== after && offsetAt(wallMs - before) !== before && offsetAt(wallMs - after) === after;
  return wallMs - (later ? after : before);
}

/** An instant on the wall clock of a zone. */
export const timeIn = (zone: string, ms: number): CalendarTime => ({
  wallMs: ms + offsetIn(zone)(ms) * MINUTE_MS,
  isDate: false,
  tzid: zone,
});

/** The offset that a VTIMEZONE gives a wall-clock time. ical.js could tell, but it loops for ever on some rules. */
const definedOffsetMs = memoOf((definition: ICAL.Component) =>
  memo((wallMs: number): number => {
    const changes = definition.getAllSubcomponents().flatMap((observance) => changesBy(observance, wallMs));
    changes.sort((a, b) => a.at - b.at);
    const offset = changes.findLast(({ at }) => at <= wallMs)?.to ?? changes[0]?.from;
    if (offset === undefined) throw new Error('its time zone has no offset');
    return offset;
  }),
);

/** The clock changes of one STANDARD or DAYLIGHT part. Of a rule, only the last year before `wallMs` is looked at. */
function changesBy(observance: ICAL.Component, wallMs: number) {
  const [first] = timesOf(observance, 'dtstart');
  const [from, to] = ['tzoffsetfrom', 'tzoffsetto'].map((name) => observance.getFirstPropertyValue(name));
  if (!first || !(from instanceof ICAL.UtcOffset && to instanceof ICAL.UtcOffset)) return [];
  const offsets = { from: from.toSeconds() * 1000, to: to.toSeconds() * 1000 };
  const byRule = rulesOf(observance).flatMap(({ pattern, until }) => {
    const last = Math.min(wallMs, until ? until.wallMs + DAY_MS : wallMs);
    return timesByPattern(pattern, first, [last - 400 * DAY_MS, last]);
  });
  const skippedMs = Math.max(0, offsets.to - offsets.from);
  return [first, ...timesOf(observance, 'rdate'), ...byRule].map((each) => ({
    at: each.wallMs + skippedMs,
    ...offsets,
  }));
}

/** RFC 5545 demands a VTIMEZONE for each zone that a file names. */
export function defineZone(calendar: ICAL.Component, zone: string): void {
  if (zone === 'UTC' || definitionIn(calendar, zone)) return;
  const [block] = tzlib_get_ical_block(new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions().timeZone);
  if (!block) return;
  const definition = ICAL.Component.fromString(block);
  definition.updatePropertyWithValue('tzid', zone);
  // Some servers read a file from the top, and must meet the zone before the events that name it.
  const events = calendar.getAllSubcomponents('vevent');
  for (const each of [definition, ...events]) calendar.addSubcomponent(each);
}
