import { describe, expect, test } from 'vitest';
import { code } from '../../guard/fixture.ts';
import { rule } from '../../guard/rules-fixture.ts';
import { vevent } from './client.ts';
import { at, elsewhere, given, lunch, lunchEvent, plan, withLunch } from './fixture.ts';

const [ann, bo, cy, dana] = ['ann', 'bo', 'cy', 'dana'].map((name) => `${name}@example.test`);
const attending = (...addresses) => addresses.map((address) => `ATTENDEE:mailto:${address}`);
const organized = (address) => `ORGANIZER:mailto:${address}`;
const attendeesIn = (file) => [...file.matchAll(/^ATTENDEE.*:mailto:(.*)/gm)].map(([, address]) => address).sort();
const times = (from, to) => ({
  day: 'Tuesday',
  start: `2027-03-09T${from}:00:00+01:00`,
  end: `2027-03-09T${to}:00:00+01:00`,
});
const later = at('03-09', 16, 17);

describe('the approver sees', () => {
  test("a move's old and new values, and that a server without scheduling tells nobody", async (context) => {
    const { shown } = await withLunch(context, organized(dana), ...attending(ann, bo), 'LOCATION:Roof');
    const preview = await shown('update', { ...lunch, ...later, attendees: [bo, cy] });
    const same = { title: 'Lunch', organizer: dana, location: 'Roof' };
    expect(preview).toEqual({
      title: 'Change "Lunch"',
      before: { ...same, ...times(12, 13), attendees: [ann, bo] },
      after: { ...same, ...times(16, 17), attendees: [bo, cy] },
      notifies: [],
    });
  });

  test.for([
    ['a meeting', ['DTSTART:20270309T133000Z', 'DURATION:PT1H'], plan, '"Other", 2027-03-09T14:30'],
    ['a birthday', ['DTSTART;VALUE=DATE:20000309', 'RRULE:FREQ=YEARLY'], plan, '"Other", 2027-03-09 to 2027-03-09'],
    [
      'a meeting on a day off',
      ['DTSTART:20270310T090000Z', 'DURATION:PT1H'],
      { ...plan, start: '2027-03-10', end: '2027-03-11' },
      '"Other", 2027-03-10T10',
    ],
    [
      'a later week of a series',
      ['DTSTART:20270406T120000Z', 'DURATION:PT1H'],
      { ...plan, repeat: 'FREQ=WEEKLY' },
      '"Other", 2027-04-06T14',
    ],
    [
      'an open invitation',
      ['DTSTART:20270309T130000Z', 'DURATION:PT1H', organized(ann), ...attending(dana)],
      plan,
      '(not answered)',
    ],
    ['an unreadable event', ['DTSTART:20270309T130000Z', 'DTEND:20270309T120000Z'], plan, 'perhaps "Other"'],
  ])('a clash with %s, and may allow it unless it is new to them', async ([, lines, args, words], context) => {
    const { other, list, granted, call, shown, approved } = await given(context, { organizer: dana });
    await list();
    await granted('create', args);
    await other.put('other.ics', vevent('SUMMARY:Other', ...lines));
    await list();
    expect(await code(call('create', args))).toBe('approval_outdated');
    expect((await shown('create', args)).after.clashes).toEqual([expect.stringContaining(words)]);
    expect([await code(approved('create', args)), await code(call('create', args))]).toEqual(['ok', 'already_done']);
    expect(await other.titles()).toEqual(['Other', 'Plan']);
  });

  test('what accepting an invitation runs into, and no clash with one that was declined', async (context) => {
    const { other, list, shown, approved } = await given(context, { organizer: dana });
    await other.put('lunch.ics', lunchEvent(organized(ann), `ATTENDEE;PARTSTAT=DECLINED:mailto:${dana}`));
    await list();
    const instead = { ...plan, ...at('03-09', 12, 13) };
    expect((await shown('create', instead)).after).not.toHaveProperty('clashes');
    await approved('create', instead);
    const { after } = await shown('respond', { id: 'lunch.ics', response: 'accepted' });
    expect(after.clashes).toEqual([expect.stringContaining('"Plan"')]);
  });
});

