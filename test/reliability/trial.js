import { fork } from 'node:child_process';
import { on, once } from 'node:events';
import { text } from 'node:stream/consumers';
import { bundled } from '../bundled.js';
import { journalsOf } from './journal.js';

export const numbers = (length) => Array.from({ length }, (_, index) => index);

/** One conversation in the store at `location`, with its journals in `folder`. */
export function newTrial(location, folder, conversation = 'c1') {
  const place = { location, folder, conversation };
  const journals = journalsOf(place);
  let lives = 0;

  /**
   * Starts a process that does the jobs `from` to `to`. In the last one it kills itself at the point `dieAt`, or waits
   * at `pauseAt`. It speaks once it has passed `tellAfter` points, and waits whenever the store throws.
   */
  function start(plan) {
    const child = fork(bundled('test/reliability/worker.js'), [JSON.stringify({ ...place, life: lives++, ...plan })], {
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      timeout: 55_000,
    });
    const messages = on(child, 'message');
    const ended = Promise.all([once(child, 'exit'), text(child.stderr)]).then(([[code, signal], stderr]) => {
      if (code === 0) return 'finished';
      return signal === 'SIGKILL' ? 'killed' : `ended with ${signal ?? code}: ${stderr}`;
    });
    return {
      pid: child.pid,
      ended,
      /** Its next message, or else how it ended. */
      next: () => Promise.race([messages.next().then(({ value }) => value[0]), ended]),
      resume: () => child.send('go'),
      kill: () => child.kill('SIGKILL'),
    };
  }

  /** A restart repeats the last finished job too, as an agent that missed the answer would. */
  const restart = (plan) => start({ from: journals.answers.all().at(-1)?.job, ...plan });

  return { ...place, ...journals, start, restart };
}
