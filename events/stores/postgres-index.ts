import type { PoolClient } from 'pg';
import { conversationStream } from '../streams.ts';
import type { StoredSummary } from './conversation-index.ts';
import { ADD_REPLACED, keepsReplaced } from './postgres-replaced.ts';
import { hasTriggers } from './postgres-triggers.ts';
import type { Dated, Listed, Mention } from './store.ts';

const IS_CONVERSATION = `name LIKE '${conversationStream('%')}'`;

/**
 * A summary is forgotten within the transaction that changes its conversation, whichever program makes the change.
 * These statements add whatever the index lacks, and empty it: it may have missed a change.
 */
const ADD_INDEX = `
  ALTER TABLE interlock_streams ADD IF NOT EXISTS topics smallint, ADD IF NOT EXISTS last_at float8;
  UPDATE interlock_streams SET topics = NULL, last_at = NULL WHERE coalesce(topics, last_at) IS NOT NULL;
  CREATE INDEX IF NOT EXISTS interlock_streams_by_topics ON interlock_streams (topics) WHERE ${IS_CONVERSATION};
  CREATE INDEX IF NOT EXISTS interlock_streams_by_time ON interlock_streams (last_at, id) WHERE ${IS_CONVERSATION};
  CREATE OR REPLACE FUNCTION interlock_forget_summary() RETURNS trigger LANGUAGE plpgsql
  SET search_path FROM CURRENT AS $$ BEGIN
    IF TG_TABLE_NAME = 'interlock_streams' THEN NEW.topics = NULL; NEW.last_at = NULL;
    ELSE UPDATE interlock_streams SET topics = NULL, last_at = NULL
      WHERE id = OLD.stream AND coalesce(topics, last_at) IS NOT NULL;
    END IF;
    RETURN NEW;
  END $$;
  DROP TRIGGER IF EXISTS events_added ON interlock_streams;
  DROP TRIGGER IF EXISTS event_changed ON interlock_events;
  CREATE TRIGGER events_added BEFORE UPDATE OF version ON interlock_streams FOR EACH ROW
    WHEN (coalesce(OLD.topics, OLD.last_at) IS NOT NULL) EXECUTE FUNCTION interlock_forget_summary();
  CREATE TRIGGER event_changed AFTER UPDATE OR DELETE ON interlock_events FOR EACH ROW
    EXECUTE FUNCTION interlock_forget_summary()`;

/** The triggers depend on the columns, so they go if those are dropped. */
const exists = (client: PoolClient) =>
  hasTriggers(client, { events_added: 'interlock_streams', event_changed: 'interlock_events' });

/** Adds the index and the table of replaced entries, if a part of them is missing. It must run within a transaction. */
export async function addCaches(client: PoolClient): Promise<void> {
  if (!(await exists(client))) await client.query(ADD_INDEX);
  if (!(await keepsReplaced(client))) await client.query(ADD_REPLACED);
}

/**
 * It must run within a transaction. It skips the conversations that others are changing. An older store gets its caches
 * here, where a failure, such as a user's lack of the right to add them, loses nothing else.
 */
export async function saveSummaries(client: PoolClient, summaries: StoredSummary[]): Promise<void> {
  await client.query(`SET LOCAL synchronous_commit = off; SET LOCAL lock_timeout = '100ms'`);
  await addCaches(client);
  await client.query(
    `WITH current AS (
      SELECT s.id, given.topics, given.at
      FROM unnest($1::text[], $2::integer[], $3::smallint[], $4::float8[]) given (name, version, topics, at),
        LATERAL (
          SELECT id FROM interlock_streams WHERE name = given.name AND version = given.version FOR UPDATE SKIP LOCKED
        ) s
    ) UPDATE interlock_streams s SET topics = current.topics, last_at = current.at FROM current WHERE s.id = current.id`,
    (['stream', 'version', 'topics', 'at'] as const).map((field) => summaries.map((summary) => summary[field])),
  );
}

const conversations = (condition: string) => `interlock_streams s WHERE ${IS_CONVERSATION} AND ${condition}`;

export async function withTopics(client: PoolClient, sums: number[]): Promise<Listed[] | undefined> {
  if (!(await exists(client))) return undefined;
  const text = `SELECT name AS stream, version, topics IS NOT NULL AS "hasSummary"
    FROM ${conversations('(topics IS NULL OR topics = ANY($1::smallint[]))')} ORDER BY id + 0`;
  return (await client.query<Listed>(text, [sums])).rows;
}

export async function newest(client: PoolClient, limit: number): Promise<Dated[] | undefined> {
  if (!(await exists(client))) return undefined;
  const lastAt = '(SELECT at FROM interlock_events WHERE stream = s.id AND seq = s.version)';
  const newestFirst = 'ORDER BY at DESC, id DESC LIMIT $1';
  const text = `SELECT name AS stream, version, at FROM (
      SELECT id, name, version, coalesce(${lastAt}, 0) AS at FROM ${conversations('last_at IS NULL')}
      UNION ALL (SELECT id, name, version, last_at AS at FROM ${conversations('last_at IS NOT NULL')} ${newestFirst})
    ) ends ${newestFirst}`;
  return (await client.query<Dated>(text, [limit])).rows;
}

export async function mentions(client: PoolClient, wanted: string): Promise<Mention[]> {
  // The server refuses this character, and no stored JSON holds it.
  if (wanted.includes('\0')) return [];
  const text = `SELECT name AS stream, version, seq FROM interlock_streams s, LATERAL (
      SELECT seq FROM interlock_events WHERE stream = s.id AND strpos(json, $1) > 0 ORDER BY seq LIMIT 1
    ) first WHERE ${IS_CONVERSATION} ORDER BY id + 0`;
  return (await client.query<Mention>(text, [wanted])).rows;
}
