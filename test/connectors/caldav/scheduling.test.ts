import { describe, expect, test } from 'vitest';
import { authorizationOf, calendarFile, vevent } from './client.ts';
import { cyrusAccount } from './cyrus.ts';
import { connectedTo } from './fixture.ts';
import { newUsername } from './process.ts';
import { sabreAccount } from './sabre.ts';

// Cyrus tells nobody of what is long past, so these meetings are years ahead.
const at = (day, from, to) => ({ start: `2036-03-${day}T${from}:00Z`, end: `2036-03-${day}T${to}:00Z` });
const MARCH = { start: '2036-03-01T00:00Z', end: '2036-04-01T00:00Z' };
const lunchWith = (...lines) => vevent('SUMMARY:Lunch', 'DTSTART:20360304T120000Z', 'DTEND:20360304T130000Z', ...lines);

/** Dana, her colleague Bo on the same server, and two people elsewhere. */
async function office(context, options = {}) {
  const [dana, bo] = [await cyrusAccount(context), await cyrusAccount(context, 'bo')];
  const [ann, cy] = ['ann', 'cy'].map((name) => `${newUsername(name)}@guests.test`);
  await bo.files();
  const calendar = await connectedTo(dana, options);
  const list = () => calendar.list(MARCH);
  await list();

  /** Makes a write. Gives whom its preview and its result name, and who really got something from the server. */
  async function write(verb, args) {
    const mails = dana.mailedTo.length;
    await dana.takeMessages();
    const { notifies } = await calendar.shown(verb, args);
    const result = await calendar.approved(verb, args);
    expect(result).toMatchObject({ ok: true });
    const messages = await bo.takeMessages();
    const toBo = messages.length > 0 ? [bo.address] : [];
    const delivered = [...new Set([...dana.mailedTo.slice(mails), ...toBo])].sort();
    return { ...result.value, notifies, delivered, messages };
  }

  async function expectTold(told, verb, args) {
    const { notifies, notified = [], delivered, ...rest } = await write(verb, args);
    expect({ notifies, notified, delivered }).toEqual({ notifies: told, notified: told, delivered: told });
    return rest;
  }
  return { ...calendar, dana, bo, ann, cy, list, write, expectTold };
}

test('guests hear of a booking, each change and the cancellation, under the address that the server gives', async (context) => {
  const { dana, ann, cy, list, expectTold } = await office(context);
  const plan = { title: 'Plan', ...at('04', 14, 15), attendees: [ann, dana.address] };
  const { id } = await expectTold([ann], 'create', plan);
  expect(await dana.get(id)).toContain(`ORGANIZER:mailto:${dana.address}`);
  await expectTold([ann], 'update', { id, ...plan, ...at('04', 16, 17) });
  await expectTold([ann], 'update', { ...(await list())[0], notes: 'Bring figures' });
  await expectTold([ann, cy], 'update', { ...(await list())[0], attendees: [cy] });
  await expectTold([cy], 'cancel', { ...(await list())[0], attendees: [] });
});

test('a colleague is told through their inbox, and their copy follows a change', async (context) => {
  const { bo, write, expectTold } = await office(context);
  const plan = { title: 'Plan', ...at('04', 14, 15), attendees: [bo.address] };
  const { id } = await expectTold([bo.address], 'create', plan);
  expect(await bo.titles()).toEqual(['Plan']);
  const { notified } = await write('update', { id, ...plan, title: 'Review' });
  expect([notified, await bo.titles()]).toEqual([[bo.address], ['Review']]);
});

test('a guest of one occurrence hears only of that one, and none of these writes makes the next stale', async (context) => {
  const { ann, cy, list, expectTold } = await office(context);
  const sync = { title: 'Sync', ...at('04', 14, 15), attendees: [ann], repeat: 'FREQ=WEEKLY;COUNT=4' };
  await expectTold([ann], 'create', sync);
  const [first, second, third] = await list();
  await expectTold([ann, cy], 'update', { ...second, attendees: [cy] });
  await expectTold([ann], 'cancel', third);
  await expectTold([ann], 'update', { ...first, title: 'Weekly', wholeSeries: true });
  await expectTold([ann, cy], 'update', { ...first, title: 'Weekly', ...at('04', 16, 17), wholeSeries: true });
  await expectTold([ann, cy], 'cancel', { ...(await list())[0], wholeSeries: true });
});

