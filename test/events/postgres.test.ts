import { expect, test } from 'vitest';
import { InputError, StoreError } from '../../events/errors.ts';
import { openStore } from '../../events/stores/open-store.ts';
import { FORMAT } from '../../events/stores/store.ts';
import { startCluster } from './cluster.ts';
import { freshLocation, openForTest, query } from './locations.ts';
import { startRelay } from './relay.ts';
import { batches, rows } from './rows.ts';

async function relayed(context) {
  const location = await freshLocation('postgres', context);
  const relay = await startRelay(location);
  return { relay, store: await openForTest(relay.url), direct: await openForTest(location) };
}

test.for(['request', 'reply'])('an append whose %s is lost is stored once, and answers true', async (lose, context) => {
  const { relay, store, direct } = await relayed(context);
  for (const seq of [1, 3]) {
    relay.next({ containing: 'noted', lose });
    expect(await store.append(rows('a', seq, seq + 1), true)).toBe(true);
  }
  expect(relay.faults()).toBe(2);
  expect(await direct.read('a', 0, 9)).toEqual(rows('a', 1, 4));
});

test('an append does not take the identical rows of another writer for its own', async (context) => {
  const { relay, store, direct } = await relayed(context);
  for (const seq of [1, 2]) {
    let theirs;
    relay.next({
      containing: 'noted',
      lose: 'request',
      meanwhile: () => (theirs = direct.append(rows('a', seq), true)),
    });
    expect([await store.append(rows('a', seq), true), await theirs]).toEqual([false, true]);
  }
});

test('an append whose reply is lost answers true after others have gone on', async (context) => {
  const { relay, store, direct } = await relayed(context);
  relay.next({ containing: 'noted', lose: 'reply', meanwhile: () => direct.append(rows('a', 2), true) });
  expect(await store.append(rows('a', 1), true)).toBe(true);
  expect(await store.read('a', 0, 9)).toEqual(rows('a', 1, 2));
});

test('a connection that falls silent is replaced', async (context) => {
  const { relay, store } = await relayed(context);
  relay.next({ containing: 'noted', lose: 'reply', silently: true });
  expect(await store.append(rows('a', 1), true)).toBe(true);
  expect(relay.faults()).toBe(1);
});

test('an insert finds out whether its commit got through', async (context) => {
  const { relay, store } = await relayed(context);
  relay.next({ containing: 'COMMIT', lose: 'request' });
  await expect(store.insert(batches(rows('a', 1, 3)))).rejects.toThrow('Nothing was added');
  relay.next({ containing: 'COMMIT', lose: 'reply' });
  expect(await store.insert(batches(rows('a', 1, 3)))).toBe(3);
  expect(relay.faults()).toBe(2);
});

test('an insert that loses its connection adds nothing, and the store goes on', async (context) => {
  const { relay, store } = await relayed(context);
  async function* cutting() {
    yield rows('a', 1, 2500);
    await store.read('a', 0, 1); // Leaves an idle connection to be cut too.
    relay.cut();
  }
  await expect(store.insert(cutting())).rejects.toThrow('Nothing was added');
  expect(await store.streams('')).toEqual([]);
});

test('a server that stays away fails the append, and the doubt is stated', async (context) => {
  const { relay, store } = await relayed(context);
  relay.next({ containing: 'noted', lose: 'reply', meanwhile: relay.stop });
  await expect(store.append(rows('a', 1), true)).rejects.toThrow('may or may not have been stored');
});

test('a crash loses and repeats nothing, on a server that is set to commit lazily', async (context) => {
  const cluster = await startCluster(context, '-c synchronous_commit=off -c wal_writer_delay=10s');
  const store = await openForTest(cluster.url);
  let restarted;
  let last = Number.POSITIVE_INFINITY;
  let seq = 1;
  async function restart() {
    await cluster.crash();
    last = seq + 20;
    await cluster.start();
  }
  for (; seq <= last; seq++) {
    if (seq === 20) restarted = restart();
    expect(await store.append(rows('a', seq), false)).toBe(true);
  }
  await restarted;
  expect(await store.read('a', 0, last + 1)).toEqual(rows('a', 1, last));
});

test('a newer format is refused untouched, and events cannot be changed', async (context) => {
  const location = await freshLocation('postgres', context);
  await (await openForTest(location)).append(rows('a', 1), false);
  for (const sql of [`UPDATE interlock_events SET json = '1'`, 'DELETE FROM interlock_events']) {
    await expect(query(location, sql)).rejects.toThrow('append-only');
  }
  await query(location, `UPDATE interlock_format SET format = ${FORMAT + 1}`);
  await expect(openStore(location)).rejects.toThrow('Upgrade Interlock');
  expect(await query(location, 'TABLE interlock_format')).toEqual([{ format: FORMAT + 1 }]);
});

test('no message shows the password', async (context) => {
  const relay = await startRelay(await freshLocation('postgres', context));
  const { host } = new URL(relay.url);
  const expectRefusal = async (url, kind) => {
    const error = await openStore(url).catch((error) => error);
    expect(error).toBeInstanceOf(kind);
    expect(error.message).not.toMatch(/hunter2|\n/);
  };
  await expectRefusal(`postgres://nobody:hunter2@${host}/db`, StoreError);
  await expectRefusal(`postgres://nobody:12/hunter2@${host}/db`, InputError);
  await expectRefusal(`postgres:/nobody:hunter2@${host}/db`, InputError);
  await expectRefusal(`postgres://nobody:hunter2@${host}x/db`, InputError);
  relay.stop();
  await expectRefusal(`postgres://${host}/db?user=nobody&password=hunter2`, StoreError);
});
