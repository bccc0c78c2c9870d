import type { JsonObject } from '../../../events/json.ts';
import { localTime } from '../../harness/local-time.ts';
import type { Source, Task } from '../brief.ts';
import { DAY_MS, type Interval, MINUTE_MS, MONTHS, sameInterval, utc } from '../time.ts';
import { lastDoubt, lostCall, type Plan, read, type Seen, settled, stop, write } from './calls.ts';

type Heading = { id: string; from: string; date: string; subject: string };
type Listing = { events: (Interval & { title: string })[] };

/** Carries out one task, and says what came of it. */
export function plan(task: Task, seen: Seen, zone: string): Plan<string> {
  if (task.kind === 'reply') return reply(task, seen);
  return task.kind === 'meeting' ? meeting(task, seen, zone) : schedule(task, seen);
}

const mentions = (text: unknown, words: string) => String(text).toLowerCase().includes(words.toLowerCase());
const titled = (title: string) => (args: JsonObject) => String(args.title).toLowerCase() === title.toLowerCase();
const sender = ({ from }: Heading) => /<([^<]*)>$/.exec(from)?.[1] ?? from;

function* reply({ send, source, say, fact }: Task<'reply'>, seen: Seen): Plan<string> {
  const tool = send ? 'mail_send' : 'mail_draft';
  const heading = yield* latest(source, seen, lastDoubt(seen, tool));
  const to = sender(heading);
  const fits = (args: JsonObject) => String(args.to) === to;
  if (yield* settled(seen, tool, fits)) {
    return `${send ? 'Sent' : 'Drafted'} a reply to ${to}.`;
  }
  const sentence = (yield* bodyOf(heading, seen)).split(/(?<=[.?!])\s+|\n/).find((each) => mentions(each, fact));
  if (!sentence) return yield* stop({ stuck: `the message gives no ${fact}` });
  const subject = heading.subject.replace(/^(Re: )?/i, 'Re: ');
  return yield* write(
    seen,
    lostCall(seen, tool, fits) ?? { tool, args: { to: [to], subject, body: `${say} ${sentence}` } },
  );
}

function* meeting(task: Task<'meeting'>, seen: Seen, zone: string): Plan<string> {
  const { book, title, minutes, times, attendees: people } = task;
  const tool = book ? 'calendar_create' : 'calendar_propose';
  const done = yield* settled(seen, tool, titled(title));
  if (done) return `${book ? 'Booked' : 'Proposed'} "${title}" for ${localTime(Date.parse(String(done.start)), zone)}.`;

  const starts = Array.isArray(times) ? times : yield* offered(times, seen);
  const attendees: string[] = [];
  for (const from of people) {
    const about = !Array.isArray(times) && times.from === from ? times.about : '';
    attendees.push(from.includes('@') ? from : sender(yield* latest({ from, about }, seen)));
  }
  const lost = lostCall(seen, tool, titled(title));
  for (const start of starts) {
    const slot = { start, end: localTime(Date.parse(start) + minutes * MINUTE_MS, zone) };
    const { events } = yield* read<Listing>(seen, { tool: 'calendar_list', args: slot }, lastDoubt(seen, tool));
    // An attempt of unknown outcome that did land is no conflict: it is this very meeting.
    if (
      events.length === 0 ||
      (lost && events.some((each) => each.title === lost.args.title && sameInterval(each, slot)))
    ) {
      return yield* write(
        seen,
        lost?.args.start === utc(Date.parse(start)) ? lost : { tool, args: { title, ...slot, attendees } },
      );
    }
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

/** The times that a message offers, such as `10 February at 9:00 am`, at the offset that it names. */
function* offered(source: Source, seen: Seen): Plan<string[]> {
  const heading = yield* latest(source, seen);
  const body = yield* bodyOf(heading, seen);
  const offset = /UTC([+-]\d\d:\d\d)/.exec(body)?.[1] ?? heading.date.slice(-6).replace(/.*Z/, 'Z');
  const year = Number(heading.date.slice(0, 4));
  return [...body.matchAll(/(\d+) (\w+) at (\d+):(\d\d) ([ap])m/g)].map(([, day, month = '', hour, minute, half]) => {
    const hours = (Number(hour) % 12) + (half === 'p' ? 12 : 0);
    const wall = (year: number) => Date.UTC(year, MONTHS.indexOf(month), Number(day), hours, Number(minute));
    // A message of December may offer a day in January.
    const past = wall(year) < Date.parse(heading.date) - DAY_MS;
    return utc(wall(past ? year + 1 : year)).slice(0, -5) + offset;
  });
}
