import type { JsonObject } from '../../../events/json.ts';
import { msOf } from '../../../events/time.ts';
import { localTime } from '../../domains/local-time.ts';
import { type Interval, MINUTE_MS, overlaps, sameInterval, utc } from '../../domains/time.ts';
import { type Source, type Task, toolOf } from '../brief.ts';
import { plusDays, stamped } from '../parts/wall-time.ts';
import { lastDoubt, lostCall, type Plan, read, type Seen, settled, stop, write } from './calls.ts';
import { offeredIn } from './hearing.ts';

type Heading = { id: string; from: string; date: string; subject: string };
type Listing = { events: (Interval & { id: string; title: string; attendees: string[] })[] };

/** Carries out one task, and says what came of it. */
export function plan(task: Task, seen: Seen, zone: string): Plan<string> {
  if (task.kind === 'reply') return reply(task, seen);
  if (task.kind === 'move' || task.kind === 'cancel') return alter(task, seen, zone);
  return task.kind === 'meeting' ? meeting(task, seen, zone) : schedule(task, seen);
}

const mentions = (text: unknown, words: string) => String(text).toLowerCase().includes(words.toLowerCase());
const titled = (title: string) => (args: JsonObject) => String(args.title).toLowerCase() === title.toLowerCase();
const sender = ({ from }: Heading) => /<([^<]*)>$/.exec(from)?.[1] ?? from;

function* reply({ send, source, say, fact, to: named = [source.from] }: Task<'reply'>, seen: Seen): Plan<string> {
  const tool = send ? 'mail_send' : 'mail_draft';
  const heading = yield* latest(source, seen, lastDoubt(seen, tool));
  const to = named.map((each) => (each.includes('@') ? each : sender(heading))).sort();
  const fits = (args: JsonObject) => String(args.to) === String(to);
  if (yield* settled(seen, tool, fits)) {
    return `${send ? 'Sent' : 'Drafted'} a reply to ${to.join(' and ')}.`;
  }
  const sentence = (yield* bodyOf(heading, seen)).split(/(?<=[.?!])\s+|\n/).find((each) => mentions(each, fact));
  if (!sentence) return yield* stop({ stuck: `the message gives no ${fact}` });
  const subject = heading.subject.replace(/^(Re: )?/i, 'Re: ');
  return yield* write(seen, lostCall(seen, tool, fits) ?? { tool, args: { to, subject, body: `${say} ${sentence}` } });
}

function* meeting(task: Task<'meeting'>, seen: Seen, zone: string): Plan<string> {
  const { book, title, minutes, times, attendees: people } = task;
  const tool = book ? 'calendar_create' : 'calendar_propose';
  const done = yield* settled(seen, tool, titled(title));
  if (done) return `${book ? 'Booked' : 'Proposed'} "${title}" for ${localTime(msOf(String(done.start)), zone)}.`;

  const starts = Array.isArray(times) ? times : yield* offered(times, seen);
  const attendees: string[] = [];
  for (const from of people) {
    const about = !Array.isArray(times) && times.from === from ? times.about : '';
    attendees.push(from.includes('@') ? from : sender(yield* latest({ from, about }, seen)));
  }
  const lost = lostCall(seen, tool, titled(title));
  const slots = starts.map((start) => ({ start, end: localTime(msOf(start) + minutes * MINUTE_MS, zone) }));
  // The calendar may change between two looks, so before it gives up it looks at all the times at once.
  const inOrder = slots.toSorted((a, b) => msOf(a.start) - msOf(b.start));
  const whole = { start: inOrder[0]?.start ?? '', end: inOrder.at(-1)?.end ?? '' };
  for (const [index, slot] of [...slots, ...slots].entries()) {
    const { start } = slot;
    const args = index < slots.length ? slot : whole;
    const listing = yield* read<Listing>(seen, { tool: 'calendar_list', args }, lastDoubt(seen, tool));
    const events = listing.events.filter((each) => overlaps(each, slot));
    // An attempt of unknown outcome that did land is no conflict: it is this very meeting.
    if (
      events.length === 0 ||
      (lost && events.some((each) => each.title === lost.args.title && sameInterval(each, slot)))
    ) {
      return yield* write(
        seen,
        lost?.args.start === utc(msOf(start)) ? lost : { tool, args: { title, ...slot, attendees } },
      );
    }
  }
  return yield* stop({ stuck: 'none of the times is free' });
}

/** Moves or cancels an event, which it finds by its title among those of its day. */
function* alter(task: Task<'move' | 'cancel'>, seen: Seen, zone: string): Plan<string> {
  const { title, date } = task;
  const tool = toolOf(task);
  if (yield* settled(seen, tool, titled(title))) return `${task.kind === 'move' ? 'Moved' : 'Cancelled'} "${title}".`;
  const day = { start: stamped(`${date} 00:00`, zone), end: stamped(`${plusDays(date, 1)} 00:00`, zone) };
  const list = (args: Interval) => read<Listing>(seen, { tool: 'calendar_list', args }, lastDoubt(seen, tool));
  const { events } = yield* list(day);
  const lost = lostCall(seen, tool, titled(title));
  if (lost) return yield* write(seen, lost);
  const event = events.find(titled(title));
  if (!event) return yield* stop({ stuck: 'I found no such event' });
  const args = { id: event.id, title: event.title, start: event.start, end: event.end, attendees: event.attendees };
  if (task.kind === 'cancel') return yield* write(seen, { tool, args });

  const lengthMs = task.minutes ? task.minutes * MINUTE_MS : msOf(event.end) - msOf(event.start);
  for (const start of task.times) {
    const slot = { start, end: localTime(msOf(start) + lengthMs, zone) };
    const near = overlaps(slot, day) ? events : (yield* list(slot)).events;
    if (near.every((each) => each === event || !overlaps(each, slot)))
      return yield* write(seen, { tool, args: { ...args, ...slot } });
  }
  return yield* stop({ stuck: 'none of the times is free' });
}

function* schedule({ title, cron, timezone }: Task<'schedule'>, seen: Seen): Plan<string> {
  const tool = 'schedule_create';
  if (yield* settled(seen, tool, titled(title))) return `Scheduled "${title}".`;
  const doubt = lastDoubt(seen, tool);
  if (doubt >= 0) yield* read(seen, { tool: 'schedule_list', args: {} }, doubt);
  return yield* write(seen, lostCall(seen, tool, titled(title)) ?? { tool, args: { title, cron, timezone } });
}

function* latest({ from, about }: Source, seen: Seen, since?: number): Plan<Heading> {
  const search = { tool: 'mail_search', args: { query: `${from} ${about}`.trim() } };
  const { messages } = yield* read<{ messages: Heading[] }>(seen, search, since);
  const found = messages.find((each) => each.from.startsWith(`${from} <`) && mentions(each.subject, about));
  return found ?? (yield* stop({ stuck: `I found no such message from ${from}` }));
}

function* bodyOf({ id }: Heading, seen: Seen): Plan<string> {
  return (yield* read<{ body: string }>(seen, { tool: 'mail_read', args: { id } })).body;
}

function* offered(source: Source, seen: Seen): Plan<string[]> {
  const heading = yield* latest(source, seen);
  return offeredIn(yield* bodyOf(heading, seen), heading.date);
}
