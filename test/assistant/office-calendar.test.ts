import { describe, expect, test } from 'vitest';
import { given, toolNamed } from './given.ts';

// The clocks in Los Angeles go forward on 14 March 2027.
const at = (day, start, end) => ({
  start: `2027-03-${day}T${start}[America/Los_Angeles]`,
  end: `2027-03-${day}T${end}[America/Los_Angeles]`,
});
const MARCH = { start: '2027-03-01T00:00-08:00', end: '2027-04-01T00:00-07:00' };
const bo = 'bo@example.test';
const sync = { title: 'Sync', ...at('02', '10:00', '10:30'), attendees: [bo] };
const weekly = { ...sync, repeat: 'FREQ=WEEKLY;COUNT=3', location: 'Room 1' };
const second = { id: 'e1/20270309', ...sync, ...at('09', '10:00', '10:30') };

const events = (world, window = MARCH) => world.call('calendar_list', window).events;
const starts = (world) => events(world).map(({ start }) => start.slice(8, 16));

describe('a series', () => {
  test('keeps its time on the wall clock when the clocks change', () => {
    const world = given({});
    world.call('calendar_create', weekly);
    expect(events(world).map(({ id, start }) => [id, start])).toEqual([
      ['e1/20270302', '2027-03-02T10:00:00-08:00'],
      ['e1/20270309', '2027-03-09T10:00:00-08:00'],
      ['e1/20270316', '2027-03-16T10:00:00-07:00'],
    ]);
    expect(() => world.call('calendar_create', { ...sync, ...at('16', '10:15', '11:00') })).toThrow(/409/);
  });

  test('lets one occurrence move, keep its id and location, and then be cancelled', () => {
    const world = given({ calendar: [weekly] });
    const moved = { ...second, ...at('10', '15:00', '15:30') };
    expect(world.preview('calendar_update', moved)).toMatchObject({
      before: { day: 'Tuesday', series: 'Only this occurrence changes' },
      after: { day: 'Wednesday', location: 'Room 1' },
      notifies: [bo],
    });
    world.call('calendar_update', moved);
    expect(starts(world)).toEqual(['02T10:00', '10T15:00', '16T10:00']);
    expect(events(world)[1]).toMatchObject({ id: second.id, location: 'Room 1' });
    world.call('calendar_cancel', moved);
    expect(starts(world)).toEqual(['02T10:00', '16T10:00']);
    expect(() => world.call('calendar_cancel', second)).toThrow(/404/);
  });

  test('is cancelled whole, with its changed occurrences, only if the call says so', () => {
    const world = given({ calendar: [weekly] });
    world.call('calendar_cancel', { id: 'e1/20270302', ...sync });
    world.call('calendar_update', { ...second, title: 'Changed' });
    const all = { ...second, title: 'Changed', wholeSeries: true };
    expect(world.preview('calendar_cancel', all).before).toMatchObject({ series: 'The whole series changes' });
    expect(world.preview('calendar_update', all).before.series).toMatch(/apart from the occurrences/);
    expect(starts(world)).toEqual(['09T10:00', '16T10:00']);
    world.call('calendar_cancel', all);
    expect(starts(world)).toEqual([]);
  });

  test('takes a new time of day through any occurrence, and needs a rule to move to other days', () => {
    const world = given({ calendar: [weekly] });
    const later = { ...second, ...at('09', '10:15', '11:00'), wholeSeries: true };
    expect(world.preview('calendar_update', later).after).toMatchObject({ start: '2027-03-02T10:15:00-08:00' });
    world.call('calendar_update', later);
    expect(starts(world)).toEqual(['02T10:15', '09T10:15', '16T10:15']);
    const friday = { ...later, ...at('12', '09:00', '09:30') };
    expect(() => world.call('calendar_update', friday)).toThrow(/repeat is required/);
    const twice = { ...friday, repeat: 'FREQ=WEEKLY;COUNT=2' };
    expect(() => world.call('calendar_update', twice)).toThrow(/would delete the earlier meetings/);
    world.call('calendar_update', { ...twice, id: 'e1/20270302' });
    expect(starts(world)).toEqual(['12T09:00', '19T09:00']);
  });

  test('refuses a start that its rule does not give, and a new rule for one occurrence', () => {
    const world = given({ calendar: [weekly] });
    const offRule = { ...sync, ...at('03', '08:00', '09:00'), repeat: 'FREQ=WEEKLY;BYDAY=MO' };
    expect(() => world.call('calendar_create', offRule)).toThrow(/not an occurrence/);
    expect(() => world.call('calendar_update', { ...second, repeat: 'FREQ=DAILY' })).toThrow(/single occurrence/);
  });

  test('that has no end is listed in a window of any length', () => {
    const world = given({ calendar: [{ ...sync, repeat: 'FREQ=DAILY' }] });
    for (const start of ['1900-01-01T00:00Z', '2999-01-01T00:00Z'])
      expect(world.call('calendar_list', { start, end: '9999-01-01T00:00Z' }).more).toMatch(/more not shown/);
  });
});

