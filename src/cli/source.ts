import { existsSync, statSync } from 'node:fs';
import { InputError, LogError } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { checkLink, EMPTY, openRow } from '../../events/log.ts';
import { type Report, reportOf } from '../../snapshots/report.ts';
import { applyToRun, RUNS, type Run, runStream } from '../../snapshots/run.ts';
import { Ends } from '../harness/ends.ts';
import { MANIFEST, readExport } from '../harness/export.ts';
import { type Recording, recordingOf, streamsOf } from '../harness/recording.ts';
import { type Common, withStore } from './store.ts';

export const isFile = (name: string) =>
  /\.jsonl$/i.test(name) || (name !== 'latest' && existsSync(name) && statSync(name).isFile());

/** Reads an export, or a run or conversation of the store. `wanted` saves reading streams that will be skipped. */
export async function withRecording<T>(
  name: string,
  options: Common,
  use: (recording: Recording) => Promise<T>,
  wanted = (_stream: string) => true,
): Promise<T> {
  if (isFile(name)) return use(readExport(name));
  return withStore(options, false, async (store) =>
    use(
      recordingOf(
        store,
        (await streamsOf(store, name)).filter(({ stream }) => wanted(stream)),
      ),
    ),
  );
}

/** The events of one episode or, with none named, of the only episode or conversation there is. */
export async function eventsOf(name: string, episode: string | undefined, options: Common): Promise<Event[]> {
  const others = new Set<string>();
  const wanted = (stream: string) => {
    if (!/^(episode|conversation)\//.test(stream)) return false;
    const id = stream.replace(/^(episode\/[^/]*|conversation)\//, '');
    if (others.size < 40) others.add(id);
    return id === (episode ?? id);
  };
  const events: Event[] = [];
  const read = async (recording: Recording) => {
    let head = EMPTY;
    for await (const rows of recording) {
      for (const row of rows) {
        if (!wanted(row.stream) || row.stream !== (events[0] ?? row).stream) continue;
        checkLink(head, row);
        events.push(openRow(row));
        head = row;
      }
    }
  };
  await withRecording(name, options, read, wanted);
  if (events.length > 0 && (episode !== undefined || others.size === 1)) return events;
  const problem = episode === undefined ? `Name an episode of ${name}` : `${name} has no episode "${episode}"`;
  throw new InputError(`${problem}. It has: ${[...others].join(', ') || 'none'}.`);
}

/** The report of a run in the store, or of the first run in an export. */
export async function reportFrom(name: string, options: Common): Promise<Report> {
  const ends = new Ends();
  let run: Run | undefined;
  let head = EMPTY;
  const wanted = (stream: string) => (run ? stream === runStream(run.id) : stream.startsWith(RUNS));
  await withRecording(
    name,
    options,
    async (recording) => {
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
    },
    wanted,
  );
  if (!run) throw new InputError(`${name} holds no run. Name a run, or a run's export.`);
  const cut = [...ends.problems()].find(({ stream }) => wanted(stream));
  if (cut) throw new LogError(cut, cut.message);
  return reportOf(run, head.hash);
}