describe('a clash with a meeting', () => {
  const overLunch = { ...plan, ...at('03-09', 12, 14) };
  const by = 'dana';

  test('that was allowed covers no further one, however many there were', async (context) => {
    const { other, list, granted, call, shown } = await withLunch(context);
    const meeting = (title) => vevent(`SUMMARY:${title}`, 'DTSTART:20270309T120000Z', 'DURATION:PT1H');
    for (let number = 0; number < 10; number++) await other.put(`${number}.ics`, meeting(number));
    await list();
    const { title, after } = await shown('create', overLunch);
    expect([title, after.clashes.at(-1)]).toEqual(['Book "Plan", despite 11 clashes', 'and 1 more']);
    await granted('create', overLunch);
    await other.remove('9.ics');
    await other.put('9.ics', meeting('Board'));
    await list();
    expect(await code(call('create', overLunch))).toBe('approval_outdated');
  });

  test("is not allowed by a user's rule, since nobody has seen it", async (context) => {
    const { approver, toolbox, relay } = await withLunch(context);
    await approver.setRules({ rules: [rule('allow', 'book', { tool: 'calendar_create' })] }, { by });
    const book = (args) => toolbox({ waitMs: 0 }).call('calendar_create', args);
    expect(await book(overLunch)).toMatchObject({
      code: 'tool_failed',
      message: expect.stringContaining('overlaps "Lunch"'),
    });
    expect(relay.writes()).toEqual([]);
    expect(await code(book(plan))).toBe('ok');
  });

  test('is put to a person whose edit runs into it', async (context) => {
    const { agent, approver, call, relay } = await withLunch(context);
    const { approval } = await agent.requestApproval('calendar_create', plan);
    await approver.amend(approval.id, { by, scope: overLunch });
    expect([await code(call('create', plan)), relay.writes()]).toEqual(['approval_pending', []]);
    const [again] = await approver.pending();
    expect(again.preview.title).toBe('Book "Plan", despite a clash');
    await approver.amend(again.id, { by, scope: { ...overLunch, title: 'Working lunch' } });
    expect(await code(call('create', overLunch))).toBe('ok');
  });
});

describe('an update keeps', () => {
  const guests = Array.from({ length: 14 }, (_, index) => `guest${index + 10}@example.test`);
  const listed = guests.slice(0, 12);

  test('the guests that the list left out, also when its reply is lost', async (context) => {
    const { shown, approved, open, other, relay } = await withLunch(context, ...attending(...guests));
    const move = { ...lunch, ...later, attendees: [ann, ...listed.slice(1)] };
    const staying = [ann, ...guests.slice(1)];
    const preview = await shown('update', move);
    expect([preview.before.attendees, preview.after.attendees]).toEqual([guests, staying]);
    relay.next('PUT', { lose: 'reply' });
    expect(await code(approved('update', move))).toBe('outcome_unknown');
    expect((await (await open()).call('update', move)).value.keptAttendees).toEqual(guests.slice(12));
    expect(attendeesIn(await other.get('lunch.ics'))).toEqual(staying);
  });

  test('the end of a long title, and a guest whose address no call can spell', async (context) => {
    const { other, list, approved } = await given(context);
    const title = 'Long'.repeat(40);
    await other.put('lunch.ics', lunchEvent(...attending('a!b@example.test')).with(3, `SUMMARY:${title}`));
    const [shown] = await list();
    expect(await code(approved('update', { ...lunch, title: shown.title, ...later }))).toBe('ok');
    expect([await other.titles(), attendeesIn(await other.get('lunch.ics'))]).toEqual([[title], ['a!b@example.test']]);
  });

  test('long notes to which a model adds, having seen only their beginning', async (context) => {
    const { list, approved } = await withLunch(context, `DESCRIPTION:${'Long. '.repeat(100)}`);
    const [{ notes }] = await list();
    expect((await approved('update', { ...lunch, notes: `${notes} Bring cake.` })).message).toContain(
      'would lose the rest',
    );
  });

  test('a new guest, if only the new time was listed again', async (context) => {
    const { other, list, approved, approver } = await withLunch(context);
    await other.put('lunch.ics', lunchEvent(...attending(cy)));
    await list(later);
    const refused = await approved('update', { ...lunch, ...later });
    expect(refused).toMatchObject({ code: 'stale_read', message: expect.stringContaining(`would remove ${cy}`) });
    expect(await approver.pending()).toEqual([]);
  });
});

