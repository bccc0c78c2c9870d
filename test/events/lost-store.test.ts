import { copyFileSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { StoreError } from '../../events/errors.ts';
import { readEvents } from '../../events/log.ts';
import { openStore } from '../../events/stores/open-store.ts';
import { dana, given, meeting, other } from '../guard/fixture.ts';
import { freshLocation, openForTest, query } from './locations.ts';

const STREAM = 'conversation/c';
const idle = (path) => expect.poll(() => statSync(`${path}-wal`).size).toBe(0);

/** A guard with a grant, and the store's copy from before that grant. `requests` makes the store grow after the copy. */
async function withOlderCopy(requests = 0) {
  const path = await freshLocation('sqlite');
  const first = await openStore(path);
  await (await given({}, { store: first })).ask(other);
  await first.close();
  copyFileSync(path, `${path}.old`);
  const g = await given({}, { store: await openForTest(path) });
  for (let n = 0; n < requests; n++) await g.ask({ ...meeting, title: `${n}`.repeat(9000) });
  const id = await g.approve();
  await idle(path);
  return { path, g, id, old: readFileSync(`${path}.old`) };
}

async function expectStopped(g, id, words) {
  for (const act of [() => g.call(), () => g.approver.revoke(id, dana), () => g.approver.pending(), () => g.open()]) {
    const error = await act().catch((error) => error);
    expect(error).toBeInstanceOf(StoreError);
    expect(error.message).toMatch(words);
  }
  expect(g.runs).toEqual([]);
}

describe.skipIf(process.platform === 'win32').for(['idle', 'busy'])('a SQLite store that is %s', (state) => {
  const ready = async (requests) => {
    const made = await withOlderCopy(requests);
    if (state === 'busy') await made.g.markStale('mail');
    return made;
  };

  test.for([
    ['replaced', 0, renameSync],
    ['overwritten', 0, copyFileSync],
    ['overwritten', 5, copyFileSync],
  ])('and %s, %i long requests later, stops and leaves the new file whole', async ([words, requests, put]) => {
    const { path, g, id, old } = await ready(requests);
    put(`${path}.old`, path);
    await expectStopped(g, id, words);
    await g.store.close();
    expect(readFileSync(path).equals(old)).toBe(true);
    expect(await readEvents(await openForTest(path), STREAM)).toHaveLength(2);
  });

  test('and overwritten by another store just before it is closed leaves that store whole', async () => {
    const [{ path, g }, larger] = [await ready(), await withOlderCopy(5)];
    const events = await larger.g.events();
    if (state === 'busy') await g.markStale('mail');
    copyFileSync(larger.path, path);
    await g.store.close();
    expect(await readEvents(await openForTest(path), STREAM)).toEqual(events);
  });

  test('and moved stops, and the moved file has every event', async () => {
    const { path, g, id } = await ready();
    const events = await g.events();
    renameSync(path, `${path}.moved`);
    await expectStopped(g, id, 'deleted or moved');
    expect(await readEvents(await openForTest(`${path}.moved`), STREAM)).toEqual(events);
  });

  test.for(['', '-wal', '-shm'])('stops once store.db%s is deleted', async (ending) => {
    const { path, g, id } = await ready();
    rmSync(path + ending);
    await expectStopped(g, id, 'while it was in use');
  });

  test.for(['', 'Dear Maya,\n'.repeat(9000)])('stops once it is overwritten with text (%#)', async (text) => {
    const { path, g, id } = await ready();
    writeFileSync(path, text);
    await expectStopped(g, id, 'overwritten');
    await g.store.close();
    expect(readFileSync(path, 'utf8')).toBe(text);
  });

  test('goes on after it is touched, vacuumed, and written by another connection', async () => {
    const { path, g } = await ready();
    utimesSync(path, 1, 1);
    await g.approver.pending();
    new Sqlite(path).exec('VACUUM').close();
    const second = await openStore(path);
    await (await given({}, { store: second })).markStale('mail');
    await second.close();
    expect((await g.call()).ok).toBe(true);
  });
});

describe('a PostgreSQL store', () => {
  async function restored(context) {
    const url = await freshLocation('postgres', context);
    const g = await given({}, { store: await openForTest(url) });
    const id = await g.approve();
    await g.markStale('mail');
    await query(
      url,
      `ALTER TABLE interlock_events DISABLE TRIGGER append_only;
       DELETE FROM interlock_events WHERE seq > 3; UPDATE interlock_streams SET version = 3`,
    );
    return { url, g, id };
  }

  test.for([0, 1, 2])('that is restored stops, with %i other events added since', async (added, context) => {
    const { url, g, id } = await restored(context);
    const second = await given({}, { store: await openForTest(url) });
    for (let n = 0; n < added; n++) await second.markStale('contacts');
    await expectStopped(g, id, 'no longer has event 4 of conversation/c');
  });

  test('that is restored stops for a guard that is opened afterwards', async (context) => {
    const { g } = await restored(context);
    await expect(g.open()).rejects.toThrow('restored or replaced');
  });

  test('that is dropped stops, even once it is made again', async (context) => {
    const { url, g, id } = await restored(context);
    const [{ schema }] = await query(url, 'SELECT current_schema() AS schema');
    await query(url, `DROP SCHEMA ${schema} CASCADE; CREATE SCHEMA ${schema}`);
    await expectStopped(g, id, 'tables were dropped');
    await openForTest(url);
    await expectStopped(g, id, 'restored or replaced');
  });
});
