import { existsSync, statSync } from 'node:fs';
import { InputError, LogError } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { MANIFEST, readExport } from '../../events/export.ts';
import { checkLink, EMPTY, openRow } from '../../events/log.ts';
import { type Recording, recordingOf, streamNamed, streamsOf } from '../../events/recording.ts';
import type { Store, StreamInfo } from '../../events/stores/store.ts';
import { StreamHeads } from '../../events/stream-heads.ts';
import { RUNS, runStream } from '../../events/streams.ts';
import { applyToRun, type Run } from '../../snapshots/run.ts';
import { type Report, reportOf } from '../reports/report.ts';
import { type Common, withStore } from './store.ts';

export const isFile = (name: string) =>
  /\.jsonl$/i.test(name) || (name !== 'latest' && existsSync(name) && statSync(name).isFile());

/** Saves reading what will be skipped: `wanted` picks streams, and `list` finds a store's that may be wanted. */
type Part = { wanted?(stream: string): boolean; list?(store: Store): Promise<StreamInfo[]> };

/** Reads an export, or a run or conversation of the store. */
export async function withRecording<T>(
  name: string,
  options: Common,
  use: (recording: Recording) => Promise<T>,
  { wanted, list = (store) => streamsOf(store, name) }: Part = {},
): Promise<T> {
  if (isFile(name)) return use(readExport(name, { wanted }));
  return withStore(options, false, async (store) => {
    const streams = (await list(store)).filter(({ stream }) => wanted?.(stream) ?? true);
    return use(recordingOf(store, streams));
  });
}

/** The events of one episode or, with none named, of the only episode or conversation there is. */
export async function eventsOf(name: string, episode: string | undefined, options: Common): Promise<Event[]> {
  const others = new Set<string>();
  let found: string | undefined;
  const wanted = (stream: string) => {
    const id = /^(?:episode\/[^/]*|conversation)\/(.*)/s.exec(stream)?.[1];
    if (id === undefined) return false;
    if (others.size < 40) others.add(id);
    if (id === (episode ?? id)) found ??= stream;
    return stream === found;
  };
  const events: Event[] = [];
  const read = async (recording: Recording) => {
    let head = EMPTY;
    for await (const rows of recording) {
      for (const row of rows) {
        if (!wanted(row.stream)) continue;
        checkLink(head, row);
        events.push(openRow(row));
        head = row;
      }
    }
  };
  await withRecording(name, options, read, { wanted, list: (store) => streamsOf(store, name, episode) });
  if (events.length > 0 && (episode !== undefined || others.size === 1)) return events;
  const problem = episode === undefined ? `Name an episode of ${name}` : `${name} has no episode "${episode}"`;
  throw new InputError(`${problem}. It has: ${[...others].join(', ') || 'none'}.`);
}

/** The report of a run in the store, or of the first run in an export. */
export async function reportFrom(name: string, options: Common): Promise<Report> {
  const ends = new StreamHeads();
  let run: Run | undefined;
  let head = EMPTY;
  const wanted = (stream: string) => (run ? stream === runStream(run.id) : stream.startsWith(RUNS));
  const read = async (recording: Recording) => {
    for await (const rows of recording) {
      for (const row of rows) {
        if (row.type === MANIFEST) ends.see(row, openRow(row));
        if (!wanted(row.stream)) continue;
        checkLink(head, row);
        run = applyToRun(run, openRow(row));
        ends.see(row);
        head = row;
      }
    }
  };
  await withRecording(name, options, read, { wanted, list: async (store) => [await streamNamed(store, name)] });
  if (!run) throw new InputError(`${name} holds no run. Name a run, or a run's export.`);
  const cut = [...ends.problems()].find(({ stream }) => wanted(stream));
  if (cut) throw new LogError(cut, cut.message);
  return reportOf(run, head.hash);
}
