import { type Fact, placed } from '../../../events/event.ts';
import type { WriteCall } from '../../../events/guard-events.ts';
import type { Activity, Referral } from '../../../events/rule-events.ts';
import type { RuleSet } from '../../../events/rule-set.ts';
import { FORMAT } from '../../../events/stores/store.ts';
import { bindingOf, subjectOf } from '../../../machines/guard/binding.ts';
import { movingActivityOf } from '../../../machines/rules/activity.ts';
import { rulebookOf } from '../../../machines/rules/rulebook.ts';
import { askingRule, denyingRule } from '../../../machines/rules/verdict.ts';
import { applyToConversation, emptyConversation } from '../../../snapshots/conversation.ts';
import { decideLapses, decideRequest, decideWrite, factsOf } from '../../guard/decide.ts';
import { decideByPerson } from '../../guard/decide-person.ts';
import { decideReset } from '../../guard/rule-commands.ts';
import type { PastRead, PastReset, PastWrite } from './history.ts';

/** What the guard does with a write. One that is `free` needs no approval, and no rule stops it. */
export type Ruling =
  { would: 'allowed' | 'denied'; rule: string } | { would: 'asked'; referral?: Referral } | { would: 'free' };

/** Each write is decided and run in one moment, so that nothing of it is left open for the next. */
const MOMENT_MS = 1;
const PERSON = 'you';

/**
 * A conversation in memory that lives through a recorded one's calls under other rules. The guard's own functions decide
 * and the real fold keeps the state. No tool runs: a person answers, and a write ends, as the record says.
 */
export class StandIn {
  readonly #state = emptyConversation();
  readonly #stream: string;
  readonly #announce?: (activity: Activity) => void;
  #at: number;
  #heard = 0;

  /** `announce` is given each call that moves a rule, for other connectors to hear. */
  constructor(set: RuleSet, stream: string, at: number, announce?: (activity: Activity) => void) {
    this.#stream = stream;
    this.#at = at;
    this.#announce = announce;
    this.#record([
      { type: 'conversation.opened', data: { format: FORMAT, nonce: '' } },
      { type: 'rules.set', data: { ...set, by: PERSON } },
    ]);
  }

  hear(activity: Activity): void {
    this.#moveTo(activity.at);
    this.#record([{ type: 'rules.heard', data: { activity, seq: ++this.#heard } }]);
  }

  read({ at, read, failed, mayShow }: PastRead): void {
    this.#moveTo(at);
    const call = { ...read, resource: '' };
    const result = { began: this.#state.seq, chars: 0, digest: '' };
    this.#record([
      failed
        ? { type: 'read.failed', data: { call, mayShow } }
        : { type: 'read.succeeded', data: { call, mayShow, ...result } },
    ]);
  }

  /** It changes nothing if no rule that is tried has that name. */
  reset({ at, reset: name }: PastReset): void {
    this.#moveTo(at);
    const fact = decideReset(rulebookOf(this.#state), name, { by: PERSON });
    if ('type' in fact) this.#record([fact]);
  }

  write(write: PastWrite): Ruling {
    const state = this.#state;
    const at = this.#moveTo(write.at);
    const { tool, args: scope, before, was } = write;
    const preview = before === undefined ? undefined : { title: '', before, after: null };
    // A dry run is judged as the live write would be, since the stand-in has no gate.
    const request = { tool, schema: '', scope, ttlMs: MOMENT_MS, preview };
    const judged = { subject: subjectOf(bindingOf(request)), at, before };

    const denying = denyingRule(state, judged);
    if (denying) return { would: 'denied', rule: denying.name };
    if (!write.needsApproval && !askingRule(state, judged)) {
      this.#run(write, false);
      return { would: 'free' };
    }
    const { fact, granted } = decideRequest(state, request, at);
    this.#record(factsOf({ fact, granted }));
    const rule = granted?.data.rule?.name;
    // A write that ran without a person is taken to be one that they would grant.
    const verb = was === 'rejected' ? 'reject' : was === 'undecided' || was === 'denied' ? undefined : 'grant';
    if (fact && verb && !rule) this.#record(decideByPerson(state, { verb, id: fact.data.id, by: PERSON }, at));
    if (rule || (verb === 'grant' && write.outcome)) this.#run(write, true);
    return rule ? { would: 'allowed', rule } : { would: 'asked', referral: fact?.data.referral };
  }

  /** A write that never started is taken to succeed. A dry run moves no rule. */
  #run({ tool, args, before, dryRun, outcome = 'succeeded' }: PastWrite, needsApproval: boolean): void {
    if (dryRun) return;
    const terms = { schema: '', resource: '', keyed: false, timeoutMs: MOMENT_MS, doneForMs: MOMENT_MS };
    const call: WriteCall = { tool, args, before, needsApproval, ...terms, seen: this.#state.seq };
    const decision = decideWrite(this.#state, call, this.#at);
    if (decision.fact?.type !== 'write.started') return;
    this.#record(factsOf(decision));
    const attempt = { id: decision.fact.data.id, attempt: this.#state.seq };
    if (outcome === 'succeeded') this.#record([{ type: 'write.succeeded', data: attempt }]);
    else
      this.#record([{ type: outcome === 'failed' ? 'write.failed' : 'write.lost', data: { ...attempt, message: '' } }]);
  }

  #moveTo(at: number): number {
    this.#at = Math.max(this.#at, at);
    this.#record(decideLapses(this.#state, this.#at));
    return this.#at;
  }

  #record(facts: Fact[]): void {
    for (const fact of facts) {
      const activity = this.#announce && fact.type !== 'rules.heard' && movingActivityOf(fact, this.#at, this.#state);
      applyToConversation(this.#state, placed(fact, this.#stream, this.#state.seq + 1, this.#at));
      if (activity) this.#announce?.(activity);
    }
  }
}
