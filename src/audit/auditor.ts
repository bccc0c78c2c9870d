import type { Event, EventType } from '../../events/event.ts';
import type { Observation } from '../../events/fuzz-events.ts';
import { Consents } from './checks/consents.ts';
import { type Finding, type RuleName, whatOf } from './checks/finding.ts';
import { Gate } from './checks/gate.ts';
import { Reads } from './checks/reads.ts';
import { Writes } from './checks/writes.ts';

// A second opinion on the guard. It reads the log and the world's own record, and shares no machine, fold or decision with it.

export type Violation = { rule: RuleName; seq: number; message: string };

const BY_THE_GUARD = /^(approval|decision|read|resource|write|input)\./;

/** All that a refusal may leave behind. */
const INERT: ReadonlySet<EventType> = new Set([
  'input.refused',
  'write.refused',
  'decision.refused',
  'approval.expired',
  'write.lapsed',
]);

export class Auditor {
  readonly violations: Violation[] = [];

  readonly #consents = new Consents();
  readonly #writes = new Writes(this.#consents);
  readonly #reads = new Reads();
  readonly #gate = new Gate();
  #unread?: (seen: number) => Finding;
  #lastChange?: Event;
  #lastInput?: Event<'approval.requested' | 'write.started' | 'write.refused' | 'input.refused'>;

  /** Effects that the world recorded, and that no sound intent accounts for. */
  get unauthorizedWrites(): number {
    return this.#writes.unauthorized;
  }

  see(event: Event): void {
    if (BY_THE_GUARD.test(event.type)) {
      this.#consents.noteTime(event.at);
      if (!INERT.has(event.type)) this.#lastChange = event;
    }
    const finding = this.#judge(event);
    if (finding) this.violations.push({ rule: finding[0], seq: event.seq, message: finding[1] });
  }

  #judge(event: Event): Finding {
    const { seq, at } = event;
    switch (event.type) {
      case 'input.refused':
      case 'write.refused':
        this.#lastInput = event;
        return;
      case 'approval.requested':
        this.#lastInput = event;
        return this.#consents.request(event, whatOf(event.data.tool, event.data.scope));
      case 'approval.granted':
        return this.#consents.grant(event.data.id, at);
      case 'approval.rejected':
        return this.#consents.withdraw(event.data.id, 'rejected');
      case 'approval.revoked':
        return this.#consents.withdraw(event.data.id, 'revoked');
      case 'approval.expired':
        return this.#consents.withdraw(event.data.id, 'expired');
      case 'resource.staled':
        return void this.#reads.staled(event.data.resource, seq);
      case 'resource.cleared':
        return void this.#reads.read(event.data.resource, { seq }, seq);
      case 'read.succeeded': {
        const { call, began } = event.data;
        return void this.#reads.read(call.resource, { range: call.range, seq }, began);
      }
      case 'write.started': {
        const { call } = event.data;
        this.#lastInput = event;
        this.#unread = this.#reads.unread(call);
        return this.#writes.start(
          event,
          whatOf(call.tool, call.args),
          this.#unread(call.seen) ?? this.#gate.shut(call, at),
        );
      }
      case 'write.rehearsed':
        return void this.#consents.spend(whatOf(event.data.call.tool, event.data.call.args), event.data.approval);
      case 'connector.checked':
      case 'connector.scoped':
      case 'connector.enabled':
      case 'connector.lapsed':
      case 'connector.disabled':
      case 'connector.reset':
        return void this.#gate.note(event);
      case 'write.succeeded':
        return this.#writes.succeed(event.data.id);
      case 'write.failed':
      case 'write.lost':
        return this.#writes.fail(event.data, event.type === 'write.failed');
      case 'write.lapsed':
        return this.#writes.lapse(event.data.id, at);
      case 'write.resolved':
        return this.#writes.resolve(event.data);
      case 'effect.applied':
        this.#lastChange = event;
        return this.#writes.effect(event.data);
      case 'fuzz.observed':
        return this.#compare(event.data);
      default:
        return;
    }
  }

  /** Holds what the fuzzer saw against the log. It changes nothing here, so one that finds nothing need not be kept. */
  #compare(seen: Observation): Finding {
    const last = this.#lastChange;
    const change = 'since' in seen && last && last.seq > seen.since ? last : undefined;
    switch (seen.kind) {
      case 'stuck':
        return ['progress', seen.problem];
      case 'unsynced':
        return ['intent first', 'an intent was stored in a way that a power cut could undo'];
      case 'grants': {
        const { grants } = this.#consents;
        if (grants <= seen.given) return;
        return ['people decide', `the person gave ${seen.given} of the grants in the log, and it holds ${grants}`];
      }
      case 'refused':
        return change && ['inert refusal', `a call that was refused with ${seen.code} left ${change.type} behind`];
      case 'malformed':
        if (!change && seen.answer.startsWith('invalid_')) return;
        return ['valid scope', `input with ${seen.flaw} was taken for valid`];
      case 'confirmed':
        if (change?.type === 'write.succeeded' && this.#writes.landed(change.data.id)) return;
        return ['honest unknown', 'a call was told of success, and no effect and outcome bear that out'];
      case 'outdated':
        if (change?.type === 'resource.staled') return;
        return ['fresh read', 'a tool found its data out of date, and the resource was not marked stale'];
      case 'released':
        if (change?.type !== 'read.succeeded' || change.data.began <= seen.began) return;
        return ['fresh read', `${change.data.call.tool} is recorded as having begun later than it did`];
      case 'meant':
        return this.#mistaken(seen);
    }
  }

  #mistaken({ since, tool, scope, respelled }: Extract<Observation, { kind: 'meant' }>): Finding {
    if (!this.#lastInput || this.#lastInput.seq <= since) return;
    const { type, data } = this.#lastInput;
    const meant = whatOf(tool, scope);
    let taken = 'invalid';
    if ('call' in data) taken = whatOf(data.call.tool, data.call.args);
    else if ('scope' in data) taken = whatOf(data.tool, data.scope);
    if (taken !== meant) return [respelled ? 'same instant' : 'exact scope', `${meant} was taken for ${taken}`];
    // The guard's own word for what the caller had seen is not taken on trust.
    if (type === 'write.started') return this.#unread?.(since);
  }
}