test('a preview names a guest whom the server may spare, and the result does not claim that they were told', async (context) => {
  const { ann, cy, list, write, expectTold } = await office(context);
  await expectTold([ann], 'create', { title: 'Plan', ...at('04', 14, 15), attendees: [ann] });
  const outcome = await write('update', { ...(await list())[0], attendees: [ann, cy] });
  expect(outcome).toMatchObject({ notifies: [ann, cy], notified: [cy], unconfirmed: [ann], delivered: [cy] });
});

test('an answer reaches the organizer, for the series or for one occurrence, and only once', async (context) => {
  const { dana, bo, list, expectTold } = await office(context);
  const people = [`ORGANIZER:mailto:${bo.address}`, `ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:${dana.address}`];
  await bo.put('lunch.ics', lunchWith('RRULE:FREQ=WEEKLY;COUNT=3', ...people));
  const [first, second] = await list();
  await expectTold([bo.address], 'respond', { id: first.seriesId, response: 'accepted' });
  expect(await bo.get('lunch.ics')).toContain('PARTSTAT=ACCEPTED');
  const { messages } = await expectTold([bo.address], 'respond', { id: second.id, response: 'declined' });
  expect(messages).toEqual([expect.stringMatching(/PARTSTAT=DECLINED.*RECURRENCE-ID:20360311T120000Z/s)]);
  await expectTold([], 'respond', { id: first.id, response: 'accepted' });
  expect((await list()).map(({ response }) => response)).toEqual(['accepted', 'declined', 'accepted']);
});

test('an answer to someone elsewhere is mailed, unless their calendar app sends its own mail', async (context) => {
  const { dana, ann, list, expectTold } = await office(context);
  const me = `ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:${dana.address}`;
  await dana.put('a.ics', lunchWith(`ORGANIZER:mailto:${ann}`, me));
  await dana.put('b.ics', lunchWith(`ORGANIZER;SCHEDULE-AGENT=CLIENT:mailto:${ann}`, me));
  await list();
  await expectTold([ann], 'respond', { id: 'a.ics', response: 'tentative' });
  expect(await expectTold([], 'respond', { id: 'b.ics', response: 'declined' })).toMatchObject({ notNotified: [ann] });
});

test('an event with no organizer tells nobody, until a guest is added', async (context) => {
  const { dana, ann, cy, list, expectTold } = await office(context);
  await dana.put('lunch.ics', lunchWith('RRULE:FREQ=WEEKLY;COUNT=2', `ATTENDEE:mailto:${ann}`));
  const [first, second] = await list();
  expect(await expectTold([], 'update', { ...first, title: 'Brunch' })).toMatchObject({ notNotified: [ann] });
  await expectTold([ann, cy], 'update', { ...second, title: 'Feast', attendees: [ann, cy] });
});

test('a guest whom the server is to leave alone is not told', async (context) => {
  const { dana, ann, cy, list, expectTold } = await office(context);
  const guests = [`ATTENDEE:mailto:${ann}`, `ATTENDEE;SCHEDULE-AGENT=NONE:mailto:${cy}`];
  await dana.put('lunch.ics', lunchWith(`ORGANIZER:mailto:${dana.address}`, ...guests));
  expect(await expectTold([ann], 'cancel', (await list())[0])).toMatchObject({ notNotified: [cy] });
});

test('nobody is told in the name of an organizer whom the server does not know', async (context) => {
  const { ann, expectTold } = await office(context, { organizer: 'dana@home.test' });
  expect(await expectTold([], 'create', { title: 'Plan', ...at('04', 14, 15), attendees: [ann] })).toMatchObject({
    notNotified: [ann],
  });
});

test('a result does not claim an invitation that the server could not send', async (context) => {
  const { bo, write } = await office(context);
  const attendees = [bo.address, 'refused@guests.test'];
  const { notified, notNotified, delivered } = await write('create', { title: 'Plan', ...at('04', 14, 15), attendees });
  expect([notified, delivered, notNotified]).toEqual([[bo.address], [bo.address], ['refused@guests.test']]);
});

