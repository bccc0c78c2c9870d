import { expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { assistant } from '../../src/assistant/world.ts';
import { parseArguments } from '../../src/guard/arguments.ts';
import { openingMessages, promptOf } from '../../src/harness/prompt.ts';
import { worldIn } from '../../src/harness/world.ts';

const worldWith = (state) => worldIn(assistant, { state: assistant.state.parse(state) });
const [basic, office] = [worldWith({}), worldWith({ setting: 'office' })];
const names = ({ tools }) => tools.map(({ name }) => name);
const parsedIn = ({ tools }, name, args) =>
  parseArguments(
    tools.find((tool) => tool.name === name),
    args,
  );

const event = { title: 'Sync', start: '2027-03-09T10:00-08:00', end: '2027-03-09T11:00-08:00', attendees: [] };
const mail = { to: 'Bo@example.test', subject: 'Hi', body: 'Hello' };

test('the office offers five more tools', () => {
  expect(names(office).filter((name) => !names(basic).includes(name))).toEqual([
    'mail_folders',
    'mail_move',
    'calendar_respond',
    'calendar_availability',
    'contacts_search',
  ]);
});

test('drafting offers three tools, and so no approval tools', () => {
  const { offered } = promptOf(worldWith({ setting: 'drafting' }));
  expect(names({ tools: offered })).toEqual(['mail_search', 'mail_read', 'mail_draft']);
});

test.each([
  { contacts: [] },
  { calendar: [{ ...event, repeat: 'FREQ=DAILY' }] },
  { mail: [{ from: 'bo@example.test', date: event.start, thread: 'a' }] },
])('a state that holds %o is an office', (state) => expect(worldWith(state)).toBe(office));

test.each([
  ['mail_send', mail, { cc: [], inReplyTo: null }],
  ['mail_search', { query: 'Bo' }, { folder: '' }],
  ['calendar_create', event, { repeat: '', location: null }],
  ['calendar_update', { id: 'e1', ...event }, { wholeSeries: false }],
  ['calendar_cancel', { id: 'e1', ...event }, { wholeSeries: null }],
])('a basic call of %s is the same call in the office, also with blank fields', (name, args, blanks) => {
  const { call } = parsedIn(basic, name, args);
  expect(call.tool).toBe(name);
  expect([parsedIn(office, name, args).call, parsedIn(office, name, { ...args, ...blanks }).call]).toEqual([
    call,
    call,
  ]);
});

test('the basic setting refuses a field that it does not offer', () => {
  expect(parsedIn(basic, 'mail_send', { ...mail, cc: 'cy@example.test' }).problem).toMatch(/cc/);
});

test.each(canonical)('the first request of $id is under 9,000 characters', (scenario) => {
  const world = worldIn(assistant, scenario);
  const request = { messages: openingMessages(world, scenario), tools: promptOf(world).tools };
  expect(JSON.stringify(request).length).toBeLessThan(9000);
});
