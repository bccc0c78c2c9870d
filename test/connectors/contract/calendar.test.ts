import { describe, expect, test } from 'vitest';
import { given as simulated, toolNamed } from '../../assistant/given.ts';
import { vevent } from '../caldav/client.ts';
import { at, connectedTo, spring } from '../caldav/fixture.ts';
import { SERVERS } from '../caldav/servers.ts';

// The same cases against the simulated calendar and the connector on each server. Berlin's clocks change on 28 March.
// The one difference is stated where `isReal` is asked.

const [ann, bo] = ['ann@guests.test', 'bo@guests.test'];
const sync = { title: 'Sync', ...at('03-16', 10, 11), attendees: [bo] };
const weekly = { ...sync, repeat: 'FREQ=WEEKLY;COUNT=4', location: 'Room 1' };
const leave = { title: 'Leave', start: '2027-03-16', end: '2027-03-17', attendees: [] };

function inSimulation({ invited, repeat }) {
  const calendar = invited
    ? [{ ...sync, title: 'Review', attendees: ['me@example.test'], organizer: ann, ...(repeat && { repeat }) }]
    : [];
  const world = simulated({ setting: 'office', calendar }, 'Europe/Berlin');
  return {
    me: world.state.owner,
    schedules: true,
    toolNamed,
    call: async (verb, args) => world.call(`calendar_${verb}`, args),
    preview: async (verb, args) => world.preview(`calendar_${verb}`, args),
  };
}

async function onServer({ newAccount, schedules }, { invited, repeat }, context) {
  const account = await newAccount(context);
  const people = [`ORGANIZER:mailto:${ann}`, `ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:${account.address}`];
  const rule = repeat ? [`RRULE:${repeat}`] : [];
  if (invited)
    await account.put(
      'review.ics',
      vevent('SUMMARY:Review', 'DTSTART:20270316T090000Z', 'DURATION:PT1H', ...rule, ...people),
    );
  const calendar = await connectedTo(account);
  const { tools } = await calendar.connect();
  await calendar.list();
  return {
    me: account.address,
    isReal: true,
    schedules,
    toolNamed: (name) => tools.find((tool) => tool.name === name),
    preview: calendar.shown,
    async call(verb, args) {
      const needsApproval = ['create', 'update', 'cancel', 'respond'].includes(verb);
      const result = await (needsApproval ? calendar.approved : calendar.call)(verb, args);
      if (!result.ok) throw new Error(result.message);
      return result.value;
    },
  };
}

const CALENDARS = [
  ['the simulation', inSimulation],
  ...SERVERS.map((each) => [each.server, (state, context) => onServer(each, state, context)]),
];

/** Drops what only a real calendar has: its own ids, and the news of who was told. */
const plain = ({ id, notified, notNotified, note, ...rest }) => rest;

