import { erasedArguments } from '../../../../events/erased.ts';
import type { Event, EventType } from '../../../../events/event.ts';
import type { JsonObject } from '../../../../events/json.ts';
import { RuleHistory } from '../rules/rule-history.ts';
import { ApprovalHistory } from './approvals.ts';
import { ReadHistory } from './reads.ts';
import { subjectText } from './subject.ts';
import { WriteHistory } from './writes.ts';

type InputEvent = Event<'approval.requested' | 'write.started' | 'write.rehearsed' | 'write.refused' | 'input.refused'>;

const BY_THE_GUARD = /^(approval|clock|connector|decision|input|read|resource|write)\./;

/** The record of a refusal, or of something that the guard has only noticed, is no change. */
const NO_CHANGE: ReadonlySet<EventType> = new Set([
  'input.refused',
  'write.refused',
  'decision.refused',
  'approval.expired',
  'approval.outdated',
  'approval.returned',
  'clock.jumped',
  'write.observed',
  'write.lapsed',
  'connector.lapsed',
  'connector.unanswered',
]);

/** What the log said before the event that is being checked. Checks read it, and only the auditor changes it. */
export class History {
  readonly approvals = new ApprovalHistory();
  readonly writes = new WriteHistory(this.approvals);
  readonly reads = new ReadHistory();
  readonly rules = new RuleHistory(this.approvals, this.writes, (tool, args) => this.#subjectOf(tool, args));

  /** If the event is a request, an intent, a rehearsal or an effect: its tool and arguments, as one text. */
  subject = '';
  /** Whether the guard recorded the event, and so has seen its time. */
  byTheGuard = false;

  #isErased = false;
  #lastInput?: InputEvent;
  #lastChange?: Event;
  #changeBefore?: Event;

  /** The newest record of a call or a request, if it came after position `since`. */
  inputSince(since: number): InputEvent | undefined {
    return this.#lastInput && this.#lastInput.seq > since ? this.#lastInput : undefined;
  }

  /** The last two events after position `since` that changed something, newest first. */
  changesSince(since: number): Event[] {
    return [this.#lastChange, this.#changeBefore].filter((event): event is Event => !!event && event.seq > since);
  }

  /** Called before the checks see an event. */
  prepareFor(event: Event): void {
    const { type, data, at } = event;
    if (event.seq === 1) this.#isErased = event.erased !== undefined;
    this.byTheGuard = BY_THE_GUARD.test(type);
    if (this.byTheGuard) this.approvals.noteTime(at);
    if (type === 'approval.requested') this.subject = this.#subjectOf(data.tool, data.scope);
    else if (type === 'write.started' || type === 'write.rehearsed')
      this.subject = this.#subjectOf(data.call.tool, data.call.args);
    else this.subject = type === 'effect.applied' ? this.#subjectOf(data.tool, data.args) : '';
    this.rules.prepareFor(event);
  }

  /** Called after the checks have seen it. It is `lawful` if it broke no rule. */
  add(event: Event, lawful: boolean): void {
    this.rules.note(event);
    if (!this.byTheGuard && event.type !== 'effect.applied') return;
    this.approvals.note(event, this.subject);
    this.writes.note(event, this.subject, lawful);
    this.reads.note(event);
    if (isInput(event)) this.#lastInput = event;
    if (NO_CHANGE.has(event.type) || (event.type === 'connector.disabled' && event.data.restored)) return;
    this.#changeBefore = this.#lastChange;
    this.#lastChange = event;
  }

  /** Where content was erased, the same write may appear with its arguments and with their digest. */
  #subjectOf(tool: string, args: JsonObject): string {
    return subjectText(tool, this.#isErased ? erasedArguments(args) : args);
  }
}

const isInput = (event: Event): event is InputEvent =>
  event.type === 'approval.requested' ||
  event.type === 'write.started' ||
  event.type === 'write.rehearsed' ||
  event.type === 'write.refused' ||
  event.type === 'input.refused';
