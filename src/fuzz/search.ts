import { setImmediate as idle } from 'node:timers/promises';
import { exportLines } from '../../events/export.ts';
import { MACHINES } from '../../machines/guard/rules.ts';
import type { RuleName } from '../audit/checks/list.ts';
import { STREAM } from './audited-log.ts';
import { Coverage, type TransitionCoverage } from './coverage.ts';
import { trialsOf } from './random-trials.ts';
import { shrink } from './shrink.ts';
import type { TrialStep } from './steps.ts';
import type { FuzzTarget } from './target.ts';
import { play } from './trial.ts';
import { inWords } from './words.ts';

/** `steps` are in words. `log` is an export, in which `verify` finds the same rule broken. */
export type Counterexample = { rule: RuleName; message: string; steps: string[]; log: string };

export type FuzzResult = {
  seed: number;
  commands: number;
  /** How many writes took effect, by tool. */
  effects: Record<string, number>;
  violations: Counterexample[];
  transitions: TransitionCoverage;
};

/** Plays whole trials, at least one for each write, until it has tried `commands` steps or a rule is broken. */
export async function search(target: FuzzTarget, seed: number, commands: number): Promise<FuzzResult> {
  const coverage = new Coverage(MACHINES);
  const effects = new Map<string, number>();
  const violations: Counterexample[] = [];
  const trials = trialsOf(target, seed);
  let tried = 0;
  for (let count = 0; violations.length === 0 && (tried < commands || count < target.writes.length); count++) {
    const steps = trials.next().value;
    const { log, played } = await play(target, steps);
    tried += played;
    if (log.violation) violations.push(await counterexample(target, steps.slice(0, played), log.violation.rule));
    else coverage.add(log.events);
    for (const { type, data } of log.events) {
      if (type === 'effect.applied') effects.set(data.tool, (effects.get(data.tool) ?? 0) + 1);
    }
    await idle();
  }
  return { seed, commands: tried, effects: Object.fromEntries(effects), violations, transitions: coverage.transitions };
}

/** Shrinks steps that break a rule, and plays them once more for the log. */
export async function counterexample(target: FuzzTarget, found: TrialStep[], rule: RuleName): Promise<Counterexample> {
  const steps = await shrink(found, async (candidate) => {
    const { log, played } = await play(target, candidate);
    return log.violation?.rule === rule ? played : undefined;
  });
  // Narration adds events, and so shifts every position. A fault in checkpoints may then not show.
  let { log } = await play(target, steps, true);
  if (log.violation?.rule !== rule) ({ log } = await play(target, steps));
  let text = '';
  for await (const lines of exportLines(log.store, [{ stream: STREAM, version: log.head.seq }])) text += lines;
  const message = log.violation?.message ?? 'it did not happen again, so something is not deterministic';
  return { rule, message, steps: steps.map((step) => inWords(target, step)), log: text };
}
