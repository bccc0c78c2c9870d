import { randomUUID } from 'node:crypto';
import ICAL from 'ical.js';
import { msOf } from '../../../events/time.ts';
import { busyList, noAvailability } from '../../domains/calendar-results.ts';
import { type Interval, overlaps, utc } from '../../domains/time.ts';
import { isBusy, unreadableNote } from './agenda.ts';
import type { Connection } from './connection.ts';
import { newFile, textOfFile } from './edits.ts';
import { isUser, mailAddressIn } from './people.ts';
import { inUtc, setTime, timesOf } from './times.ts';

/** The user's own busy times come from their calendars, and other people's from the server, if it shares them. */
export async function availabilityOf(people: string[], window: Interval, connection: Connection) {
  const { user, watch } = connection;
  const others = people.filter((address) => !isUser(address, user));
  const shared = await sharedBusyTimes(others, window, connection);
  const agenda = others.length < people.length ? await watch.agendaDuring(window) : undefined;
  const entryOf = (address: string) => {
    if (agenda && isUser(address, user)) {
      const times = agenda.events.filter(isBusy).map(({ span }) => span);
      return { address, timezone: user.zone, ...busyList(times, user.zone), ...unreadableNote(agenda) };
    }
    const times = shared.get(address);
    return times ? { address, ...busyList(times, user.zone) } : noAvailability(address);
  };
  return { people: people.map(entryOf) };
}

/** Asks as in RFC 6638, section 5. Someone for whom the server has no full answer is left out, and never looks free. */
async function sharedBusyTimes(people: string[], window: Interval, { server, outbox, user }: Connection) {
  const shared = new Map<string | undefined, Interval[]>();
  const asker = user.namesOnServer.find((name) => name.includes('@') && !name.includes('/'));
  if (!outbox || !asker || people.length === 0) return shared;

  const file = newFile();
  file.addPropertyWithValue('method', 'REQUEST');
  const request = file.addSubcomponent(new ICAL.Component('vfreebusy'));
  request.addPropertyWithValue('uid', randomUUID());
  for (const [name, time] of [
    ['dtstamp', utc(Date.now())],
    ['dtstart', window.start],
    ['dtend', window.end],
  ] as const)
    setTime(request, name, inUtc(msOf(time)));
  request.addPropertyWithValue('organizer', `mailto:${asker}`);
  for (const address of people) request.addPropertyWithValue('attendee', `mailto:${address}`);

  for (const { recipient, requestStatus, calendarData } of await server.askOutbox(outbox, textOfFile(file))) {
    const reply =
      requestStatus?.startsWith('2') &&
      calendarData &&
      ICAL.Component.fromString(calendarData).getFirstSubcomponent('vfreebusy');
    if (reply)
      shared.set(
        mailAddressIn(recipient?.[0] ?? ''),
        busyTimesIn(reply).filter((each) => overlaps(each, window)),
      );
  }
  return shared;
}

function busyTimesIn(reply: ICAL.Component): Interval[] {
  for (const each of reply.getAllProperties('freebusy'))
    if (/^FREE$/i.test(each.getFirstParameter('fbtype'))) reply.removeProperty(each);
  return timesOf(reply, 'freebusy')
    .sort((a, b) => a.wallMs - b.wallMs)
    .map(({ wallMs, end, lengthMs = 0 }) => ({ start: utc(wallMs), end: utc(end?.wallMs ?? wallMs + lengthMs) }));
}
