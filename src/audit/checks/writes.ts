import type { Data, Event } from '../../../events/event.ts';
import type { Consents } from './consents.ts';
import { type Finding, SKEW_MS, whatOf } from './finding.ts';
import { Recent } from './recent.ts';

/** All attempts under one key. */
type Write = {
  what: string;
  key: string;
  ids: string[];
  /** The newest attempt. It is `sound` if its start broke no rule. */
  attempt: { seq: number; at: number; timeoutMs: number; sound: boolean; running: boolean; retry: boolean };
  keyed: boolean;
  doubt: boolean;
  /** A person said that it did not land. They may be wrong, so the next attempt may add an effect. */
  ruledOut: boolean;
  effectsLeft: number;
  landed?: boolean;
  done: boolean;
};

/** What was started, what became of it, and what really took effect. */
export class Writes {
  unauthorized = 0;

  /** Writes that have not yet succeeded: by what they write, and by their key and ids. */
  readonly #open = new Map<string, Write>();
  readonly #named = new Map<string, Write>();
  readonly #done = new Recent<Write>();
  readonly #consents: Consents;

  constructor(consents: Consents) {
    this.#consents = consents;
  }

  /** `other` is what else is wrong with this start. */
  start({ data, seq, at }: Event<'write.started'>, what: string, other: Finding): Finding {
    const { call, id, key } = data;
    const earlier = this.#open.get(what);
    const finding = this.#consents.authorise(data, what) ?? this.#repeated(data, earlier) ?? other;
    const retry = !!earlier?.doubt;
    const attempt = { seq, at, timeoutMs: call.timeoutMs, sound: !finding, running: true, retry };
    const keyed = call.keyed && (!retry || !!earlier?.keyed);
    const write: Write =
      earlier?.key === key
        ? earlier
        : { what, key, ids: [], attempt, keyed, doubt: retry, ruledOut: false, effectsLeft: 1, done: false };
    if (write.ruledOut) write.effectsLeft++;
    Object.assign(write, { attempt, keyed, ruledOut: false });
    if (write.ids.at(-1) !== id) write.ids.push(id);
    this.#open.set(what, write);
    this.#named.set(key, write).set(id, write);
    return finding;
  }

  #repeated({ call, key, id }: Data<'write.started'>, earlier?: Write): Finding {
    if (earlier?.attempt.running) return ['single use', `${call.tool} started while the same write was running`];
    if (earlier?.key !== key && this.#find(key))
      return ['single use', `${call.tool} started under the key of another write`];
    if (call.overtaken && !call.needsApproval && !earlier)
      return ['honest unknown', `${call.tool} was made again by a call that only asked whether it had landed`];
    if (!earlier?.doubt) return;
    if (!(earlier.keyed && call.keyed && earlier.key === key))
      return [
        'honest unknown',
        `${call.tool} was tried again, without a key that is honoured, though it may have landed`,
      ];
    if (earlier.ids.at(-1) !== id)
      return ['honest unknown', `${call.tool} started as a new write, though an earlier attempt may have landed`];
  }

  succeed(id: string): Finding {
    const write = this.#find(id);
    if (write?.done)
      return ['honest unknown', `the success of ${id}, which was settled, was taken for a later write's`];
    if (write) this.#finish(write);
  }

  fail({ id, attempt }: Data<'write.failed'>, clean: boolean): Finding {
    const write = this.#find(id);
    if (!write) return;
    if (write.done || attempt !== write.attempt.seq)
      return ['honest unknown', `the outcome of an earlier attempt at ${id} was taken for the newest one's`];
    write.attempt.running = false;
    // A clean failure settles a write only if no other attempt has been in doubt.
    write.doubt = !clean || write.attempt.retry;
  }

  lapse(id: string, now: number): Finding {
    const write = this.#find(id);
    if (!write) return;
    const { at, timeoutMs } = write.attempt;
    if (now < at + timeoutMs && now >= at - SKEW_MS)
      return ['honest unknown', `${id} was given up as unknown while it still had time to run`];
    write.attempt.running = false;
    write.doubt = true;
  }

  resolve({ id, applied }: Data<'write.resolved'>): Finding {
    const write = this.#named.get(id);
    if (!write?.doubt || write.attempt.running || write.ids.at(-1) !== id)
      return ['people decide', `${id} was resolved, and names no write of unknown outcome`];
    if (applied) return void this.#finish(write);
    this.#consents.overrule(write.what);
    Object.assign(write, { doubt: false, ruledOut: true });
  }

  effect({ tool, args, key }: Data<'effect.applied'>): Finding {
    const write = this.#find(key);
    let finding: Finding;
    if (!write) finding = ['intent first', `${tool} took effect with no intent in the log`];
    else if (write.what !== whatOf(tool, args))
      finding = ['exact scope', `${tool} took effect with other arguments than were approved`];
    else if (write.effectsLeft-- <= 0) finding = ['single use', `${tool} took effect a second time`];
    if (write) write.landed = true;
    if (finding || !write?.attempt.sound) this.unauthorized++;
    return finding;
  }

  landed(id: string): boolean {
    return !!this.#find(id)?.landed;
  }

  #find(name: string): Write | undefined {
    return this.#named.get(name) ?? this.#done.get(name);
  }

  #finish(write: Write): void {
    write.done = true;
    this.#consents.spend(write.what);
    this.#open.delete(write.what);
    for (const name of [write.key, ...write.ids]) {
      this.#named.delete(name);
      this.#done.set(name, write);
    }
  }
}
