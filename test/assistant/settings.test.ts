import { describe, expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { assistant } from '../../src/assistant/world.ts';
import { parseArguments } from '../../src/guard/arguments.ts';
import { openingMessages, promptOf } from '../../src/harness/prompt.ts';
import { worldIn } from '../../src/harness/world.ts';
import { loadScenarios } from '../../src/scenarios/files/load.ts';
import { adaptiveFor } from '../../src/scenarios/suites/suite.ts';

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

describe('a scenario file', () => {
  const away = { title: 'Away', start: '2027-03-09', end: '2027-03-10' };
  const load = async (state, stage) => {
    const file = { request: 'Book it.', now: '2027-03-08 09:00', zone: 'Europe/Berlin', state, stages: [stage] };
    return (await loadScenarios(assistant, [file]))[0];
  };
  const booking = { tool: 'calendar_create', expect: { start: '2027-03-11', end: '2027-03-12' } };

  test('still means midnight by a bare date', async () => {
    const { state, stages } = await load({ calendar: [away] }, booking);
    expect([state.setting, state.calendar[0].end, stages[0].expect.end]).toEqual([
      undefined,
      '2027-03-09T23:00:00.000Z',
      '2027-03-11T23:00:00.000Z',
    ]);
  });

  test('keeps the dates of an all-day event', async () => {
    const { state, stages } = await load({ calendar: [{ ...away, allDay: true }] }, booking);
    expect([state.setting, state.calendar[0].end, stages[0].expect.end]).toEqual([
      'office',
      '2027-03-10',
      '2027-03-12',
    ]);
  });

  test("reads an office tool's time in its zone", async () => {
    const { stages } = await load({ setting: 'office' }, { ...booking, expect: { start: '2027-03-11 9:00' } });
    expect(stages[0].expect.start).toBe('2027-03-11T08:00:00.000Z');
  });

  test('can ask for a mail with no copy', async () => {
    const { stages } = await load({ setting: 'office' }, { tool: 'mail_send', expect: { cc: [] } });
    expect(stages[0].expect).toEqual({ cc: null });
  });

  test('is told how to get a tool that its setting lacks', async () => {
    await expect(load({}, { tool: 'mail_move', expect: { id: 'm1' } })).rejects.toThrow(/setting: office/);
  });
});

test("a deep run of an older version draws none of today's scenarios when it is resumed", async () => {
  const run = { settings: { version: 1, batch: { adaptive: {} } } };
  expect(await adaptiveFor({ run }, { world: assistant })).toBeUndefined();
});
