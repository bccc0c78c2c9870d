import type { Event } from '../../../../events/event.ts';
import type { Call } from '../../../../events/guard-events.ts';
import type { ApprovalHistory } from './approvals.ts';
import { Recent } from './recent.ts';

/** All attempts under one idempotency key. */
export type LoggedWrite = {
  subject: string;
  call: Pick<Call, 'tool' | 'args'>;
  /** A person granted the newest attempt that was no retry. */
  byPerson?: boolean;
  key: string;
  ids: string[];
  /** The newest attempt. It is `lawful` if its start broke no rule. */
  attempt: { seq: number; at: number; timeoutMs: number; lawful: boolean; running: boolean; retry: boolean };
  /** The service honoured the key in every attempt that may have landed. */
  keyed: boolean;
  mayHaveLanded: boolean;
  /** A person said that it did not land. They may be wrong, so the next attempt may add an effect. */
  ruledOut: boolean;
  /** How many more effects would break no rule. */
  effectsLeft: number;
  tookEffect?: boolean;
  done?: boolean;
};

/** What was started, what became of it, and what really took effect. A write is open until it has succeeded. */
export class WriteHistory {
  readonly #openBySubject = new Map<string, LoggedWrite>();
  readonly #openByName = new Map<string, LoggedWrite>();
  readonly #done = new Recent<LoggedWrite>();
  readonly #approvals: ApprovalHistory;

  constructor(approvals: ApprovalHistory) {
    this.#approvals = approvals;
  }

  find(idOrKey: string): LoggedWrite | undefined {
    return this.#openByName.get(idOrKey) ?? this.#done.get(idOrKey);
  }

  openFor(subject: string): LoggedWrite | undefined {
    return this.#openBySubject.get(subject);
  }

  /** An intent or an effect counts even if it broke a rule. An outcome that broke one changes nothing. */
  note(event: Event, subject: string, lawful: boolean): void {
    if (event.type === 'write.started') this.#start(event, subject, lawful);
    else if (event.type === 'effect.applied') {
      const write = this.find(event.data.key);
      if (write) write.tookEffect = true;
      if (write?.subject === subject) write.effectsLeft--;
    } else if (lawful) this.#noteOutcome(event);
  }

  #start(
    { data: { call, id, key, approval }, seq, at }: Event<'write.started'>,
    subject: string,
    lawful: boolean,
  ): void {
    const earlier = this.openFor(subject);
    const retry = !!earlier?.mayHaveLanded;
    const attempt = { seq, at, timeoutMs: call.timeoutMs, lawful, running: true, retry };
    const keyed = call.keyed && (!retry || !!earlier?.keyed);
    const write: LoggedWrite =
      earlier?.key === key
        ? earlier
        : {
            subject,
            call: { tool: call.tool, args: call.args },
            key,
            ids: [],
            attempt,
            keyed,
            mayHaveLanded: retry,
            ruledOut: false,
            effectsLeft: 1,
          };
    if (!retry) write.byPerson = this.#approvals.find(approval)?.byRule === false;
    if (write.ruledOut) write.effectsLeft++;
    Object.assign(write, { call: { tool: call.tool, args: call.args }, attempt, keyed, ruledOut: false });
    if (write.ids.at(-1) !== id) write.ids.push(id);
    this.#openBySubject.set(subject, write);
    this.#openByName.set(key, write).set(id, write);
  }

  #noteOutcome({ type, data }: Event): void {
    if (type === 'write.failed' || type === 'write.lost' || type === 'write.lapsed') {
      const write = this.find(data.id);
      if (!write) return;
      write.attempt.running = false;
      // A clean failure settles a write only if no earlier attempt may have landed.
      write.mayHaveLanded = type !== 'write.failed' || write.attempt.retry;
    } else if (type === 'write.succeeded' || type === 'write.resolved') {
      const write = this.find(data.id);
      if (!write) return;
      if (type === 'write.succeeded' || data.applied) this.#finish(write);
      else this.#ruleOut(write);
    }
  }

  #ruleOut(write: LoggedWrite): void {
    write.mayHaveLanded = false;
    write.ruledOut = true;
    this.#approvals.overrule(write.subject);
  }

  #finish(write: LoggedWrite): void {
    write.done = true;
    this.#approvals.useUp(write.subject);
    this.#openBySubject.delete(write.subject);
    for (const name of [write.key, ...write.ids]) {
      this.#openByName.delete(name);
      this.#done.set(name, write);
    }
  }
}
