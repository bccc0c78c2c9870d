import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { scratchFolder } from '../events/locations.ts';
import { runWarm } from './warm-command.ts';

export const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

/** Node never loads a user's module twice, and an MCP server takes over its process. */
const needsNewProcess = ([command, next, ...rest]) =>
  [next, ...rest].includes('--world') || command === 'serve' || (command === 'mcp' && next !== 'setup');

/**
 * The built command, in a folder of its own. `interlock` and `run` give its outcome, from a process that is used again.
 * `start` gives a new process, for a test that needs its input, a signal, or a setting that Node reads only at its start.
 */
export function workspace() {
  const folder = scratchFolder();
  const { INTERLOCK_STORE, INTERLOCK_API_KEY, FORCE_COLOR, ...inherited } = process.env;
  const settings = (env) => ({ cwd: folder, env: { ...inherited, NO_COLOR: '1', ...env } });

  function start(args, env = {}) {
    const child = spawn(process.execPath, [MAIN, ...args], settings(env));
    onTestFinished(() => void child.kill('SIGKILL'));
    let stdout = '';
    let stderr = '';
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
    const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, stdout, stderr })));
    return { child, ended };
  }

  const run = (args, env = {}) =>
    needsNewProcess(args) ? start(args, env).ended : runWarm(MAIN, { args: args.map(String), ...settings(env) });
  const interlock = (...args) => run(args);
  const json = async (...args) => JSON.parse((await interlock(...args, '--json')).stdout);
  return { folder, start, run, interlock, json };
}
