import { z } from 'zod';
import { LogError } from './errors.ts';
import { MANIFEST, MANIFESTS } from './export.ts';
import { isObject, LIMITS, tooDeep } from './json.ts';
import { keepLine, type Line, linesOf } from './lines.ts';
import type { Recording } from './recording.ts';
import type { Row } from './stores/store.ts';
import { checkFormat } from './stores/store-rules.ts';

type ExportOptions = {
  /** Gets each line that is no event, placed after the event before it. Without it, such a line throws. */
  onTorn?(error: LogError): void;
  /** Picks the streams to read. Lines of the others are skipped, if possible without being parsed. */
  wanted?(stream: string): boolean;
};

/** The start of a line as `exportLines` writes it. */
const LINE_START = /^\{"stream":"([^"\\]*)","seq":(\d+),"at":[^,]*,"type":"([^"\\]*)"/;

/** Reads an export as it streams by. Of a run's scenarios it keeps only where they are, and reads each again on demand. */
export function readExport(path: string, { onTorn = raise, wanted = () => true }: ExportOptions = {}): Recording {
  /** The `run.planned` lines so far, by stream and position. */
  const planned = new Map<string, Map<number, () => Promise<string>>>();

  function keepPlanned(stream: string, seq: number, line: Line): void {
    const ofRun = planned.get(stream) ?? new Map();
    planned.set(stream, ofRun.set(seq, keepLine(path, line)));
  }

  async function* rows(): Recording['rows'] {
    let previous = { stream: path, seq: 0 };
    for await (const lines of linesOf(path)) {
      const batch: Row[] = [];
      for (const line of lines) {
        const { text } = line;
        if (text === '') continue;
        const [, stream, seq, type] = LINE_START.exec(text) ?? [];
        // A manifest is always parsed, since it holds the format.
        if (stream !== undefined && !stream.startsWith(MANIFESTS) && !wanted(stream)) {
          if (type === 'run.planned') keepPlanned(stream, Number(seq), line);
          continue;
        }
        const { row, problem } = parseLine(text, path);
        if (!row) {
          const place = { stream: previous.stream, seq: previous.seq + 1 };
          onTorn(new LogError(place, `line ${line.number} is torn or is no event: ${problem}`));
          continue;
        }
        if (row.type === 'run.planned') keepPlanned(row.stream, row.seq, line);
        if (wanted(row.stream)) batch.push(row);
        previous = row;
      }
      yield batch;
    }
  }

  async function plannedAt(stream: string, seq: number): Promise<Row | undefined> {
    const text = await planned.get(stream)?.get(seq)?.();
    return text === undefined ? undefined : parseLine(text, path).row;
  }

  return { rows: rows(), plannedAt };
}

function raise(error: LogError): never {
  throw error;
}

const exportedEvent = z.compile(
  z.strictObject({
    stream: z.string().regex(/^[^\p{Cc}\p{Cs}]{1,500}$/u),
    seq: z.int().positive(),
    at: z.number().min(-8e15).max(8e15),
    type: z.string().max(100),
    data: z.custom(
      (data) => data !== undefined && !tooDeep(data, 2 * LIMITS.depth),
      `missing, or nested more than ${2 * LIMITS.depth} levels deep`,
    ),
    hash: z.string().max(100),
  }),
);

function parseLine(text: string, path: string): { row?: Row; problem?: string } {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return { problem: 'it is not JSON' };
  }
  // The format comes before the schema, since a newer format may have other fields.
  if (isObject(value) && value.type === MANIFEST && isObject(value.data) && typeof value.data.format === 'number')
    checkFormat(path, value.data.format);
  const parsed = exportedEvent.safeParse(value);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    return { problem: `${issue?.path.join('.') || 'it'}: ${issue?.message}` };
  }
  const { stream, seq, at, type, data, hash } = parsed.data;
  return { row: { stream, seq, at, type, json: JSON.stringify(data), hash } };
}
