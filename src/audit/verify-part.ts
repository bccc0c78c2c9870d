import { LogError, messageOf } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { MANIFEST, MANIFESTS } from '../../events/export.ts';
import { checkRows } from '../../events/reader.ts';
import { StreamHeads } from '../../events/stream-heads.ts';
import { type Fold, startFold } from '../../snapshots/fold.ts';
import { FORGET_EVERY_EVENTS, forgetSettled } from '../../snapshots/forget.ts';
import { withoutTelemetry } from '../../snapshots/run.ts';
import { Auditor } from './auditor.ts';
import { type Part, recordingOfPart } from './parts.ts';
import { addProblem, type LogProblem, noProblems, type Problems, problemOf } from './problems.ts';
import { type RuleEventNote, ruleEventNoteOf } from './rule-copies.ts';

/** What one part shows by itself, and what is needed of it for the checks that span streams. */
type VerifiedPart = Problems & {
  events: number;
  heads: Pick<StreamHeads, 'found' | 'expected'>;
  ruleEvents: RuleEventNote[];
  /** Whether an event has the hash that the user gave. */
  hasHead: boolean;
  erased?: Erased;
};

/** The events that were rewritten, the runs that were removed, and whether the user's head was erased. */
export type Erased = { events: number; removedRuns: number; head?: true };

/** `head` is a hash to look for. `onEnd` is given the state of the part's last stream. */
export async function verifyPart(
  part: Part,
  { head, onEnd }: { head?: string; onEnd?(last: Fold | undefined): void },
): Promise<VerifiedPart> {
  const heads = new StreamHeads();
  const result: VerifiedPart = { ...noProblems(), events: 0, heads, ruleEvents: [], hasHead: false };
  const report = (problem: LogProblem) => addProblem(result, problem);
  let current: StreamCheck | undefined;

  await checkRows(recordingOfPart(part), ({ row, event, problems }) => {
    if (row.stream !== current?.stream) current = new StreamCheck(row.stream, report);
    for (const problem of problems) report(problemOf(problem));
    heads.see(row, event);
    result.hasHead ||= row.hash === head;
    result.events++;
    if (!event) return;
    current.see(event);
    if (event.erased || event.type === 'content.erased') {
      result.erased ??= { events: 0, removedRuns: 0 };
      if (event.type !== 'content.erased') result.erased.events++;
      else if (event.data.how === 'removed') result.erased.removedRuns++;
      if (event.type === 'content.erased' && event.data.head.hash === head) result.erased.head = true;
    }
    const note = ruleEventNoteOf(event);
    if (note) result.ruleEvents.push(note);
  });

  onEnd?.(current?.fold);
  return result;
}

/** Checks one stream's transitions with its fold, and its safety rules with the auditor. */
class StreamCheck {
  readonly stream: string;
  readonly #report: (problem: LogProblem) => void;
  readonly #auditor = new Auditor();
  fold?: Fold;

  constructor(stream: string, report: (problem: LogProblem) => void) {
    this.stream = stream;
    this.#report = report;
  }

  see(event: Event): void {
    // After a step that its machine refuses, the state is unknown, so folding stops. The auditor carries on.
    if (!this.#passes(event, () => this.#apply(event))) this.fold = undefined;
    this.#passes(event, () => this.#auditor.see(event));
    for (const { rule, seq, message } of this.#auditor.violations.splice(0))
      this.#report({ stream: this.stream, seq, rule, message: `the rule "${rule}" is broken: ${message}` });
  }

  /** Only the order of events matters here, so what later steps cannot need is dropped, and memory stays bounded. */
  #apply(event: Event): void {
    if (event.type === MANIFEST && event.stream.startsWith(MANIFESTS)) return;
    if (event.seq === 1) this.fold = startFold(event);
    else this.fold?.apply(withoutTelemetry(event));
    const { run, episode, conversation } = this.fold ?? {};
    if (run) run.plan.length = 0;
    if (conversation && !episode && event.seq % FORGET_EVERY_EVENTS === 0) forgetSettled(conversation);
  }

  #passes(event: Event, check: () => void): boolean {
    try {
      check();
      return true;
    } catch (error) {
      const unexpected = () => new LogError(event, `it cannot be applied: ${messageOf(error)}`);
      this.#report(problemOf(error instanceof LogError ? error : unexpected()));
      return false;
    }
  }
}
