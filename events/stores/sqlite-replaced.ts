import { REPLACED_EVERY_EVENTS } from './store.ts';

const FORGET = 'BEGIN DELETE FROM replaced_entries WHERE stream = old.stream; END';

/**
 * Keeps the first text that each entry of a checkpoint lost in each stretch of events. They all go with their
 * checkpoint, and if one of them is lost.
 */
export const REPLACED_PARTS = {
  replaced_entries: `TABLE replaced_entries (
    stream TEXT NOT NULL, key TEXT NOT NULL, stretch INTEGER NOT NULL, seq INTEGER NOT NULL, text TEXT NOT NULL,
    UNIQUE (stream, key, stretch)
  ) STRICT`,
  entry_replaced: `TRIGGER entry_replaced AFTER UPDATE OF text ON checkpoint_entries BEGIN
    INSERT INTO replaced_entries SELECT stream, old.key, seq / ${REPLACED_EVERY_EVENTS}, seq, old.text
    FROM checkpoints WHERE stream = old.stream ON CONFLICT DO NOTHING;
  END`,
  checkpoint_deleted: `TRIGGER checkpoint_deleted AFTER DELETE ON checkpoints ${FORGET}`,
  replaced_deleted: `TRIGGER replaced_deleted AFTER DELETE ON replaced_entries ${FORGET}`,
};

export const LOAD_REPLACED = `
  SELECT c.rules, r.seq, r.text FROM replaced_entries r JOIN checkpoints c USING (stream)
  WHERE stream = :stream AND key = :key AND r.seq >= :from ORDER BY stretch LIMIT 1`;
