import { digest } from '../../../events/chain.ts';
import { plannedAt } from '../../../events/recording.ts';
import type { Row, StoreReader, StreamInfo } from '../../../events/stores/store.ts';
import { episodeStream, RUNS } from '../../../events/streams.ts';
import { countIn, NewChain, type NewRows, type Rewriter, soundRows } from './rewriter.ts';
import { Obstacle } from './selection.ts';
import type { WantedText } from './wanted-text.ts';

/**
 * Puts a stand-in wherever a run has the text. The same stand-in everywhere keeps its calls, worlds and verdicts
 * consistent, and nothing real depends on a simulation's scopes. Rows keep the format that they were stored in.
 */
export class RunRewriter implements Rewriter {
  readonly changed: Record<string, number> = {};
  readonly #store: StoreReader;
  readonly #run: StreamInfo;
  readonly #episodes: readonly StreamInfo[];
  readonly #text: WantedText;
  /** The new last hash of each episode that has changed, by its old one. */
  readonly #heads = new Map<string, string>();

  constructor(store: StoreReader, run: StreamInfo, episodes: readonly StreamInfo[], text: WantedText) {
    this.#store = store;
    this.#run = run;
    this.#episodes = episodes;
    this.#text = text;
  }

  /** The run's own stream comes last, since it records where each episode ends. */
  async *batches(): AsyncGenerator<NewRows> {
    const { stream } = this.#run;
    if (this.#text.isIn(stream.slice(RUNS.length))) throw new Obstacle("the text is part of the run's id");
    for (const episode of this.#episodes) yield await this.#episodeRows(episode);
    const chain = new NewChain(stream);
    for await (const rows of soundRows(this.#store, this.#run))
      yield { rows: rows.map((row) => chain.add(row, this.#runJson(row))), replaces: stream };
  }

  plannedAt = async (stream: string, seq: number): Promise<Row | undefined> => {
    const row = await plannedAt(this.#store, stream, seq);
    return row && { ...row, json: this.#withoutText(row) };
  };

  #withoutText({ json }: Row): string {
    if (!this.#text.isIn(json)) return json;
    const { erased, ...data } = JSON.parse(json);
    const replaced = JSON.stringify(this.#text.replacedIn(data));
    return replaced === JSON.stringify(data) ? json : marked(replaced);
  }

  #counted(row: Row): string {
    const json = this.#withoutText(row);
    if (json !== row.json) countIn(this.changed, row.type);
    return json;
  }

  #runJson(row: Row): string {
    const json = this.#counted(row);
    if (row.seq === 1) return marked(json);
    const data = row.type === 'run.scored' && JSON.parse(json);
    const hash = data && this.#heads.get(data.head?.hash);
    return hash ? JSON.stringify({ ...data, head: { ...data.head, hash } }) : json;
  }

  async #episodeRows(episode: StreamInfo): Promise<NewRows> {
    const old: Row[] = [];
    for await (const rows of soundRows(this.#store, episode)) old.push(...rows);
    const [first = '', ...rest] = old.map((row) => this.#counted(row));
    const texts = [await this.#withNewScenario(first), ...rest];
    const prefix = episodeStream(this.#run.stream.slice(RUNS.length), '');
    const stream = prefix + this.#text.replacedIn(episode.stream.slice(prefix.length));
    if (stream === episode.stream && old.every(({ json }, index) => json === texts[index])) return { rows: old };

    const chain = new NewChain(stream);
    const rows = old.map((row, index) => chain.add(row, index === 0 ? marked(texts[0] ?? '') : (texts[index] ?? '')));
    this.#heads.set(old.at(-1)?.hash ?? '', chain.head.hash);
    return { rows, replaces: episode.stream };
  }

  /** An episode's first event holds the digest of its scenario. One that was wrong before stays wrong. */
  async #withNewScenario(json: string): Promise<string> {
    const data = JSON.parse(json);
    const row = data.planned && (await plannedAt(this.#store, this.#run.stream, data.planned.seq));
    const scenario = row && digest(row.json) === data.planned.digest && this.#withoutText(row);
    if (!scenario || scenario === row.json) return json;
    return JSON.stringify({ ...data, planned: { ...data.planned, digest: digest(scenario) } });
  }
}

const marked = (json: string): string => JSON.stringify({ ...JSON.parse(json), erased: {} });
