import { isErasedScope } from '../events/erased.ts';
import type { Data, Event } from '../events/event.ts';
import type { Call } from '../events/guard-events.ts';
import { differingKeys, scopeText } from '../events/json.ts';
import type { ApprovalState } from '../machines/guard/approval.ts';
import { splitSubject, subjectOf, toolOfSubject } from '../machines/guard/binding.ts';
import { hasOpenApproval, isOpen, type Life, type LifeStep, lastStepOf, type Outcome } from './life.ts';

/** An event's place, which every step has. */
type Place = Pick<LifeStep, 'seq' | 'at'>;

const MOST_RECENT = 200;

/** Refusals that are about what became of the same call before. They belong to that life. */
const REFUSED_AS_REPEAT = /^(approval_(rejected|revoked|expired|outdated)|already_done|outcome_unknown|in_progress)$/;

export const subjectOfCall = ({ tool, args }: Pick<Call, 'tool' | 'args'>) =>
  subjectOf({ tool, scope: scopeText(args) });

/**
 * The life of each call in one conversation. It retells what the guard has recorded and decides nothing, so it may
 * begin at any event. It then leaves out the calls that began earlier.
 */
export class Lives {
  /** Oldest first. */
  readonly all: Life[] = [];
  readonly open = new Set<Life>();
  /** The writes and requests that changed last. */
  readonly recent = new Set<Life>();
  /** For each tool, the order of its fields. Not every request has it. */
  readonly #fieldOrders = new Map<string, string[]>();
  readonly #conversation: string;
  readonly #byId = new Map<string, Life>();
  readonly #bySubject = new Map<string, Life>();

  constructor(conversation: string) {
    this.#conversation = conversation;
  }

  /** Finds a life by its own id, or by that of any of its approvals and writes. */
  find(id: string | undefined): Life | undefined {
    return id === undefined ? undefined : this.#byId.get(id);
  }

