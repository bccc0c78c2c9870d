import { InputError } from '../../events/errors.ts';
import type { Data, Event } from '../../events/event.ts';
import { listRuns } from '../../events/list-runs.ts';
import { readEvents } from '../../events/log.ts';
import type { Store } from '../../events/stores/store.ts';
import { conversationStream, episodeStream, runStream } from '../../events/streams.ts';
import { closureOf } from '../../snapshots/closure.ts';
import type { NormaliseArguments } from '../../snapshots/episode.ts';
import type { Report } from '../reports/report.ts';
import { quoted, visible } from '../reports/text.ts';
import { Drawings } from './drawings.ts';
import { episodeView } from './episode-view.ts';
import { RunCache } from './run-cache.ts';
import { comparisonView, type RunSummaryView, runView, summaryOf, withoutAddress } from './run-view.ts';

/** A run, one of its episodes, or a conversation. */
export type ViewTarget = { run?: string; episode?: string; conversation?: string };

export type LibrarySource = {
  store: Store;
  /** What the page opens with. */
  start: ViewTarget;
  gradingOf(events: readonly Event[]): Promise<NormaliseArguments | undefined>;
  /** For commands to copy: the export that `store` was read from, and the words of `--store` and `--world`. */
  file?: string;
  flags: string[];
};

export type LibraryIndex = Awaited<ReturnType<Library['index']>>;
export type EpisodeView = Awaited<ReturnType<Library['episode']>>;
export type ClosureView = Awaited<ReturnType<Library['closure']>>;

/** The documents that the page reads, served or exported. It only reads the store. */
export class Library {
  readonly drawings = new Drawings();
  readonly #source: LibrarySource;
  readonly #runs: RunCache;
  readonly #summaries = new Map<string, RunSummaryView & { seq: number; growing: boolean }>();

  constructor(source: LibrarySource) {
    this.#source = source;
    this.#runs = new RunCache(source.store);
  }

  /** Folds the first run and draws the charts in advance, while the browser is still opening. */
  async prepare(): Promise<void> {
    const { store, start } = this.#source;
    const run = start.conversation ? undefined : (start.run ?? (await listRuns(store))[0]?.runId);
    if (run) await this.#runs.of(run);
    for (const { id } of this.drawings.idsFor()) await this.drawings.svg(id);
  }

  async index() {
    const { store, start } = this.#source;
    const prefix = conversationStream('');
    return {
      start,
      runs: (await listRuns(store)).map((run) => ({ ...run, agent: withoutAddress(run.agent) })),
      conversations: (await store.streams(prefix))
        .map(({ stream, version }) => ({ name: stream.slice(prefix.length), events: version }))
        .reverse(),
    };
  }

  /** Whether a stream has more than `seq` events, which is cheap to ask every second. */
  async hasGrown(place: ViewTarget, seq: number): Promise<boolean> {
    return (await this.#source.store.read(streamOf(place), seq, 1)).length > 0;
  }

  async summary(run: string) {
    const summary = this.#summaries.get(run) ?? (await this.#withReport(run, summaryOf));
    if (!summary.growing) this.#summaries.set(run, summary);
    return summary;
  }

  run(run: string) {
    return this.#withReport(run, runView);
  }

  async compare(first: string, second: string) {
    return comparisonView((await this.#runs.of(first)).report(), (await this.#runs.of(second)).report());
  }

  async closure(run: string) {
    const { kind, name } = (await this.#settings(run)).agent;
    const runs = [];
    for (const { runId, agent, suite } of (await listRuns(this.#source.store)).reverse()) {
      const matters = runId === run || suite === 'canonical' || suite === 'adversarial';
      if (matters && agent.kind === kind && agent.name === name) runs.push((await this.#runs.of(runId)).run);
    }
    const { closed, counted, excluded } = closureOf(runs);
    return { closed, counted, reason: excluded.find(({ runId }) => runId === run)?.reason };
  }

  async episode(place: ViewTarget) {
    const { store, gradingOf, file, flags } = this.#source;
    const { run, episode = '', conversation } = place;
    const events = await readEvents(store, streamOf(place));
    const [first] = events;
    if (!first) {
      throw new InputError(
        run ? `Run ${run} has no episode "${episode}", or none yet.` : `There is no conversation "${conversation}".`,
      );
    }
    const command = (...words: string[]) => visible(['interlock', ...words.map(quoted)].join(' '));
    return {
      ...episodeView(events, await gradingOf(events)),
      seq: events.length,
      growing: !file && events.at(-1)?.type !== 'episode.judged',
      agent: run ? withoutAddress((await this.#settings(run)).agent) : undefined,
      charts: this.drawings.idsFor(events),
      commands: {
        replay: command('replay', file ?? run ?? first.stream, ...flags),
        import: run && file && command('import', file),
        fork: run && command('fork', run, episode, ...flags),
      },
    };
  }

  async #withReport<T>(run: string, view: (report: Report) => T) {
    const log = await this.#runs.of(run);
    const growing = !this.#source.file && log.run.status !== 'completed';
    return { ...view(log.report()), seq: log.log.head.seq, growing };
  }

  /** From the first event alone, so that a link into a large run does not wait for its fold. */
  async #settings(run: string): Promise<Data<'run.started'>> {
    const [first] = await readEvents(this.#source.store, runStream(run), 1);
    if (first?.type !== 'run.started') throw new InputError(`There is no run "${run}" here.`);
    return first.data;
  }
}

function streamOf({ run, episode, conversation = '' }: ViewTarget): string {
  if (run === undefined) return conversationStream(conversation);
  return episode === undefined ? runStream(run) : episodeStream(run, episode);
}
