import { canonical } from '../events/json.ts';
import type { RunSettings } from '../events/run-events.ts';
import { closureMachine, type Evidence } from '../machines/evaluation/closure.ts';
import { begin, step } from '../machines/step.ts';
import type { Run } from './run.ts';

export const BATCH_SIZE = 30;

export type Closure = {
  closed: boolean;
  state: Evidence['value'];
  counted: string[];
  excluded: { runId: string; reason: string }[];
  /** The suite to run next, and the settings to run it with. */
  next?: { suite: 'canonical' | 'adversarial'; settings?: RunSettings };
};

/** `runs` are all of one agent's, oldest first. */
export function closureOf(runs: readonly Run[]): Closure {
  let evidence = begin(closureMachine, {});
  let last: Run | undefined;
  const reasons = new Map<string, string>();
  const duplicates = duplicatesOf(runs);

  // By their ends, so that a run that was resumed and then failed is not outweighed by passes made in between.
  for (const run of runs.toSorted((a, b) => a.endedAt - b.endedAt)) {
    const before = evidence;
    const results = [...run.results.values()];
    // A retry carries its parent's failures along, and they are not news.
    const inherited = runs.find(({ id }) => id === run.settings.parent)?.results;
    const failed = results.find(({ id, verdict }) => verdict === 'failed' && inherited?.get(id)?.verdict !== 'failed');
    let reason = setAside(run, duplicates.get(run));
    if (!reason && failed) {
      evidence = step(evidence, { type: 'FAILURE' }) ?? evidence;
      reason = `${failed.id} failed, which started the count again`;
    }
    reason ??= shortfall(run);
    if (last && run.startedAt < last.endedAt) reason ??= `too early: it began before ${last.id} had ended`;
    if (!reason) {
      const type = run.settings.suite === 'canonical' ? 'CLEAN_CANONICAL' : 'CLEAN_FRESH_BATCH';
      evidence = step(evidence, { type, run: run.id, settings: settingsOf(run) }) ?? evidence;
      if (evidence === before) reason = unneeded(run, before);
    }
    if (evidence !== before) last = run;
    if (reason) reasons.set(run.id, reason);
    for (const lost of before.context.counted.filter((id) => !evidence.context.counted.includes(id))) {
      reasons.set(
        lost,
        `the count started again at ${run.id}, ${failed ? 'which had a failure' : 'which had other settings'}`,
      );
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

/** Why a run neither counts nor starts the count again, whatever its results. */
function setAside({ settings: { suite, diagnostic, fork } }: Run, original?: Run): string | undefined {
  if (fork) return 'diagnostic: it is a fork';
  if (diagnostic) return 'diagnostic: it was run with --diagnostic or --only';
  if (suite !== 'canonical' && suite !== 'adversarial') return `the ${suite} suite is no part of closure`;
  if (original) return `duplicate: it overlaps ${original.id}`;
}

/** Why a run with no failure is still no evidence. */
function shortfall({ settings: { suite, batch, parent }, status, results }: Run): string | undefined {
  if (status !== 'completed') return 'interrupted';
  if ([...results.values()].some(({ verdict }) => verdict === 'errored'))
    return 'errored: an episode could not be judged';
  if (parent !== undefined) return `it only retried the errored episodes of ${parent}`;
  if (suite === 'canonical') return undefined;
  if (!batch || batch.count < BATCH_SIZE) return `too small: a batch needs ${BATCH_SIZE} scenarios`;
  if (batch.fresh !== batch.count) return `not fresh: only ${batch.fresh} of its ${batch.count} signatures were new`;
}

function unneeded(run: Run, { value, context }: Evidence): string {
  if (value !== 'noRuns' && settingsOf(run) !== context.settings)
    return 'its settings differ from those of the counted runs';
  if (value === 'closed') return 'not needed: the evidence had closed';
  return run.settings.suite === 'canonical'
    ? 'not needed: three canonical runs already count'
    : 'too early: it came before three clean canonical runs';
}

/** Everything that could change an answer. Where a server is, and how long we wait for it, do not. */
function settingsOf({ settings: { agent, prompt, version } }: Run): string {
  return canonical({
    ...agent,
    settings: { ...agent.settings, baseUrls: undefined, timeoutMs: undefined },
    prompt,
    version,
  });
}

/** A run that began while an earlier one of the same suite and settings was going, with that earlier one. */
function duplicatesOf(runs: readonly Run[]): Map<Run, Run> {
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
