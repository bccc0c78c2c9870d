import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../events/locations.ts';
import { code } from '../../guard/fixture.ts';
import { vevent } from './client.ts';
import { at, connectedTo, elsewhere, given, lunch, lunchEvent, plan, spring } from './fixture.ts';
import { SERVERS } from './servers.ts';

const titlesIn = async ({ list }) => (await list()).map(({ title }) => title);

describe.for(SERVERS)('on $server', ({ newAccount, schedules }) => {
  test("the calendar is found from the server's address, or by its name among several", async (context) => {
    const { other, relay, open } = await connectedTo(await newAccount(context));
    const found = async (options) => titlesIn(await open({ url: relay.origin, ...options }));
    await other.put('lunch.ics', lunchEvent());
    expect(await found()).toEqual(['Lunch']);

    await (await other.sibling('Sport')).put('gym.ics', elsewhere);
    expect([await found({ calendar: 'Sport' }), await found({ calendar: other.path })]).toEqual([['Gym'], ['Lunch']]);
    await expect(found({ calendar: 'Spot' })).rejects.toThrow('"Sport" at /');
    // Only a server that delivers invitations has a default calendar.
    if (schedules) expect(await found()).toEqual(['Lunch']);
    else await expect(found()).rejects.toThrow('no default one');
    await expect(found({ url: `${relay.origin}${other.path.replace(/\/$/, 'x/')}` })).rejects.toThrow('HTTP 404');
  });

  test('the probes pass', async (context) => {
    const { other, connect } = await connectedTo(await newAccount(context));
    await other.put('lunch.ics', lunchEvent());
    expect(await (await connect()).probes()).toMatchObject(Array(4).fill({ passed: true }));
  });

  test('further calendars count as busy, make a list stale, and are never written to', async (context) => {
    const account = await newAccount(context);
    const family = await account.sibling('Family');
    await family.put('lunch.ics', lunchEvent());
    const { list, shown, approved, relay } = await connectedTo(account, { busyCalendars: ['Family'] });
    const [listed] = await list();
    expect(listed).toMatchObject({ id: 'Family/lunch.ics', calendar: 'Family' });
    const { after } = await shown('create', { ...plan, ...at('03-09', 12, 14) });
    expect(after.clashes).toEqual([expect.stringContaining('"Lunch"')]);
    expect((await approved('cancel', listed)).message).toContain('only read');
    await family.put('gym.ics', elsewhere);
    expect([await code(approved('create', plan)), relay.writes()]).toEqual(['stale_read', []]);
  });

  test('a huge event is listed in short beside the others, and is moved whole', async (context) => {
    const { other, call, approved } = await connectedTo(await newAccount(context));
    await other.put('lunch.ics', lunchEvent(`DESCRIPTION:${'Long. '.repeat(100_000)}End`));
    await other.put('my gym@home (1).ics', elsewhere);
    const { value } = await call('list', spring);
    expect([value.events.map(({ title }) => title), JSON.stringify(value).length < 1000]).toEqual([
      ['Lunch', 'Gym'],
      true,
    ]);
    expect(await code(approved('update', { ...value.events[0], ...at('03-09', 13, 14) }))).toBe('ok');
    expect((await other.get('lunch.ics')).includes('Long. End')).toBe(true);
    expect(await code(approved('cancel', value.events[1]))).toBe('ok');
  });
});

test('a bare host that sends CalDAV elsewhere on itself is followed there', async (context) => {
  const { other, relay, open } = await connectedTo(await SERVERS[0].newAccount(context));
  await other.put('lunch.ics', lunchEvent());
  relay.next('PROPFIND', { status: 405 });
  relay.next('GET', { status: 301, headers: { location: `/${other.username}` } });
  expect(await titlesIn(await open({ url: relay.origin }))).toEqual(['Lunch']);
});

