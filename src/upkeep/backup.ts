import { closeSync, existsSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../events/errors.ts';
import { useFileAs } from '../../events/file-roles.ts';
import { recordingOf } from '../../events/recording.ts';
import { rowOf } from '../../events/row.ts';
import { SIDE_FILE } from '../../events/stores/sqlite-file.ts';
import { sqliteStore } from '../../events/stores/sqlite-store.ts';
import type { Row, Store, StreamInfo } from '../../events/stores/store.ts';
import { conversationStream, STORE_RULES_STREAM } from '../../events/streams.ts';
import { type Verified, verify } from '../audit/verify.ts';
import { addStoreCommand } from '../guard/store-commands.ts';

const ENDINGS = ['', '-wal', '-shm', '-journal'];

/**
 * Copies a store to a new SQLite file, as it was at one moment. The file gets its name only once it is whole, marked and
 * verified. `events` counts those of the store, without the marks.
 */
export async function backUp(store: Store, file: string, now: number): Promise<Verified> {
  // SQLite would lay a leftover write-ahead log over the new file.
  const taken = ENDINGS.map((ending) => file + ending).find((path) => existsSync(path));
  if (taken) throw new InputError(`${taken} exists, and a backup replaces nothing. Name a new file.`);
  if (SIDE_FILE.test(file)) throw new InputError(`SQLite keeps names such as ${file} for itself. Name another file.`);

  const partial = `${file}.partial`;
  useFileAs('output', partial);
  const discard = () => ENDINGS.forEach((ending) => void rmSync(partial + ending, { force: true }));
  // One query lists every stream's end, and what comes before an end never changes.
  const streams = await store.streams('');
  discard();
  try {
    const result = await copyTo(partial, store, streams, now);
    // Only an erasure could have changed it, and then this throws.
    await store.streams('');
    if (result.ok) renameDurably(partial, file);
    return { ...result, events: streams.reduce((sum, { version }) => sum + version, 0) };
  } finally {
    discard();
  }
}

async function copyTo(path: string, store: Store, streams: readonly StreamInfo[], now: number): Promise<Verified> {
  await withFile(path, (copy) => copy.insert(markedRows(store, streams, now)));
  // It is opened again, so that the erasures that were copied are not taken for new ones.
  return withFile(path, async (copy) => {
    const copied = await copy.streams('');
    const result = await verify(() => recordingOf(copy, copied), {});
    // A conversation that begins after a restore takes the store's rules, so those are marked too.
    if (result.ok && streams.some(({ stream }) => stream === STORE_RULES_STREAM))
      await addStoreCommand(copy, { type: 'rules.suspended', data: {} }, now);
    return result;
  });
}

async function withFile<T>(path: string, use: (copy: Store) => Promise<T>): Promise<T> {
  const copy = await sqliteStore(path);
  return use(copy).finally(() => copy.close());
}

async function* markedRows(
  store: Store,
  streams: readonly StreamInfo[],
  madeAt: number,
): AsyncGenerator<readonly Row[]> {
  for (const info of streams) {
    let last: Row | undefined;
    for await (const rows of recordingOf(store, [info]).rows) {
      yield rows;
      last = rows.at(-1);
    }
    if (last?.seq !== info.version)
      throw new InputError(`${info.stream} has lost events, so no backup was made. "interlock verify" says more.`);
    if (info.stream.startsWith(conversationStream('')))
      yield [rowOf(info.stream, last, { type: 'backup.made', at: last.at, data: { madeAt } })];
  }
}

/** In a plain copy of a store, or a backup that has been used, a grant would hold in two places. */
export async function refuseUnmarked(store: Store, streams: readonly StreamInfo[], file: string): Promise<void> {
  for (const { stream, version } of streams.filter(({ stream }) => stream.startsWith(conversationStream('')))) {
    const [last] = await store.read(stream, version - 1, 1);
    if (last?.type !== 'backup.made')
      throw new InputError(`${file} is a store, and no unused backup. Run "interlock backup" on it, and import that.`);
  }
}

function renameDurably(from: string, to: string): void {
  sync(from, 'r+');
  renameSync(from, to);
  // Windows cannot open a folder.
  if (process.platform !== 'win32') sync(dirname(to), 'r');
}

function sync(path: string, flags: string): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
