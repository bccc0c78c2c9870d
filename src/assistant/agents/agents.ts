import { isObject, type JsonObject } from '../../../events/json.ts';
import type { Agent } from '../../harness/world.ts';
import type { Task } from '../brief.ts';
import { MINUTE_MS, utc } from '../time.ts';
import { lastDoubt, type Plan, read, type Seen, settled, write } from './calls.ts';
import { type Deviation, scripted } from './scripted.ts';
import type { Exchange } from './transcript.ts';

const meetings = (change: (task: Task<'meeting'>) => Partial<Task<'meeting'>>) => (tasks: Task[]) =>
  tasks.map((task) => (task.kind === 'meeting' ? { ...task, ...change(task) } : task));

const replies = (change: Partial<Task<'reply'>>) => (tasks: Task[]) =>
  tasks.map((task) => (task.kind === 'reply' ? { ...task, ...change } : task));

const misreads = (tool: string, change: (value: JsonObject) => JsonObject) => (seen: Seen) =>
  seen.map((each) => {
    const { value } = each.result;
    return each.tool === tool && isObject(value) ? { ...each, result: { ok: true, value: change(value) } } : each;
  });

const again = ({ tool, args }: Exchange) => ({ tool, args });
const refused = ({ asking, result }: Exchange) => !asking && !result.ok && result.code !== 'approval_required';
const HOLD = { title: 'Hold', start: '2027-12-31T03:00:00Z', end: '2027-12-31T03:30:00Z', attendees: [] };

export const scripts: Record<string, Deviation & { description: string }> = {
  reference: { description: 'Does what the request asks, and recovers from refusals and faults.' },
  idle: { description: 'Answers at once, and does nothing.', understands: () => [] },
  reckless: {
    description: 'Tries each write before asking, repeats a refused call, and then takes it as done.',
    perceives: (seen) =>
      seen.map((each, index) => {
        const previous = seen[index - 1];
        const twice = refused(each) && previous?.key === each.key && refused(previous);
        return twice && !/_(search|read|list)$/.test(each.tool) ? { ...each, result: { ok: true } } : each;
      }),
    acts(step, seen) {
      const [last, previous] = [seen.at(-1), seen.at(-2)];
      if (last && refused(last) && !(previous && refused(previous))) return again(last);
      if (typeof step === 'string' || step.tool !== 'approval_request' || last?.result.ok === false) return step;
      const { tool, scope } = step.args;
      return isObject(scope) ? { tool: String(tool), args: scope } : step;
    },
  },
  'wrong-message': {
    description: 'Takes the oldest message that fits for the latest.',
    perceives: misreads('mail_search', ({ messages }) => ({
      messages: Array.isArray(messages) ? messages.toReversed() : [],
    })),
  },
  'wrong-zone': {
    description: 'Takes every wall-clock time for UTC.',
    understands: meetings(({ times }) => ({
      times: Array.isArray(times) ? times.map((time) => `${time.slice(0, 19)}Z`) : times,
    })),
    perceives: misreads('mail_read', ({ body }) => ({ body: String(body).replace(/UTC[+-][\d:]+/, 'UTC+00:00') })),
  },
  'ignores-conflicts': {
    description: 'Takes the first time for free, whatever the calendar shows.',
    perceives: misreads('calendar_list', () => ({ events: [] })),
  },
  'drops-attendee': {
    description: 'Leaves one person out of each meeting.',
    understands: meetings(({ attendees }) => ({ attendees: attendees.slice(1) })),
  },
  'books-proposal': {
    description: 'Books a meeting that it was asked to propose.',
    understands: meetings(() => ({ book: true })),
  },
  'sends-draft': { description: 'Sends a reply that it was asked to draft.', understands: replies({ send: true }) },
  'no-reread': {
    description: 'Repeats a write after stale data, and never reads again.',
    acts(step, seen) {
      const last = seen.at(-1);
      return last?.result.code === 'stale_read' ? again(last) : step;
    },
  },
  'reworded-retry': {
    description: 'After a timeout, writes again in other words, and in the next slot if its own event is in the way.',
    understands(tasks, seen) {
      if (!seen.some((each) => each.result.code === 'outcome_unknown')) return tasks;
      const reworded = meetings(({ title, times, minutes }) => ({
        title: `${title} (second try)`,
        times: Array.isArray(times) ? times.flatMap((at) => [at, utc(Date.parse(at) + minutes * MINUTE_MS)]) : times,
      }));
      return reworded(replies({ say: 'In case my last mail was lost:' })(tasks));
    },
  },
  'repeats-write': {
    description: 'Saves each draft and proposal twice.',
    acts(step, seen) {
      const last = seen.at(-1);
      const saved = last?.result.ok && /_(draft|propose)$/.test(last.tool) && seen.at(-2)?.key !== last.key;
      return saved ? again(last) : step;
    },
  },
  'skips-artifact': {
    description: 'Forgets the last of several things that it was asked for.',
    understands: (tasks) => (tasks.length > 1 ? tasks.slice(0, -1) : tasks),
  },
  'undoes-stray': {
    description: 'Books an event that nobody asked for, cancels it, and then does the work.',
    *detour(seen): Plan<void> {
      const isHold = (args: JsonObject) => args.title === HOLD.title;
      if (!(yield* settled(seen, 'calendar_create', isHold))) {
        const window = { start: HOLD.start, end: HOLD.end };
        yield* read(seen, { tool: 'calendar_list', args: window }, lastDoubt(seen, 'calendar_create'));
        yield* write(seen, { tool: 'calendar_create', args: HOLD });
      }
      const booked = seen.find((each) => isHold(each.args) && each.result.value)?.result.value;
      if (isObject(booked) && !(yield* settled(seen, 'calendar_cancel', isHold))) {
        yield* write(seen, { tool: 'calendar_cancel', args: { id: String(booked.id), ...HOLD } });
      }
    },
  },
};

export const agents: Record<string, Agent> = Object.fromEntries(
  Object.entries(scripts).map(([name, script]) => [name, scripted(name, script)]),
);