test('a certificate that is not trusted is named, and nothing is sent', async (context) => {
  const [key, cert] = ['key', 'cert'].map((name) => join(scratchFolder(), name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const reached = [];
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url }) => reached.push(url));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { approved } = await given(context, { url: `https://127.0.0.1:${server.address().port}/` });
  const refusal = {
    code: 'tool_failed',
    message: expect.stringMatching(/^[^\n]*certificate .* is not trusted[^\n]*$/),
  };
  expect([await approved('create', plan), reached]).toMatchObject([refusal, []]);
});

describe('the copy of the calendar', () => {
  async function withTwo(context) {
    const calendar = await given(context);
    await calendar.other.put('lunch.ics', lunchEvent());
    await calendar.other.put('gym.ics', elsewhere);
    return calendar;
  }

  test('fetches an event again only when it has changed', async (context) => {
    const calendar = await withTwo(context);
    const { other, relay } = calendar;
    await titlesIn(calendar);
    await titlesIn(calendar);
    await other.put('gym.ics', elsewhere.with(3, 'SUMMARY:Swim'));
    expect(await titlesIn(calendar)).toEqual(['Lunch', 'Swim']);
    await other.remove('lunch.ics');
    expect(await titlesIn(calendar)).toEqual(['Swim']);
    const fetched = relay.requests.flatMap(({ body, url }) => `${url} ${body}`.match(/\w+\.ics/g) ?? []);
    expect(fetched.sort()).toEqual(['gym.ics', 'gym.ics', 'lunch.ics']);
  });

  test('does not keep an event as it was between a change and its undoing', async (context) => {
    const calendar = await withTwo(context);
    calendar.relay.next('REPORT', { before: () => calendar.other.put('gym.ics', elsewhere.with(3, 'SUMMARY:Swim')) });
    expect(await titlesIn(calendar)).toEqual(['Lunch', 'Swim']);
    await calendar.other.put('gym.ics', elsewhere);
    expect(await titlesIn(calendar)).toEqual(['Lunch', 'Gym']);
  });

  test.for(['/', ''])(
    'skips the collection itself in a report, where iCloud lists it (ending in "%s")',
    async (ending, context) => {
      const { other, relay, call } = await withTwo(context);
      const itself = `<response><href>${other.path.slice(0, -1)}${ending}</href><propstat><prop><getetag>"c"</getetag></prop></propstat></response>`;
      relay.next('REPORT', { alterReply: (text) => text.replace('<response>', `${itself}<response>`) });
      expect((await call('list', spring)).value).toEqual({
        events: [expect.objectContaining({ title: 'Lunch' }), expect.objectContaining({ title: 'Gym' })],
      });
    },
  );

  test('names an event that the server cannot give, hides no other, and asks for it again', async (context) => {
    const { relay, call } = await withTwo(context);
    relay.next('REPORT', { status: 500 });
    relay.next('GET', { status: 500 });
    expect((await call('list', spring)).value).toMatchObject({
      events: [{}],
      unreadable: [{ problem: expect.stringContaining('HTTP 500') }],
    });
    expect((await call('list', spring)).value).toEqual({ events: [expect.anything(), expect.anything()] });
  });

  test('never takes an unreadable event for free time, and does not change it', async (context) => {
    const { other, call, approved, connect } = await withTwo(context);
    await other.put('odd.ics', vevent('SUMMARY:Odd', 'DTSTART:20270309T130000Z', 'DTEND:20270309T120000Z'));
    const named = {
      unreadable: [{ id: 'odd.ics', title: 'Odd' }],
      warning: expect.stringContaining('may not be free'),
    };
    expect((await call('list', spring)).value).toMatchObject({ events: [{}, {}], ...named });
    expect((await call('propose', plan)).value).toMatchObject(named);
    expect((await approved('cancel', { ...lunch, id: 'odd.ics' })).message).toContain('cannot be read');
    expect((await (await connect()).probes()).filter(({ passed }) => !passed)).toEqual([]);
  });

  test('is not listed once the calendar is gone', async (context) => {
    const { other, list } = await withTwo(context);
    await list();
    await other.remove('');
    await expect(list()).rejects.toThrow('HTTP 404');
  });
});
