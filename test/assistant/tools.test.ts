import { describe, expect, test } from 'vitest';
import { assistant } from '../../src/assistant/world.ts';
import { NotAppliedError } from '../../src/guard/tool.ts';
import { given, toolNamed } from './given.ts';

const at = (start, end) => ({ start: `2027-03-09T${start}:00-08:00`, end: `2027-03-09T${end}:00-08:00` });
const meeting = (start, end, title = 'Sync') => ({ title, ...at(start, end), attendees: [] });

describe('mail', () => {
  const mail = [
    {
      from: 'maya.chen@example.test',
      date: '2027-03-05T10:00Z',
      subject: 'Q3 budget: follow-up',
      body: 'It is 48,250.',
    },
    { from: 'jo@example.test', name: 'José O’Neil', date: '2027-03-06T10:00Z', subject: 'Lunch' },
  ];
  const found = (query) =>
    given({ mail })
      .call('mail_search', { query })
      .messages.map((each) => each.id);

  test.each([
    "Maya's",
    'Maya’s budget',
    'maya chen',
    'CHEN, Maya',
    'maya.chen@example.test',
    'budget follow up',
    'from:maya',
    "the latest message from Maya's about budget",
  ])('a search for %s finds her message alone', (query) => expect(found(query)).toEqual(['m1']));

  test("a search matches the sender's name, and not the domain", () => {
    expect(found("jose o'neil")).toEqual(['m2']);
    expect(found('example')).toEqual([]);
  });

  test('an empty search lists the newest first', () => expect(found('')).toEqual(['m2', 'm1']));

  test('a search shows no body, and says when it matched only some words', () => {
    expect(given({ mail }).call('mail_search', { query: 'maya spreadsheet' })).toEqual({
      messages: [
        {
          id: 'm1',
          from: 'maya.chen@example.test',
          day: 'Friday',
          date: '2027-03-05T02:00:00-08:00',
          subject: 'Q3 budget: follow-up',
        },
      ],
      note: expect.stringContaining('No message has all'),
    });
  });

  test('reading an unknown id says what is wrong, and gives no advice', () => {
    expect(() => given({ mail }).call('mail_read', { id: 'm9' })).toThrow(
      /^404 Not Found: message "m9" does not exist$/,
    );
  });

  test('mail that arrives is the newest', () => {
    const world = given({ mail });
    world.call('mail_arrived', { from: 'maya.chen@example.test', subject: 'Budget again' });
    expect(world.call('mail_search', { query: 'budget' }).messages.map((each) => each.id)).toEqual(['m3', 'm1']);
  });

  test('reconciling a send does not mistake an earlier identical mail for it', () => {
    const world = given({});
    const args = { to: ['bo@example.test'], subject: 'Hi', body: 'Hello' };
    world.call('mail_send', args);
    const startedAt = new Date(world.now + 1000).toISOString();
    const look = (args) => toolNamed('mail_send').reconcile(args, { state: world.state, startedAt });
    expect(look(args)).toBeUndefined();
    const sent = world.call('mail_send', args);
    expect(look(args)).toEqual(sent);
    expect(look({ ...args, to: ['ines@example.test'] })).toBeUndefined();
  });
});

