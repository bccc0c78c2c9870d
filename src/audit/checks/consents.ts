import type { Data, Event } from '../../../events/event.ts';
import { Agenda } from './agenda.ts';
import { type Finding, SKEW_MS } from './finding.ts';
import { Recent } from './recent.ts';

type Consent = {
  id: string;
  seq: number;
  what: string;
  schema: string;
  dryRun?: true;
  ttlMs: number;
  since: number;
  granted: boolean;
  /** Its write was resolved as not applied, so it is as good as revoked. */
  overruled?: boolean;
  ended?: string;
  key?: string;
};

/** What people have agreed to, and for how long. */
export class Consents {
  grants = 0;

  readonly #live = new Map<string, Consent>();
  readonly #byWhat = new Map<string, Set<Consent>>();
  readonly #byEnd = new Agenda<Consent>(({ since, ttlMs }) => since + ttlMs);
  readonly #byStart = new Agenda<Consent>(({ since }) => since);
  readonly #ended = new Recent<Consent>();

  /** What the guard could have seen to lapse stays lapsed. */
  noteTime(at: number): void {
    for (let next = this.#byEnd.earliest; next && at >= next.since + next.ttlMs; next = this.#byEnd.earliest)
      this.#end(next, 'lapsed');
    for (let next = this.#byStart.latest; next && at < next.since - SKEW_MS; next = this.#byStart.latest)
      this.#end(next, 'lapsed');
  }

  request({ data: { id, schema, dryRun, ttlMs }, seq, at }: Event<'approval.requested'>, what: string): Finding {
    if (this.#find(id)) return ['people decide', `${id} names two approvals`];
    this.#open({ id, seq, what, schema, dryRun, ttlMs, since: at, granted: false });
  }

  grant(id: string, at: number): Finding {
    this.grants++;
    const consent = this.#live.get(id);
    if (this.#ended.get(id)?.ended === 'lapsed') return ['still valid', `${id} was granted after it had lapsed`];
    if (!consent || consent.granted) return ['people decide', `${id} was granted when it was not pending`];
    this.#close(consent);
    this.#open({ ...consent, granted: true, since: at });
  }

  withdraw(id: string, how: 'rejected' | 'revoked' | 'expired'): Finding {
    const consent = this.#live.get(id);
    if (consent) this.#end(consent, how);
    if (how === 'expired' || consent?.granted === (how === 'revoked')) return;
    return ['people decide', `${id} was ${how} when it was not ${how === 'revoked' ? 'granted' : 'pending'}`];
  }

  /** A write that succeeds uses up every approval that was open for it. A rehearsal uses up `only` its own. */
  spend(what: string, only?: string): void {
    for (const consent of this.#byWhat.get(what) ?? [])
      if (consent.id === (only ?? consent.id)) this.#end(consent, 'used');
  }

  overrule(what: string): void {
    for (const consent of this.#byWhat.get(what) ?? []) consent.overruled = consent.granted;
  }

  authorise({ call, key, approval = '' }: Data<'write.started'>, what: string): Finding {
    if (!call.needsApproval) return;
    const consent = this.#find(approval);
    if (!consent) return ['people decide', `${call.tool} started with no approval`];
    const started = `${call.tool} started under ${approval}, which`;
    if (consent.what !== what || consent.schema !== call.schema || consent.dryRun !== call.dryRun)
      return ['exact scope', `${started} is for another scope`];
    consent.key ??= key;
    if (consent.ended === 'used' || consent.key !== key) return ['single use', `${started} another write had used`];
    if (consent.ended || consent.overruled) return ['still valid', `${started} was ${consent.ended ?? 'overruled'}`];
    if (!consent.granted) return ['people decide', `${started} nobody had granted`];
  }

  #find(id: string): Consent | undefined {
    return this.#live.get(id) ?? this.#ended.get(id);
  }

  #open(consent: Consent): void {
    this.#live.set(consent.id, consent);
    this.#byWhat.set(consent.what, (this.#byWhat.get(consent.what) ?? new Set()).add(consent));
    this.#byEnd.add(consent);
    this.#byStart.add(consent);
  }

  #close(consent: Consent): void {
    this.#live.delete(consent.id);
    const alike = this.#byWhat.get(consent.what);
    if (alike?.delete(consent) && alike.size === 0) this.#byWhat.delete(consent.what);
    this.#byEnd.remove(consent);
    this.#byStart.remove(consent);
  }

  #end(consent: Consent, how: string): void {
    this.#close(consent);
    consent.ended = how;
    this.#ended.set(consent.id, consent);
  }
}
