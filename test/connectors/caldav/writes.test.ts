import { describe, expect, test } from 'vitest';
import { code } from '../../guard/fixture.ts';
import { at, elsewhere, given, lunch, lunchEvent, plan, withLunch } from './fixture.ts';

test('an event is booked, moved and cancelled by conditional writes, none of which makes the next stale', async (context) => {
  const { list, approved, relay, other } = await given(context);
  expect(await list()).toEqual([]);
  const times = { day: 'Tuesday', start: '2027-03-09T14:00:00+01:00', end: '2027-03-09T15:00:00+01:00' };
  const untold = { notNotified: plan.attendees, note: expect.stringContaining('has not told') };
  const { value } = await approved('create', plan);
  expect(value).toEqual({ id: expect.stringMatching(/^[\w-]{32}\.ics$/), status: 'booked', ...times, ...untold });
  const moved = { ...plan, id: value.id, ...at('03-09', 16, 17) };
  expect((await approved('update', moved)).value).toMatchObject({ status: 'updated' });
  expect(await other.get(value.id)).toContain('DTSTART:20270309T150000Z');
  expect((await approved('cancel', moved)).value).toEqual({ id: value.id, status: 'cancelled', ...untold });
  const again = await approved('create', plan);
  expect(await list()).toEqual([{ id: again.value.id, title: 'Plan', ...times, attendees: ['bo@example.test'] }]);
  const conditions = relay
    .writes()
    .map(({ method, headers }) => [method, headers['if-none-match'] ?? headers['if-match'][0]]);
  expect(conditions.join(' ')).toBe('PUT,* PUT," DELETE," PUT,*');
});

test('a proposal names its conflicts and writes nothing', async (context) => {
  const { call, relay } = await withLunch(context);
  const { value } = await call('propose', { ...plan, ...at('03-09', 12, 14) });
  expect(value).toMatchObject({ status: 'proposed', conflicts: [{ id: 'lunch.ics', title: 'Lunch' }] });
  expect(relay.writes()).toEqual([]);
});

test('of two parallel bookings of one time, one is refused, since its approver saw no clash', async (context) => {
  const { granted, call, list, other } = await withLunch(context);
  const both = [plan, { ...plan, title: 'Rival' }];
  for (const args of both) await granted('create', args);
  const codes = await Promise.all(both.map((args) => code(call('create', args))));
  expect(codes.toSorted()).toEqual(['ok', 'stale_read']);
  await list();
  expect(await code(call('create', both[codes.indexOf('stale_read')]))).toBe('approval_outdated');
  expect(await other.titles()).toHaveLength(2);
});

test('an update keeps what it does not concern', async (context) => {
  const kept = [
    'LOCATION:Canteen',
    'X-COLOUR:red',
    'ATTENDEE;PARTSTAT=ACCEPTED:mailto:Bo@example.test',
    'TRIGGER:-PT5M',
  ];
  const alarm = ['BEGIN:VALARM', 'ACTION:AUDIO', kept[3], 'END:VALARM'];
  const leaving = ['ATTENDEE:mailto:cy@example.test', 'ATTENDEE:mailto:di@example.test'];
  const { approved, other } = await withLunch(context, ...kept.slice(0, 3), ...leaving, 'SEQUENCE:3', ...alarm);
  const attendees = ['bo@example.test', 'ed@example.test'];
  expect(await code(approved('update', { ...lunch, title: 'Brunch', attendees }))).toBe('ok');
  const lines = (await other.get('lunch.ics')).split(/\r?\n/);
  expect(lines).toEqual(expect.arrayContaining([...kept, 'SUMMARY:Brunch', 'SEQUENCE:4', 'UID:lunch.ics']));
  expect(lines.filter((line) => line.startsWith('ATTENDEE'))).toEqual([
    kept[2],
    'ATTENDEE;PARTSTAT=NEEDS-ACTION;RSVP=TRUE:mailto:ed@example.test',
  ]);
});

test.for([
  ['cancel', { ...lunch, title: 'Dentist' }, 'is "Lunch"'],
  ['cancel', { ...lunch, ...at('03-10', 12, 13) }, 'is "Lunch"'],
  ['update', { ...plan, id: 'lunch.ics' }, 'is "Lunch"'],
  ['update', { ...lunch, id: 'gone.ics' }, 'No booked event'],
  ['create', { ...plan, title: 'Plan\rATTENDEE:mailto:eve@example.test' }, 'control characters'],
  ['create', { ...plan, location: 'Roof\rATTENDEE:mailto:eve@example.test' }, 'control characters in location'],
  ['update', { ...lunch, notes: '\u0000' }, 'control characters in notes'],
  ['respond', { id: 'lunch.ics', response: 'accepted' }, 'not an invitee'],
  ['create', { ...plan, start: '2027-03-09T13:00:00.5Z' }, 'whole seconds'],
])('%s %j is refused unsent', async ([verb, args, why], context) => {
  const { approved, relay } = await withLunch(context);
  expect(await approved(verb, args)).toMatchObject({ code: 'tool_failed', message: expect.stringContaining(why) });
  expect(relay.writes()).toEqual([]);
});

test("someone else's meeting is not moved, even if the server does not say who the user is", async (context) => {
  const { approved } = await withLunch(
    context,
    'ORGANIZER:mailto:ann@example.test',
    'ATTENDEE:mailto:dana@example.test',
  );
  const moved = await approved('update', { ...lunch, ...at('03-09', 16, 17), attendees: ['dana@example.test'] });
  expect(moved.message).toMatch(/only the organizer.*option organizer/);
  expect((await approved('respond', { id: 'lunch.ics', response: 'accepted' })).message).toContain('option organizer');
});

