import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { MACHINES } from '../../machines/guard/rules.ts';
import { LogError, memoryStore, openApprover, openGuard, StoreError } from '../../src/index.ts';
import { freshLocation, freshStore, openForTest, query, STORE_KINDS } from '../events/locations.ts';
import { counted, dana, open, STREAM } from './fixture.ts';

const OFTEN = { checkpointEvery: 4 };

async function onFile(context) {
  const path = await freshLocation('sqlite', context);
  const store = counted(await openForTest(path));
  const db = new Sqlite(path);
  onTestFinished(() => void db.close());
  return { store, db };
}

async function expectDone(guard, count) {
  for (let n = 0; n < count; n++) expect(await guard.call(n)).toMatchObject({ code: 'already_done', value: { n } });
}

test.for(STORE_KINDS)(
  'opening reads as many rows of a long conversation as of a short one: %s',
  async (kind, context) => {
    const rows = [];
    for (const writes of [20, 180]) {
      const store = counted(await freshStore(kind, context));
      await (await open(store)).send(0, writes);
      store.rows = 0;
      await expectDone(await open(store), 1);
      await (await openApprover({ store, now: () => 0 })).pending();
      rows.push(store.rows);
      expect(store.fromStart).toBe(0);
    }
    expect(rows[1]).toBe(rows[0]);
  },
);

const DAMAGE = {
  'other rules': `UPDATE checkpoints SET rules = 'other'`,
  'an edited root': `UPDATE checkpoint_entries SET text = replace(text, 'nonce":"', 'nonce":"x') WHERE key = 'root'`,
  'a wrong position': 'UPDATE checkpoints SET seq = 9999',
  'an edited entry': `UPDATE checkpoint_entries SET text = replace(text, '"done"', '"ready"') WHERE key != 'root'`,
  'swapped entries': `UPDATE checkpoint_entries SET text = (SELECT max(text) FROM checkpoint_entries) WHERE key != 'root'`,
  'missing entries': `DELETE FROM checkpoint_entries WHERE text LIKE '%"done"%'`,
  'an edited key': `UPDATE checkpoint_entries SET key = key || 'x' WHERE text LIKE '%"done"%'`,
  'no checkpoint': 'DELETE FROM checkpoints',
};

test.for(Object.keys(DAMAGE))('a checkpoint is rebuilt once after %s', async (damage, context) => {
  const { store, db } = await onFile(context);
  await (await open(store, OFTEN)).send(0, 5);
  db.exec(DAMAGE[damage]);
  await expectDone(await open(store, OFTEN), 5);
  await expectDone(await open(store, OFTEN), 5);
  expect(store.fromStart).toBe(1);
});

test.for([
  DAMAGE['missing entries'],
  DAMAGE['other rules'],
  'DELETE FROM checkpoint_entries; INSERT INTO checkpoint_entries SELECT * FROM e; INSERT INTO checkpoints SELECT * FROM c',
])('an open handle folds the log again after %s', async (damage, context) => {
  const { store, db } = await onFile(context);
  const first = await open(store, OFTEN);
  await first.send(0, 2);
  db.exec('CREATE TEMP TABLE e AS SELECT * FROM checkpoint_entries; CREATE TEMP TABLE c AS SELECT * FROM checkpoints');
  await first.send(2, 6);
  const second = await open(store, OFTEN);
  db.exec(damage);
  await expectDone(second, 6);
  expect(store.fromStart).toBe(1);
});

test.for(['DELETE FROM', 'TRUNCATE'])(
  'PostgreSQL drops a checkpoint that loses entries by %s',
  async (verb, context) => {
    const url = await freshLocation('postgres', context);
    const store = await openForTest(url);
    await store.saveCheckpoint('a', { rules: 'r', seq: 1, entries: [['k', 'text']] });
    await query(url, `${verb} interlock_checkpoint_entries`);
    expect(await store.loadCheckpoint('a', 'k')).toBeUndefined();
  },
);

test('a checkpoint of another log is not used', async (context) => {
  const [{ store, db }, other] = [await onFile(context), await onFile(context)];
  await (await open(store, OFTEN)).send(0, 5);
  await (await open(other.store, OFTEN)).send(10, 15);
  db.prepare('ATTACH ? AS other').run(other.db.name);
  db.exec(`DELETE FROM checkpoint_entries; INSERT INTO checkpoint_entries SELECT * FROM other.checkpoint_entries;
    INSERT INTO checkpoints SELECT * FROM other.checkpoints`);
  const guard = await open(store, OFTEN);
  expect(store.fromStart).toBe(1);
  await expectDone(guard, 5);
});

test('a handle that has fallen behind moves on to the newer checkpoint', async () => {
  const store = counted(memoryStore());
  const busy = await open(store, OFTEN);
  await busy.send(0, 3);
  const idle = await open(store, OFTEN);
  await busy.send(3, 9);
  await expectDone(idle, 9);
  expect(store.fromStart).toBe(0);
});

test('an entry that is overtaken during a decision is not used', async () => {
  const store = counted(memoryStore());
  const busy = await open(store, OFTEN);
  await busy.send(0, 3);
  const races = [];
  const loadCheckpoint = async (stream, key) => {
    await races.pop()?.();
    return store.loadCheckpoint(stream, key);
  };
  const slow = await open({ ...store, loadCheckpoint }, OFTEN);
  races.push(() => busy.send(3, 6));
  expect(await slow.call(3)).toMatchObject({ code: 'already_done' });
  expect(store.fromStart).toBe(1);
});

test('substituted machines and the real ones never read each other’s checkpoints', async () => {
  const store = counted(memoryStore());
  await (await open(store, OFTEN)).send(0, 3);
  const substituted = { ...OFTEN, machines: { ...MACHINES } };
  for (const [options, folds] of [
    [substituted, 1],
    [substituted, 1],
    [OFTEN, 2],
  ]) {
    await open(store, options);
    expect(store.fromStart).toBe(folds);
  }
});

test('a store that cannot keep checkpoints still decides', async () => {
  const broken = () => Promise.reject(new StoreError('The disk is full.'));
  const store = { ...memoryStore(), loadCheckpoint: broken, saveCheckpoint: broken };
  await (await open(store, OFTEN)).send(0, 5);
  await expectDone(await open(store, OFTEN), 5);
});

test('a damaged conversation is reported, and the others can still be decided', async (context) => {
  const { store, db } = await onFile(context);
  await openGuard({ store, conversation: 'bad', tools: [] });
  // A writer saves its summary for the index a moment after its event. Listing saves it now, before the damage.
  await store.index.withTopics(['open']);
  db.exec('DROP TRIGGER events_no_update; UPDATE events SET at = 1');
  const id = await (await open(store)).ask(1);
  const approver = await openApprover({ store, now: () => 0 });
  const warning = new Promise((resolve) => process.once('warning', resolve));
  expect(await approver.pending()).toMatchObject([{ id, conversation: 'c' }]);
  expect((await warning).message).toContain('conversation/bad, event 1');
  expect(await approver.grant(id, dana)).toEqual({ ok: true });
  expect(await approver.damaged()).toEqual([{ conversation: 'bad', message: expect.stringContaining('hash') }]);
  await expect(approver.grant('a_unknown', dana)).rejects.toThrow(LogError);
  await expect(approver.markFresh('mail', { ...dana, conversation: 'bad' })).rejects.toThrow(LogError);
  expect(await approver.markFresh('mail', dana)).toMatchObject({ code: 'invalid_arguments' });
  expect((await store.read(STREAM, 0, 9)).at(-1).type).toBe('approval.granted');
});
