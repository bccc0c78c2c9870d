import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { afterFile } from '../../once-per-file.ts';
import { freePort } from '../free-port.js';

// A test file starts each calendar server once, on loopback and from a folder of its own.

export const newUsername = (name) => `${name}-${randomUUID().slice(0, 8)}`;

/** `prepare` fills the folder, and gives the command that serves at `host`. */
export async function startServer(prepare) {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
  const host = `127.0.0.1:${await freePort()}`;
  const [command, ...args] = await prepare(folder, host);
  // When Cyrus stops, it ends its whole process group, and with it any other test file's Cyrus. So each server has a
  // group of its own. Ctrl-C does not reach that group, so it ends itself once the pipe from this process is closed.
  const child = spawn('sh', ['-c', '(read -r _ <&3; kill 0) & exec "$@" 3<&-', 'sh', command, ...args], {
    cwd: folder,
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  afterFile(async () => {
    child.stdio[3].destroy();
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  const origin = `http://${host}`;
  const answers = vi.waitFor(() => fetch(origin, { method: 'OPTIONS' }), { timeout: 90_000 });
  const end = await Promise.race([answers.then(() => undefined), exited]);
  if (end) throw new Error(`${command} ended at its start, with ${end[0] ?? end[1]}.`);
  return { origin, folder };
}
