import { EMPTY } from '../../events/chain.ts';
import { LogError } from '../../events/errors.ts';
import { type Fact, placed } from '../../events/event.ts';
import { Log } from '../../events/log.ts';
import type { Activity } from '../../events/rule-events.ts';
import type { Store } from '../../events/stores/store.ts';
import { ACTIVITY_STREAM } from '../../events/streams.ts';
import { instanceOf, type Known } from '../../machines/guard/known.ts';
import { afterMachine } from '../../machines/rules/after.ts';
import { customMachine } from '../../machines/rules/custom.ts';
import { watchersOf } from '../../machines/rules/rule-index.ts';
import { rulebookOf } from '../../machines/rules/rulebook.ts';

const BATCH_EVENTS = 200;

/** Whether a connector must hear the others, and tell them what it does. */
export function isSharing(known: Known): boolean {
  const { storeWide, rules } = rulebookOf(known);
  return storeWide && watchersOf(rules).length > 0;
}

/**
 * One connector's place in the stream through which all the connectors of a store hear each other. A call that moves a
 * rule is announced there before its own log records it, so before a model sees its result or a tool runs. The append
 * expects the version that was heard, so two connectors cannot both take a step that the rules allow once.
 */
export class SharedActivity {
  readonly #log: Log;
  #storeId?: string;
  /** What was read from the stream, and may not be in the connector's own log yet. */
  #unheard: Fact<'rules.heard'>[] = [];

  constructor(store: Store) {
    this.#log = new Log(store, ACTIVITY_STREAM);
  }

  /** The next facts to copy to the connector's own log. With none, it has heard everything. */
  async hear(known: Known): Promise<Fact[]> {
    const log = this.#log;
    const { connector, storeId } = rulebookOf(known);
    // The positions of an imported connector were those of another store.
    if (storeId !== this.#storeId) [this.#storeId, log.head, this.#unheard] = [storeId, EMPTY, []];
    const from = heardUpTo(known);
    if (log.head.seq < from) {
      const [row] = await log.store.read(ACTIVITY_STREAM, from - 1, 1);
      if (!row)
        throw new LogError(
          { stream: ACTIVITY_STREAM, seq: from },
          'it is missing. If the connector was imported, set the rules again',
        );
      log.head = { seq: row.seq, hash: row.hash };
    }
    this.#unheard = this.#unheard.filter(({ data }) => data.seq > from);
    for (let last = log.head.seq; this.#unheard.length === 0 && log.head.seq === last; ) {
      last += BATCH_EVENTS;
      await log.pull(({ type, data, seq }) => {
        if (type === 'rules.announced' && data.connector !== connector)
          this.#unheard.push({ type: 'rules.heard', data: { activity: data, seq } });
      }, last);
    }
    return this.#unheard;
  }

  /** Answers false, with nothing stored, if someone has announced something that is not yet heard. */
  announce(activity: Activity): Promise<boolean> {
    const fact = { type: 'rules.announced', data: activity } as const;
    return this.#log.append([placed(fact, ACTIVITY_STREAM, this.#log.head.seq + 1, activity.at)], true);
  }
}

/** Nothing up to this position concerns the connector any more: it was heard, or came before each rule's start. */
function heardUpTo(known: Known): number {
  const { rules, heard } = rulebookOf(known);
  const starts = watchersOf(rules).flatMap(({ name, after, machine }) => [
    after ? instanceOf(known, afterMachine, name).context.since : Infinity,
    machine ? instanceOf(known, customMachine, name).context.since : Infinity,
  ]);
  return Math.max(heard, Math.min(...starts));
}