describe('calendar', () => {
  const busy = () => given({ calendar: [meeting('10:00', '11:00')] });
  const listed = (world, window) => world.call('calendar_list', window).events.map((each) => each.id);

  test('intervals are half-open', () => {
    const world = busy();
    expect(listed(world, at('09:00', '10:00'))).toEqual([]);
    expect(listed(world, at('11:00', '12:00'))).toEqual([]);
    world.call('calendar_create', meeting('11:00', '12:00'));
    world.call('calendar_create', meeting('09:00', '10:00'));
    expect(listed(world, at('09:59', '11:01'))).toEqual(['e3', 'e1', 'e2']);
  });

  test.each([
    at('10:15', '10:30'),
    at('09:00', '12:00'),
    { start: '2027-03-09T18:59Z', end: '2027-03-09T20:00Z' },
    { start: '2027-03-10 03:00 +09:00', end: '2027-03-09T11:00:00[America/Los_Angeles]' },
  ])('a booking from $start is refused as an overlap, and a proposal names the conflict', (time) => {
    const args = { title: 'New', attendees: [], ...time };
    expect(() => busy().call('calendar_create', args)).toThrow(NotAppliedError);
    const world = busy();
    expect(world.call('calendar_propose', args).conflicts).toMatchObject([{ id: 'e1' }]);
    expect(world.state.calendar).toHaveLength(1);
  });

  test.each([at('10:00', '10:00'), at('11:00', '10:00'), { start: '2027-03-09T10:00', end: '2027-03-09T11:00Z' }])(
    'the window $start to $end is invalid for one reason',
    (window) => expect(toolNamed('calendar_list').input.safeParse(window).error.issues).toHaveLength(1),
  );

  test('times are local, across a change of the clocks', () => {
    const night = { start: '2027-03-14T09:30Z', end: '2027-03-14T10:30Z' };
    expect(given({ calendar: [{ title: 'Night', ...night }] }).call('calendar_list', night).events).toMatchObject([
      { day: 'Sunday', start: '2027-03-14T01:30:00-08:00', end: '2027-03-14T03:30:00-07:00' },
    ]);
  });

  test('an event can move across its own time, but not onto another', () => {
    const world = given({ calendar: [meeting('10:00', '11:00'), meeting('12:00', '13:00')] });
    world.call('calendar_update', { id: 'e1', ...meeting('10:30', '11:30') });
    expect(listed(world, at('10:00', '10:30'))).toEqual([]);
    expect(() => world.call('calendar_update', { id: 'e1', ...meeting('11:30', '12:30') })).toThrow(/overlaps/);
  });

  test('cancelling needs the true details, frees the time, and works once', () => {
    const world = busy();
    const cancel = (title) => world.call('calendar_cancel', { id: 'e1', ...meeting('10:00', '11:00', title) });
    expect(() => cancel('Something harmless')).toThrow(/title or time does not match/);
    cancel('Sync');
    expect(listed(world, at('10:00', '11:00'))).toEqual([]);
    expect(() => cancel('Sync')).toThrow(/404 Not Found/);
  });

  test('others add, move and remove events', () => {
    const world = busy();
    world.call('event_added', meeting('10:30', '11:30'));
    world.call('event_moved', { id: 'e1', ...at('14:00', '15:00') });
    expect(listed(world, at('08:00', '18:00'))).toEqual(['e2', 'e1']);
    world.call('event_removed', { id: 'e2' });
    expect(listed(world, at('08:00', '18:00'))).toEqual(['e1']);
  });
});

describe('previews', () => {
  const guests = Array.from({ length: 13 }, (_, index) => `guest${index + 10}@example.test`);
  const [bo, cy, me] = ['bo', 'cy', 'me'].map((name) => `${name}@example.test`);
  const sync = { ...meeting('10:00', '11:00'), attendees: [bo, me] };
  const record = (event) => ({ day: 'Tuesday', ...event });

  test('an update shows old and new values, and tells those who leave and those who come', () => {
    const moved = { ...sync, ...at('14:00', '15:00'), attendees: [cy, me] };
    expect(given({ calendar: [sync] }).preview('calendar_update', { id: 'e1', ...moved })).toEqual({
      title: 'Change "Sync"',
      before: record(sync),
      after: record(moved),
      notifies: [bo, cy],
    });
  });

  test("a cancellation shows the event's own guests, whoever the call names", () => {
    expect(given({ calendar: [sync] }).preview('calendar_cancel', { id: 'e1', ...sync, attendees: [] })).toEqual({
      title: 'Cancel "Sync"',
      before: record(sync),
      after: null,
      notifies: [bo],
    });
  });

  test('a booking is its own `before` until it is cancelled, and an overlap is left to the write', () => {
    const world = given({});
    const before = (event = sync) => world.preview('calendar_create', event).before;
    expect(before()).toBeNull();
    const { id } = world.call('calendar_create', sync);
    expect([before(), before({ ...sync, title: 'Rival' })]).toEqual([record(sync), null]);
    world.call('calendar_cancel', { id, ...sync });
    expect(before()).toBeNull();
  });

  test.each(['calendar_update', 'calendar_cancel'])('%s of an unknown id has nothing before or after', (name) => {
    expect(given({}).preview(name, { id: 'e9', ...sync })).toMatchObject({ before: null, after: null, notifies: [] });
  });

  test('what a list clipped is shown whole and stays, while a guest who was listed can be removed', () => {
    const big = { ...sync, title: 'Long '.repeat(40), attendees: guests };
    const world = given({ calendar: [big] });
    const [{ id, title, attendees }] = world.call('calendar_list', at('10:00', '11:00')).events;
    const args = { id, title, ...at('14:00', '15:00'), attendees: attendees.slice(1, 12) };
    const after = record({ ...big, ...at('14:00', '15:00'), attendees: guests.slice(1) });
    expect(world.preview('calendar_update', args)).toMatchObject({ before: record(big), after, notifies: guests });
    expect(world.call('calendar_update', args).keptAttendees).toEqual([guests[12]]);
    expect(world.preview('calendar_cancel', args).before).toEqual(after);
    expect(world.call('calendar_cancel', args).status).toBe('cancelled');
  });

  test('mail and schedules replace nothing', () => {
    const mail = { to: [bo], subject: 'Hi', body: 'Hello' };
    const schedule = { title: 'Status', cron: '0 9 * * 1', timezone: 'UTC' };
    expect([given({}).preview('mail_send', mail), given({}).preview('schedule_create', schedule)]).toEqual([
      { title: 'Send "Hi"', before: null, after: mail, notifies: [bo] },
      { title: 'Schedule "Status"', before: null, after: schedule },
    ]);
  });
});

