import { spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { StoreError } from '../../events/errors.ts';
import { sqliteStore } from '../../events/stores/sqlite-store.ts';
import { FORMAT } from '../../events/stores/store.ts';
import { inChild } from './child.ts';
import { lacking, openForTest, scratchFolder } from './locations.ts';
import { rows } from './rows.ts';

const newPath = () => join(scratchFolder(), 'store.db');
const onWindows = process.platform === 'win32';

function connect(path) {
  const db = new Sqlite(path);
  onTestFinished(() => void db.close());
  return db;
}

async function expectRefusal(promise, message) {
  const error = await promise.catch((error) => error);
  expect(error).toBeInstanceOf(StoreError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('\n');
}

test.skipIf(onWindows)('a new store, with its folders, is for its owner alone', async () => {
  const folder = join(scratchFolder(), 'a', 'b');
  await (await openForTest(join(folder, 's.db'))).append(rows('a', 1), false);
  const modes = ['.', 's.db', 's.db-wal', 's.db-shm'].map((name) => statSync(join(folder, name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600, 0o600]);
});

test.for([
  ['text', /not an Interlock store/, (path) => writeFileSync(path, 'Dear Maya,\n'.repeat(999))],
  ['one byte', /not an Interlock store/, (path) => writeFileSync(path, 'x')],
  ['another database', /another program's/, (path) => new Sqlite(path).exec('CREATE TABLE t (a)').close()],
  [
    'another database, left by a crash',
    /another program's/,
    (path) => {
      const db = connect(`${path}.live`).exec('PRAGMA journal_mode = WAL; CREATE TABLE t (a)');
      for (const ending of ['', '-wal']) copyFileSync(db.name + ending, path + ending);
    },
  ],
  [
    'a newer store',
    /Upgrade Interlock/,
    async (path) => {
      await (await sqliteStore(path)).close();
      new Sqlite(path).exec(`PRAGMA user_version = ${FORMAT + 1}`).close();
    },
  ],
])('a file that holds %s is refused untouched', async ([, message, make]) => {
  const path = newPath();
  await make(path);
  const before = readFileSync(path);
  await expectRefusal(sqliteStore(path), message);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('a folder, or a path that cannot be made, is refused', async () => {
  await expectRefusal(sqliteStore(scratchFolder()), /is a folder/);
  const file = newPath();
  writeFileSync(file, '');
  await expectRefusal(sqliteStore(join(file, 'store.db')), /cannot be written\. Choose/);
});

test('events cannot be changed or deleted', async () => {
  const path = newPath();
  await (await openForTest(path)).append(rows('a', 1), false);
  for (const sql of [`UPDATE events SET json = '1'`, 'DELETE FROM events']) {
    expect(() => connect(path).exec(sql)).toThrow('append-only');
  }
});

test('a lock is waited for, but not for ever, and does not hold up reads', async () => {
  const path = newPath();
  const store = await openForTest(path);
  const other = connect(path).exec('BEGIN IMMEDIATE');
  await expectRefusal(store.append(rows('a', 1), true), /locked for 5 seconds\. Close/);
  const waiting = store.append(rows('a', 1), true);
  expect(await (await openForTest(path)).read('a', 0, 9)).toEqual([]);
  other.exec('COMMIT');
  expect(await waiting).toBe(true);
});

test.skipIf(onWindows)('a file that cannot grow refuses the append and keeps the earlier ones', async () => {
  const path = newPath();
  const script = `
    let seq = 0;
    try {
      while (await store.append([row(seq + 1, '1'.repeat(20000))], true)) seq++;
    } catch (error) {
      console.log(JSON.stringify({ seq, error: String(error) }));
    }`;
  const { seq, error } = JSON.parse(await inChild(path, script, ['sh', '-c', 'ulimit -f 1000; exec "$@"', 'sh']));
  expect(error).toMatch(/^StoreError: .* full/);
  expect(await (await openForTest(path)).streams('')).toEqual([{ stream: 's', version: seq }]);
});

test.runIf(process.platform === 'linux')('only an append with sync waits for the disk', async (context) => {
  if (spawnSync('strace', ['true']).status !== 0) lacking(context, 'strace');
  const path = newPath();
  const script = `
    const { writeSync } = await import('node:fs');
    await store.append([row(1)], false);
    for (const [index, sync] of [false, true, true, false, false, true].entries()) {
      writeSync(1, 'MARK');
      await store.append([row(index + 2)], sync);
    }
    writeSync(1, 'MARK');`;
  await inChild(path, script, ['strace', '-o', `${path}.trace`, '-e', 'trace=fsync,fdatasync,write']);
  const appends = readFileSync(`${path}.trace`, 'utf8').split('MARK').slice(1, -1);
  expect(appends.map((calls) => calls.match(/sync\(/g)?.length ?? 0)).toEqual([0, 1, 1, 0, 0, 1]);
});
