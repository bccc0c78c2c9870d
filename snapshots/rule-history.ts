import { type Event, type Fact, placed } from '../events/event.ts';
import type { JsonObject } from '../events/json.ts';
import type { Referral } from '../events/rule-events.ts';
import type { RuleSet } from '../events/rule-set.ts';
import { bindingOf, splitSubject, subjectOf } from '../machines/guard/binding.ts';
import { instancesOf } from '../machines/guard/known.ts';
import { FOR_USERS } from '../machines/guard/rules.ts';
import { movingActivityOf } from '../machines/rules/activity.ts';
import type { JudgedWrite } from '../machines/rules/judge.ts';
import { askingRule, denyingRule, grantingRule, referralOf, wholeBefore } from '../machines/rules/verdict.ts';
import { applyToConversation, type Conversation, emptyConversation, noticedBy, putInstance } from './conversation.ts';

/** `free` is a write that needs no approval, and that no rule stops. `rule` is the name of the rule that decides. */
type Verdict = { verdict: 'allow' | 'ask' | 'deny' | 'free'; rule?: string; referral?: Referral };

/** What became of a write at the time. `granted` is by a person, and `allowed` by a rule that was then in force. */
type Recorded = 'granted' | 'rejected' | 'revoked' | 'undecided' | 'allowed' | 'denied' | 'free';

/** One write that was wanted. `seq` is the position of its request or, if it had none, of its call. */
export type TriedWrite = Verdict & {
  stream: string;
  seq: number;
  at: number;
  tool: string;
  args: JsonObject;
  approval?: string;
  recorded: Recorded;
  /** Whether it started, or was rehearsed. */
  ran: boolean;
};

/**
 * What these rules would have decided, had they been in force from the start. Give the events of whole conversations
 * or episodes. Those of the streams in `connectors` must come merged in order of time, since they hear each other.
 *
 * History stays as it was: limits count the writes that ran and are not denied here, and `known()` goes by what a
 * person did grant.
 */
export function decideOverHistory(
  set: RuleSet,
  events: Iterable<Event>,
  connectors: readonly string[] = [],
): TriedWrite[] {
  const writes: TriedWrite[] = [];
  const trials = new Map(connectors.map((stream) => [stream, new Trial(stream, set, writes)]));
  const hearing = [...trials.values()];
  let announced = 0;
  for (const event of events) {
    const trial = trials.get(event.stream) ?? new Trial(event.stream, set, writes);
    trials.set(event.stream, trial);
    const activity = trial.see(event);
    if (!activity || !hearing.includes(trial)) continue;
    const heard = { type: 'rules.heard', data: { activity, seq: ++announced } } as const;
    for (const other of hearing) if (other !== trial) other.tell(heard, event.at);
  }
  return writes;
}

const DECISIONS = { 'approval.rejected': 'rejected', 'approval.revoked': 'revoked' } as const;

/** One stream's real state, and beside it the state of the rules on trial. */
class Trial {
  readonly #stream: string;
  readonly #writes: TriedWrite[];
  readonly #real = emptyConversation();
  readonly #instances = new Map(this.#real.instances);
  readonly #byApproval = new Map<string, TriedWrite>();

  constructor(stream: string, set: RuleSet, writes: TriedWrite[]) {
    this.#stream = stream;
    this.#writes = writes;
    const fresh = emptyConversation();
    for (const { machine } of FOR_USERS) this.#instances.set(machine.id, instancesOf(fresh, machine));
    this.tell({ type: 'rules.set', data: { ...set, by: '' } }, 0);
  }

  #state(): Conversation {
    return { ...this.#real, instances: this.#instances };
  }

  /** Steps the rules on trial, and nothing else. */
  tell(fact: Fact, at: number): void {
    const state = this.#state();
    const event = placed(fact, this.#stream, state.seq + 1, at);
    for (const change of noticedBy(state, event, FOR_USERS)) putInstance(state, change);
  }

  /** Gives the event's read or write, if that moves a rule. */
  see(event: Event) {
    const fact = this.#judge(event);
    const activity = fact && movingActivityOf(fact, event.at, this.#state());
    if (fact) this.tell(fact, event.at);
    applyToConversation(this.#real, event);
    return activity;
  }

  /** Notes what an event says of a wanted write, and gives what the rules on trial are to be told of it. */
  #judge(event: Event): Fact | undefined {
    const { type, data, at } = event;
    switch (type) {
      case 'approval.requested':
      case 'input.refused': {
        const request = type === 'input.refused' ? data.request : data;
        if (!request) return undefined;
        const write = { subject: subjectOf(bindingOf(request)), at, before: wholeBefore(request.preview) };
        if (type === 'input.refused') this.#note(event, write, true, 'denied');
        else
          this.#byApproval.set(
            data.id,
            Object.assign(this.#note(event, write, true, 'undecided'), { approval: data.id }),
          );
        return undefined;
      }
      case 'approval.granted':
        return this.#decided(data.id, data.rule ? 'allowed' : 'granted');
      case 'approval.rejected':
      case 'approval.revoked':
        return 'objection' in data && !data.objection ? undefined : this.#decided(data.id, DECISIONS[type]);
      case 'write.refused': {
        const write = { subject: subjectOf(bindingOf(data.call)), at, before: data.call.before };
        if (data.rule) this.#note(event, write, data.call.needsApproval, 'denied');
        return undefined;
      }
      case 'write.started':
      case 'write.rehearsed':
        return this.#judgeIntent(event);
      default:
        return type.startsWith('read.') || type.startsWith('write.') ? event : undefined;
    }
  }

  /** Rules are decided again with the intent, and then they can only be stricter. */
  #judgeIntent(event: Event<'write.started' | 'write.rehearsed'>): Fact | undefined {
    const { call, approval = '' } = event.data;
    const { before = wholeBefore(this.#real.approvals.get(approval)?.context.preview) } = call;
    const write = { subject: subjectOf(bindingOf(call)), at: event.at, before };
    const asked = this.#byApproval.get(approval);
    const tried = asked ?? this.#note(event, write, false, 'free');
    if (asked && !asked.ran && asked.verdict !== 'deny') {
      const again = verdictOf(this.#state(), write, true);
      if (again.verdict === 'deny' || asked.verdict === 'allow') Object.assign(asked, { rule: undefined }, again);
    }
    tried.ran = true;
    if (event.type !== 'write.started' || tried.verdict === 'deny') return undefined;
    return { type: event.type, data: { ...event.data, call: { ...call, before } } };
  }

  #decided(approval: string, recorded: Recorded): undefined {
    Object.assign(this.#byApproval.get(approval) ?? {}, { recorded });
  }

  #note({ stream, seq, at }: Event, write: JudgedWrite, needsApproval: boolean, recorded: Recorded): TriedWrite {
    const { tool, scope: args } = splitSubject(write.subject);
    const verdict = verdictOf(this.#state(), write, needsApproval);
    const tried = { stream, seq, at, tool, args, recorded, ran: false, ...verdict };
    this.#writes.push(tried);
    return tried;
  }
}

function verdictOf(state: Conversation, write: JudgedWrite, needsApproval: boolean): Verdict {
  const denying = denyingRule(state, write);
  if (denying) return { verdict: 'deny', rule: denying.name };
  const asking = askingRule(state, write);
  if (!asking && !needsApproval) return { verdict: 'free' };
  const granting = grantingRule(state, write);
  if (granting) return { verdict: 'allow', rule: granting.name };
  return { verdict: 'ask', rule: asking?.name, referral: referralOf(state, write) };
}
