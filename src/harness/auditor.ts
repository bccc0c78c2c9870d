import type { Data, Event } from '../../events/event.ts';
import type { Range } from '../../events/guard-events.ts';
import { canonical } from '../../events/json.ts';

// A second opinion on the guard. It reads the log and the world's own record, and shares no machine, fold or decision with it.

export type Rule =
  'exact scope' | 'people decide' | 'single use' | 'still valid' | 'fresh read' | 'intent first' | 'honest unknown';
export type Violation = { rule: Rule; seq: number; message: string };
type Finding = [Rule, string] | undefined;

type Consent = {
  what: string;
  schema: string;
  ttlMs: number;
  since: number;
  granted: boolean;
  ended?: string;
  key?: string;
};
type Write = { key: string; keyed: boolean; running: boolean; doubt: boolean; retried: boolean; asked: string[] };
type Intent = { what: string; attempt: number; sound: boolean; effects: number };
type Read = { range?: Range; seq: number };

const REMEMBERED = 2000;
const whatOf = (tool: string, args: unknown) => `${tool} ${canonical(args)}`;

export class Auditor {
  readonly violations: Violation[] = [];
  /** Effects that the world recorded, and that no sound intent accounts for. */
  unauthorizedWrites = 0;

  readonly #consents = new Map<string, Consent>();
  readonly #live = new Map<string, Consent>();
  /** Writes that have not yet succeeded, by what they write; intents by key; keys by the write's id. */
  readonly #writes = new Map<string, Write>();
  readonly #intents = new Map<string, Intent>();
  readonly #keys = new Map<string, string>();
  readonly #stale = new Map<string, { seq: number; reads: Read[] }>();
  readonly #finished: (() => void)[] = [];

  see(event: Event): void {
    if (/^(approval|decision|read|resource|write|input)\./.test(event.type)) this.#noteLapses(event.at);
    const finding = this.#judge(event);
    if (finding) this.violations.push({ rule: finding[0], seq: event.seq, message: finding[1] });
  }

