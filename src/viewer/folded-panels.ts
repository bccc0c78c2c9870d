import { LogError } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { sameJson } from '../../events/json.ts';
import { RULE_PARTS } from '../charts/rules.ts';
import type { Frame, Trace } from '../charts/trace.ts';
import { focusOf, type ScopeView, sideBySide, startedBy } from './scopes.ts';
import { type StateLine, StateLines } from './states.ts';

/** What the panels show of the machines, for every event from `frames[0].seq` to `frames.at(-1).seq`. */
export type Folded = {
  frames: Frame[];
  states: StateLine[];
  scopes: ScopeView[];
  /** The event after those, if no machine accepts it. A fuzzer's counterexample may hold one. */
  illegal?: { seq: number; problem: string };
};

export const NOT_FOLDED: Folded = { frames: [], states: [], scopes: [] };

/** The keys of these machines' instances hold a whole scope. */
const LONG_KEYED = ['write', 'request'];

/** Folds events one at a time, and notes after each what every panel shows. */
export class FoldedPanels {
  readonly #states = new StateLines();
  readonly folded: Folded = { frames: [], states: this.#states.lines, scopes: [] };
  readonly #shortKeys = new Map<string, string>();
  readonly #trace: Trace;
  readonly #zone?: string;

  /** `zone` is that of an episode's world. */
  constructor(trace: Trace, zone?: string) {
    this.#trace = trace;
    this.#zone = zone;
    this.#noteFrame(trace.opening);
  }

  see(event: Event): void {
    if (this.folded.illegal) return;
    try {
      this.#noteFrame(this.#trace.next(event));
    } catch (error) {
      if (!(error instanceof LogError)) throw error;
      this.folded.illegal = { seq: error.seq, problem: error.problem };
      return;
    }
    this.noteScope(event);
  }

  /** Call this alone for the event that the trace opened at, once what that event names has been loaded. */
  noteScope(event: Event): void {
    const { conversation } = this.#trace.fold;
    const focus = focusOf(event, conversation);
    if (!focus) return;
    const [approval, write] = Object.entries({ approval: focus.approval?.context.id, write: startedBy(focus) }).map(
      ([machine, key]) => (key === undefined ? undefined : this.#states.read(conversation, machine, key)),
    );
    const scope = { ...sideBySide(focus, this.#zone), approval, write };
    const last = this.folded.scopes.at(-1);
    // The outcome of a write goes on showing the same fields. A second refusal of one call is a new attempt.
    if (last && !('call' in event.data) && sameJson({ ...scope, from: last.from }, last)) return;
    this.folded.scopes.push({ ...scope, from: event.seq });
  }

  #noteFrame(frame: Frame): void {
    this.#states.see(frame, this.#trace.fold);
    const { seq, steps, refused } = frame;
    const drawn = steps.filter(({ machine }) => machine !== 'episode' && !RULE_PARTS.includes(machine));
    this.folded.frames.push({
      seq,
      steps: drawn.map((step) => this.#withShortKey(step)),
      refused: refused && this.#withShortKey(refused),
    });
  }

  /** As `mail_send #2`. */
  #withShortKey<T extends { machine: string; instance: string }>(step: T): T {
    if (!LONG_KEYED.includes(step.machine)) return step;
    const [tool, ...rest] = step.instance.split('\n');
    const subject = `${tool}\n${rest.at(-1)}`;
    const instance = this.#shortKeys.get(subject) ?? `${tool} #${this.#shortKeys.size + 1}`;
    this.#shortKeys.set(subject, instance);
    return { ...step, instance };
  }
}
