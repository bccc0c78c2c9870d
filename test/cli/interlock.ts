import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { bundled } from '../bundled.js';
import { scratchFolder } from '../events/locations.ts';
import { MAIN, startWarm } from './warm-command.ts';

export { MAIN };

/** Node's arguments for the command in a new process. A world imports the package, and must share the command's modules. */
export const nodeArgs = (...args) => [args.includes('--world') ? MAIN : bundled('dist/src/cli/main.js'), ...args];

const DOCS = fileURLToPath(new URL('../../docs/', import.meta.url));

/** Node never loads a module twice, so a world that a test has written, and may change, needs a new process. */
function hasOwnWorld(args) {
  const world = args.includes('--world') ? args[args.indexOf('--world') + 1] : 'assistant';
  return world !== 'assistant' && !world?.startsWith(DOCS);
}

/**
 * The built command, in a folder of its own. `interlock` and `run` give its outcome, from a process that is used again.
 * `start` gives a new process, for a test that signals it or talks to it while it runs.
 */
export function workspace() {
  const folder = scratchFolder();
  const { INTERLOCK_STORE, INTERLOCK_API_KEY, FORCE_COLOR, ...inherited } = process.env;
  const settings = (env) => ({ cwd: folder, env: { ...inherited, NO_COLOR: '1', ...env } });

  function start(args, env = {}) {
    const child = spawn(process.execPath, nodeArgs(...args), settings(env));
    onTestFinished(() => void child.kill('SIGKILL'));
    let stdout = '';
    let stderr = '';
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
    const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, stdout, stderr })));
    return { child, ended };
  }

  /** With `typed`, that text is the whole of the command's input. */
  function run(args, env = {}, typed = undefined) {
    if (hasOwnWorld(args) || args[0] === 'serve') {
      const { child, ended } = start(args, env);
      if (typed !== undefined) child.stdin.end(typed);
      return ended;
    }
    const { write, ended } = startWarm(args, settings(env));
    if (typed !== undefined) for (const message of [typed, false]) write(message);
    return ended;
  }

  const interlock = (...args) => run(args);
  const json = async (...args) => JSON.parse((await interlock(...args, '--json')).stdout);
  /** Like `start`, in a process that is used again if the command ends cleanly. */
  const warm = (args) => startWarm(args, settings());
  return { folder, start, warm, run, interlock, json };
}
