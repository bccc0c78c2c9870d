import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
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
 * The group is also ended if we are killed.
 */
export function ownProcessGroup(leader: number): () => Promise<void> {
  if (!HAS_PROCESS_GROUPS) return () => endTree(leader);
  ownedGroups.add(-leader);
  tellWatcher();
  return async () => {
    await endTree(-leader);
    ownedGroups.delete(-leader);
    tellWatcher();
  };
}

const ownedGroups = new Set<number>();
let watcher: ChildProcess | undefined;

/** The watcher is a shell that outlives us. When its pipe from us closes, it kills the groups on the last line. */
function tellWatcher(): void {
  if (!watcher) {
    const script = 'while read line; do groups=$line; done; kill -s KILL -- $groups';
    watcher = spawn('/bin/sh', ['-c', script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
    // Without the watcher, groups are still ended whenever we stop by ourselves.
    for (const part of [watcher, watcher.stdin]) part?.on('error', () => {});
    watcher.unref();
  }
  watcher.stdin?.write(`${[...ownedGroups].join(' ')}\n`);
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
