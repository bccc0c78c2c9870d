import { groupBy } from '../../../events/group.ts';
import { oneAtATime } from '../../../events/one-at-a-time.ts';
import type { Store } from '../../../events/stores/store.ts';
import { conversationStream, ERASURES_STREAM } from '../../../events/streams.ts';
import { hasOpenApproval, type Life } from '../../../snapshots/life.ts';
import type { Approver } from '../../guard/open-approver.ts';
import { History } from './history.ts';

/** Besides those with something open, the inbox begins with this many of the newest conversations. */
const NEWEST_CONVERSATIONS = 20;

/** What the approver lists as open, which is what `interlock approvals list` shows. */
async function listsOf(approver: Approver) {
  const approvals = [...(await approver.pending()), ...(await approver.granted())];
  const questions = await approver.gateQuestions();
  return {
    approvals: new Map(approvals.map((approval) => [approval.id, approval])),
    questions: new Map(questions.map((question) => [question.id, question])),
    ids: groupBy([...approvals, ...questions, ...(await approver.unknown())], ({ conversation }) => conversation),
    connectors: await approver.connectors(),
    damaged: await approver.damaged(),
  };
}
export type Lists = Awaited<ReturnType<typeof listsOf>>;

/** Follows every conversation of a store. Each look reads only the events that are new since the last. */
export class Follower {
  /** It rises whenever anything has changed. */
  revision = 0;
  readonly histories = new Map<string, History>();
  readonly #store: Store;
  readonly #approver: Approver;
  readonly #now: () => number;
  readonly #inTurn = oneAtATime();
  readonly #wholeInTurn = oneAtATime();
  #lists?: Lists;
  #erasures = 0;
  #versions = new Map<string, number>();

  constructor(store: Store, approver: Approver, now: () => number) {
    this.#now = now;
    this.#store = store;
    this.#approver = approver;
  }

  /** Brings the histories up to date, and gives what is open. The histories are never older than those lists. */
  catchUp(): Promise<Lists> {
    return this.#inTurn(async () => {
      await this.#forgetIfErased();
      const before = this.#versions;
      let versions = await this.#readVersions();
      const hasChanged = () => [...versions].some(([name, version]) => before.get(name) !== version);
      if (this.#lists && !hasChanged() && !this.#mayLapse(this.#lists)) return this.#lists;

      // Listing records what has lapsed.
      const lists = await listsOf(this.#approver);
      const listedAfter = versions;
      versions = await this.#readVersions();
      const wanted = new Set([
        ...[...versions.keys()].slice(-NEWEST_CONVERSATIONS),
        ...lists.connectors.map(({ conversation }) => conversation),
        ...lists.ids.keys(),
        ...this.histories.keys(),
      ]);
      for (const [name, version] of versions) {
        if (wanted.has(name) || (this.#lists && before.get(name) !== version))
          await this.#follow(name, version, lists, listedAfter.get(name) ?? 0);
      }
      if (!this.#lists || hasChanged() || lists.damaged.length !== this.#lists.damaged.length) this.revision++;
      // What came during the listing may be missing from it, so the next look must count that as new.
      this.#versions = listedAfter;
      this.#lists = lists;
      return lists;
    });
  }

  /** Reads every conversation from its start, once. The inbox goes on answering meanwhile. */
  readAll(): Promise<void> {
    return this.#wholeInTurn(async () => {
      for (const name of this.#versions.keys()) {
        if (this.histories.get(name)?.isWhole) continue;
        const whole = await History.open(this.#store, name);
        await this.#inTurn(async () => {
          await whole.catchUp();
          this.histories.set(name, whole);
          this.revision++;
        });
      }
    });
  }

  get hasReadAll(): boolean {
    return [...this.#versions.keys()].every((name) => this.histories.get(name)?.isWhole);
  }

  find(id: string): Life | undefined {
    for (const { lives } of this.histories.values()) {
      const life = lives.find(id);
      if (life) return life;
    }
    return undefined;
  }

  /** An erasure rewrites old events, and what it has removed must not be served from memory. */
  async #forgetIfErased(): Promise<void> {
    const erasures = (await this.#store.streams(ERASURES_STREAM))[0]?.version ?? 0;
    if (erasures === this.#erasures) return;
    this.#erasures = erasures;
    this.#lists = undefined;
    this.histories.clear();
  }

  async #readVersions(): Promise<Map<string, number>> {
    const prefix = conversationStream('');
    const streams = await this.#store.streams(prefix);
    return new Map(streams.map(({ stream, version }) => [stream.slice(prefix.length), version]));
  }

  /** Whether time alone may have changed anything. The lists do not say when a running write or a waiting call gives up. */
  #mayLapse({ approvals, questions, connectors, damaged }: Lists): boolean {
    const ends = [
      ...[...approvals.values()].map(({ expiresAt }) => expiresAt),
      ...connectors.flatMap(({ tools }) => tools.flatMap(({ until }) => until ?? [])),
    ];
    return (
      damaged.length > 0 ||
      ends.some((end) => Date.parse(end) <= this.#now()) ||
      [...questions.values()].some(({ waitingCall }) => waitingCall) ||
      [...this.histories.values()].some(({ lives }) => [...lives.open].some(({ outcome }) => outcome === 'running'))
    );
  }

  async #follow(name: string, version: number, lists: Lists, listedAfter: number): Promise<void> {
    let history = this.histories.get(name) ?? (await History.open(this.#store, name, version));
    if (history.seq !== version) await history.catchUp();
    if (!history.isWhole && !agrees(history, name, lists, listedAfter)) history = await History.open(this.#store, name);
    this.histories.set(name, history);
  }
}

/** Whether the newest events tell of just what the approver lists. If not, something older bears on it. */
function agrees({ lives }: History, name: string, lists: Lists, listedAfter: number): boolean {
  if (lists.damaged.some(({ conversation }) => conversation === name)) return true;
  const isUnlisted = (life: Life) =>
    life.approval &&
    hasOpenApproval(life) &&
    life.approval.seq <= listedAfter &&
    !lists.approvals.has(life.approval.id);
  return (lists.ids.get(name) ?? []).every(({ id }) => lives.find(id)) && ![...lives.open].some(isUnlisted);
}