test.for(['cancel', 'update'])(
  'nor that a guest whom it had failed to reach hears of their removal (%s)',
  async (verb, context) => {
    const { ann, list, write } = await office(context);
    await write('create', { title: 'Plan', ...at('04', 14, 15), attendees: [ann, 'refused@guests.test'] });
    const { notified, delivered, unconfirmed } = await write(verb, { ...(await list())[0], attendees: [] });
    expect([notified, delivered, unconfirmed]).toEqual([[ann], [ann], ['refused@guests.test']]);
  },
);

test('nor any for a meeting that is long past', async (context) => {
  const { ann, write, call } = await office(context);
  const past = { title: 'Plan', start: '2020-03-04T14:00Z', end: '2020-03-04T15:00Z', attendees: [ann] };
  await call('list', { start: past.start, end: past.end });
  const booked = await write('create', past);
  for (const { notified, unconfirmed, delivered } of [booked, await write('cancel', { id: booked.id, ...past })])
    expect([notified, unconfirmed, delivered]).toEqual([undefined, [ann], []]);
});

test.for([cyrusAccount, sabreAccount])(
  "a colleague's busy times come without titles (%#)",
  async (newAccount, context) => {
    const [dana, bo] = [await newAccount(context), await newAccount(context, 'bo')];
    await bo.put('lunch.ics', lunchWith());
    const { call } = await connectedTo(dana);
    expect((await call('availability', { people: [bo.address], ...MARCH })).value.people).toEqual([
      { address: bo.address, busy: [{ start: '2036-03-04T13:00:00+01:00', end: '2036-03-04T14:00:00+01:00' }] },
    ]);
  },
);

describe('on sabre/dav, which has an outbox and a mailer, and does not schedule by itself', () => {
  const [ann, cy] = ['ann@guests.test', 'cy@guests.test'];

  test.for([
    ['nobody is said to be told', undefined, 'notNotified'],
    ['nobody is said to have been told, even if it announces that it does', 'calendar-auto-schedule', 'unconfirmed'],
  ])('%s', async ([, announced, outcome], context) => {
    const [dana, bo] = [await sabreAccount(context), await sabreAccount(context, 'bo')];
    const invited = [`ORGANIZER;SCHEDULE-STATUS=1.2:mailto:${cy}`, `ATTENDEE:mailto:${dana.address}`];
    await dana.put('theirs.ics', lunchWith(...invited));
    // Another server, from which this event was imported, has noted a delivery.
    await dana.put(
      'own.ics',
      lunchWith(`ORGANIZER:mailto:${dana.address}`, `ATTENDEE;SCHEDULE-STATUS=1.2:mailto:${ann}`),
    );
    const { relay, list, shown, approved } = await connectedTo(dana);
    if (announced) relay.next('OPTIONS', { headers: { dav: `1, calendar-access, ${announced}` } });
    const own = (await list(MARCH)).find(({ id }) => id === 'own.ics');
    const mailedBefore = dana.mailed().length;

    async function expectUntold(people, verb, args) {
      const { notifies } = await shown(verb, args);
      const { value } = await approved(verb, args);
      expect([notifies, value.notified, value[outcome]]).toEqual([announced ? people : [], undefined, people]);
      expect(value.note).toContain('Tell the user');
      return value;
    }
    const plan = { title: 'Plan', ...at('05', 14, 15), attendees: [ann, bo.address] };
    const { id } = await expectUntold(plan.attendees, 'create', plan);
    await expectUntold(plan.attendees, 'update', { id, ...plan, title: 'Review' });
    await expectUntold(plan.attendees, 'cancel', { id, ...plan, title: 'Review' });
    await expectUntold([ann], 'update', { ...own, title: 'Brunch' });
    await expectUntold([cy], 'respond', { id: 'theirs.ics', response: 'declined' });
    expect([dana.mailed().slice(mailedBefore), await bo.files()]).toEqual([[], []]);
  });

  test('its mailer works, for a client that posts an invitation to the outbox', async (context) => {
    const { origin, username, address, mailed } = await sabreAccount(context);
    await fetch(`${origin}/calendars/${username}/outbox`, {
      method: 'POST',
      headers: {
        authorization: authorizationOf(username),
        'content-type': 'text/calendar',
        originator: `mailto:${address}`,
        recipient: `mailto:${ann}`,
      },
      body: calendarFile('lunch', 'METHOD:REQUEST', lunchWith(`ORGANIZER:mailto:${address}`)),
    });
    expect(mailed().at(-1)).toBe(ann);
  });
});