  apply(event: Event): void {
    const { type, data, seq, at } = event;
    const place = { seq, at };
    switch (type) {
      case 'approval.requested':
        this.#request(data, place);
        break;
      case 'approval.granted': {
        const { id, by, reason, rule } = data;
        this.#decide(id, 'granted', { ...place, kind: 'granted', by, rule, cause: reason });
        break;
      }
      case 'approval.amended':
        this.#amend(data, place);
        break;
      case 'approval.returned':
        this.#decide(data.id, 'pending', { ...place, kind: 'returned', cause: data.message });
        break;
      case 'approval.rejected':
        this.#decide(data.id, 'rejected', { ...place, kind: 'rejected', by: data.by, cause: data.reason });
        break;
      case 'approval.revoked': {
        const kind = this.find(data.id)?.outcome === 'running' ? 'revokedWhileRunning' : 'revoked';
        this.#decide(data.id, 'revoked', { ...place, kind, by: data.by, cause: data.reason });
        break;
      }
      case 'approval.expired': {
        const early = data.withdrawn ? 'withdrawn' : data.restored && 'restored';
        this.#decide(data.id, 'expired', { ...place, kind: early ?? 'expired' });
        break;
      }
      case 'approval.outdated':
        this.#decide(data.id, 'outdated', { ...place, kind: 'outdated' });
        break;
      case 'decision.refused': {
        const { id, by, verb } = data.ruling;
        this.#note(this.find(id), { ...place, kind: 'decidedTooLate', by, code: verb });
        break;
      }
      case 'write.rehearsed':
        this.#rehearse(data, place);
        break;
      case 'write.started':
        this.#start(data, place);
        break;
      case 'write.succeeded':
        this.#land(data.id, { ...place, kind: 'written' });
        break;
      case 'write.failed': {
        const life = this.find(data.id);
        this.#note(
          life,
          { ...place, kind: 'failed', cause: data.message },
          life?.write?.isRetry ? 'unknown' : 'failed',
        );
        break;
      }
      case 'write.lost':
        this.#note(this.find(data.id), { ...place, kind: 'unknown', cause: data.message }, 'unknown');
        break;
      case 'write.lapsed':
        this.#note(this.find(data.id), { ...place, kind: 'lapsed' }, 'unknown');
        break;
      case 'write.resolved': {
        const finding = { ...place, by: data.by, cause: data.reason };
        if (data.applied) this.#land(data.id, { ...finding, kind: 'written' });
        else this.#note(this.find(data.id), { ...finding, kind: 'notApplied' }, 'notApplied');
        break;
      }
      case 'write.refused':
        this.#refuse(subjectOfCall(data.call), { ...place, kind: 'refused', code: data.code, rule: data.rule });
        break;
      case 'input.refused': {
        const { tool, request, code, rule, message } = data;
        const subject = subjectOfCall({ tool, args: request?.scope ?? {} });
        this.#begin(subject, { ...place, kind: 'refused', code, rule, cause: rule ? undefined : message }, 'refused');
        break;
      }
      case 'read.succeeded':
      case 'read.failed': {
        const kind = type === 'read.failed' ? 'readFailed' : 'read';
        this.#add(subjectOfCall(data.call), { ...place, kind }).outcome = kind;
      }
    }
  }

  #request(data: Data<'approval.requested'>, place: Place): void {
    const { id, tool, scope, dryRun, preview, fieldOrder, amends, maxPending } = data;
    const subject = subjectOfCall({ tool, args: scope });
    if (fieldOrder) this.#fieldOrders.set(tool, fieldOrder);
    const earlier = this.#bySubject.get(subject);
    const goesLive = earlier?.outcome === 'rehearsed' && earlier.approval && !dryRun && maxPending === undefined;
    const continued = this.find(amends) ?? (goesLive ? earlier : undefined);
    const life = continued ?? this.#add(subject, { ...place, kind: 'asked' }, id);
    if (continued) {
      if (this.#bySubject.get(life.subject) === life) this.#bySubject.delete(life.subject);
      life.steps.push({ ...place, kind: amends ? 'askedAsEdited' : 'askedForReal' });
    }
    if (earlier && earlier !== life) earlier.next = life.id;
    if (amends !== undefined && !continued) life.beganEarlier = true;
    life.subject = subject;
    life.preview = preview;
    life.outcome = undefined;
    life.approval = { id, state: 'pending', seq: place.seq, dryRun };
    this.#byId.set(id, life);
    this.#bySubject.set(subject, life);
    this.#file(life);
  }

  #amend({ id, by, reason, scope }: Data<'approval.amended'>, place: Place): void {
    const life = this.find(id);
    if (!life) return;
    const asked = splitSubject(life.subject).scope;
    const fields = isErasedScope(scopeText(asked)) ? [] : differingKeys(asked, scope);
    this.#decide(id, 'amended', { ...place, kind: 'amended', by, cause: reason, fields });
  }

  #decide(id: string, state: ApprovalState, step: LifeStep): void {
    const life = this.find(id);
    if (life?.approval) life.approval.state = state;
    this.#note(life, step);
  }

  #rehearse({ approval, call }: Data<'write.rehearsed'>, place: Place): void {
    const step: LifeStep = { ...place, kind: 'rehearsed' };
    const known = this.find(approval);
    const life = known ?? this.#begin(subjectOfCall(call), step, 'rehearsed');
    if (life.approval) life.approval.state = 'used';
    if (known) this.#note(life, step, 'rehearsed');
    else if (approval !== undefined) life.beganEarlier = true;
  }

  #start({ id, approval, call }: Data<'write.started'>, place: Place): void {
    const retried = this.find(id);
    const known = this.find(approval) ?? retried;
    const step: LifeStep = { ...place, kind: retried ? 'retried' : 'running' };
    const life = known ?? this.#begin(subjectOfCall(call), step, 'running', id);
    if (known) this.#note(life, step, 'running');
    else if (approval !== undefined) life.beganEarlier = true;
    if (retried && retried !== life) {
      retried.next = life.id;
      this.#note(retried, { ...place, kind: 'continued' }, 'continued');
    }
    life.write = { id, isRetry: retried !== undefined };
    this.#byId.set(id, life);
  }

  /** A success also ends every other attempt and request for the same call, since that is one write. */
  #land(id: string, step: LifeStep): void {
    const own = this.find(id);
    if (!own) return;
    for (const life of new Set([own, ...[...this.open].filter(({ subject }) => subject === own.subject)])) {
      if (life.approval && hasOpenApproval(life)) life.approval.state = 'used';
      this.#note(life, step, 'written');
    }
  }

  #refuse(subject: string, step: LifeStep): void {
    const life = this.#bySubject.get(subject);
    // A call that finds its request pending, or is about to outdate it, is no news.
    if (life && hasOpenApproval(life) && (step.code === 'approval_pending' || step.code === 'approval_outdated'))
      return;
    const last = life && lastStepOf(life);
    // A refusal that stands alone is counted again only while it is the newest life, so that `all` stays in order.
    const isRepeat = last?.kind === 'refused' && last.code === step.code;
    if (isRepeat && (life?.outcome !== 'refused' || life === this.all.at(-1)))
      Object.assign(last, step, { times: (last.times ?? 1) + 1 });
    else if (life && (isOpen(life) || REFUSED_AS_REPEAT.test(step.code ?? ''))) this.#note(life, step);
    else this.#begin(subject, step, 'refused');
  }

  /** The life of a write that no request came before. */
  #begin(subject: string, step: LifeStep, outcome: Outcome, id?: string): Life {
    const life = this.#add(subject, step, id);
    life.outcome = outcome;
    if (outcome !== 'refused' || !this.#bySubject.get(subject)?.approval) this.#bySubject.set(subject, life);
    this.#file(life);
    return life;
  }

  #add(subject: string, step: LifeStep, id = `${this.#conversation}:${step.seq}`): Life {
    const fieldOrder = this.#fieldOrders.get(toolOfSubject(subject));
    const life: Life = { id, conversation: this.#conversation, subject, fieldOrder, steps: [step] };
    this.all.push(life);
    this.#byId.set(id, life);
    return life;
  }

  #note(life: Life | undefined, step: LifeStep, outcome?: Outcome): void {
    if (!life) return;
    life.steps.push({ ...step });
    life.outcome = outcome ?? life.outcome;
    this.#file(life);
  }

  #file(life: Life): void {
    if (isOpen(life)) this.open.add(life);
    else this.open.delete(life);
    this.recent.delete(life);
    this.recent.add(life);
    const [oldest] = this.recent;
    if (oldest && this.recent.size > MOST_RECENT) this.recent.delete(oldest);
  }
}
