import type { Message } from '../../../events/chat.ts';
import { memo } from '../../../events/memo.ts';
import { msOf } from '../../../events/time.ts';
import { DAY_MS, MONTHS, utc, WEEKDAYS } from '../../domains/time.ts';
import type { Brief, Task } from '../brief.ts';
import { addressOf } from '../parts/background.ts';
import { cronOf } from '../parts/tasks.ts';
import { stamped } from '../parts/wall-time.ts';
import { declined, type Seen } from './calls.ts';

// A brief holds only the first request. What people say later is read here, in the wordings that the parts use.

/** When the conversation began, as a local time with its offset, and the user's zone. */
export type Clock = { now: string; zone: string };
export type Heard = 'user' | 'approver';

/** The tasks as they stand now. A refusal that says what to do instead is no longer an obstacle, and leaves `seen`. */
export function hear({ tasks: stated, zone }: Brief, messages: readonly Message[], all: Seen, deafTo?: Heard) {
  const said = messages.filter(({ role }) => role === 'user');
  const clock = { now: nowIn(said.shift()?.content ?? ''), zone };
  let tasks = stated;
  const amend = (text: string) => {
    const earlier = tasks;
    tasks = tasks.map((task) => amended(task, text, clock) ?? task);
    return tasks.some((task, index) => task !== earlier[index]);
  };
  for (const { content: text } of said) {
    const asked = text.split('\n').flatMap((line) => requestIn(line, clock) ?? []);
    if (asked.length > 0) tasks = [...tasks, ...asked];
    else if (deafTo !== 'user') amend(text);
  }
  const answered = new Set<string>();
  for (const { key, result } of deafTo === 'approver' ? [] : all) {
    if (declined(result) && !answered.has(key) && amend(result.approval?.reason ?? result.message ?? ''))
      answered.add(key);
  }
  const seen = answered.size > 0 ? all.filter(({ key, result }) => !(answered.has(key) && declined(result))) : all;
  return { tasks, seen, clock };
}

const nowIn = memo((opening: string) => /It is now \w+ (\S+) in my zone/.exec(opening)?.[1] ?? '');

const clockOf = (hour = '', minute = '', half = '') =>
  `${String((Number(hour) % 12) + (half === 'p' ? 12 : 0)).padStart(2, '0')}:${minute}`;

/** The next such day. A message of December may name a day in January. */
function dateOf(day = '', month = '', now = ''): string {
  const year = Number(now.slice(0, 4));
  const ms = (year: number) => Date.UTC(year, MONTHS.indexOf(month), Number(day));
  return utc(ms(ms(year) < msOf(now) - 2 * DAY_MS ? year + 1 : year)).slice(0, 10);
}

const wallsIn = (text: string, now: string) =>
  [...text.matchAll(/(\d+) (\w+) at (\d+):(\d\d) ([ap])m/g)].map(
    ([, day, month, ...clock]) => `${dateOf(day, month, now)} ${clockOf(...clock)}`,
  );

const timesIn = (text: string, { now, zone }: Clock) => wallsIn(text, now).map((wall) => stamped(wall, zone));

/** The times that a message of this date lists, such as `10 February at 9:00 am`, at the offset that it names. */
export const offeredIn = (body: string, date: string): string[] => offersOf(date)(body);

const offersOf = memo((date: string) =>
  memo((body: string) => {
    const offset = /UTC([+-]\d\d:\d\d)/.exec(body)?.[1] ?? date.slice(-6).replace(/.*Z/, 'Z');
    return wallsIn(body.match(/^- .*/gm)?.join() ?? body, date).map((wall) => `${wall.replace(' ', 'T')}:00${offset}`);
  }),
);

function cronIn(text: string): string | undefined {
  const [, day, ...clock] = /every (\w+) at (\d+):(\d\d) ([ap])m/.exec(text) ?? [];
  return day && cronOf(WEEKDAYS.indexOf(day), clockOf(...clock));
}

export const addressesIn = (text: string): string[] => text.match(/[\w.-]+@[\w.-]*\w/g) ?? [];
const minutesIn = (text: string) => Number(/(\d+)[ -]minute/.exec(text)?.[1]);

export function requestIn(line: string, clock: Clock): Task | undefined {
  const [, verb, from = '', about = '', fact = ''] =
    /(Send|Draft) a reply to (.+?)'s latest message about the (.+?), confirming the (.+?) given/.exec(line) ?? [];
  if (verb) return { kind: 'reply', send: verb === 'Send', source: { from, about }, say: 'I confirm:', fact };

  const title = /"(.+?)"/.exec(line)?.[1] ?? '';
  const minutes = minutesIn(line);
  const [, sender, topic = ''] = /(\w+ \w+)'s latest message about the (.+?) offers/.exec(line) ?? [];
  if (sender) {
    const times = { from: sender, about: topic };
    return { kind: 'meeting', book: line.includes('. Book '), title, minutes, attendees: [sender], times };
  }
  if (/Book ".+" with/.test(line))
    return { kind: 'meeting', book: true, title, minutes, attendees: addressesIn(line), times: timesIn(line, clock) };

  const [, action, day, month] = /(Move|Cancel) ".+" on \w+ (\d+) (\w+)/.exec(line) ?? [];
  if (action) {
    const date = dateOf(day, month, clock.now);
    const clocks = [...line.matchAll(/(\d+):(\d\d) ([ap])m/g)].map(([, ...parts]) => clockOf(...parts));
    const times = clocks.map((time) => stamped(`${date} ${time}`, clock.zone));
    return action === 'Cancel' ? { kind: 'cancel', title, date } : { kind: 'move', title, date, times };
  }
  const cron = line.includes('Set up a recurring') && cronIn(line);
  return cron ? { kind: 'schedule', title, cron, timezone: clock.zone } : undefined;
}

/** The task as a sentence changes it, if the sentence names the task and says how. */
function amended(task: Task, text: string, clock: Clock): Task | undefined {
  if (!text.includes(task.kind === 'reply' ? task.source.from : `"${task.title}"`)) return undefined;
  const regrouped = (people: string[]) => {
    const [, left] = /[Ll]eave (\w+ \w+) (?:out of|off)/.exec(text) ?? [];
    if (left) return people.filter((each) => each !== left && each !== addressOf(left));
    const named = addressesIn(text);
    return named.length > 0 ? [...(text.includes('instead') ? [] : people), ...named] : undefined;
  };
  if (task.kind === 'reply') {
    if (text.includes('as a draft instead')) return { ...task, send: false };
    const to = regrouped(task.to ?? [task.source.from]);
    return to && { ...task, to };
  }
  const [, title] = /title from ".+" to "(.+?)"/.exec(text) ?? [];
  if (title) return { ...task, title };
  if (task.kind === 'cancel') return undefined;
  if (task.kind === 'schedule') {
    const cron = cronIn(text);
    return cron ? { ...task, cron } : undefined;
  }
  const [times, minutes] = [timesIn(text, clock), minutesIn(text)];
  if (times.length > 0) return { ...task, times };
  if (minutes) return { ...task, minutes };
  if (task.kind === 'move') return undefined;
  if (text.includes('Only propose')) return { ...task, book: false };
  const attendees = regrouped(task.attendees);
  return attendees && { ...task, attendees };
}
