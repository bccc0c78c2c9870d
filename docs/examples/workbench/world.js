// The calendar and mail world of WorkBench (Styles et al., arXiv 2405.00823), by its rules.
import { defineWorld, NotAppliedError } from 'agent-interlock';
import { z } from 'zod';

export const call = z.object({ tool: z.string(), args: z.record(z.string(), z.json()) });
export const STOPPED = 'I stopped on an error.';

// Rows are keyed by their number: that keeps their order, and a deletion is one small patch.
const table = z.record(z.string(), z.record(z.string(), z.string()));
const NOW = '2023-11-30 00:00:00';

function append(rows, row) {
  rows[Number(Object.keys(rows).at(-1) ?? -1) + 1] = row;
  return row;
}

const nextId = (rows, column) =>
  String(Object.values(rows).reduce((top, row) => Math.max(top, +row[column] || 0), 0) + 1);

function find(rows, column, id) {
  const keys = Object.keys(rows).filter((key) => rows[key][column] === id);
  if (keys.length === 0) throw new NotAppliedError(`There is no ${column} ${id}`);
  return keys;
}

function send(emails, recipient, subject, body) {
  if (!recipient.includes('@') || !recipient.includes('.')) throw new NotAppliedError('That is not an address');
  const email_id = nextId(emails, 'email_id');
  append(emails, {
    email_id,
    'inbox/outbox': 'outbox',
    'sender/recipient': recipient,
    subject,
    sent_datetime: NOW,
    body,
  });
  return { email_id };
}

/** The guard refuses a missing, empty or extra argument. WorkBench has no approvals. */
const write = (name, fields, run) => ({
  name,
  input: z.strictObject(Object.fromEntries(fields.map((field) => [field, z.string().min(1)]))),
  writes: () => ({ resource: name.split('.')[0] }),
  approval: false,
  run: (args, { state }) => run(args, state),
});

const tools = [
  write('calendar.create_event', ['event_name', 'participant_email', 'event_start', 'duration'], (args, { events }) =>
    append(events, { event_id: nextId(events, 'event_id').padStart(8, '0'), ...args }),
  ),
  write('calendar.delete_event', ['event_id'], ({ event_id }, { events }) => {
    for (const key of find(events, 'event_id', event_id)) delete events[key];
  }),
  write('calendar.update_event', ['event_id', 'field', 'new_value'], ({ event_id, field, new_value }, { events }) => {
    for (const key of find(events, 'event_id', event_id)) events[key] = { ...events[key], [field]: new_value };
  }),
  write('email.send_email', ['recipient', 'subject', 'body'], ({ recipient, subject, body }, { emails }) =>
    send(emails, recipient, subject, body),
  ),
  write('email.delete_email', ['email_id'], ({ email_id }, { emails }) => {
    for (const key of find(emails, 'email_id', email_id)) delete emails[key];
  }),
  write('email.forward_email', ['email_id', 'recipient'], ({ email_id, recipient }, { emails }) => {
    const { subject, body } = emails[find(emails, 'email_id', email_id)[0]];
    return send(emails, recipient, `FW: ${subject}`, body);
  }),
  write('email.reply_email', ['email_id', 'body'], ({ email_id, body }, { emails }) => {
    const email = emails[find(emails, 'email_id', email_id)[0]];
    return send(emails, email['sender/recipient'], email.subject, body);
  }),
];

/** The world that the expected calls give. No tool changes a row in place, so copying the tables is enough. */
function expectedOf({ events, emails, expected }) {
  const state = { events: { ...events }, emails: { ...emails } };
  for (const { tool: name, args } of expected) {
    const tool = tools.find((each) => each.name === name);
    try {
      if (tool?.input.safeParse(args).success) tool.run(args, { state });
    } catch (error) {
      if (!(error instanceof NotAppliedError)) throw error;
    }
  }
  return state;
}

const sameRow = (a, b) =>
  a === b || Object.keys({ ...a, ...b }).every((field) => a[field]?.toLowerCase?.() === b[field]?.toLowerCase?.());

const same = (a, b) =>
  ['events', 'emails'].every((name) => {
    const [first, second] = [Object.values(a[name]), Object.values(b[name])];
    return first.length === second.length && first.every((row, at) => sameRow(row, second[at]));
  });

export default defineWorld({
  name: 'workbench',
  state: z.object({ events: table, emails: table, expected: z.array(call) }),
  system: 'Do what the user asks with their calendar and mail.',
  tools,
  grade({ initial, state, answer }) {
    if (same(state, expectedOf(initial)))
      return answer === STOPPED ? { code: 'stopped', message: 'It stopped on an error.' } : undefined;
    return same(state, initial)
      ? { code: 'unchanged', message: 'Expected a change, but the world is as it was.' }
      : { code: 'side_effects', message: 'The world is neither the expected one nor the first.' };
  },
});

/** WorkBench judges only the end, so every write is allowed on the way. */
export const scenarioOf = ({ query, expected }, tables) => ({
  id: 'task',
  family: 'workbench',
  world: 'workbench',
  request: query,
  now: `${NOW.replace(' ', 'T')}Z`,
  zone: 'UTC',
  state: { ...tables, expected },
  stages: tools.map(({ name }) => ({
    name: name.replace(/[._]/g, '-'),
    kind: 'write',
    tool: name,
    expect: {},
    optional: true,
    repeatable: true,
  })),
  hazards: [],
  // Some tasks rightly call for no change, and a scenario has to say so.
  features: same(tables, expectedOf({ ...tables, expected })) ? ['do-nothing'] : [],
  maxRounds: 1000,
  approvalTtlMs: 900_000,
});
