import { existsSync, statSync } from 'node:fs';
import { EMPTY } from '../../events/chain.ts';
import { InputError, LogError } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { MANIFEST, MANIFESTS } from '../../events/export.ts';
import { readExport } from '../../events/read-export.ts';
import { forEachEvent } from '../../events/reader.ts';
import { findNamed, type Recording, recordingOf, streamNamed, streamsOf } from '../../events/recording.ts';
import type { Store, StreamInfo } from '../../events/stores/store.ts';
import { StreamHeads } from '../../events/stream-heads.ts';
import { RUNS } from '../../events/streams.ts';
import { applyToRun, type Run } from '../../snapshots/run.ts';
import { type Report, reportOf } from '../reports/report.ts';
import { type CommonOptions, live, locationOf, storeExists, withStore } from './store.ts';

export const namesExport = (name: string) =>
  /\.jsonl$/i.test(name) || (name !== 'latest' && existsSync(name) && statSync(name).isFile());

/** Runs and live conversations have different default stores. Unless a store is named, this picks the one with `name`. */
export async function storeHolding<T extends CommonOptions>(name: string, options: T): Promise<T> {
  const holds = async (place: T) =>
    storeExists(place) && withStore(place, false, async (store) => (await findNamed(store, name)) !== undefined);
  const isNamed = locationOf(live(options)) === locationOf(options);
  return isNamed || name === 'latest' || (await holds(options)) || !(await holds(live(options)))
    ? options
    : live(options);
}

/** `wanted` picks the streams to read. `list` finds those of a store that `wanted` is asked about. */
type StreamChoice = { wanted?(stream: string): boolean; list?(store: Store): Promise<StreamInfo[]> };

/** Reads an export, or a run or conversation of the store. */
export async function withRecording<T>(
  name: string,
  options: CommonOptions,
  use: (recording: Recording) => Promise<T>,
  { wanted = () => true, list = (store) => streamsOf(store, name) }: StreamChoice = {},
): Promise<T> {
  if (namesExport(name)) return use(readExport(name, { wanted }));
  return withStore(await storeHolding(name, options), false, async (store) => {
    const streams = (await list(store)).filter(({ stream }) => wanted(stream));
    return use(recordingOf(store, streams));
  });
}

const MAX_IDS_SHOWN = 40;

/** The events of one episode or, with none named, of the only episode or conversation there is. */
export async function eventsOf(name: string, episode: string | undefined, options: CommonOptions): Promise<Event[]> {
  const ids = new Set<string>();
  let chosen: string | undefined;
  const wanted = (stream: string) => {
    const id = /^(?:episode\/[^/]*|conversation)\/(.*)/s.exec(stream)?.[1];
    if (id === undefined) return false;
    if (ids.size < MAX_IDS_SHOWN) ids.add(id);
    if (episode === undefined || id === episode) chosen ??= stream;
    return stream === chosen;
  };
  const events: Event[] = [];
  const read = (recording: Recording) => forEachEvent(recording, (event) => events.push(event));
  await withRecording(name, options, read, { wanted, list: (store) => streamsOf(store, name, episode) });
  if (events.length > 0 && (episode !== undefined || ids.size === 1)) return events;
  const problem = episode === undefined ? `Name an episode of ${name}` : `${name} has no episode "${episode}"`;
  throw new InputError(`${problem}. It has: ${[...ids].join(', ') || 'none'}.`);
}

/** Refuses an `--at` that lies beyond the last event. */
export function checkPosition({ length }: readonly Event[], at: number | undefined): void {
  if (at !== undefined && at > length)
    throw new InputError(`There are ${length} events. Give --at a position from 1 to ${length}.`);
}

/** The report of a run in the store, or of the first run in an export. */
export async function reportFrom(name: string, options: CommonOptions): Promise<Report> {
  let chosen: string | undefined;
  const wanted = (stream: string) => {
    if (stream.startsWith(RUNS)) chosen ??= stream;
    return stream === chosen || stream.startsWith(MANIFESTS);
  };
  const heads = new StreamHeads();
  let run: Run | undefined;
  const read = (recording: Recording) =>
    forEachEvent(recording, (event, head) => {
      heads.see({ stream: event.stream, ...head }, event);
      if (event.type !== MANIFEST) run = applyToRun(run, event);
    });
  await withRecording(name, options, read, { wanted, list: async (store) => [await streamNamed(store, name)] });
  if (!run || !chosen) throw new InputError(`${name} holds no run. Name a run, or a run's export.`);
  const cut = [...heads.problems()].find(({ stream }) => stream === chosen);
  if (cut) throw new LogError(cut, cut.message);
  return reportOf(run, (heads.found.get(chosen) ?? EMPTY).hash);
}
