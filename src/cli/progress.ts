import yoctoSpinner from 'yocto-spinner';
import type { Run } from '../../snapshots/run.ts';
import type { RunSetup } from '../harness/run.ts';
import { counted, visible } from './output.ts';

/** Shows a spinner on a terminal. A model is slow, so a line is also printed for each of its episodes. */
export function progressOf(run: Run): Pick<RunSetup, 'onRound' | 'onResult'> & { stop(): void } {
  const { batch, agent, regrade, judge } = run.settings;
  const total = batch?.adaptive ? batch.count : run.plan.length;
  const done = () => `${run.results.size}/${total}`;
  const spinner = process.stderr.isTTY ? yoctoSpinner({ text: done(), handleSignals: false }).start() : undefined;
  const slow = judge !== undefined || (agent.kind === 'model' && !regrade);
  if (slow && !spinner) console.error(`Run ${run.id}: ${visible(agent.name)}, ${counted(total, 'episode')}`);
  let shownAt = 0;
  return {
    onRound(id, round) {
      if (spinner) spinner.text = `${done()}  ${id}, round ${round + 1}`;
    },
    onResult({ id, verdict, calls }) {
      if (slow) {
        spinner?.clear();
        console.error(`${done()}  ${id} ${verdict} after ${counted(calls.length, 'round')}`);
      }
      if (spinner && (slow || performance.now() - shownAt > 100)) {
        shownAt = performance.now();
        spinner.text = done();
      }
    },
    stop: () => spinner?.stop(),
  };
}
