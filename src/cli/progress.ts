import yoctoSpinner from 'yocto-spinner';
import { climbOf } from '../../snapshots/ladder.ts';
import type { Run } from '../../snapshots/run.ts';
import type { RunSetup } from '../harness/run.ts';
import { counted, duration, visible } from './output.ts';

/** Shows a spinner on a terminal. A model is slow, so a line is also printed for each of its episodes. */
export function progressOf(
  run: Run,
  budgetMs = run.settings.batch?.adaptive?.budgetMs ?? Infinity,
): Pick<RunSetup, 'onRound' | 'onResult'> & { stop(): void } {
  const { batch, agent, regrade, judge, concurrency, levels } = run.settings;
  const total = batch?.adaptive ? batch.count : run.plan.length;
  // A ladder stops where it must, so it has neither a total nor an end that could be estimated.
  const done = () =>
    levels ? `${run.results.size} played, level ${climbOf(run).level} held` : `${run.results.size}/${total}`;
  const [doneBefore, startedAt] = [run.results.size, performance.now()];
  // The end is estimated whenever an episode finishes. In between, the time left counts down.
  let endsAt = 0;
  function estimateEnd(): void {
    const elapsedMs = performance.now() - startedAt;
    const counts = { finished: run.results.size - doneBefore, remaining: total - run.results.size };
    const leftMs = timeLeftMs({ ...counts, concurrency: regrade ? 1 : concurrency, elapsedMs });
    endsAt = startedAt + Math.min(elapsedMs + leftMs, budgetMs);
  }
  function timeLeft(): string {
    const ms = endsAt - performance.now();
    return ms > 0 && !levels ? `; about ${duration(ms)} left` : '';
  }
  const spinner = process.stderr.isTTY ? yoctoSpinner({ text: done(), handleSignals: false }).start() : undefined;
  const slow = judge !== undefined || (agent.kind === 'model' && !regrade);
  if (slow && !spinner)
    console.error(`Run ${run.id}: ${visible(agent.name)}, ${levels ? 'at most ' : ''}${counted(total, 'episode')}`);
  let shownAt = 0;
  return {
    onRound(id, round) {
      if (spinner) spinner.text = `${done()}  ${id}, round ${round + 1}${timeLeft()}`;
    },
    onResult({ id, verdict, calls }) {
      estimateEnd();
      if (slow) {
        spinner?.clear();
        console.error(`${done()}  ${id} ${verdict} after ${counted(calls.length, 'round')}${timeLeft()}`);
      }
      if (spinner && (slow || performance.now() - shownAt > 100)) {
        shownAt = performance.now();
        spinner.text = done() + timeLeft();
      }
    },
    stop: () => spinner?.stop(),
  };
}

type Pace = { finished: number; remaining: number; concurrency: number; elapsedMs: number };

/** At the pace so far, just as an episode has finished. The other episodes in play are taken to be half done. */
export function timeLeftMs({ finished, remaining, concurrency, elapsedMs }: Pace): number {
  const begun = Math.min(concurrency - 1, remaining) / 2;
  return (elapsedMs / (finished + begun)) * (remaining - begun);
}
