import type { Data, Event } from '../../../../events/event.ts';
import type { ApprovalRequest } from '../../../../events/guard-events.ts';
import type { Activity, DecidingRule } from '../../../../events/rule-events.ts';
import { conversationStream } from '../../../../events/streams.ts';
import type { ErasedMark } from '../../../../events/upkeep-events.ts';
import { Inputs, type SeenCall } from '../../../../machines/rules/inputs.ts';
import type { ApprovalHistory } from '../history/approvals.ts';
import type { WriteHistory } from '../history/writes.ts';
import { Contacts } from './contacts.ts';
import { LoggedRule, type Reading } from './logged-rule.ts';
import { takeOver } from './take-over.ts';

/** An event on which users' rules have a say, with what each of them says. A rehearsal counts as an intent. */
export type RuledStep = {
  kind: 'request' | 'grant' | 'intent' | 'denial';
  tool: string;
  byPerson: boolean;
  /** The rule that the event names as having decided it. */
  named?: DecidingRule;
  readings: Reading[];
};

type LoggedCall = Pick<SeenCall, 'tool' | 'args' | 'before'>;

type SubjectOf = (tool: string, args: LoggedCall['args']) => string;

const callOf = ({ tool, scope, preview }: ApprovalRequest): LoggedCall => ({
  tool,
  args: scope,
  before: preview?.shortened ? undefined : preview?.before,
});

/** The users' rules that are in force, and all that they remember. With none, it only notes whom people wrote to. */
export class RuleHistory {
  inForce: LoggedRule[] = [];
  /** The person who set them. */
  setBy?: string;
  /** Set while the checks see an event on which the rules have a say. */
  step?: RuledStep;

  #connector = '';
  #storeId?: string;
  #heard = 0;
  /** The mark of the event that is being checked, if it was erased. */
  #erased?: ErasedMark;
  readonly #subjectOf: SubjectOf;
  readonly #contacts = new Contacts();
  readonly #approvals: ApprovalHistory;
  readonly #writes: WriteHistory;

  constructor(approvals: ApprovalHistory, writes: WriteHistory, subjectOf: SubjectOf) {
    this.#subjectOf = subjectOf;
    this.#approvals = approvals;
    this.#writes = writes;
  }

  prepareFor(event: Event): void {
    this.#erased = event.erased;
    this.step = this.inForce.length > 0 ? this.#stepOf(event) : undefined;
  }

  /** Called before the other histories note the event. */
  note(event: Event): void {
    const { type, data, at } = event;
    if (type === 'rules.set') this.#set(data, event.stream);
    else if (type === 'episode.started' && data.rules) this.#set(data.rules, event.stream);
    else if (type === 'rules.reset') this.#reset(data);
    else if (type === 'write.succeeded' || (type === 'write.resolved' && data.applied)) this.#landed(data.id, at);
    else if (this.inForce.length > 0) this.#noteCall(event);
  }

  #stepOf({ type, data, at }: Event): RuledStep | undefined {
    const step = (kind: RuledStep['kind'], call: LoggedCall, named?: DecidingRule, byPerson = false): RuledStep => {
      const inputs = this.#inputsOf(call, at);
      const earlier = this.#writes.openFor(this.#subjectOf(call.tool, call.args));
      const retryOf = earlier?.mayHaveLanded && !earlier.attempt.running ? earlier.ids.at(-1) : undefined;
      const readings = this.inForce.map((rule) => rule.read(inputs, retryOf));
      return { kind, tool: call.tool, byPerson, named, readings };
    };
    switch (type) {
      case 'approval.requested':
        return step('request', callOf(data));
      case 'approval.granted': {
        const request = data.rule && this.#approvals.find(data.id)?.request;
        return request && step('grant', callOf(request), data.rule);
      }
      case 'write.started':
      case 'write.rehearsed': {
        const byPerson = data.call.needsApproval && this.#approvals.find(data.approval)?.byRule === false;
        return step('intent', data.call, data.rule, byPerson);
      }
      case 'write.refused':
        return data.rule && step('denial', data.call, data.rule);
      case 'input.refused':
        return data.rule && data.request && step('denial', callOf(data.request), data.rule);
    }
  }

  #inputsOf({ tool, args, before }: LoggedCall, at: number): Inputs {
    const answers = this.#erased?.answers;
    return new Inputs({ tool, args, before, at, connector: this.#connector, answers }, this.#contacts.knownFor(args));
  }

  #set({ rules, by, store }: Data<'rules.set'>, stream: string): void {
    const prefix = conversationStream('');
    this.#connector = stream.startsWith(prefix) ? stream.slice(prefix.length) : '';
    this.setBy = by;
    const sameStore = !store || store.id === this.#storeId;
    this.inForce = takeOver(this.inForce, rules, store?.activity ?? this.#heard, sameStore);
    if (!sameStore) [this.#storeId, this.#heard] = [store.id, 0];
  }

  #reset({ name, store }: Data<'rules.reset'>): void {
    const since = store?.activity ?? this.#heard;
    this.inForce = this.inForce.map((each) => (each.rule.name === name ? new LoggedRule(each.rule, since) : each));
  }

  #landed(id: string, at: number): void {
    const write = this.#writes.find(id);
    if (!write) return;
    // A person may have ruled, wrongly, that it did not land.
    this.#setGivenBack(id, false);
    this.#watchOwn('written', write.call, at);
    if (write.byPerson) this.#contacts.add(write.call.args, this.#erased?.contacts);
  }

  #noteCall({ type, data, at }: Event): void {
    if (type === 'write.started') {
      const inputs = this.#inputsOf(data.call, at);
      for (const rule of this.inForce) {
        rule.count(data.id, inputs);
        rule.watch('write', inputs);
      }
    } else if (type === 'read.succeeded' || type === 'read.failed') {
      this.#watchOwn(type === 'read.succeeded' ? 'read' : 'readFailed', data.call, at);
      this.#watchPossibleReads(data.mayShow, this.#connector, at);
    } else if (type === 'write.resolved' || (type === 'write.failed' && !this.#writes.find(data.id)?.attempt.retry)) {
      this.#setGivenBack(data.id, true);
    } else if (type === 'rules.heard') {
      const { activity, seq } = data;
      const known = new Map(activity.known);
      const inputs = new Inputs(activity, (address) => known.get(address));
      for (const rule of this.inForce) rule.watch(activity.stage, inputs, seq);
      this.#watchPossibleReads(activity.mayShow, activity.connector, activity.at, seq);
      this.#heard = seq;
    }
  }

  #watchOwn(stage: Activity['stage'], { tool, args }: LoggedCall, at: number): void {
    const call = { tool, args, at, connector: this.#connector, answers: this.#erased?.answers };
    for (const rule of this.inForce) rule.watch(stage, new Inputs(call));
  }

  /** A read whose data may have been shown by other means counts as one that failed, with unknown arguments. */
  #watchPossibleReads(tools: string[] | undefined, connector: string, at: number, heardAt?: number): void {
    for (const tool of tools ?? []) {
      const inputs = new Inputs({ tool, connector, at, args: {}, argsUnknown: true });
      for (const rule of this.inForce) rule.watch('readFailed', inputs, heardAt);
    }
  }

  #setGivenBack(id: string, givenBack: boolean): void {
    for (const { tally } of this.inForce) tally.setGivenBack(id, givenBack);
  }
}
