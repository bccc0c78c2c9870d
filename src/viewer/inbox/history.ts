import { setImmediate as otherWork } from 'node:timers/promises';
import { LogError } from '../../../events/errors.ts';
import { Log } from '../../../events/log.ts';
import type { Store } from '../../../events/stores/store.ts';
import { conversationStream } from '../../../events/streams.ts';
import { Lives } from '../../../snapshots/lives.ts';

/** The inbox begins with this many of a conversation's newest events. */
const TAIL_EVENTS = 2000;
const EVENTS_AT_ONCE = 200;

/** The lives of one conversation, from some event on, and the reader's place in its log. */
export class History {
  readonly lives: Lives;
  readonly isWhole: boolean;
  /** Why the log could not be read to its end. */
  damage?: string;
  readonly #log: Log;

  private constructor(conversation: string, log: Log) {
    this.lives = new Lives(conversation);
    this.isWhole = log.head.seq === 0;
    this.#log = log;
  }

  /** Without a `version`, it is read from its start. Otherwise only its newest events are. */
  static async open(store: Store, conversation: string, version = 0): Promise<History> {
    const log = new Log(store, conversationStream(conversation));
    const [before] = version > TAIL_EVENTS ? await store.read(log.stream, version - TAIL_EVENTS - 1, 1) : [];
    if (before) log.head = { seq: before.seq, hash: before.hash };
    const history = new History(conversation, log);
    await history.catchUp();
    return history;
  }

  get seq(): number {
    return this.#log.head.seq;
  }

  /** Reads what is new, up to any damage. It pauses often, so that the server goes on answering. */
  async catchUp(): Promise<void> {
    this.damage = undefined;
    try {
      await this.#log.pull((event) => {
        this.lives.apply(event);
        return event.seq % EVENTS_AT_ONCE === 0 ? otherWork() : undefined;
      });
    } catch (error) {
      if (!(error instanceof LogError)) throw error;
      this.damage = error.message;
    }
  }
}
