import type { PoolClient } from 'pg';
import { ERASURES_STREAM } from '../streams.ts';
import { addCaches } from './postgres-index.ts';
import { keptAs } from './postgres-server.ts';
import { type Checkpoint, FORMAT, type Row, type Stamp, type StreamInfo } from './store.ts';
import { canExtend, checkFormat, isNewRow, missingError } from './store-rules.ts';

/** Waits until every other transaction that has run this has ended. */
export const WAIT_FOR_TURN = `SELECT pg_advisory_xact_lock(hashtext('interlock'), hashtext(current_schema()))`;

// `writer` is a random mark of the call that added a row. Two processes can build the same row, hash and all, so
// only this mark can tell a caller whose reply was lost that the row is its own.
const SCHEMA = `
  CREATE TABLE interlock_format AS SELECT ${FORMAT} AS format;
  CREATE TABLE interlock_streams (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text COLLATE "C" NOT NULL UNIQUE,
    version integer NOT NULL
  );
  CREATE TABLE interlock_events (
    stream bigint,
    at float8 NOT NULL,
    seq integer,
    writer uuid NOT NULL,
    type text NOT NULL,
    json text NOT NULL,
    hash bytea NOT NULL,
    PRIMARY KEY (stream, seq)
  );
  CREATE TABLE interlock_checkpoints (stream text COLLATE "C" PRIMARY KEY, rules text NOT NULL, seq integer NOT NULL);
  CREATE TABLE interlock_checkpoint_entries (
    stream text COLLATE "C",
    key text COLLATE "C",
    text text NOT NULL,
    PRIMARY KEY (stream, key)
  );
  CREATE FUNCTION interlock_drop_checkpoint() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$ BEGIN
    IF TG_OP = 'TRUNCATE' THEN DELETE FROM interlock_checkpoints;
    ELSE DELETE FROM interlock_checkpoints WHERE stream = OLD.stream;
    END IF;
    RETURN NULL;
  END $$;
  CREATE TRIGGER entry_lost AFTER DELETE OR UPDATE OF stream, key ON interlock_checkpoint_entries
    FOR EACH ROW EXECUTE FUNCTION interlock_drop_checkpoint();
  CREATE TRIGGER entries_lost AFTER TRUNCATE ON interlock_checkpoint_entries EXECUTE FUNCTION interlock_drop_checkpoint();
  CREATE FUNCTION interlock_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'events are append-only'; END $$;
  CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON interlock_events EXECUTE FUNCTION interlock_refuse()`;

/** Makes the tables if they are missing, and answers the store's format. It must run within a transaction. */
export async function setUp(client: PoolClient, name: string, create: boolean): Promise<number> {
  const exists = async () =>
    (await client.query(`SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'interlock_format'`))
      .rowCount;
  if (!(await exists())) {
    if (!create) throw missingError(name);
    await client.query(WAIT_FOR_TURN);
    if (!(await exists())) await client.query(SCHEMA).then(() => addCaches(client));
  }
  const format = await storedFormat(client);
  checkFormat(name, format);
  return format;
}

export async function storedFormat(client: PoolClient): Promise<number> {
  const { rows } = await client.query<{ format: number | null }>('SELECT max(format) AS format FROM interlock_format');
  return rows[0]?.format ?? FORMAT;
}

/** An older store takes today's format with its first new event, so that older releases refuse it as too new. */
export async function claimFormat(client: PoolClient): Promise<void> {
  await client.query(`UPDATE interlock_format SET format = ${FORMAT} WHERE format < ${FORMAT}`);
}

const idOf = (name: string) => `(SELECT id FROM interlock_streams WHERE name = ${name})`;

const ADD_EVENTS = `
  INSERT INTO interlock_events (stream, writer, seq, at, type, json, hash)
  SELECT tip.id, $1, seq, at, type, json, decode(hash, 'hex')
  FROM unnest($2::text[], $3::integer[], $4::float8[], $5::text[], $6::text[], $7::text[]) r (name, seq, at, type, json, hash)
  JOIN tip ON tip.name = r.name`;

const eventValues = (writer: string, rows: readonly Row[]) => [
  writer,
  rows.map((row) => row.stream),
  rows.map((row) => row.seq),
  rows.map((row) => (Object.is(row.at, -0) ? '-0' : row.at)),
  rows.map((row) => row.type),
  rows.map((row) => row.json),
  rows.map((row) => row.hash),
];

const NOTHING_ERASED = `coalesce((SELECT version FROM interlock_streams WHERE name = '${ERASURES_STREAM}'), 0) <= $11`;

const START = {
  name: 'start',
  text: `WITH tip AS (
    INSERT INTO interlock_streams (name, version) SELECT $8, $9::integer + $10::integer WHERE ${NOTHING_ERASED}
    ON CONFLICT DO NOTHING RETURNING id, name
  ) ${ADD_EVENTS}`,
};
const EXTEND = {
  name: 'extend',
  text: `WITH tip AS (
    UPDATE interlock_streams SET version = version + $10 WHERE name = $8 AND version = $9 AND ${NOTHING_ERASED}
    RETURNING id, name
  ) ${ADD_EVENTS}`,
};