describe.for(CALENDARS)('%s', ([, open]) => {
  async function given(context, ...events) {
    const calendar = await open({ invited: events[0] === 'invitation' }, context);
    for (const event of events) if (event !== 'invitation') await calendar.call('create', event);
    const list = async (window = spring) => (await calendar.call('list', window)).events;
    const starts = async () => (await list()).map(({ start }) => start.slice(5, 16));
    /** The simulation refuses a busy time. A real calendar shows the clash to the approver, who may allow it. */
    async function expectBusy(verb, args, title) {
      if (!calendar.isReal) return expect(calendar.call(verb, args)).rejects.toThrow('overlaps');
      expect((await calendar.preview(verb, args)).after.clashes).toEqual([expect.stringContaining(`"${title}"`)]);
    }
    return { ...calendar, list, starts, expectBusy };
  }

  test('offers the same definitions', async (context) => {
    const calendar = await given(context);
    for (const verb of ['list', 'propose', 'create', 'update', 'cancel', 'respond', 'availability']) {
      const { description, input, keyed } = toolNamed(`calendar_${verb}`);
      const offered = calendar.toolNamed(`calendar_${verb}`);
      expect([offered.description, offered.input === input, offered.keyed]).toEqual([description, true, keyed]);
    }
  });

  test('books, changes and cancels an event, and keeps what an update leaves out', async (context) => {
    const { call, list } = await given(context);
    const texts = { location: 'Room 1, upstairs; left', notes: `Agenda:\n${'Größe, \\ 😀; '.repeat(100)}End` };
    const times = { day: 'Tuesday', start: '2027-03-16T10:00:00+01:00', end: '2027-03-16T11:00:00+01:00' };
    expect(plain(await call('create', { ...sync, ...texts }))).toEqual({ status: 'booked', ...times });
    const [event] = await list();
    const notes = `${texts.notes.slice(0, 400)}… (${texts.notes.length - 400} more characters)`;
    expect(plain(event)).toEqual({ title: 'Sync', ...times, attendees: [bo], location: texts.location, notes });

    await call('update', { ...event, title: 'Planning', location: '' });
    const moved = await call('update', { id: event.id, title: 'Planning', ...at('03-17', 14, 15), attendees: [ann] });
    const later = { day: 'Wednesday', start: '2027-03-17T14:00:00+01:00', end: '2027-03-17T15:00:00+01:00' };
    expect([moved.id, plain(moved)]).toEqual([event.id, { status: 'updated', ...later }]);
    const [changed] = await list();
    expect(plain(changed)).toEqual({ title: 'Planning', ...later, attendees: [ann], notes });

    await expect(call('cancel', event)).rejects.toThrow(/does not match|as listed/);
    expect(plain(await call('cancel', changed))).toEqual({ status: 'cancelled' });
    expect(await list()).toEqual([]);
    await expect(call('update', changed)).rejects.toThrow(/does not exist|No booked event/);
  });

  test('books or moves nothing onto a busy time unawares, and a proposal names it', async (context) => {
    const { call, expectBusy, isReal } = await given(context, sync);
    const rival = { ...sync, title: 'Rival', ...at('03-16', '09', 12) };
    await expectBusy('create', rival, 'Sync');
    expect(await call('propose', rival)).toMatchObject({ status: 'proposed', conflicts: [{ title: 'Sync' }] });
    const { id, ...booked } = await call('create', { ...rival, ...at('03-16', 11, 12) });
    expect([booked.status, booked.conflicts]).toEqual(['booked', undefined]);
    await expectBusy('update', { id, ...rival }, 'Sync');
    if (isReal)
      expect(await call('update', { id, ...rival })).toMatchObject({
        status: 'updated',
        warning: 'The user allowed this overlap.',
        conflicts: [{ title: 'Sync' }],
      });
  });

  test('has all-day events, which end on their last day and stop no meeting', async (context) => {
    const { call, list } = await given(context, sync, leave);
    const titlesAt = async (...window) => (await list(at(...window))).map(({ title }) => title);
    expect([
      await titlesAt('03-15', 22, 23),
      await titlesAt('03-17', 22, 23),
      await titlesAt('03-18', '00', '01'),
    ]).toEqual([[], ['Leave'], []]);
    await call('create', { ...sync, title: 'Call', ...at('03-17', 10, 11) });
    const [off] = await list();
    expect(plain(off)).toEqual({ ...leave, day: 'Tuesday' });
    await call('update', { ...off, start: '2027-03-28', end: '2027-03-28' });
    expect((await list()).at(-1)).toMatchObject({ id: off.id, start: '2027-03-28', end: '2027-03-28' });
    await call('update', { ...off, ...at('03-29', '09', 13) });
    expect((await list()).at(-1)).toMatchObject({ id: off.id, start: '2027-03-29T09:00:00+02:00' });
  });

  test.for([
    [{ ...sync, repeat: 'FREQ=WEEKLY;UNTIL=20270330' }, ['03-16T10:00', '03-23T10:00', '03-30T10:00']],
    [{ ...sync, repeat: 'FREQ=MONTHLY;BYDAY=3TU' }, ['03-16T10:00', '04-20T10:00']],
    [{ ...leave, repeat: 'FREQ=WEEKLY;INTERVAL=2;UNTIL=20270413' }, ['03-16', '03-30', '04-13']],
  ])('keeps %j on the wall clock', async ([series, expected], context) => {
    const { call, list, starts } = await given(context);
    expect((await call('create', series)).repeat).toBe(series.repeat);
    expect(await starts()).toEqual(expected);
    expect((await list())[1].repeat).toBe(series.repeat);
  });

  test('moves and cancels one occurrence alone', async (context) => {
    const { call, list, starts, preview, schedules } = await given(context, weekly);
    const [, second, third] = await list();
    const moved = { ...second, ...at('03-24', 15, 16) };
    expect(await preview('update', moved)).toMatchObject({
      title: 'Change "Sync"',
      before: { day: 'Tuesday', series: 'Only this occurrence changes' },
      after: { day: 'Wednesday', location: 'Room 1' },
      notifies: schedules ? [bo] : [],
    });
    await call('update', moved);
    await call('cancel', third);
    expect(await starts()).toEqual(['03-16T10:00', '03-24T15:00', '04-06T10:00']);
    const changed = (await list())[1];
    expect([changed.id, changed.location, changed.repeat]).toEqual([second.id, 'Room 1', undefined]);
    await call('cancel', changed);
    expect(await starts()).toEqual(['03-16T10:00', '04-06T10:00']);
  });

  test('cancels every occurrence, one by one', async (context) => {
    const { call, list } = await given(context, { ...sync, repeat: 'FREQ=DAILY;COUNT=2' });
    for (const each of await list()) await call('cancel', each);
    expect(await list()).toEqual([]);
  });

  test('gives a whole series a new time, and its exceptions stay', async (context) => {
    const { call, list, starts, preview } = await given(context, { ...weekly, repeat: 'FREQ=WEEKLY;UNTIL=20270406' });
    const [first, second, third] = await list();
    await call('cancel', first);
    await call('update', { ...second, title: 'Special' });
    const later = { ...third, ...at('03-30', 16, 17), wholeSeries: true };
    expect(await preview('update', later)).toMatchObject({
      before: { start: '2027-03-16T10:00:00+01:00', series: expect.stringContaining('apart from the occurrences') },
      after: { start: '2027-03-16T16:00:00+01:00' },
    });
    const { id } = await call('update', later);
    expect(await starts()).toEqual(['03-23T10:00', '03-30T16:00', '04-06T16:00']);
    const events = await list();
    expect([events[0].title, events[1].id]).toEqual(['Special', id]);
    const { before } = await preview('cancel', { ...events[1], wholeSeries: true });
    const meetings = [`${events[0].start} (changed by itself)`, events[1].start, events[2].start];
    expect(before.removes).toEqual(meetings);
    await call('cancel', { ...events[1], wholeSeries: true });
    expect(await list()).toEqual([]);
  });

  test('moves a series to other days only with a rule, and names the meetings that go', async (context) => {
    const { call, list, starts, preview } = await given(context, weekly);
    const [{ repeat, ...first }, second, third, fourth] = await list();
    await call('update', { ...third, title: 'Special' });
    await call('cancel', fourth);
    const friday = { ...first, ...at('03-26', '09', 10), wholeSeries: true };
    await expect(call('update', friday)).rejects.toThrow('repeat is required');
    await expect(call('update', { ...second, repeat: 'FREQ=DAILY' })).rejects.toThrow('single occurrence');
    await expect(call('update', { ...friday, repeat: 'FREQ=WEEKLY;BYDAY=MO' })).rejects.toThrow('not an occurrence');
    await expect(call('create', { ...leave, repeat: 'FREQ=WEEKLY;BYDAY=MO' })).rejects.toThrow('not an occurrence');
    const twice = { ...friday, repeat: 'FREQ=WEEKLY;COUNT=2' };
    await expect(call('update', { ...twice, id: second.id })).rejects.toThrow('would delete the earlier meetings');
    expect((await preview('update', twice)).after).toMatchObject({
      series: 'The whole series changes',
      removes: [first.start, second.start, `${third.start} (changed by itself)`],
    });
    await call('update', twice);
    expect(await starts()).toEqual(['03-26T09:00', '04-02T09:00']);
  });

  test('gives a series another end through any occurrence, and only the exceptions past that end go', async (context) => {
    const { call, list, starts, preview } = await given(context, weekly);
    const [first, second, third, fourth] = await list();
    const ending = (end, named = third) => ({ ...named, wholeSeries: true, repeat: `FREQ=WEEKLY;${end}` });
    await call('cancel', second);
    await call('update', { ...fourth, ...at('04-06', 14, 15) });
    expect((await preview('update', ending('COUNT=5'))).after).not.toHaveProperty('removes');
    await call('update', ending('COUNT=5'));
    expect(await starts()).toEqual(['03-16T10:00', '03-30T10:00', '04-06T14:00', '04-13T10:00']);

    await expect(call('update', ending('UNTIL=20270301'))).rejects.toThrow('not an occurrence');
    expect((await preview('update', ending('UNTIL=20270316'))).after.removes).toEqual([
      '2027-03-30T10:00:00+02:00',
      '2027-04-06T14:00:00+02:00 (changed by itself)',
      '2027-04-13T10:00:00+02:00',
    ]);
    await call('update', ending('UNTIL=20270316'));
    expect(await starts()).toEqual(['03-16T10:00']);
    await call('update', ending('COUNT=4', first));
    expect(await starts()).toEqual(['03-16T10:00', '03-23T10:00', '03-30T10:00', '04-06T10:00']);
  });

  test('names the first meetings that go when an old series without an end is ended', async (context) => {
    const { call, list, preview } = await given(context);
    const start = { start: '2012-03-06T10:00+01:00', end: '2012-03-06T11:00+01:00' };
    await list(start);
    await call('create', { ...sync, ...start, attendees: [], repeat: 'FREQ=WEEKLY' });
    const [named, next] = await list();
    const { after } = await preview('update', { ...named, wholeSeries: true, repeat: 'FREQ=WEEKLY;UNTIL=20270302' });
    expect([after.removes[0], ...after.removes.slice(12)]).toEqual([
      next.start,
      expect.stringContaining('and at least'),
    ]);
  });

  test('makes a series of an event, which its own id then names as a whole', async (context) => {
    const { call, list, starts, preview } = await given(context);
    const { id } = await call('create', sync);
    await call('update', { id, ...sync, repeat: 'FREQ=WEEKLY;INTERVAL=1;BYDAY=TH,TU;WKST=MO;COUNT=3' });
    expect(await starts()).toEqual(['03-16T10:00', '03-18T10:00', '03-23T10:00']);
    expect((await preview('cancel', { id, ...sync })).before.series).toBe('The whole series changes');
    await call('cancel', { id, ...sync });
    expect(await list()).toEqual([]);
  });

  test('lets an invitation be answered and not changed, and counts it as busy only while the user is going', async (context) => {
    const { call, list, preview, schedules, expectBusy } = await given(context, 'invitation');
    const [invitation] = await list();
    expect(invitation).toMatchObject({ organizer: ann, response: 'none', free: true });
    for (const verb of ['update', 'cancel']) await expect(call(verb, invitation)).rejects.toThrow('only the organizer');
    const answer = (response) => ({ id: invitation.id, response });
    expect(await preview('respond', answer('accepted'))).toMatchObject({
      title: 'Mark "Review" as accepted',
      before: { response: 'none', organizer: ann },
      after: { response: 'accepted' },
      notifies: schedules ? [ann] : [],
    });
    for (const response of ['accepted', 'tentative']) {
      const { day, start, end } = invitation;
      expect(plain(await call('respond', answer(response)))).toEqual({
        title: 'Review',
        day,
        start,
        end,
        status: response,
      });
      await expectBusy('create', sync, 'Review');
    }
    await call('respond', answer('declined'));
    expect(await list()).toMatchObject([{ response: 'declined', free: true }]);
    const { id } = await call('create', sync);
    await expect(call('respond', { id, response: 'accepted' })).rejects.toThrow('not an invitee');
  });

  test('answers a whole series, with the occurrences that were answered one by one', async (context) => {
    const { call, preview } = await open({ invited: true, repeat: 'FREQ=WEEKLY;COUNT=3' }, context);
    const list = async () => (await call('list', spring)).events;
    const [, second] = await list();
    const all = { id: second.id.split('/')[0], response: 'accepted' };
    // The second time, the series itself has that answer already.
    for (const response of ['declined', 'tentative']) {
      await call('respond', { id: second.id, response });
      await list();
      expect((await preview('respond', all)).before.otherAnswers).toEqual([`${second.start}: ${response}`]);
      await call('respond', all);
      expect((await list()).map((each) => each.response)).toEqual(['accepted', 'accepted', 'accepted']);
    }
  });

  test("gives the user's busy times, and says so when it has nobody else's", async (context) => {
    const { call, me } = await given(context, sync);
    const busy = [{ start: '2027-03-16T10:00:00+01:00', end: '2027-03-16T11:00:00+01:00' }];
    expect((await call('availability', { people: [me, 'zed@example.test'], ...spring })).people).toEqual([
      { address: me, timezone: 'Europe/Berlin', busy },
      { address: 'zed@example.test', error: 'No free/busy information' },
    ]);
  });

  test('gives one page of an endless series, in a window of any length', async (context) => {
    const { call } = await given(context, { ...sync, repeat: 'FREQ=DAILY' });
    const { events, more } = await call('list', { start: '1900-01-01T00:00Z', end: '8999-01-01T00:00Z' });
    expect([events[0].start, more]).toEqual(['2027-03-16T10:00:00+01:00', expect.stringContaining('more not shown')]);
  });
});
