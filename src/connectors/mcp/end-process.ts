import { spawnSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';

/** The SDK takes four seconds over a stubborn process, by when our own client has killed us. */
const GRACE_MS = 600;

/** Ends a process that has not `left` by itself, and those under it, since npx or a shell may only wrap the server. */
export async function endProcess(pid: number, left: Promise<unknown>): Promise<void> {
  if (await Promise.race([left.then(() => true), delay(GRACE_MS, false, { ref: false })])) return;
  if (process.platform === 'win32') return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  const family = familyOf(pid);
  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    for (const member of family) signalled(member, name);
    // A wrapper may go at once and leave its child, so each one is watched.
    const deadline = performance.now() + GRACE_MS;
    while (family.some((member) => signalled(member, 0)) && performance.now() < deadline) await delay(20);
  }
}

function familyOf(pid: number): number[] {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' });
  const rows = [...(stdout ?? '').matchAll(/(\d+) +(\d+)/g)];
  const family = [pid];
  for (const parent of family) for (const [, child, of] of rows) if (Number(of) === parent) family.push(Number(child));
  return family;
}

/** False if the process has gone. */
function signalled(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