/** One statement, which adds nothing unless the stream ends just before `first`, and no erasure follows `erasures`. */
export async function appendRows(
  client: PoolClient,
  writer: string,
  first: Row,
  rows: readonly Row[],
  erasures: number,
) {
  const values = [...eventValues(writer, rows), first.stream, first.seq - 1, rows.length, erasures];
  const { name, text } = first.seq === 1 ? START : EXTEND;
  return (await client.query({ name: keptAs(client, name), text, values })).rowCount === rows.length;
}

export async function listStreams(client: PoolClient, prefix: string): Promise<StreamInfo[]> {
  const text = 'SELECT name AS stream, version FROM interlock_streams WHERE name LIKE $1 ORDER BY id + 0';
  return (await client.query<StreamInfo>(text, [`${prefix.replace(/[\\%_]/g, '\\$&')}%`])).rows;
}

export async function wroteRow(client: PoolClient, writer: string, { stream, seq }: Row): Promise<boolean> {
  const text = `SELECT FROM interlock_events WHERE stream = ${idOf('$1')} AND seq = $2 AND writer = $3`;
  return (await client.query(text, [stream, seq, writer])).rowCount === 1;
}

export async function readRows(client: PoolClient, stream: string, after: number, limit: number): Promise<Row[]> {
  const text = `SELECT $1::text AS stream, seq, at, type, json, encode(hash, 'hex') AS hash FROM interlock_events
    WHERE stream = ${idOf('$1')} AND seq > $2::bigint ORDER BY seq LIMIT $3`;
  return (await client.query<Row>({ name: keptAs(client, 'read'), text, values: [stream, after, limit] })).rows;
}

/** Adds the rows that are new, inside the caller's transaction, and answers them. */
export async function insertRows(client: PoolClient, writer: string, rows: readonly Row[]): Promise<Row[]> {
  // An update that changes nothing still locks a stream against appends until the transaction ends.
  const locked = await client.query<[string, number]>({
    text: `INSERT INTO interlock_streams AS s (name, version) SELECT unnest($1::text[]), 0
      ON CONFLICT (name) DO UPDATE SET version = s.version RETURNING name, version`,
    values: [[...new Set(rows.map((row) => row.stream))]],
    rowMode: 'array',
  });
  const versions = new Map(locked.rows);
  const versionOf = (row: Row) => versions.get(row.stream) ?? 0;
  const taken = rows.filter((row) => row.seq <= versionOf(row));
  const stored = await client.query<[string, string]>({
    text: `SELECT r.seq || ' ' || r.name,
        (SELECT encode(hash, 'hex') FROM interlock_events WHERE stream = ${idOf('r.name')} AND seq = r.seq)
      FROM unnest($1::text[], $2::integer[]) r (name, seq)`,
    values: [taken.map((row) => row.stream), taken.map((row) => row.seq)],
    rowMode: 'array',
  });
  const hashes = new Map(stored.rows);
  const fresh: Row[] = [];
  for (const row of rows) {
    const place = `${row.seq} ${row.stream}`;
    if (!isNewRow(row, versionOf(row), () => hashes.get(place))) continue;
    hashes.set(place, row.hash);
    versions.set(row.stream, row.seq);
    fresh.push(row);
  }
  await client.query(
    `WITH tip AS (
      INSERT INTO interlock_streams (name, version) SELECT * FROM unnest($8::text[], $9::integer[])
      ON CONFLICT (name) DO UPDATE SET version = excluded.version RETURNING id, name
    ) ${ADD_EVENTS}`,
    [...eventValues(writer, fresh), [...versions.keys()], [...versions.values()]],
  );
  return fresh;
}

export async function loadCheckpoint(client: PoolClient, stream: string, key: string) {
  const text = `SELECT rules, seq, (SELECT text FROM interlock_checkpoint_entries WHERE stream = $1 AND key = $2) AS text
    FROM interlock_checkpoints WHERE stream = $1`;
  const { rows } = await client.query<Stamp & { text: string | null }>({
    name: keptAs(client, 'entry'),
    text,
    values: [stream, key],
  });
  return rows[0] && { ...rows[0], text: rows[0].text ?? undefined };
}

/** It must run within a transaction. */
export async function saveCheckpoint(client: PoolClient, stream: string, checkpoint: Checkpoint, base?: number) {
  const { rules, seq, entries } = checkpoint;
  await client.query('SET LOCAL synchronous_commit = off');
  await client.query(`SELECT pg_advisory_xact_lock(hashtext(current_schema() || ' checkpoint'), hashtext($1))`, [
    stream,
  ]);
  const stamp = 'SELECT rules, seq FROM interlock_checkpoints WHERE stream = $1 FOR UPDATE';
  if (base === undefined) await client.query('DELETE FROM interlock_checkpoint_entries WHERE stream = $1', [stream]);
  else if (!canExtend((await client.query<Stamp>(stamp, [stream])).rows[0], checkpoint, base)) return false;
  // The stamp comes last, since a replaced entry is kept with the old one.
  await client.query(
    `INSERT INTO interlock_checkpoint_entries SELECT $1, * FROM unnest($2::text[], $3::text[])
      ON CONFLICT (stream, key) DO UPDATE SET text = excluded.text`,
    [stream, entries.map(([key]) => key), entries.map(([, text]) => text)],
  );
  await client.query(
    'INSERT INTO interlock_checkpoints VALUES ($1, $2, $3) ON CONFLICT (stream) DO UPDATE SET rules = $2, seq = $3',
    [stream, rules, seq],
  );
  return true;
}
