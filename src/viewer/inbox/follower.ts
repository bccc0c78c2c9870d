import { oneAtATime } from '../../../events/one-at-a-time.ts';
import { indexOf } from '../../../events/stores/conversation-index.ts';
import type { Store } from '../../../events/stores/store.ts';
import { conversationName, ERASURES_STREAM } from '../../../events/streams.ts';
import { hasOpenApproval, type Life } from '../../../snapshots/life.ts';
import type { Approver } from '../../guard/open-approver.ts';
import { History } from './history.ts';
import { type Lists, listsOf } from './lists.ts';
import { type CallNames, namesOfLife, SoughtCalls } from './sought-calls.ts';

/** Besides those with something open, the inbox follows this many of the conversations that changed last. */
const NEWEST_CONVERSATIONS = 20;
/** It goes on following a conversation until this many others have taken its place. */
const MOST_CONVERSATIONS = 200;

/** It begins with this many of a conversation's newest events, and begins anew once it holds ten times as many. */
const TAIL_EVENTS = 2000;
const MOST_EVENTS = 10 * TAIL_EVENTS;

/** Every event after position `from` is in the history. Of the earlier ones, only those of the calls in `sought` are. */
type Followed = { history: History; from: number; sought: Set<string | undefined> };

/** Follows what is open in a store, and what has happened lately. Each look reads only what is new since the last. */
export class Follower {
  /** It rises whenever anything has changed. */
  revision = 0;
  /** How many erasures the store has recorded. */
  erasures = 0;
  readonly #followed = new Map<string, Followed>();
  readonly #store: Store;
  readonly #approver: Approver;
  readonly #now: () => number;
  readonly #inTurn = oneAtATime();
  #lists?: Lists;
  #versions = new Map<string, number>();

  constructor(store: Store, approver: Approver, now: () => number) {
    this.#now = now;
    this.#store = store;
    this.#approver = approver;
  }

  get histories(): [conversation: string, History][] {
    return [...this.#followed].map(([name, { history }]) => [name, history]);
  }

  /** Brings the histories up to date, and gives what is open. The histories are never older than those lists. */
  catchUp(): Promise<Lists> {
    return this.#inTurn(async () => {
      await this.#forgetIfErased();
      const { versions: listedAfter } = await this.#readEnds();
      if (this.#lists && !this.#hasChanged(listedAfter) && !this.#mayLapse(this.#lists)) return this.#lists;

      const lists = await listsOf(this.#approver);
      const { versions, newest } = await this.#readEnds();
      const gated = lists.connectors.map(({ conversation }) => conversation);
      const wanted = new Set([...newest.toReversed(), ...gated, ...lists.calls.keys()]);
      const kept = [...this.#followed.keys()].filter((name) => !wanted.has(name));
      for (const name of kept.splice(0, kept.length - MOST_CONVERSATIONS)) this.#followed.delete(name);
      for (const name of [...kept, ...wanted])
        await this.#follow(name, versions.get(name), lists, listedAfter.get(name) ?? 0);

      if (this.#hasChanged(versions) || lists.damaged.length !== this.#lists?.damaged.length) this.revision++;
      // What came during the listing may be missing from it, so the next look must count that as new.
      this.#versions = listedAfter;
      this.#lists = lists;
      return lists;
    });
  }

  /** Naming the `conversation` saves the search through all of them. */
  find(id: string, conversation?: string): Life | undefined {
    if (conversation !== undefined) return this.#followed.get(conversation)?.history.lives.find(id);
    for (const { history } of this.#followed.values()) {
      const life = history.lives.find(id);
      if (life) return life;
    }
    return undefined;
  }

  /** An erasure rewrites old events, and what it has removed must not be served from memory. */
  async #forgetIfErased(): Promise<void> {
    const erasures = (await this.#store.streams(ERASURES_STREAM))[0]?.version ?? 0;
    if (erasures === this.erasures) return;
    this.erasures = erasures;
    this.#lists = undefined;
    this.#followed.clear();
  }

  /** The names of the conversations that changed last, and the versions of those and of any that may hold more. */
  async #readEnds() {
    const index = indexOf(this.#store);
    const [listed, newest] = [await index.withTopics(['open', 'gate']), await index.newest(NEWEST_CONVERSATIONS)];
    return {
      newest: newest.map(({ stream }) => conversationName(stream)),
      versions: new Map([...listed, ...newest].map(({ stream, version }) => [conversationName(stream), version])),
    };
  }

  #hasChanged(versions: Map<string, number>): boolean {
    const hasEnded = [...(this.#lists?.calls.keys() ?? [])].some((name) => !versions.has(name));
    return hasEnded || [...versions].some(([name, version]) => this.#versions.get(name) !== version);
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
      this.histories.some(([, { lives }]) => [...lives.open].some(({ outcome }) => outcome === 'running'))
    );
  }

  /** Without a `version`, the conversation may have any. */
  async #follow(name: string, version: number | undefined, lists: Lists, listedAfter: number): Promise<void> {
    let followed = this.#followed.get(name);
    if (!followed || (version ?? 0) - followed.from > MOST_EVENTS) followed = await this.#open(name, version ?? 0, []);
    else if (followed.history.seq !== version) await followed.history.readTo();

    const { history, from, sought } = followed;
    const isDamaged = lists.damaged.some(({ conversation }) => conversation === name);
    const unexplained = from > 0 && !isDamaged ? disagreements(history, name, lists, listedAfter) : [];
    if (unexplained.some(({ ids: [id] }) => !sought.has(id))) {
      const open = [...(lists.calls.get(name) ?? []), ...[...history.lives.open].map(namesOfLife)];
      followed = await this.#open(name, history.seq, open);
    }
    // The conversation that was wanted last comes last, and so is dropped last.
    this.#followed.delete(name);
    this.#followed.set(name, followed);
  }

  /** Reads the newest events of a conversation, and before those the older events of some calls. */
  async #open(name: string, version: number, calls: CallNames[]): Promise<Followed> {
    const history = new History(this.#store, name);
    const from = Math.max(0, version - TAIL_EVENTS);
    if (calls.length > 0) await history.readAbout(new SoughtCalls(calls), from);
    await history.skipTo(from);
    await history.readTo();
    return { history, from, sought: new Set(calls.flatMap(({ ids }) => ids)) };
  }
}

/** The calls of which the history tells another story than the approver's lists. Some older event bears on each. */
function disagreements({ lives }: History, name: string, lists: Lists, listedAfter: number): CallNames[] {
  const isUnlisted = (life: Life) =>
    life.approval &&
    hasOpenApproval(life) &&
    life.approval.seq <= listedAfter &&
    !lists.approvals.has(life.approval.id);
  const isMistold = ({ id }: { id: string }) => {
    const life = lives.find(id);
    // Without its first attempt, a retry that failed cleanly looks like a write that changed nothing.
    return !life || life.beganEarlier || (lists.unknownWrites.has(id) && life.outcome === 'failed');
  };
  return [...(lists.calls.get(name) ?? []).filter(isMistold), ...[...lives.open].filter(isUnlisted).map(namesOfLife)];
}
