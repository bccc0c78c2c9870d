import type { Store } from '../../events/stores/store.ts';
import { splitSubject } from '../../machines/guard/binding.ts';
import { isOpen } from '../../snapshots/life.ts';
import type { Approver } from '../guard/open-approver.ts';
import { Follower } from '../viewer/inbox/follower.ts';
import { type Stage, statusOf } from '../viewer/inbox/status.ts';
import { outcomeText } from './approval-text.ts';

/** A call that still waits takes up its grant well within this time. */
const TAKEN_UP_WITHIN_MS = 3000;
/** A rehearsed call is asked for real when its tool goes live, after a preview that may be slow. */
const ASKED_FOR_REAL_WITHIN_MS = 120_000;

/** A grant usually passes through these at once, so they are news only if it stays there. */
const PASSING: Stage[] = ['granted', 'amended', 'rehearsed'];
/** These end by themselves, or in a question. */
const UNTOLD: Stage[] = ['running', 'pending', 'checking', 'question'];

/** What became of the calls that a person granted, from the log and in the inbox's words. */
export class Outcomes {
  readonly #follower: Follower;
  /** For each approval, when it was granted and the stage that was told last. */
  readonly #followed = new Map<string, { since: number; told?: Stage }>();

  constructor(store: Store, approver: Approver) {
    this.#follower = new Follower(store, approver, Date.now);
  }

  follow(approval: string): void {
    this.#followed.set(approval, { since: performance.now() });
  }

  /** One line for each followed call that has come to a new outcome. A call is followed for as long as it may still run. */
  async news(): Promise<string[]> {
    if (this.#followed.size === 0) return [];
    const lists = await this.#follower.catchUp();
    // An edit goes on in the same life under a new approval, so two ids may lead to one line.
    const lines = new Set<string>();
    for (const [id, followed] of this.#followed) {
      const life = this.#follower.find(id);
      if (!life) continue;
      const status = statusOf(life, lists);
      const { stage } = status;
      const waitedMs = performance.now() - followed.since;
      if (PASSING.includes(stage) && waitedMs < TAKEN_UP_WITHIN_MS) continue;
      if (stage !== followed.told && !UNTOLD.includes(stage))
        lines.add(outcomeText({ id: life.id, ...splitSubject(life.subject) }, status));
      followed.told = stage;
      const mayGoLive = stage === 'rehearsed' && waitedMs < ASKED_FOR_REAL_WITHIN_MS;
      if (!isOpen(life) && !mayGoLive) this.#followed.delete(id);
    }
    return [...lines];
  }

  /** Why a write's outcome is unknown, with the service's own error if it gave one. */
  async causeOf(write: string): Promise<string | undefined> {
    const lists = await this.#follower.catchUp();
    const life = this.#follower.find(write);
    return life && statusOf(life, lists).cause;
  }
}