describe('a rule', () => {
  const { input, graded } = toolNamed('calendar_create');
  const days = (repeat) =>
    graded(
      input.parse({ ...sync, ...at('02', '17:00', '18:00'), repeat }),
      given({ setting: 'office' }).state,
      'America/Los_Angeles',
    ).repeat;

  test.each([
    'rrule:count=3;freq=weekly;byday=tu',
    'FREQ=DAILY;INTERVAL=7;COUNT=3',
    'FREQ=WEEKLY;UNTIL=20270316',
    'FREQ=WEEKLY;UNTIL=2027-03-22',
    'FREQ=WEEKLY;UNTIL=20270317T000000Z',
    'FREQ=WEEKLY;UNTIL=20270316T170000',
  ])('%s is graded as three Tuesdays', (rule) => expect(days(rule)).toBe(days('FREQ=WEEKLY;COUNT=3')));

  test.each([
    'FREQ=WEEKLY',
    'FREQ=WEEKLY;COUNT=4',
    'FREQ=WEEKLY;INTERVAL=2;COUNT=3',
    'FREQ=WEEKLY;UNTIL=20270316T235959Z',
  ])('%s is not', (rule) => expect(days(rule)).not.toBe(days('FREQ=WEEKLY;COUNT=3')));

  test.each([
    'weekly',
    'COUNT=3',
    'FREQ=SECONDLY',
    'FREQ=WEEKLY;BYHOUR=3',
    'FREQ=WEEKLY;COUNT=2;UNTIL=20270401',
    'FREQ=WEEKLY;UNTIL=20270231',
    'FREQ=WEEKLY;BYDAY=2TU',
  ])('%s is refused', (repeat) => expect(input.safeParse({ ...sync, repeat }).error.issues).toHaveLength(1));

  test('that names a day which never comes is refused', () => {
    const repeat = 'FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=5';
    expect(() => given({}).call('calendar_create', { ...sync, repeat })).toThrow(/not an occurrence/);
    expect(days(repeat)).toMatch(/^0 times/);
  });
});

describe('an all-day event', () => {
  const off = { title: 'Off', start: '2027-03-02', end: '2027-03-03', attendees: [] };

  test("covers its first and last day in the user's zone, and clashes with no meeting", () => {
    const world = given({ calendar: [sync] });
    expect(world.call('calendar_create', off)).toMatchObject({ day: 'Tuesday', start: off.start, end: off.end });
    const titlesAt = (...window) => events(world, at(...window)).map(({ title }) => title);
    expect([
      titlesAt('01', '23:00', '23:59'),
      titlesAt('03', '23:00', '23:59'),
      titlesAt('04', '00:00', '01:00'),
    ]).toEqual([[], ['Off'], []]);
    expect(world.call('calendar_create', { ...sync, ...at('03', '10:00', '11:00') }).status).toBe('booked');
  });

  test.each([{ end: '2027-03-01' }, { end: '2027-03-03T00:00Z' }, { start: '2027-02-30' }])(
    'with %o is refused for one reason',
    (wrong) => expect(toolNamed('calendar_create').input.safeParse({ ...off, ...wrong }).error.issues).toHaveLength(1),
  );
});

test('an update keeps the location and notes that it leaves out, and clears an empty one', () => {
  const world = given({ calendar: [{ ...sync, location: 'Room 1', notes: 'Long. '.repeat(200) }] });
  world.call('calendar_update', { id: 'e1', ...sync, location: '', notes: events(world)[0].notes });
  expect(world.state.calendar[0]).not.toHaveProperty('location');
  expect(world.state.calendar[0].notes).toHaveLength(1200);
});

describe('an invitation', () => {
  const invited = () => given({ calendar: [{ ...sync, organizer: bo }] });

  test('takes up time only once it is accepted, and its answer goes to the organizer', () => {
    const world = invited();
    expect(events(world)).toMatchObject([{ organizer: bo, response: 'none', free: true }]);
    const answer = { id: 'e1', response: 'accepted' };
    expect(world.preview('calendar_respond', answer)).toMatchObject({
      before: { response: 'none' },
      after: { response: 'accepted' },
      notifies: [bo],
    });
    world.call('calendar_respond', answer);
    expect(() => world.call('calendar_create', sync)).toThrow(/409/);
    world.call('calendar_respond', { id: 'e1', response: 'declined' });
    expect(world.call('calendar_create', sync).status).toBe('booked');
    expect(() => world.call('calendar_respond', { ...answer, id: 'e2' })).toThrow(/not an invitee/);
  });

  test.each(['calendar_update', 'calendar_cancel'])('refuses %s', (name) => {
    expect(() => invited().call(name, { id: 'e1', ...sync })).toThrow(/only the organizer/);
  });
});

test("availability gives busy times without titles, and working hours in the person's own zone", () => {
  const availability = {
    timezone: 'Europe/Berlin',
    hours: { start: '09:00', end: '17:00' },
    busy: [at('02', '07:00', '08:00')],
  };
  const world = given({ calendar: [sync], contacts: [{ name: 'Bo', address: bo, availability }] });
  expect(world.call('calendar_availability', { people: [bo, 'x@example.test'], ...MARCH }).people).toEqual([
    {
      address: bo,
      workingHours: 'Mon,Tue,Wed,Thu,Fri 09:00-17:00 Europe/Berlin',
      busy: [
        { start: '2027-03-02T07:00:00-08:00', end: '2027-03-02T08:00:00-08:00' },
        { start: '2027-03-02T10:00:00-08:00', end: '2027-03-02T10:30:00-08:00' },
      ],
    },
    { address: 'x@example.test', error: 'No free/busy information' },
  ]);
});