const single = (...more) => [lunchEvent(...more)];
const series = (...more) => [lunchEvent('RRULE:FREQ=WEEKLY;COUNT=3', ...more)];
const wholeSeries = (...more) => series(...more);
const occurrence = { ...lunch, id: 'lunch.ics/20270309T110000Z' };
const CHANGES = [
  ['a move', 'update', 'PUT', single, { ...lunch, ...later, attendees: [bo] }],
  ['a cancellation', 'cancel', 'DELETE', single, lunch],
  ['a move of one occurrence', 'update', 'PUT', series, { ...occurrence, ...later, attendees: [bo] }],
  ['a cancellation of one occurrence', 'cancel', 'PUT', series, occurrence],
  [
    'a move of a whole series',
    'update',
    'PUT',
    wholeSeries,
    { ...occurrence, ...later, attendees: [bo], wholeSeries: true },
  ],
];

describe.for(CHANGES)('%s', ([, verb, method, event, args]) => {
  async function afterGrant(context) {
    const calendar = await given(context);
    const put = (...lines) => calendar.other.put('lunch.ics', ...event(...lines));
    await put(...attending(bo));
    await calendar.list();
    await calendar.granted(verb, args);
    return { ...calendar, put };
  }

  test.for([
    ['a new guest', attending(cy), false],
    ['a new guest and a restart', attending(cy), true],
    ['a new attachment', ['ATTACH:https://example.test/menu'], false],
  ])('is outdated by %s, for good', async ([, lines, restart], context) => {
    const calendar = await afterGrant(context);
    await calendar.put(...attending(bo), ...lines);
    const { list, call } = restart ? await calendar.open() : calendar;
    await list();
    expect(await code(call(verb, args))).toBe('approval_outdated');
    await calendar.put(...attending(bo));
    await list();
    expect([(await call(verb, args)).ok, calendar.relay.writes()]).toEqual([false, []]);
  });

  test('is outdated if the event is deleted', async (context) => {
    const { other, call } = await afterGrant(context);
    await other.remove('lunch.ics');
    expect(await code(call(verb, args))).toBe('approval_outdated');
  });

  test("is not outdated by a guest's reply, another occurrence or another event", async (context) => {
    const { put, other, list, call } = await afterGrant(context);
    const skipped = event === series ? ['EXDATE:20270316T110000Z'] : [];
    await put(`ATTENDEE;PARTSTAT=ACCEPTED:mailto:${bo}`, 'SEQUENCE:2', ...skipped);
    await other.put('gym.ics', elsewhere);
    await list();
    expect(await code(call(verb, args))).toBe('ok');
  });

  test.for([false, true])(
    'that lost its reply and was undone is not made again (restart: %s)',
    async (restart, context) => {
      const calendar = await afterGrant(context);
      calendar.relay.next(method, { lose: 'reply' });
      expect(await code(calendar.call(verb, args))).toBe('outcome_unknown');
      await calendar.put(...attending(bo));
      const { list, call } = restart ? await calendar.open() : calendar;
      await list();
      expect([await code(call(verb, args)), calendar.relay.writes().length]).toEqual(['approval_outdated', 1]);
    },
  );

  test('is already done, until someone undoes it', async (context) => {
    const { put, call } = await afterGrant(context);
    expect([await code(call(verb, args)), await code(call(verb, args))]).toEqual(['ok', 'already_done']);
    await put(...attending(bo));
    expect(await code(call(verb, args))).toBe('approval_required');
  });
});

test("a whole series' approval is outdated by a change to any of its occurrences", async (context) => {
  const { other, list, granted, call } = await withLunch(context, 'RRULE:FREQ=WEEKLY');
  const all = { ...occurrence, wholeSeries: true };
  await granted('cancel', all);
  const special = vevent(
    'SUMMARY:Party',
    'RECURRENCE-ID:20270316T110000Z',
    'DTSTART:20270316T110000Z',
    'DURATION:PT3H',
  );
  await other.put('lunch.ics', lunchEvent('RRULE:FREQ=WEEKLY'), special);
  await list();
  expect(await code(call('cancel', all))).toBe('approval_outdated');
});

test('an answer whose reply was lost is found after a restart, and is not sent again', async (context) => {
  const { other, list, relay, approved, open } = await given(context, { organizer: dana });
  await other.put('lunch.ics', lunchEvent(organized(ann), ...attending(dana)));
  await list();
  const answer = { id: 'lunch.ics', response: 'accepted' };
  relay.next('PUT', { lose: 'reply' });
  expect(await code(approved('respond', answer))).toBe('outcome_unknown');
  expect((await (await open()).call('respond', answer)).value).toMatchObject({
    status: 'accepted',
    notNotified: [ann],
  });
  expect(relay.writes()).toHaveLength(1);
});

