import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { readEvents } from '../../../events/log.ts';
import { caldav, InputError, memoryStore, openConnector, openGuard } from '../../../src/index.ts';
import { code, dana } from '../../guard/fixture.ts';
import { authorizationOf, PASSWORD } from './client.ts';
import { driving, given, login, lunchEvent, plan, spring } from './fixture.ts';
import { freshCalendar, serve } from './radicale.ts';

const authorization = authorizationOf('dana');

test('nothing is sent until the gate opens, even through openGuard, and then only to that calendar', async (context) => {
  const { connect, store, relay, other } = await given(context);
  await other.put('lunch.ics', lunchEvent());
  const open = async (changes) =>
    driving(await openGuard({ store, conversation: 'c', tools: (await connect(changes)).tools }));
  const { approved, list } = await open();
  expect(await code(approved('create', plan))).toBe('dry_run');

  const { gate } = await openConnector({ store, conversation: 'c', ...(await connect()) });
  const { ok, probes } = await gate.check();
  expect([ok, probes.length, relay.writes()]).toEqual([true, 5, []]);
  expect((await gate.status()).tools.map(({ checked }) => checked)).toEqual([true, true, true, true, true]);
  expect(await gate.enable({ tools: ['calendar_create'], forMs: 600_000, ...dana })).toEqual({ ok: true });

  const moved = await open({ url: relay.origin + (await freshCalendar(context)).path });
  expect(await code(moved.approved('create', plan))).toBe('connector_disabled');
  await list();
  expect(await code(approved('create', plan))).toBe('ok');
  expect(await other.titles()).toEqual(['Lunch', 'Plan']);
});

test('a wrong login is named, and a server that is away has surely changed nothing', async (context) => {
  const { open, relay, connect } = await given(context);
  await expect((await open({ username: 'bo' })).list()).rejects.toThrow('the password in TEST_CALDAV_PASSWORD');
  relay.close();
  expect(await code((await open()).approved('create', plan))).toBe('tool_failed');
  await expect((await connect()).probes()).rejects.toThrow('did not answer');
});

const pointing = (origin) =>
  `<multistatus xmlns="DAV:"><response><href>/</href><propstat><prop><current-user-principal><href>${origin}/</href></current-user-principal></prop></propstat></response></multistatus>`;

test.for([
  ['redirects', (reply, origin) => reply.writeHead(307, { location: origin }).end(), 'HTTP 307'],
  [
    'points elsewhere',
    (reply, origin) => reply.writeHead(207, { 'content-type': 'text/xml' }).end(pointing(origin)),
    'If you trust',
  ],
  ['echoes the login', (reply) => reply.writeHead(500, authorization).end(`${authorization} ${PASSWORD}`), 'HTTP 500'],
  ['sends a web page', (reply) => reply.end(`<p>${PASSWORD}`), 'HTTP 200'],
  ['hangs', () => {}, 'within 1000 ms'],
])('a server that %s gets a clear result, and the password goes nowhere', async ([, answer, said]) => {
  const reached = [];
  const stranger = await serve((request, reply) => reply.end(String(reached.push(request.url))));
  const { origin } = await serve((_, reply) => answer(reply, stranger.origin));
  const store = memoryStore();
  const connector = await caldav({ url: origin, ...login, timeoutMs: 1000 });
  const { call } = driving(
    await openGuard({ store, conversation: 'c', tools: connector.tools.map((tool) => ({ ...tool, gated: false })) }),
  );
  const results = [await call('list', spring), await call('propose', plan)];
  for (const result of results)
    expect(result).toMatchObject({ code: 'tool_failed', message: expect.stringContaining(said) });
  const everything = JSON.stringify([results, connector, await readEvents(store, 'conversation/c')]);
  expect([everything.includes(PASSWORD), everything.includes(authorization.slice(6)), reached]).toEqual([
    false,
    false,
    [],
  ]);
});

test.for([
  [{ url: 'https://dana:hunter2@dav.example.test/' }, 'must hold no user'],
  [{ url: 'http://dav.example.test/' }, 'unencrypted'],
  [{ url: 'dav.example.test' }, 'expected an address'],
  [{ password: 'hunter2' }, 'Unrecognized key'],
  [{ passwordEnv: 'hunter2' }, 'not the password itself'],
  [{ passwordEnv: 'TEST_CALDAV_UNSET' }, 'TEST_CALDAV_UNSET is not set'],
  [{ timezone: 'CET' }, 'zone name'],
])('%j is refused', async ([changes, why]) => {
  const error = await caldav({ url: 'https://dav.example.test/', ...login, ...changes }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(why);
  expect(error.message).not.toContain('hunter2');
});

test('the library loads tsdav and ical.js only when caldav() is called', () => {
  const hook = `export const resolve = (name, context, next) => /^(tsdav|ical)/.test(name) ? Promise.reject(new Error('loaded')) : next(name, context)`;
  const input = `(await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    const { caldav } = await import('agent-interlock');
    await caldav(${JSON.stringify({ url: 'https://dav.example.test/', ...login })}).catch(({ message }) => console.log(message));`;
  const cwd = new URL('../../..', import.meta.url);
  expect(execFileSync(process.execPath, ['--input-type=module'], { input, cwd, encoding: 'utf8' })).toBe('loaded\n');
});
