import { EMPTY } from './chain.ts';
import { recordingOf } from './recording.ts';
import { rowOf } from './row.ts';
import { FORMAT, type Row, type Store, type StreamInfo } from './stores/store.ts';

/** The type of an export's first line, and how the name of its stream starts. */
export const MANIFEST = 'export.made';
export const MANIFESTS = 'export/';

/** About how much is written at a time. */
const CHUNK_CHARS = 1 << 18;

/** The lines of an export. Rows are written as they are stored, whatever their format, so their hashes still hold. */
export async function* exportLines(store: Store, streams: readonly StreamInfo[]): AsyncGenerator<string> {
  let text = lineOf(await manifestOf(store, streams));
  for await (const rows of recordingOf(store, streams).rows) {
    for (const row of rows) {
      text += lineOf(row);
      if (text.length < CHUNK_CHARS) continue;
      yield text;
      text = '';
    }
  }
  yield text;
}

/** Says how each stream ends, so that a file that was cut short shows it. */
async function manifestOf(store: Store, streams: readonly StreamInfo[]): Promise<Row> {
  const heads = [];
  let at = 0;
  for (const { stream, version } of streams) {
    const [last] = await store.read(stream, version - 1, 1);
    if (last) heads.push({ stream, seq: last.seq, hash: last.hash });
    at ||= last?.at ?? 0;
    // The other streams are this run's episodes, and a completed run has recorded how each of them ends.
    if (last?.type === 'run.completed') break;
  }
  return rowOf(MANIFESTS + streams[0]?.stream, EMPTY, { at, type: MANIFEST, data: { format: FORMAT, heads } });
}

const lineOf = ({ stream, seq, at, type, json, hash }: Row) =>
  `{"stream":${JSON.stringify(stream)},"seq":${seq},"at":${at},"type":${JSON.stringify(type)},"data":${json},"hash":"${hash}"}\n`;
