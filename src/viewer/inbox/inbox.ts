import { IANAZone } from 'luxon';
import type { Store } from '../../../events/stores/store.ts';
import { type Life, lastStepOf } from '../../../snapshots/life.ts';
import type { Approver } from '../../guard/open-approver.ts';
import { activityOf } from './activity.ts';
import { type Choice, decide } from './decide.ts';
import { Follower, type Lists } from './follower.ts';
import { requestOf } from './request.ts';
import { rowOf } from './row.ts';
import { stageOf, waitsForPerson } from './status.ts';

const MOST_FINISHED = 200;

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
  readonly #approver: Approver;
  readonly #by: string;
  readonly #follower: Follower;

  /** `by` is the person who decides, and `now` is the approver's clock. */
  constructor(store: Store, approver: Approver, by: string, now = Date.now) {
    this.#approver = approver;
    this.#by = by;
    this.#follower = new Follower(store, approver, now);
  }

  decide(chosen: Choice) {
    return decide(this.#approver, this.#by, chosen);
  }

  /** How many things wait for a person. */
  waiting({ after }: Query) {
    return this.#ifNew(after, (lists) => {
      const stages = this.#open(lists).map((life) => stageOf(life, lists));
      return { count: stages.filter(waitsForPerson).length };
    });
  }

  /** What is open, oldest first, and what has finished lately, newest first. With an `id`, also that request in full. */
  requests({ id, zone = '', after }: Query) {
    const follower = this.#follower;
    return this.#ifNew(after, (lists) => {
      const open = new Set(this.#open(lists));
      const finished = this.#readable(lists)
        .flatMap(({ lives }) => [...lives.recent].filter((life) => !open.has(life) && life.outcome !== 'refused'))
        .sort((one, other) => lastStepOf(other).at - lastStepOf(one).at)
        .slice(0, MOST_FINISHED);
      const life = id === undefined ? undefined : follower.find(id);
      const isSearching = id !== undefined && !life && this.#startReadingAll();
      return {
        by: this.#by,
        rows: [...open, ...finished].map((each) => rowOf(each, follower, lists)),
        connectors: lists.connectors,
        damaged: this.#damage(lists),
        asked: id,
        isSearching,
        request: life && requestOf(life, follower, lists, IANAZone.isValidZone(zone) ? zone : undefined),
      };
    });
  }

  /** While `isPartial`, older events are still being read. */
  activity({ after, ...query }: Query) {
    return this.#ifNew(after, (lists) => ({
      ...activityOf(this.#follower, lists, query),
      isPartial: this.#startReadingAll(),
      damaged: this.#damage(lists),
    }));
  }

  async #ifNew<Document extends object>(after: string | undefined, make: (lists: Lists) => Document) {
    const lists = await this.#follower.catchUp();
    const seq = this.#follower.revision;
    return Number(after) === seq ? undefined : { seq, ...make(lists) };
  }

  /** Gives whether there is anything left to read. */
  #startReadingAll(): boolean {
    if (this.#follower.hasReadAll) return false;
    // If the store fails, the next look at it reports that.
    this.#follower.readAll().catch(() => {});
    return true;
  }

  #readable({ damaged }: Lists) {
    const leftOut = new Set(damaged.map(({ conversation }) => conversation));
    return [...this.#follower.histories].flatMap(([name, history]) => (leftOut.has(name) ? [] : history));
  }

  #open(lists: Lists): Life[] {
    const asking = [...lists.questions.keys()].flatMap((id) => this.#follower.find(id) ?? []);
    const open = new Set([...asking, ...this.#readable(lists).flatMap(({ lives }) => [...lives.open])]);
    return [...open].sort((one, other) => one.steps[0].at - other.steps[0].at);
  }

  #damage({ damaged }: Lists): string[] {
    const found = [...this.#follower.histories.values()].flatMap(({ damage }) => damage ?? []);
    return [...new Set([...damaged.map(({ message }) => message), ...found])];
  }
}
