import { isErasedScope } from '../../../events/erased.ts';
import type { Event } from '../../../events/event.ts';
import type { ApprovalRequest, WriteCall } from '../../../events/guard-events.ts';
import { type Json, type JsonObject, scopeText } from '../../../events/json.ts';
import { forEachEvent } from '../../../events/reader.ts';
import type { Recording } from '../../../events/recording.ts';
import { conversationStream } from '../../../events/streams.ts';
import { bindingOf, subjectOf } from '../../../machines/guard/binding.ts';
import { wholeBefore } from '../../../machines/rules/verdict.ts';

/** Where and when something was recorded. */
type LogPosition = { stream: string; seq: number; at: number };

/** One write that an agent wanted to make, with all that became of it. Its retries and renewed requests are part of it. */
export type PastWrite = LogPosition & {
  tool: string;
  args: JsonObject;
  before?: Json;
  dryRun?: true;
  needsApproval: boolean;
  /** A person `granted` or `rejected` it, or a rule `allowed` or `denied` it. A revoked grant counts as rejected. */
  was: 'granted' | 'rejected' | 'allowed' | 'denied' | 'undecided' | 'free';
  /** Who rejected it, and why. */
  by?: string;
  reason?: string;
  /** Left out if it never started. */
  outcome?: 'succeeded' | 'failed' | 'unknown';
};

export type PastRead = LogPosition & { read: { tool: string; args: JsonObject }; failed: boolean; mayShow?: string[] };

/** A person returned the rule of this name to its start. */
export type PastReset = LogPosition & { reset: string };

export type CallHistory = {
  /** In the order of time. */
  steps: (PastRead | PastWrite | PastReset)[];
  /** The streams that have a gate, and so hear each other. */
  connectors: Set<string>;
  /** How many calls are not among the steps. No rule can be tried on a call whose arguments were erased. */
  erased: { reads: number; writes: number };
};

export const emptyHistory = (): CallHistory => ({ steps: [], connectors: new Set(), erased: { reads: 0, writes: 0 } });

export const writesIn = ({ steps }: CallHistory): PastWrite[] => steps.filter((step) => 'was' in step);

export async function historyOf(recording: Recording): Promise<CallHistory> {
  const history = emptyHistory();
  let reader: StreamReader | undefined;
  await forEachEvent(recording, (event) => {
    if (reader?.stream !== event.stream) reader = new StreamReader(event.stream, history);
    reader.see(event);
  });
  for (const step of history.steps.filter(wasErased)) history.erased['read' in step ? 'reads' : 'writes']++;
  history.steps = history.steps.filter((step) => !wasErased(step)).sort((a, b) => a.at - b.at);
  // Only its writes show that a conversation is a connector. One that has only read, such as a vault, may well be one.
  const writing = new Set(writesIn(history).map(({ stream }) => stream));
  for (const { stream } of history.steps)
    if (stream.startsWith(conversationStream('')) && !writing.has(stream)) history.connectors.add(stream);
  return history;
}

const wasErased = (step: CallHistory['steps'][number]): boolean =>
  !('reset' in step) && isErasedScope(scopeText(('read' in step ? step.read : step).args));

/** A call with one of these refusals lacked only an approval, which a rule could have given. */
const UNAPPROVED = ['approval_required', 'scope_mismatch', 'too_many_pending'];

class StreamReader {
  readonly stream: string;
  readonly #history: CallHistory;
  /** The newest write of each subject, and each write by its own id and the ids of its approvals. */
  readonly #bySubject = new Map<string, PastWrite>();
  readonly #byId = new Map<string, PastWrite>();
  #at = -Infinity;

  constructor(stream: string, history: CallHistory) {
    this.stream = stream;
    this.#history = history;
  }

  see({ type, data, seq, at }: Event): void {
    // A clock that was set back must not change the order of the calls.
    this.#at = Math.max(this.#at, at);
    const place = { stream: this.stream, seq, at: this.#at };
    const change = (id: string, fields: Partial<PastWrite>) => Object.assign(this.#byId.get(id) ?? {}, fields);
    switch (type) {
      case 'read.succeeded':
      case 'read.failed': {
        const { tool, args } = data.call;
        this.#history.steps.push({
          ...place,
          read: { tool, args },
          failed: type === 'read.failed',
          mayShow: data.mayShow,
        });
        break;
      }
      case 'rules.reset':
        this.#history.steps.push({ ...place, reset: data.name });
        break;
      case 'connector.checked':
        this.#history.connectors.add(this.stream);
        break;
      case 'approval.requested':
        this.#byId.set(data.id, Object.assign(this.#writeOf(data, place), { was: 'undecided' }));
        break;
      case 'approval.granted':
        change(data.id, { was: data.rule ? 'allowed' : 'granted' });
        break;
      case 'approval.rejected':
      case 'approval.revoked':
        if (type === 'approval.rejected' || data.objection)
          change(data.id, { was: 'rejected', by: data.by, reason: data.reason });
        break;
      case 'input.refused':
        if (data.request) this.#writeOf(data.request, place).was = 'denied';
        break;
      case 'write.refused':
        if (data.rule) this.#writeOf(data.call, place).was = 'denied';
        else if (UNAPPROVED.includes(data.code)) this.#writeOf(data.call, place);
        break;
      case 'write.started':
      case 'write.rehearsed': {
        const id = 'id' in data ? data.id : '';
        const write = this.#byId.get(data.approval ?? '') ?? this.#byId.get(id) ?? this.#writeOf(data.call, place);
        write.outcome = id ? 'unknown' : 'succeeded';
        if (id) this.#byId.set(id, write);
        break;
      }
      case 'write.succeeded':
      case 'write.failed':
        change(data.id, { outcome: type === 'write.failed' ? 'failed' : 'succeeded' });
        break;
      case 'write.resolved':
        change(data.id, { outcome: data.applied ? 'succeeded' : 'failed' });
    }
  }

  /** The write that a request or a call goes on with. After a success or a person's no, it begins a new one. */
  #writeOf(asked: ApprovalRequest | WriteCall, place: LogPosition): PastWrite {
    const subject = subjectOf(bindingOf(asked));
    const { tool, dryRun } = asked;
    const earlier = this.#bySubject.get(subject);
    if (earlier && earlier.was !== 'rejected' && earlier.outcome !== 'succeeded' && earlier.dryRun === dryRun) {
      if ('scope' in asked) earlier.before ??= wholeBefore(asked.preview);
      return earlier;
    }
    const details =
      'scope' in asked
        ? { args: asked.scope, before: wholeBefore(asked.preview), needsApproval: true }
        : { args: asked.args, before: asked.before, needsApproval: asked.needsApproval };
    const write: PastWrite = { ...place, tool, dryRun, ...details, was: details.needsApproval ? 'undecided' : 'free' };
    if (dryRun || ('gated' in asked && asked.gated)) this.#history.connectors.add(this.stream);
    this.#bySubject.set(subject, write);
    this.#history.steps.push(write);
    return write;
  }
}
