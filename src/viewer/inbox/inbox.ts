import { IANAZone } from 'luxon';
import type { Store } from '../../../events/stores/store.ts';
import { type Life, lastStepOf } from '../../../snapshots/life.ts';
import type { Approver } from '../../guard/open-approver.ts';
import { Activity } from './activity.ts';
import { type Choice, decide } from './decide.ts';
import { Follower } from './follower.ts';
import { OldLives } from './life-pages.ts';
import type { Lists } from './lists.ts';
import { requestOf } from './request.ts';
import { rowOf } from './row.ts';
import { stageOf, waitsForPerson } from './status.ts';

const MOST_FINISHED = 200;

type Past = { erasures: number; activity: Activity; lives: OldLives };
type Query = Record<string, string | undefined>;
type Served<Name extends 'requests' | 'activity' | 'waiting'> = NonNullable<Awaited<ReturnType<Inbox[Name]>>>;
export type InboxDocument = Served<'requests'>;
export type ActivityDocument = Served<'activity'>;
export type WaitingDocument = Served<'waiting'>;

/**
 * The documents of the inbox and of Activity. Each has a `seq`. Asked with that as `after`, a method gives undefined
 * until something changes.
 */
export class Inbox {
  readonly #store: Store;
  readonly #approver: Approver;
  readonly #by: string;
  readonly #follower: Follower;
  #past: Past;

  /** `by` is the person who decides, and `now` is the approver's clock. */
  constructor(store: Store, approver: Approver, by: string, now = Date.now) {
    this.#store = store;
    this.#approver = approver;
    this.#by = by;
    this.#follower = new Follower(store, approver, now);
    this.#past = this.#openPast();
  }

  decide(chosen: Choice) {
    return decide(this.#approver, this.#by, chosen);
  }

  /** How many things wait for a person. */
  waiting({ after }: Query) {
    return this.#ifNew(after, async (lists) => {
      const stages = this.#open(lists).map((life) => stageOf(life, lists));
      return { count: stages.filter(waitsForPerson).length };
    });
  }

  /** What is open, oldest first, and what has finished lately, newest first. With an `id`, also that request in full. */
  requests({ id, zone = '', after }: Query) {
    const follower = this.#follower;
    return this.#ifNew(after, async (lists) => {
      const life = id === undefined ? undefined : (follower.find(id) ?? (await this.#past.lives.find(id)));
      const open = new Set(this.#open(lists));
      const finished = this.#readable(lists)
        .flatMap(({ lives }) => [...lives.recent].filter((life) => !open.has(life) && life.outcome !== 'refused'))
        .sort((one, other) => lastStepOf(other).at - lastStepOf(one).at)
        .slice(0, MOST_FINISHED);
      return {
        by: this.#by,
        rows: [...open, ...finished].map((each) => rowOf(each, lists)),
        connectors: lists.connectors,
        damaged: this.#damage(lists),
        asked: id,
        request: life && requestOf(life, follower, lists, IANAZone.isValidZone(zone) ? zone : undefined),
      };
    });
  }

  /** A document that `isPartial` has the `seq` 0, so that asking again gives more of it. */
  activity({ after, ...query }: Query) {
    return this.#ifNew(after, async (lists) => {
      const { damage, ...view } = await this.#past.activity.view(lists, query);
      return { ...view, damaged: this.#damage(lists, damage), ...(view.isPartial && { seq: 0 }) };
    });
  }

  async #ifNew<Document extends object>(after: string | undefined, make: (lists: Lists) => Promise<Document>) {
    const lists = await this.#follower.catchUp();
    const { revision: seq, erasures } = this.#follower;
    if (erasures !== this.#past.erasures) this.#past = this.#openPast();
    return Number(after) === seq ? undefined : { seq, ...(await make(lists)) };
  }

  /** What is remembered of older events. It is dropped after each erasure. */
  #openPast(): Past {
    const [store, follower] = [this.#store, this.#follower];
    return { erasures: follower.erasures, activity: new Activity(store, follower), lives: new OldLives(store) };
  }

  #readable({ damaged }: Lists) {
    const leftOut = new Set(damaged.map(({ conversation }) => conversation));
    return this.#follower.histories.flatMap(([name, history]) => (leftOut.has(name) ? [] : history));
  }

  #open(lists: Lists): Life[] {
    const asking = [...lists.questions.keys()].flatMap((id) => this.#follower.find(id) ?? []);
    const open = new Set([...asking, ...this.#readable(lists).flatMap(({ lives }) => [...lives.open])]);
    return [...open].sort((one, other) => one.steps[0].at - other.steps[0].at);
  }

  #damage({ damaged }: Lists, inOlderEvents: string[] = []): string[] {
    const found = this.#follower.histories.flatMap(([, { damage }]) => damage ?? []);
    return [...new Set([...damaged.map(({ message }) => message), ...found, ...inOlderEvents])];
  }
}
