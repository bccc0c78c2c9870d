import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { isPostgres, openStore } from '../../events/stores/open-store.ts';

export const SHARED_KINDS = ['sqlite', 'postgres'];
export const STORE_KINDS = ['memory', ...SHARED_KINDS];

/** Skips a test that lacks something it needs, or fails it when CI is set. */
export function lacking(context, need) {
  if (process.env.CI) throw new Error(`This test needs ${need}.`);
  context.skip(`needs ${need}`);
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A place for a new store, removed after the test whose context is given. */
export async function freshLocation(kind, context) {
  if (kind === 'memory') return ':memory:';
  if (kind === 'sqlite') return join(scratchFolder(), 'store.db');
  const server = process.env.INTERLOCK_TEST_POSTGRES;
  if (!server) return lacking(context, 'a PostgreSQL URL in INTERLOCK_TEST_POSTGRES');
  const schema = `test_${randomUUID().replaceAll('-', '')}`;
  await query(server, `CREATE SCHEMA ${schema}`);
  onTestFinished(() => query(server, `DROP SCHEMA ${schema} CASCADE`).then(() => {}));
  const url = new URL(server);
  url.searchParams.set('options', `-csearch_path=${schema}`);
  return url.href;
}

/** Opens a store that is closed after the test. */
export async function openForTest(location) {
  const store = await openStore(location);
  onTestFinished(() => store.close());
  return store;
}

export const freshStore = async (kind, context) => openForTest(await freshLocation(kind, context));

export async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** Changes a store behind Interlock's back, with the statements for its kind. */
export async function execute(location, statements) {
  if (isPostgres(location)) await query(location, statements.postgres);
  else new Sqlite(location).exec(statements.sqlite).close();
}
