import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { scratchFolder } from '../events/locations.ts';

export const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

/** The built command, in a folder of its own. `start` gives the process, and `interlock` its outcome. */
export function workspace() {
  const folder = scratchFolder();
  const { INTERLOCK_STORE, INTERLOCK_API_KEY, FORCE_COLOR, ...inherited } = process.env;

  function start(args, env = {}) {
    const child = spawn(process.execPath, [MAIN, ...args], {
      cwd: folder,
      env: { ...inherited, NO_COLOR: '1', ...env },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    let stdout = '';
    let stderr = '';
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
    const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, stdout, stderr })));
    return { child, ended };
  }

  const interlock = (...args) => start(args).ended;
  const json = async (...args) => JSON.parse((await interlock(...args, '--json')).stdout);
  return { folder, start, interlock, json };
}
