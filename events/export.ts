import { createReadStream } from 'node:fs';
import { z } from 'zod';
import { chainHash } from './chain.ts';
import { InputError, LogError, messageOf } from './errors.ts';
import { LIMITS, tooDeep } from './json.ts';
import { type Recording, recordingOf } from './recording.ts';
import { FORMAT, type Row, type Store, type StreamInfo } from './stores/store.ts';
import { checkFormat } from './stores/store-rules.ts';

export const MANIFEST = 'export.made';
const MANIFESTS = 'export/';
/** About how much is written at a time. */
const CHUNK = 1 << 18;

/** The lines of an export. The first says how each stream ends, so that a file that was cut short shows it. */
export async function* exportLines(store: Store, streams: readonly StreamInfo[]): AsyncGenerator<string> {
  const heads = [];
  let at = 0;
  for (const { stream, version } of streams) {
    const [last] = await store.read(stream, version - 1, 1);
    // A run's own stream vouches for the episodes that it has scored, and a completed run has scored them all.
    if (last) heads.push({ stream, seq: last.seq, hash: last.hash });
    at ||= last?.at ?? 0;
    if (last?.type === 'run.completed') break;
  }
  const manifest = {
    stream: MANIFESTS + streams[0]?.stream,
    seq: 1,
    at,
    type: MANIFEST,
    json: JSON.stringify({ format: FORMAT, heads }),
  };
  let text = lineOf({ ...manifest, hash: chainHash('', manifest) });
  for await (const rows of recordingOf(store, streams)) {
    text += rows.map(lineOf).join('');
    if (text.length < CHUNK) continue;
    yield text;
    text = '';
  }
  yield text;
}

const lineOf = ({ stream, seq, at, type, json, hash }: Row) =>
  `{"stream":${JSON.stringify(stream)},"seq":${seq},"at":${at},"type":${JSON.stringify(type)},"data":${json},"hash":"${hash}"}\n`;

const exported = z.strictObject({
  stream: z.string().regex(/^[^\p{Cc}\p{Cs}]{1,500}$/u),
  seq: z.int().positive(),
  at: z.number().min(-8e15).max(8e15),
  type: z.string().max(100),
  data: z.custom(
    (data) => data !== undefined && !tooDeep(data, 2 * LIMITS.depth),
    `missing, or nested more than ${2 * LIMITS.depth} levels deep`,
  ),
  hash: z.string().max(100),
});

const compiled = z.compile(exported);

type Reading = {
  /** Gets each line that is no event, placed after the event before it. */
  onTorn?(error: LogError): void;
  /** Lines of other streams may be passed over unchecked. */
  wanted?(stream: string): boolean;
};

const LEADING_STREAM = /^\{"stream":"([^"\\]*)"/;

export async function* readExport(path: string, { onTorn = raise, wanted }: Reading = {}): Recording {
  let place = { stream: path, seq: 0 };
  let number = 0;
  for await (const lines of linesOf(path)) {
    const rows: Row[] = [];
    for (const line of lines) {
      number++;
      const text = line.trim();
      const stream = wanted && LEADING_STREAM.exec(text)?.[1];
      if (text === '' || (stream && !stream.startsWith(MANIFESTS) && !wanted(stream))) continue;
      const row = rowOf(text, path);
      if (typeof row !== 'string') rows.push(row);
      else
        onTorn(
          new LogError({ stream: place.stream, seq: place.seq + 1 }, `line ${number} is torn or is no event: ${row}`),
        );
      place = rows.at(-1) ?? place;
    }
    yield rows;
  }
}

function raise(error: LogError): never {
  throw error;
}

function rowOf(text: string, path: string): Row | string {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return 'it is not JSON';
  }
  // Before all else, since a newer format may have other fields.
  if (Object(value).type === MANIFEST) checkFormat(path, Number(Object(value).data?.format ?? FORMAT));
  const parsed = compiled.safeParse(value);
  if (!parsed.success)
    return parsed.error.issues.map((issue) => `${issue.path.join('.') || 'it'}: ${issue.message}`)[0] ?? '';
  const { stream, seq, at, type, data, hash } = parsed.data;
  return { stream, seq, at, type, json: JSON.stringify(data), hash };
}

/** Not readline, which would hold a line of any length. */
async function* linesOf(path: string): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let rest = '';
  try {
    for await (const chunk of createReadStream(path)) {
      const lines = decoder.decode(chunk, { stream: true }).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      if (rest.length > LIMITS.eventChars + 1000)
        throw new Error(`a line is longer than the limit of ${LIMITS.eventChars} characters`);
      yield lines;
    }
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}. Name a file that "interlock export" wrote.`);
  }
  yield [rest + decoder.decode()];
}
