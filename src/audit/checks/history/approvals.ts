import type { Data, Event } from '../../../../events/event.ts';
import type { Finding } from '../../../../events/guard-events.ts';
import { jumpedBack } from './clock.ts';
import { Recent } from './recent.ts';
import { TimeOrder } from './time-order.ts';

export type LoggedApproval = {
  id: string;
  seq: number;
  subject: string;
  schema: string;
  dryRun?: true;
  ttlMs: number;
  /** When it was asked for or, once granted, when it was granted. */
  since: number;
  /** When its time is up. It comes forward when the clock goes back. */
  until: number;
  granted: boolean;
  /** Who has changed its scope, until the change is handed back. */
  amendedBy?: string;
  /** A user's rule granted it, and no person. */
  byRule?: boolean;
  /** Kept while it is open, since a user's rule may yet grant it. */
  request?: Data<'approval.requested'>;
  /** How things stood when it was asked for. */
  found?: Finding;
  /** Kept only for the fuzzer's previews, which are numbers. */
  shownRevision?: number;
  /** Its write was resolved as not applied, so it counts as revoked. */
  overruled?: boolean;
  /** `lapsed` means that its time ran out, whether or not the guard has recorded that. */
  ended?: 'used' | 'lapsed' | 'expired' | 'rejected' | 'revoked' | 'outdated' | 'replaced';
  /** The idempotency key of the first write that started under it. */
  key?: string;
};

const ENDINGS = {
  'approval.rejected': 'rejected',
  'approval.revoked': 'revoked',
  'approval.expired': 'expired',
  'approval.outdated': 'outdated',
} as const;

/** What people were asked, what they have agreed to, and for how long. An approval is open until it has ended. */
export class ApprovalHistory {
  pendingCount = 0;

  readonly #open = new Map<string, LoggedApproval>();
  readonly #bySubject = new Map<string, LoggedApproval[]>();
  readonly #byEnd = new TimeOrder<LoggedApproval>(({ until }) => until);
  readonly #byStart = new TimeOrder<LoggedApproval>(({ since }) => since);
  readonly #ended = new Recent<LoggedApproval>();

  find(id = ''): LoggedApproval | undefined {
    return this.#open.get(id) ?? this.#ended.get(id);
  }

  openFor(subject: string): readonly LoggedApproval[] {
    return this.#bySubject.get(subject) ?? [];
  }

  /** An approval that has run out at a time which the guard saw stays lapsed, whatever the clock does next. */
  noteTime(at: number): void {
    for (let next = this.#byEnd.earliest; next && at >= next.until; next = this.#byEnd.earliest)
      this.#end(next, 'lapsed');
    for (let next = this.#byStart.latest; next && jumpedBack(next.since, at); next = this.#byStart.latest)
      this.#end(next, 'lapsed');
  }

  note({ type, data, seq, at }: Event, subject: string): void {
    if (type === 'approval.requested') {
      const { id, schema, dryRun, ttlMs, found, preview } = data;
      const shownRevision = typeof preview?.before === 'number' ? preview.before : undefined;
      const original = this.#open.get(data.amends ?? '');
      if (original) this.#end(original, 'replaced');
      if (!this.find(id))
        this.#add({
          id,
          seq,
          subject,
          schema,
          dryRun,
          ttlMs,
          found,
          shownRevision,
          request: data,
          since: at,
          until: at + ttlMs,
          granted: false,
        });
    } else if (type === 'approval.granted') {
      const approval = this.#open.get(data.id);
      if (!approval || approval.granted) return;
      this.#remove(approval);
      this.#add({ ...approval, granted: true, byRule: !!data.rule, since: at, until: at + approval.ttlMs });
    } else if (type === 'approval.amended' || type === 'approval.returned') {
      const approval = this.#open.get(data.id);
      if (approval) approval.amendedBy = type === 'approval.amended' ? data.by : undefined;
    } else if (type === 'clock.jumped') {
      for (const approval of [...this.#open.values()]) {
        this.#remove(approval);
        this.#add({ ...approval, until: approval.until - data.backMs });
      }
    } else if (
      type === 'approval.rejected' ||
      type === 'approval.revoked' ||
      type === 'approval.expired' ||
      type === 'approval.outdated'
    ) {
      const approval = this.#open.get(data.id);
      if (approval) this.#end(approval, ENDINGS[type]);
    } else if (type === 'write.started') {
      const approval = this.find(data.approval);
      if (approval?.subject === subject) approval.key ??= data.key;
    } else if (type === 'write.rehearsed') {
      const approval = this.#open.get(data.approval ?? '');
      if (approval) this.#end(approval, 'used');
    }
  }

  /** A write that succeeds uses up every approval that was open for it. */
  useUp(subject: string): void {
    for (const approval of this.openFor(subject)) this.#end(approval, 'used');
  }

  overrule(subject: string): void {
    for (const approval of this.openFor(subject)) approval.overruled = approval.granted;
  }

  #add(approval: LoggedApproval): void {
    this.#open.set(approval.id, approval);
    this.#bySubject.set(approval.subject, [...this.openFor(approval.subject), approval]);
    this.#byEnd.add(approval);
    this.#byStart.add(approval);
    if (!approval.granted) this.pendingCount++;
  }

  #remove(approval: LoggedApproval): void {
    this.#open.delete(approval.id);
    const others = this.openFor(approval.subject).filter((each) => each !== approval);
    if (others.length > 0) this.#bySubject.set(approval.subject, others);
    else this.#bySubject.delete(approval.subject);
    this.#byEnd.remove(approval);
    this.#byStart.remove(approval);
    if (!approval.granted) this.pendingCount--;
  }

  #end(approval: LoggedApproval, how: LoggedApproval['ended']): void {
    this.#remove(approval);
    approval.ended = how;
    approval.request = undefined;
    this.#ended.set(approval.id, approval);
  }
}
