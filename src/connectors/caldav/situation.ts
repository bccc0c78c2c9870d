import type ICAL from 'ical.js';
import { messageOf } from '../../../events/errors.ts';
import { clip } from '../../domains/bounds.ts';
import { type CalendarWrite, type EventDetails, isAttending, sameTitleAndTime } from '../../domains/calendar-edit.ts';
import { forSeries, isSeries, keepsDays } from '../../domains/calendar-series.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { wallTimeOf } from '../../domains/repeat.ts';
import { isDate, sameInterval } from '../../domains/time.ts';
import { isBusy, parsed, takesTime } from './agenda.ts';
import { NO_OVERLAPS, type Overlaps, overlapsOf } from './clashes.ts';
import type { Resource } from './collection.ts';
import type { Connection } from './connection.ts';
import { changedIn, type Occurrence, occurrenceWith, resourceOf, startOf } from './occurrences.ts';
import { repeatOf, ruleKey } from './recurrence.ts';
import { ruleFrom } from './rules.ts';
import { timeFrom } from './times.ts';
import { knownZoneOf, timeIn } from './zones.ts';

export type Write = CalendarWrite | { action: 'respond'; wanted: { id: string; response: string } };

type Located = {
  resource?: Resource;
  /** The parsed resource. */
  root?: ICAL.Component;
  /** The event that the call names. For a create, the very same event if that is booked already. */
  found?: Occurrence;
  /** What the write changes: `found`, or its series if the call says so. */
  target?: Occurrence;
};

/** The calendar as a write finds it. */
export type Situation = Located &
  Overlaps & {
    /** The write, with its times and its rule spelt as the calendar's own are. */
    write: Write;
    series?: SeriesChange;
  };

/** An update of a whole series. */
export type SeriesChange = {
  /** Its details in terms of the first start. */
  wanted: EventDetails;
  startsAnew: boolean;
  /** Whether it starts anew or takes another end. */
  changesDays: boolean;
  /** The zone whose wall clock it is to keep. */
  zone: string;
};

export async function locate(id: string, wholeSeries: boolean, { collection, user }: Connection): Promise<Located> {
  const resource = await collection.get(resourceOf(id));
  if (!resource) return {};
  try {
    const file = parsed(resource);
    const found = occurrenceWith(id, file, user);
    const main = wholeSeries ? occurrenceWith(file.name, file, user) : undefined;
    return { resource, root: file.root, found, target: main && isSeries(main) ? main : found };
  } catch (error) {
    throw new Error(
      `The event ${clip(id)} cannot be read: ${clip(messageOf(error))}. The user must change it in their calendar app.`,
    );
  }
}

export const isForWholeSeries = ({ action, wanted }: Write): boolean =>
  action !== 'create' && action !== 'respond' && !!wanted.wholeSeries;

/** `attemptId` is an event that an earlier attempt of this create has made. It is no clash. */
export async function situationOf(given: Write, connection: Connection, attemptId?: string): Promise<Situation> {
  const { zone } = connection.user;
  if (given.action === 'create') {
    const write = { ...given, wanted: respelt(given.wanted, {}, zone) };
    const attempt = attemptId ? await locate(attemptId, false, connection) : undefined;
    const overlaps = await overlapsOf(write.wanted, connection, attempt?.target);
    const found = overlaps.during.find((each) => isTwin(each, write.wanted));
    return { write, found, target: found, ...(found ? NO_OVERLAPS : overlaps) };
  }

  const located = await locate(given.wanted.id, isForWholeSeries(given), connection);
  const { found, target } = located;
  if (given.action === 'respond') {
    const parts = found ? [found, ...changedIn(found, connection.user)] : [];
    const isJoining =
      found && isAttending(given.wanted.response) && parts.some((each) => takesTime(each) && !isBusy(each));
    return { write: given, ...located, ...(isJoining ? await overlapsOf(found, connection, found) : NO_OVERLAPS) };
  }

  const wanted = respelt(given.wanted, located, zone);
  const situation = { write: { ...given, wanted }, ...located, ...NO_OVERLAPS };
  if (given.action === 'cancel' || !found || !target) return situation;
  const series = isSeries(target) ? seriesChange(wanted, found, target, zone) : undefined;
  const repeat = target.series ? undefined : (wanted.repeat ?? target.repeat);
  // An event that stays where it is, or that leaves its time free, can be changed even if it overlaps another.
  const stays = sameInterval(series?.wanted ?? wanted, target) && (!repeat || repeat === target.repeat);
  if (stays || target.isTransparent) return { ...situation, series };
  const overlaps = await overlapsOf({ ...wanted, repeat }, connection, target, series?.wanted.start);
  // A series that only takes another end is shown its clashes, but the time that the call gives is its own already.
  const hasTime = series && sameInterval(found, wanted);
  return { ...situation, series, ...(hasTime ? { clashes: overlaps.clashes } : overlaps) };
}

function isTwin(each: Occurrence, wanted: EventDetails): boolean {
  // A server may list the organizer among the attendees, or not.
  const guestsOf = ({ attendees }: EventDetails) => attendees.filter((address) => address !== each.organizer).join();
  const isSameKind =
    isDate(each.start) === isDate(wanted.start) && (!wanted.repeat || ruleKey(each.repeat) === ruleKey(wanted.repeat));
  return !each.calendar && isSameKind && sameTitleAndTime(each, wanted) && guestsOf(each) === guestsOf(wanted);
}

/** An all-day event may be named by the midnights at which it begins and ends, and a rule in any of its spellings. */
function respelt<Wanted extends EventDetails>(given: Wanted, { found, target }: Located, zone: string): Wanted {
  const [first, last] = [wallTimeOf(given.start, zone), wallTimeOf(given.end, zone)];
  const namesDays =
    found && isDate(found.start) && !isDate(given.start) && `${first} ${last}`.match(/T00:00:00/g)?.length === 2;
  const wanted = namesDays ? { ...given, start: first.slice(0, 10), end: addDays(last.slice(0, 10), -1) } : given;
  if (!wanted.repeat) return wanted;
  const start = isDate(wanted.start) ? timeFrom(wanted.start) : timeIn(zone, Date.parse(wanted.start));
  const repeat = repeatOf(ruleFrom(wanted.repeat), start, zone);
  return { ...wanted, repeat: ruleKey(repeat) === ruleKey(target?.repeat) ? target?.repeat : repeat };
}

/** A series that keeps its days keeps its own zone too. One that starts anew is in the user's. */
function seriesChange(wanted: EventDetails, found: Occurrence, series: Occurrence, userZone: string): SeriesChange {
  const zone = knownZoneOf(startOf(series.event), userZone) ?? userZone;
  if (!keepsDays(wanted, found, series, zone)) return { wanted, startsAnew: true, changesDays: true, zone: userZone };
  const keepsTimes = found.event === series.event && sameInterval(found, wanted);
  const moved = keepsTimes
    ? { ...wanted, start: series.start, end: series.end }
    : forSeries(wanted, found, series, zone);
  return { wanted: moved, startsAnew: false, changesDays: (wanted.repeat ?? series.repeat) !== series.repeat, zone };
}