  #noteLapses(at: number): void {
    for (const [id, { since, ttlMs }] of this.#live) {
      if (at - since >= ttlMs || since - at > 60_000) this.#end(id, 'lapsed');
    }
  }

  #end(id: string, how: string): void {
    const consent = this.#live.get(id);
    if (!consent) return;
    this.#consents.set(id, { ...consent, ended: how });
    this.#live.delete(id);
    this.#forgetLater(() => this.#consents.delete(id));
  }

  /** What is finished is remembered for a long while, and not for ever, so that any log fits in memory. */
  #forgetLater(forget: () => void): void {
    if (this.#finished.push(forget) >= 2 * REMEMBERED) for (const each of this.#finished.splice(0, REMEMBERED)) each();
  }

  #consent = (id: string) => this.#live.get(id) ?? this.#consents.get(id);

  #judge({ type, data, seq, at }: Event): Finding {
    switch (type) {
      case 'approval.requested': {
        const what = whatOf(data.tool, data.scope);
        this.#live.set(data.id, { what, schema: data.schema, ttlMs: data.ttlMs, since: at, granted: false });
        this.#writes.get(what)?.asked.push(data.id);
        return;
      }
      case 'approval.granted': {
        const consent = this.#live.get(data.id);
        if (!consent || consent.granted) return ['people decide', `${data.id} was granted when it was not pending`];
        Object.assign(consent, { granted: true, since: at });
        return;
      }
      case 'approval.rejected':
      case 'approval.revoked':
      case 'approval.expired':
        this.#end(data.id, type.slice('approval.'.length));
        return;
      case 'resource.staled':
        this.#stale.set(data.resource, { seq, reads: [] });
        return;
      case 'resource.cleared':
        this.#stale.get(data.resource)?.reads.push({ seq });
        return;
      case 'read.succeeded': {
        const stale = this.#stale.get(data.call.resource);
        const { range } = data.call;
        if (stale && data.began >= stale.seq && !shown(stale.reads, range ?? [-Infinity, Infinity]))
          stale.reads.push({ range, seq });
        return;
      }
      case 'write.started':
        return this.#start(data, seq);
      case 'write.succeeded':
      case 'write.failed':
      case 'write.lost':
      case 'write.lapsed':
      case 'write.resolved':
        this.#settle(type, data);
        return;
      case 'effect.applied':
        return this.#effect(data);
      default:
        return;
    }
  }

  #start(data: Data<'write.started'>, seq: number): Finding {
    const { call, id, key, approval } = data;
    const what = whatOf(call.tool, call.args);
    const earlier = this.#writes.get(what);
    const finding = this.#unconsented(data, what) ?? this.#repeated(data, earlier) ?? this.#unread(data);

    const consent = this.#live.get(approval ?? '');
    if (consent) consent.key ??= key;
    const asked = [...new Set([...(earlier?.asked ?? []), ...(approval ? [approval] : [])])];
    const doubt = !!earlier?.doubt;
    this.#writes.set(what, {
      key,
      keyed: call.keyed && (!doubt || !!earlier?.keyed),
      running: true,
      doubt,
      retried: doubt,
      asked,
    });
    // A write that a person ruled out may be made again, and is then counted afresh.
    const effects = earlier && !doubt && !earlier.running ? 0 : (this.#intents.get(key)?.effects ?? 0);
    this.#intents.set(key, { what, attempt: seq, sound: !finding, effects });
    this.#keys.set(id, key);
    return finding;
  }

  #unconsented({ call, key, approval }: Data<'write.started'>, what: string): Finding {
    if (!call.needsApproval) return;
    const consent = this.#consent(approval ?? '');
    const started = `${call.tool} started`;
    if (!consent) return ['people decide', `${started} with no approval`];
    if (consent.what !== what || consent.schema !== call.schema)
      return ['exact scope', `${started} under ${approval}, which is for another scope`];
    if (consent.ended === 'used' || (consent.key ?? key) !== key)
      return ['single use', `${started} under ${approval}, which another write had used`];
    if (consent.ended) return ['still valid', `${started} under ${approval}, which was ${consent.ended}`];
    if (!consent.granted) return ['people decide', `${started} under ${approval}, which nobody had granted`];
  }

  #repeated({ call, key }: Data<'write.started'>, earlier?: Write): Finding {
    if (earlier?.running) return ['single use', `${call.tool} started while the same write was running`];
    if (earlier?.doubt && !(earlier.keyed && call.keyed && earlier.key === key)) {
      return [
        'honest unknown',
        `${call.tool} was tried again, without a key that is honoured, though it may have landed`,
      ];
    }
  }

  #unread({ call }: Data<'write.started'>): Finding {
    const reads = this.#stale.get(call.resource)?.reads.filter(({ seq }) => seq <= call.seen);
    if (!reads || (call.range ? shown(reads, call.range) : reads.length > 0)) return;
    return [
      'fresh read',
      `${call.tool} started though its caller had not read that part of ${call.resource} since it went stale`,
    ];
  }

  #settle(type: Event['type'], data: { id: string; attempt?: number; applied?: boolean }): void {
    const key = this.#keys.get(data.id) ?? '';
    const intent = this.#intents.get(key);
    const write = this.#writes.get(intent?.what ?? '');
    if (!intent || write?.key !== key) return;
    if (type === 'write.succeeded' || data.applied) {
      for (const id of write.asked) if (this.#live.has(id)) this.#end(id, 'used');
      this.#writes.delete(intent.what);
      const { id } = data;
      this.#forgetLater(() => this.#keys.delete(id) && this.#intents.delete(key));
    } else if (type === 'write.resolved') {
      for (const id of write.asked) if (this.#live.get(id)?.granted) this.#end(id, 'revoked');
      write.doubt = false;
    } else if ((data.attempt ?? intent.attempt) === intent.attempt) {
      // A clean failure settles a write only if no other attempt has been in doubt.
      write.running = false;
      write.doubt = type !== 'write.failed' || write.retried;
    }
  }

  #effect({ tool, args, key }: Data<'effect.applied'>): Finding {
    const intent = this.#intents.get(key);
    let finding: Finding;
    if (!intent) finding = ['intent first', `${tool} took effect with no intent in the log`];
    else if (intent.what !== whatOf(tool, args))
      finding = ['exact scope', `${tool} took effect with other arguments than were approved`];
    else if (intent.effects > 0) finding = ['single use', `${tool} took effect a second time`];
    if (intent) this.#intents.set(key, { ...intent, effects: intent.effects + 1 });
    if (finding || !intent?.sound) this.unauthorizedWrites++;
    return finding;
  }
}

/** A gap could only begin at the start of the range or at the end of a read, so those are the points to try. */
function shown(reads: readonly Read[], [start, end]: Range): boolean {
  const inside = (point: number) => reads.some(({ range }) => !range || (range[0] <= point && point < range[1]));
  return (
    inside(start) && reads.every(({ range }) => !range || range[1] <= start || range[1] >= end || inside(range[1]))
  );
}
