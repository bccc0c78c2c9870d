import ICAL from 'ical.js';
import { messageOf } from '../../../events/errors.ts';
import { memoOf } from '../../../events/memo.ts';
import { msOf } from '../../../events/time.ts';
import { clip } from '../../domains/bounds.ts';
import { isAttending } from '../../domains/calendar-edit.ts';
import { listedDetails, summary } from '../../domains/calendar-results.ts';
import { type Interval, overlaps } from '../../domains/time.ts';
import type { Resource } from './collection.ts';
import { linkOf } from './details.ts';
import { type EventFile, type Occurrence, occurrences } from './occurrences.ts';
import type { User } from './people.ts';
import { isCallable } from './recurrence.ts';
import { roughSpanOf } from './rough-span.ts';

/** The files of one calendar. Those that are only read have a `name`, which comes first in the ids of their events. */
export type CalendarFiles = { name?: string; resources: Iterable<Resource> };

/** What a window holds, earliest first. An unreadable event may take up any of it. */
export type Agenda = { events: Occurrence[]; unreadable: { id: string; title?: string; problem: string }[] };

const spanOfFile = memoOf(({ data }: Resource) => roughSpanOf(data));

/** The result is shared, so it must not be changed. */
export const parsed = memoOf(({ name, data, problem }: Resource): EventFile => {
  if (problem) throw new Error(problem);
  if (!/^\s*BEGIN:VCALENDAR/i.test(data)) throw new Error('it is not a calendar file');
  return { name, root: ICAL.Component.fromString(data.trim()) };
});

export function agendaOf(calendars: CalendarFiles[], window: Interval, user: User): Agenda {
  const { events, unreadable }: Agenda = { events: [], unreadable: [] };
  const [start, end] = [msOf(window.start), msOf(window.end)];
  for (const { name: calendar, resources } of calendars) {
    const idOf = (id: string) => (calendar === undefined ? id : `${calendar}/${id}`);
    for (const resource of resources) {
      const [from, to] = spanOfFile(resource);
      if (to < start || end < from) continue;
      try {
        for (const each of occurrences(parsed(resource), window, user)) {
          if (!overlaps(each.span, window) && msOf(each.span.start) !== start) continue;
          events.push(calendar === undefined ? each : { ...each, id: idOf(each.id), calendar });
        }
      } catch (error) {
        const title = /^SUMMARY[^:]*:(.+)/im.exec(resource.data)?.[1];
        unreadable.push({
          id: idOf(resource.name),
          ...(title && { title: clip(title) }),
          problem: clip(messageOf(error)),
        });
      }
    }
  }
  return { events: events.sort((a, b) => msOf(a.span.start) - msOf(b.span.start)), unreadable };
}

/** Whether an event would take up time if the user went. */
export const takesTime = ({ isTransparent, span }: Occurrence): boolean => !isTransparent && span.start !== span.end;

export const isBusy = (each: Occurrence): boolean => takesTime(each) && (!each.response || isAttending(each.response));

export function listed(each: Occurrence, zone: string) {
  const { event, repeat, isInvitation, organizer, response, series, calendar } = each;
  // A model may send an event back as it was listed, so `repeat` holds only what a call can say.
  const customRepeat = repeat && !isCallable(repeat) ? clip(repeat) : undefined;
  const link = linkOf(event);
  return {
    ...listedDetails(customRepeat ? { ...each, repeat: undefined } : each, zone),
    ...(customRepeat && { customRepeat }),
    ...(link && { link }),
    ...(isInvitation && { organizer }),
    ...(response && { response }),
    ...(response && series && !calendar && { seriesId: series }),
    ...(calendar && { calendar }),
    ...(!isBusy(each) && { free: true }),
  };
}

/** The part of a result that names the events which cannot be read. */
export function unreadableNote({ unreadable }: Pick<Agenda, 'unreadable'>) {
  if (unreadable.length === 0) return {};
  const warning = `Events that cannot be read: ${unreadable.length}. They may take up time here, so it may not be free. Tell the user.`;
  return { unreadable: unreadable.slice(0, 5), warning };
}

/** As `"Lunch", START to END`. */
export function inWords(each: Occurrence, zone: string): string {
  const { title, start, end } = summary(each, zone);
  return `"${title}", ${start} to ${end}`;
}