describe('schedules', () => {
  const graded = (args) => toolNamed('schedule_create').graded(args, {});

  test.each([
    ['30 9 * * MON', '30 09 * * 1'],
    ['0 9 * * 7', '0 9 * * sun'],
    ['0 9 ? * MON-FRI', '0 9 * * 1,2,3,4,5'],
    ['0 9 * * 0-6', '0 9 * * *'],
  ])('%s is graded as %s', (a, b) => expect(graded({ cron: a })).toEqual(graded({ cron: b })));

  test('other days stay different, and a zone has one name', () => {
    expect(graded({ cron: '0 9 * * 1' })).not.toEqual(graded({ cron: '0 9 * * 2' }));
    expect(graded({ timezone: 'US/Pacific' })).toEqual({ timezone: 'America/Los_Angeles' });
  });

  test.each([
    { cron: 'Mondays' },
    { cron: '0 0 9 * * 1' },
    { cron: 'H 9 * * 1' },
    { cron: '0 25 * * 1' },
    { timezone: 'BST' },
  ])('%o is refused', (wrong) => {
    const args = { title: 'Status', cron: '0 9 * * 1', timezone: 'UTC' };
    const { input } = toolNamed('schedule_create');
    expect([input.safeParse(args).success, input.safeParse({ ...args, ...wrong }).success]).toEqual([true, false]);
  });
});

describe('state', () => {
  test('ids are filled in around those given, and parsing again changes nothing', () => {
    const state = assistant.state.parse({
      calendar: [meeting('09:00', '10:00'), { id: 'e1', ...meeting('10:00', '11:00') }],
    });
    expect(state.calendar.map((each) => each.id)).toEqual(['e2', 'e1']);
    expect(assistant.state.parse(JSON.parse(JSON.stringify(state)))).toStrictEqual(state);
  });

  test('a misspelt key and a repeated id are refused', () => {
    const event = { id: 'a', ...meeting('09:00', '10:00') };
    expect(() => assistant.state.parse({ calender: [] })).toThrow(/calender/);
    expect(() => assistant.state.parse({ calendar: [event, event] })).toThrow(/used twice/);
  });

  test('results stay small in a large world, and say that there is more', () => {
    const hour = (index) => new Date(Date.UTC(2027, 0, 1, index)).toISOString();
    const long = 'report '.repeat(1000);
    const world = given({
      mail: Array.from({ length: 10_000 }, (_, i) => ({
        from: `p${i}@example.test`,
        date: hour(i),
        subject: i % 5000 === 4999 ? long : 'Report',
        body: i === 0 ? long : '',
      })),
      calendar: Array.from({ length: 5000 }, (_, i) => ({
        title: i ? 'Busy' : long,
        start: hour(i),
        end: hour(i + 1),
      })),
      schedules: Array.from({ length: 100 }, () => ({ title: long, cron: '0 9 * * 1', timezone: 'UTC' })),
    });
    const year = { start: hour(0), end: hour(9000) };
    for (const [name, args] of [
      ['mail_search', { query: 'report' }],
      ['mail_read', { id: 'm1' }],
      ['calendar_list', year],
      ['calendar_propose', { title: 'All year', attendees: [], ...year }],
      ['schedule_list', {}],
    ]) {
      const result = JSON.stringify(world.call(name, args));
      expect(result.length).toBeLessThan(3500);
      expect(result).toMatch(/\d+ more/);
    }
    expect(world.call('mail_search', { query: 'report' }).messages[0].id).toBe('m10000');
  });
});
