import { InputError } from '../../events/errors.ts';
import type { Data, Event } from '../../events/event.ts';
import { findStream, listRuns } from '../../events/list-runs.ts';
import { readEvents } from '../../events/log.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { Store } from '../../events/stores/store.ts';
import { conversationName, conversationStream, episodeStream, runStream } from '../../events/streams.ts';
import { closureOf } from '../../snapshots/closure.ts';
import type { NormaliseArguments } from '../../snapshots/episode.ts';
import { rulesSetIn } from '../charts/rule-marks.ts';
import type { RunLog } from '../harness/run-log.ts';
import { quoted, visible } from '../reports/text.ts';
import { Drawings } from './drawings.ts';
import { wholeView } from './episode-view.ts';
import { LongConversation, type PageView } from './long/long-conversation.ts';
import { MOST_EVENTS_WHOLE, pageHolding } from './long/pages.ts';
import { RunCache } from './run-cache.ts';
import { comparisonView, originOf, type RunSummaryView, runView, summaryOf, withoutAddress } from './run-view.ts';
import { trendsOf } from './trends.ts';

/** A run, one of its episodes, or a conversation. */
export type ViewTarget = { run?: string; episode?: string; conversation?: string };

/** Names one page of a long conversation. Without `page`, it is the newest events. */
type StepsTarget = ViewTarget & { page?: string };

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
export type ConversationsView = Awaited<ReturnType<Library['conversations']>>;
export type EpisodeView = Awaited<ReturnType<Library['episode']>>;
export type BegunView = Awaited<ReturnType<Library['begun']>>;
export type ClosureView = Awaited<ReturnType<Library['closure']>>;

/** The documents that the page reads, served or exported. It only reads the store. */
export class Library {
  readonly drawings = new Drawings();
  readonly #source: LibrarySource;
  readonly #runs: RunCache;
  readonly #long = new Map<string, LongConversation>();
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
    const runs = (await listRuns(store)).map((run) => ({ ...run, agent: withoutAddress(run.agent) }));
    return { start, runs, trends: trendsOf(runs) };
  }

  /** Newest first. They are not in the index, which every screen asks for every second. */
  async conversations() {
    const streams = await this.#source.store.streams(conversationStream(''));
    return {
      all: streams.map(({ stream, version }) => ({ name: conversationName(stream), events: version })).reverse(),
    };
  }

  /** Whether a stream has more than `seq` events, which is cheap to ask every second. */
  async hasGrown(place: ViewTarget, seq: number): Promise<boolean> {
    return (await this.#source.store.read(streamOf(place), seq, 1)).length > 0;
  }

  async summary(run: string) {
    const summary = this.#summaries.get(run) ?? (await this.#withLog(run, (log) => summaryOf(log.report())));
    if (!summary.growing) this.#summaries.set(run, summary);
    return summary;
  }

  run(run: string) {
    return this.#withLog(run, runView);
  }

  async compare(first: string, second: string) {
    const view = comparisonView(await this.#runs.of(first), await this.#runs.of(second));
    return { ...view, growing: !this.#source.file && view.runs.some(({ status }) => status !== 'completed') };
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

  /** The episodes of an unfinished run that have begun and have no verdict yet. */
  async begun(run: string) {
    const { results } = (await this.#runs.of(run)).run;
    const prefix = episodeStream(run, '');
    const streams = await this.#source.store.streams(prefix);
    const episodes = streams.map(({ stream, version }) => ({ id: stream.slice(prefix.length), events: version }));
    return { episodes: episodes.filter(({ id }) => !results.has(id)) };
  }

  /** An episode or a conversation, or one page of a long one. See `LongConversation.page` for `patienceMs`. */
  async episode(place: StepsTarget, patienceMs?: number) {
    const { file, flags } = this.#source;
    const { run, episode = '' } = place;
    const { rules, scenario, length, ...steps } = await this.#steps(place, patienceMs);
    const last = steps.events.at(-1);
    const settings = run ? await this.#settings(run) : undefined;
    const command = (...words: string[]) => visible(['interlock', ...words.map(quoted)].join(' '));
    const used = new Set(steps.frames.flatMap((frame) => frame.steps.map(({ machine }) => machine)));
    const isFolding = steps.reached !== undefined;
    return {
      ...steps,
      /** How many events the whole stream has. */
      length,
      seq: isFolding ? 0 : length,
      growing: isFolding || (!file && last?.seq === length && last.type !== 'episode.judged'),
      agent: settings && withoutAddress(settings.agent),
      origin: settings && originOf(settings),
      charts: this.drawings.idsFor(rules, scenario).filter(({ machine }) => used.has(machine)),
      commands: {
        replay: command('replay', file ?? run ?? streamOf(place), ...flags),
        import: run && file && command('import', file),
        fork: run && command('fork', run, episode, ...flags),
      },
    };
  }

  /** Ends any fold that is under way. */
  close(): void {
    for (const conversation of this.#long.values()) conversation.close();
  }

  async #steps(place: StepsTarget, patienceMs?: number): Promise<PageView & { length: number; scenario?: Scenario }> {
    const { store, gradingOf } = this.#source;
    const { run, episode, conversation, page } = place;
    const stream = streamOf(place);
    const length = run ? 0 : ((await findStream(store, stream))?.version ?? 0);
    if (length > MOST_EVENTS_WHOLE) {
      const long = this.#long.get(stream) ?? new LongConversation(store, stream);
      this.#long.set(stream, long);
      if (page === undefined) return { ...(await long.newest(length)), length };
      if (!/^[1-9]\d*$/.test(page) || Number(page) > pageHolding(length))
        throw new InputError(`This conversation has the pages 1 to ${pageHolding(length)}, and no page "${page}".`);
      return { ...(await long.page(Number(page), length, patienceMs)), length };
    }
    const events = await readEvents(store, stream);
    const [first, ...rest] = events;
    if (!first) {
      throw new InputError(
        run ? `Run ${run} has no episode "${episode}", or none yet.` : `There is no conversation "${conversation}".`,
      );
    }
    return {
      ...wholeView([first, ...rest], await gradingOf(events)),
      length: events.length,
      rules: [...rulesSetIn(events).values()],
      scenario: first.type === 'episode.started' ? first.data.scenario : undefined,
    };
  }

  async #withLog<T>(run: string, view: (log: RunLog) => T) {
    const log = await this.#runs.of(run);
    const growing = !this.#source.file && log.run.status !== 'completed';
    return { ...view(log), seq: log.log.head.seq, growing };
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
