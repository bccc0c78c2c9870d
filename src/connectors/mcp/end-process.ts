import { spawn, spawnSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';

/** The SDK waits four seconds for a process that does not exit. By then our own MCP client would have killed us. */
const GRACE_MS = 600;

/**
 * Ends a process that has not `exited` by itself. It ends its descendants too, since npx or a shell may wrap the
 * server.
 */
export async function endProcess(pid: number, exited: Promise<unknown>): Promise<void> {
  if (await Promise.race([exited.then(() => true), delay(GRACE_MS, false, { ref: false })])) return;
  await endTree(pid);
}

/** Windows has no process groups. There, Node ends its children by itself when it exits. */
export const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/**
 * Takes charge of a process that was started as the leader of a new group, and gives the function that ends the group.
 * The group is also ended if we are killed: a small shell waits for its pipe from us to close.
 */
export function ownProcessGroup(leader: number): () => Promise<void> {
  if (!HAS_PROCESS_GROUPS) return () => endTree(leader);
  const watcher = spawn('/bin/sh', ['-c', `read _; kill -s KILL -- -${leader}`], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without the watcher, the group is still ended in every case but that one.
  watcher.on('error', () => {});
  return async () => {
    await endTree(-leader);
    watcher.kill('SIGKILL');
  };
}

/** Ends a process with its descendants. As for `kill`, a negative number stands for a whole group. */
async function endTree(pid: number): Promise<void> {
  if (!sendSignal(pid, 0)) return;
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
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='], { encoding: 'utf8' });
  const rows = [...(stdout ?? '').matchAll(/(\d+) +(\d+) +(\d+)/g)];
  const tree = new Set([pid]);
  for (const member of tree)
    for (const [, child, parent, group] of rows)
      if (Number(parent) === member || -Number(group) === member) tree.add(Number(child));
  return [...tree];
}

/** Returns false if the process no longer exists. Signal 0 only tests for that. */
function sendSignal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
