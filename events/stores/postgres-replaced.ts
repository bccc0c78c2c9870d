import type { PoolClient } from 'pg';
import { hasTriggers } from './postgres-triggers.ts';
import { REPLACED_EVERY_EVENTS, type ReplacedEntry } from './store.ts';

/**
 * Keeps the first text that each entry of a checkpoint lost in each stretch of events. They all go with their
 * checkpoint, and if one of them is lost. The planner keeps no samples of what `erase` may have to remove.
 */
export const ADD_REPLACED = `
  CREATE TABLE IF NOT EXISTS interlock_replaced_entries (
    stream text COLLATE "C",
    key text COLLATE "C",
    stretch integer,
    seq integer NOT NULL,
    text text NOT NULL,
    PRIMARY KEY (stream, key, stretch)
  );
  TRUNCATE interlock_replaced_entries;
  ALTER TABLE interlock_replaced_entries ALTER stream SET STATISTICS 0, ALTER text SET STATISTICS 0;
  CREATE OR REPLACE FUNCTION interlock_keep_replaced() RETURNS trigger LANGUAGE plpgsql
  SET search_path FROM CURRENT AS $$ BEGIN
    IF TG_OP = 'TRUNCATE' THEN TRUNCATE interlock_replaced_entries;
    ELSIF TG_OP = 'DELETE' THEN DELETE FROM interlock_replaced_entries WHERE stream = OLD.stream;
    ELSE INSERT INTO interlock_replaced_entries SELECT stream, OLD.key, seq / ${REPLACED_EVERY_EVENTS}, seq, OLD.text
      FROM interlock_checkpoints WHERE stream = OLD.stream ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
  END $$;
  DROP TRIGGER IF EXISTS entry_replaced ON interlock_checkpoint_entries;
  DROP TRIGGER IF EXISTS checkpoint_deleted ON interlock_checkpoints;
  DROP TRIGGER IF EXISTS checkpoints_deleted ON interlock_checkpoints;
  DROP TRIGGER IF EXISTS replaced_deleted ON interlock_replaced_entries;
  CREATE TRIGGER entry_replaced AFTER UPDATE OF text ON interlock_checkpoint_entries FOR EACH ROW
    EXECUTE FUNCTION interlock_keep_replaced();
  CREATE TRIGGER checkpoint_deleted AFTER DELETE ON interlock_checkpoints FOR EACH ROW
    EXECUTE FUNCTION interlock_keep_replaced();
  CREATE TRIGGER checkpoints_deleted AFTER TRUNCATE ON interlock_checkpoints EXECUTE FUNCTION interlock_keep_replaced();
  CREATE TRIGGER replaced_deleted AFTER DELETE ON interlock_replaced_entries FOR EACH ROW
    WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION interlock_keep_replaced()`;

export const keepsReplaced = (client: PoolClient): Promise<boolean> =>
  hasTriggers(client, {
    entry_replaced: 'interlock_checkpoint_entries',
    checkpoint_deleted: 'interlock_checkpoints',
    checkpoints_deleted: 'interlock_checkpoints',
    replaced_deleted: 'interlock_replaced_entries',
  });

export async function loadReplaced(client: PoolClient, stream: string, key: string, from: number) {
  if (!(await keepsReplaced(client))) return undefined;
  const text = `SELECT c.rules, r.seq, r.text FROM interlock_replaced_entries r JOIN interlock_checkpoints c USING (stream)
    WHERE stream = $1 AND key = $2 AND r.seq >= $3 ORDER BY stretch LIMIT 1`;
  return (await client.query<ReplacedEntry>(text, [stream, key, from])).rows[0];
}
