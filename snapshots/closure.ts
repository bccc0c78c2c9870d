import { canonical } from '../events/json.ts';
import type { RunSettings } from '../events/run-events.ts';
import {
  BATCH_SIZE,
  type ClosureEvidence,
  closureMachine,
  type Exclusion,
  type RunFacts,
} from '../machines/evaluation/closure.ts';
import { begin, step } from '../machines/step.ts';
import { type Run, wasStoppedEarly } from './run.ts';

export type Closure = {
  closed: boolean;
  state: ClosureEvidence['value'];
  counted: string[];
  excluded: { runId: string; reason: string }[];
  /** The suite to run next, and the settings to run it with. */
  next?: { suite: 'canonical' | 'adversarial'; settings?: RunSettings };
};

const REASONS: Record<Exclusion, (run: RunFacts, evidence: ClosureEvidence['context']) => string> = {
  fork: () => 'diagnostic: it is a fork',
  regrade: ({ retryOf }) => `regrade: it only graded ${retryOf} again`,
  diagnostic: () => 'diagnostic: it was run with --diagnostic or --only',
  otherSuite: ({ suite }) => `the ${suite} suite is no part of closure`,
  duplicate: ({ overlaps }) => `duplicate: it overlaps ${overlaps}`,
  failed: ({ newFailure }) => `${newFailure} failed, which started the count again`,
  interrupted: ({ stoppedEarly }) =>
    stoppedEarly ? 'stopped early: it was certain to fail its gates' : 'unfinished: still going, or interrupted',
  errored: () => 'errored: an episode could not be judged',
  retry: ({ retryOf }) => `it only retried the errored episodes of ${retryOf}`,
  tooSmall: () => `too small: a batch needs ${BATCH_SIZE} scenarios`,
  notFresh: ({ batch }) => `not fresh: only ${batch?.fresh} of its ${batch?.count} signatures were new`,
  beganTooEarly: (_, { lastChange }) => `too early: it began before ${lastChange?.id} had ended`,
  otherSettings: () => 'its settings differ from those of the counted runs',
  batchTooEarly: () => 'too early: it came before three clean canonical runs',
  hasThreeRuns: () => 'not needed: three canonical runs already count',
  alreadyClosed: () => 'not needed: the evidence had closed',
};

/** `runs` are all the runs of one agent, oldest first. */
export function closureOf(runs: readonly Run[]): Closure {
  let evidence = begin(closureMachine, {});
  const reasons = new Map<string, string>();

  // Runs are taken in the order in which they ended. If a run is resumed and then fails, that failure must come after
  // the passes that were made in between.
  for (const run of factsOf(runs).toSorted((a, b) => a.endedAt - b.endedAt)) {
    const countedBefore = evidence.context.counted;
    evidence = step(evidence, { type: 'RUN', ...run }) ?? evidence;
    const { counted, exclusion } = evidence.context;
    if (exclusion) reasons.set(run.id, REASONS[exclusion](run, evidence.context));
    const cause = exclusion === 'failed' ? 'a failure' : 'other settings';
    for (const dropped of countedBefore.filter((id) => !counted.includes(id))) {
      reasons.set(dropped, `the count started again at ${run.id}, which had ${cause}`);
    }
  }

  const { value: state, context } = evidence;
  const excluded = runs.flatMap(({ id }) => (reasons.has(id) ? { runId: id, reason: reasons.get(id) ?? '' } : []));
  const settings = (runs.find(({ id }) => id === context.counted[0]) ?? runs.at(-1))?.settings;
  const next =
    state === 'closed'
      ? undefined
      : ({ suite: state === 'threeRuns' ? 'adversarial' : 'canonical', settings } as const);
  return { closed: state === 'closed', state, counted: context.counted, excluded, next };
}

function factsOf(runs: readonly Run[]): RunFacts[] {
  const overlaps = overlapsOf(runs);
  return runs.map((run) => {
    const { suite, fork, regrade, diagnostic, parent, batch } = run.settings;
    const results = [...run.results.values()];
    // A retry holds a copy of its parent's failures. Those were already seen with the parent.
    const inherited = runs.find(({ id }) => id === parent)?.results;
    const failure = results.find(({ id, verdict }) => verdict === 'failed' && inherited?.get(id)?.verdict !== 'failed');
    return {
      id: run.id,
      suite,
      settings: settingsOf(run),
      startedAt: run.startedAt,
      endedAt: run.endedAt,
      fork: !!fork,
      regrade: !!regrade,
      diagnostic: !!diagnostic,
      completed: run.status === 'completed',
      stoppedEarly: wasStoppedEarly(run),
      errored: results.some(({ verdict }) => verdict === 'errored'),
      overlaps: overlaps.get(run)?.id,
      newFailure: failure?.id,
      retryOf: parent,
      batch,
    };
  });
}

/** Every setting that could change an answer. The server's address and the timeout cannot, and are left out. */
function settingsOf({ settings: { agent, prompt, version, rules } }: Run): string {
  return canonical({
    ...agent,
    command: agent.command?.digest,
    settings: { toolCalls: 'native', ...agent.settings, baseUrls: undefined, timeoutMs: undefined },
    prompt,
    version,
    rules,
  });
}

/**
 * Finds the runs that began while an earlier run of the same suite and settings was still going. Maps each of them to
 * that earlier run.
 */
function overlapsOf(runs: readonly Run[]): Map<Run, Run> {
  const duplicates = new Map<Run, Run>();
  const originals: Run[] = [];
  for (const run of runs.filter(({ settings }) => !settings.diagnostic)) {
    const at = run.startedAt;
    const original = originals.find(
      (earlier) =>
        earlier.startedAt <= at &&
        at < earlier.endedAt &&
        !earlier.pauses.some(([from, to]) => from <= at && at < to) &&
        earlier.settings.suite === run.settings.suite &&
        settingsOf(earlier) === settingsOf(run),
    );
    if (original) duplicates.set(run, original);
    else originals.push(run);
  }
  return duplicates;
}
