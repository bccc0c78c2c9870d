import { spawnSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';

/** The SDK waits four seconds for a process that does not exit. By then our own MCP client would have killed us. */
const GRACE_MS = 600;

/**
 * Ends a process that has not `exited` by itself. It ends its descendants too, since npx or a shell may wrap the
 * server.
 */
export async function endProcess(pid: number, exited: Promise<unknown>): Promise<void> {
  if (await Promise.race([exited.then(() => true), delay(GRACE_MS, false, { ref: false })])) return;
  if (process.platform === 'win32') return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  const tree = withDescendants(pid);
  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    for (const member of tree) sendSignal(member, name);
    // A wrapper may exit at once and leave its child running, so this waits for every process.
    const deadline = performance.now() + GRACE_MS;
    while (tree.some((member) => sendSignal(member, 0)) && performance.now() < deadline) await delay(20);
  }
}

function withDescendants(pid: number): number[] {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' });
  const rows = [...(stdout ?? '').matchAll(/(\d+) +(\d+)/g)];
  const tree = [pid];
  for (const parent of tree) for (const [, child, of] of rows) if (Number(of) === parent) tree.push(Number(child));
  return tree;
}

/** Returns false if the process no longer exists. Signal 0 only tests for that. */
function sendSignal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