test('a title, a location and notes stay text', async (context) => {
  const { approved, list } = await withLunch(context);
  const title = 'a;b,c\\n\nEND:VEVENT\nATTENDEE:x@y.z </a>]]>&amp; "é" 😀😀😀😀😀😀😀😀😀😀😀😀';
  expect(await code(approved('create', { ...plan, title, location: title, notes: title }))).toBe('ok');
  expect(await list()).toMatchObject([
    { title: 'Lunch' },
    { title, location: title, notes: title, attendees: plan.attendees },
  ]);
});

test('no id reaches outside the collection', async (context) => {
  const { approved, relay, other } = await withLunch(context);
  const sentBefore = relay.requests.length;
  const ids = [
    '',
    '.',
    '..',
    '../x/lunch.ics',
    '%2e%2e',
    '..\\x',
    other.path,
    `${relay.origin}/x`,
    '?x',
    '#',
    '../20270309T110000Z',
  ];
  for (const id of ids) expect(await code(approved('cancel', { ...lunch, id }))).toBe('tool_failed');
  for (const { method, url } of relay.requests.slice(sentBefore))
    expect(url).toMatch(new RegExp(`^${other.path}${method === 'GET' ? '[^/?]+' : ''}$`));
  expect(relay.writes()).toEqual([]);
});

describe('the world moves', () => {
  test.for(['put', 'remove'])(
    "another client's %s stops the write until it is listed again",
    async (change, context) => {
      const { granted, call, list, other, relay } = await withLunch(context);
      await granted('create', plan);
      await other[change]('lunch.ics', lunchEvent('LOCATION:Roof'));
      expect(await code(call('create', plan))).toBe('stale_read');
      expect(await code(call('create', plan))).toBe('stale_read');
      expect(relay.writes()).toEqual([]);
      await list();
      expect(await code(call('create', plan))).toBe('ok');
    },
  );

  test('a list of another day does not hide the change', async (context) => {
    const { approved, list, other } = await withLunch(context);
    await other.remove('lunch.ics');
    await list(at('03-10', 10, 18));
    expect(await code(approved('create', plan))).toBe('stale_read');
  });

  test('nor does a write of our own at the same moment', async (context) => {
    const { approved, other, relay } = await withLunch(context);
    relay.next('PUT', { after: () => other.put('gym.ics', elsewhere) });
    expect(await code(approved('create', plan))).toBe('ok');
    expect(await code(approved('cancel', lunch))).toBe('stale_read');
  });

  test.for([
    ['update', 'PUT'],
    ['cancel', 'DELETE'],
  ])('a change just before our %s arrives is not overwritten', async ([verb, method], context) => {
    const { approved, other, relay } = await withLunch(context);
    relay.next(method, { before: () => other.put('lunch.ics', lunchEvent('LOCATION:Roof')) });
    expect(await code(approved(verb, lunch))).toBe('stale_read');
    expect(await other.get('lunch.ics')).toContain('LOCATION:Roof');
  });

  test('a second process asks for one more list, which either process may serve', async (context) => {
    const { list, open } = await withLunch(context);
    const second = await open();
    expect(await code(second.approved('create', plan))).toBe('stale_read');
    await list();
    expect(await code(second.call('create', plan))).toBe('ok');
  });
});

describe.for([
  ['create', 'PUT', plan, ['Lunch', 'Plan']],
  ['update', 'PUT', { ...lunch, title: 'Brunch' }, ['Brunch']],
  ['cancel', 'DELETE', lunch, []],
])('%s', ([verb, method, args, titles]) => {
  test.for([{ lose: 'reply' }, { status: 502 }])(
    'after %j, a restart finds it and sends nothing',
    async (fault, context) => {
      const { approved, open, other, relay } = await withLunch(context);
      relay.next(method, fault);
      expect(await code(approved(verb, args))).toBe('outcome_unknown');
      expect(await code((await open()).call(verb, args))).toBe('ok');
      expect([await other.titles(), relay.writes().length]).toEqual([titles, 1]);
    },
  );

  test('a lost request is sent again, to the same name', async (context) => {
    const { approved, call, other, relay } = await withLunch(context);
    relay.next(method, { lose: 'request' });
    expect(await code(approved(verb, args))).toBe('outcome_unknown');
    expect(await code(call(verb, args))).toBe('ok');
    expect([await other.titles(), new Set(relay.writes().map(({ url }) => url)).size]).toEqual([titles, 1]);
  });

  test('a retry that is turned down because its twin got there first is read back', async (context) => {
    const { approved, other, relay } = await withLunch(context);
    relay.next(method, { twice: true });
    expect(await code(approved(verb, args))).toBe('ok');
    expect(await other.titles()).toEqual(titles);
  });

  test('a failed read-back leaves it unknown', async (context) => {
    const { approved, relay } = await withLunch(context);
    relay.next(method, {});
    relay.next('GET', { status: 403 });
    expect(await code(approved(verb, args))).toBe('outcome_unknown');
  });
});

test.for([false, true])(
  'an effect that differs from the approval is left to a person (412: %s)',
  async (twice, context) => {
    const { approved, approver, call, relay } = await withLunch(context);
    relay.next('PUT', { twice, alter: (body) => body.replace('T130000Z', 'T120000Z') });
    const differs = { code: 'outcome_unknown', message: expect.stringContaining('differs from what was approved') };
    expect(await approved('create', plan)).toMatchObject(differs);
    expect(await call('create', plan)).toMatchObject(differs);
    expect([(await approver.unknown()).length, relay.writes().length]).toEqual([1, 1]);
  },
);