test('a write is made only on the event that was last checked, even if a list came in between', async (context) => {
  const { connect, other, relay } = await withLunch(context);
  const { tools } = await connect();
  const [list, cancel] = ['calendar_list', 'calendar_cancel'].map((name) => tools.find((tool) => tool.name === name));
  const [args, signal] = [cancel.input.parse(lunch), AbortSignal.timeout(10_000)];
  const preview = await cancel.preview(args, { signal });
  await other.put('lunch.ics', lunchEvent(...attending(cy)));
  await list.run(args, { signal });
  await expect(cancel.run(args, { idempotencyKey: 'k', signal, preview })).rejects.toThrow('just changed');
  expect(relay.writes()).toEqual([]);
});

describe('a booking', () => {
  const loseAndDelete = async ({ relay, other, approved }) => {
    relay.next('PUT', { lose: 'reply' });
    expect(await code(approved('create', plan))).toBe('outcome_unknown');
    await other.remove(relay.writes().at(-1).url.split('/').at(-1));
  };

  test.for([false, true])(
    'that lost its reply and was deleted needs a new approval each time (restart: %s)',
    async (restart, context) => {
      const first = await withLunch(context);
      await loseAndDelete(first);
      const calendar = restart ? { ...first, ...(await first.open()) } : first;
      const { list, call, shown, approved, other } = calendar;
      await list();
      expect(await code(call('create', plan))).toBe('approval_outdated');
      await loseAndDelete(calendar);
      expect(await code(call('create', plan))).toBe('approval_outdated');
      expect(await other.titles()).toEqual(['Lunch']);

      expect((await shown('create', plan)).title).toContain('someone may have undone it');
      expect([await code(approved('create', plan)), await other.titles()]).toEqual(['ok', ['Lunch', 'Plan']]);
    },
  );

  test('whose request was lost is sent again, though another event has changed', async (context) => {
    const { relay, other, approved, list, call } = await withLunch(context);
    relay.next('PUT', { lose: 'request' });
    await approved('create', plan);
    await other.remove('lunch.ics');
    await list();
    expect([await code(call('create', plan)), await other.titles()]).toEqual(['ok', ['Plan']]);
  });

  test('is already done, also after a restart, and is new again once it is cancelled', async (context) => {
    const { approved, call, open, other } = await withLunch(context);
    const { id } = (await approved('create', plan)).value;
    expect(await code((await open()).call('create', plan))).toBe('already_done');
    await approved('cancel', { ...plan, id });
    expect(await code(call('create', plan))).toBe('approval_required');
    expect([await code(approved('create', plan)), await other.titles()]).toEqual(['ok', ['Lunch', 'Plan']]);
  });

  test('that exists is not put to the approver again', async (context) => {
    const { approved, granted } = await withLunch(context);
    await approved('create', plan);
    expect((await granted('create', plan)).message).toContain('booked already: "Plan"');
  });

  test('stays stale after a check that the guard made for a pending request', async (context) => {
    const { shown, approved, other } = await withLunch(context);
    await shown('create', plan);
    await other.put('gym.ics', elsewhere);
    expect(await code(approved('create', plan))).toBe('stale_read');
  });

  test('says so if someone else took its time at the same moment', async (context) => {
    const { approved, relay, other } = await withLunch(context);
    const rival = vevent('SUMMARY:Rival', 'DTSTART:20270309T133000Z', 'DURATION:PT1H');
    relay.next('PUT', { before: () => other.put('rival.ics', rival) });
    const { value } = await approved('create', plan);
    expect(value).toMatchObject({ status: 'booked', warning: expect.any(String), conflicts: [{ title: 'Rival' }] });
  });
});

test.for([
  ["the twin of someone else's event", 'create', { ...lunch, id: undefined }, 'tool_failed'],
  ['an unknown id', 'cancel', { ...lunch, id: 'gone.ics' }, 'tool_failed'],
  ['a wrong title', 'cancel', { ...lunch, title: 'Dentist' }, 'tool_failed'],
  ['a time that was not listed', 'create', { ...plan, ...at('06-01', 12, 14) }, 'stale_read'],
])('nobody is asked to approve %s', async ([, verb, args, expected], context) => {
  const { granted } = await withLunch(context);
  expect(await code(granted(verb, JSON.parse(JSON.stringify(args))))).toBe(expected);
});
