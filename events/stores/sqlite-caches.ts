import type { Database, Statement } from 'better-sqlite3';
import { memo } from '../memo.ts';
import { conversationStream } from '../streams.ts';
import type { StoredSummary } from './conversation-index.ts';
import { LOAD_REPLACED, REPLACED_PARTS } from './sqlite-replaced.ts';
import { OF_STREAM, VERSION } from './sqlite-statements.ts';
import type { Dated, Listed, Mention, ReplacedEntry } from './store.ts';

const IS_CONVERSATION = `name GLOB '${conversationStream('*')}'`;

const forgetSummary = (row: 'new' | 'old') => `BEGIN
  UPDATE streams SET topics = NULL, last_at = NULL WHERE id = ${row}.id >> 32 AND coalesce(topics, last_at) IS NOT NULL;
END`;

/** A summary is forgotten within the transaction that changes its conversation, whichever program makes the change. */
const PARTS = {
  streams_by_topics: `INDEX streams_by_topics ON streams (topics) WHERE ${IS_CONVERSATION}`,
  streams_by_time: `INDEX streams_by_time ON streams (last_at) WHERE ${IS_CONVERSATION}`,
  event_added: `TRIGGER event_added AFTER INSERT ON events ${forgetSummary('new')}`,
  event_changed: `TRIGGER event_changed AFTER UPDATE ON events ${forgetSummary('old')}`,
  event_removed: `TRIGGER event_removed AFTER DELETE ON events ${forgetSummary('old')}`,
  ...REPLACED_PARTS,
};
const COLUMNS = { topics: 'INTEGER', last_at: 'REAL' };

const COUNT_PARTS = `SELECT count(*) FROM sqlite_schema WHERE name IN ('${Object.keys(PARTS).join("', '")}')`;

const hasCaches = (db: Database) => db.prepare(COUNT_PARTS).pluck().get() === Object.keys(PARTS).length;

/** If the caches lack a part, adds it and empties them: they may have missed a change. It must run within a transaction. */
export function addCaches(db: Database): void {
  if (hasCaches(db)) return;
  const columns = db.prepare(`SELECT name FROM pragma_table_info('streams')`).pluck().all();
  for (const [name, type] of Object.entries(COLUMNS))
    if (!columns.includes(name)) db.exec(`ALTER TABLE streams ADD COLUMN ${name} ${type}`);
  db.exec('UPDATE streams SET topics = NULL, last_at = NULL WHERE coalesce(topics, last_at) IS NOT NULL');
  for (const part of Object.values(PARTS)) db.exec(`CREATE ${part.replace(' ', ' IF NOT EXISTS ')}`);
  db.exec('DELETE FROM replaced_entries');
}

const conversations = (index: keyof typeof PARTS, condition: string) =>
  `streams s INDEXED BY ${index} WHERE ${IS_CONVERSATION} AND ${condition}`;
const END = `name AS stream, ifnull(${VERSION}, 0) AS version`;

const SAVE = `UPDATE streams AS s SET topics = :topics, last_at = :at WHERE name = :stream AND ${VERSION} = :version`;

const WITH_TOPICS = `
  SELECT ${END}, topics FROM streams s WHERE id IN (
    SELECT id FROM ${conversations('streams_by_topics', 'topics IS NULL')}
    UNION ALL SELECT id FROM ${conversations('streams_by_topics', 'topics IN (SELECT value FROM json_each(?))')}
  ) ORDER BY id`;

const LAST_AT = `(SELECT at FROM events e WHERE ${OF_STREAM} ORDER BY e.id DESC LIMIT 1)`;
const NEWEST_FIRST = 'ORDER BY at DESC, id DESC LIMIT CAST(:limit AS INTEGER)';
const NEWEST = `
  SELECT ${END}, at FROM (
    SELECT id, name, ifnull(${LAST_AT}, 0) AS at FROM ${conversations('streams_by_time', 'last_at IS NULL')}
    UNION ALL SELECT * FROM (
      SELECT id, name, last_at AS at FROM ${conversations('streams_by_time', 'last_at IS NOT NULL')} ${NEWEST_FIRST}
    )
  ) s ${NEWEST_FIRST}`;

const FIRST_MENTION = `(SELECT seq FROM events e WHERE ${OF_STREAM} AND instr(json, :text) ORDER BY e.id LIMIT 1)`;
const MENTIONS = `
  WITH found AS MATERIALIZED (SELECT id, name, ${FIRST_MENTION} AS seq FROM streams s WHERE ${IS_CONVERSATION})
  SELECT ${END}, s.seq FROM found s WHERE s.seq IS NOT NULL ORDER BY id`;

/** The statements of the conversation index and of replaced entries. An older store lacks both, so each is compiled late. */
export function prepareCaches(db: Database) {
  const compiled = memo((text: string) => db.prepare(text), Number.POSITIVE_INFINITY);
  // Each caller names the columns that its query selects.
  const query = <Result>(text: string) => compiled(text) as Statement<unknown[], Result>;
  return {
    /** It must run within a transaction. */
    save(summaries: StoredSummary[]): void {
      addCaches(db);
      for (const summary of summaries) compiled(SAVE).run(summary);
    },
    withTopics(sums: number[]): Listed[] | undefined {
      if (!hasCaches(db)) return undefined;
      const found = query<Listed & { topics: number | null }>(WITH_TOPICS).all(JSON.stringify(sums));
      return found.map(({ stream, version, topics }) => ({ stream, version, hasSummary: topics !== null }));
    },
    newest: (limit: number): Dated[] | undefined => (hasCaches(db) ? query<Dated>(NEWEST).all({ limit }) : undefined),
    loadReplaced: (stream: string, key: string, from: number): ReplacedEntry | undefined =>
      hasCaches(db) ? query<ReplacedEntry>(LOAD_REPLACED).get({ stream, key, from }) : undefined,
    mentions: (text: string): Mention[] => query<Mention>(MENTIONS).all({ text }),
  };
}
