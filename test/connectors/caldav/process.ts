import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { afterFile } from '../../once-per-file.ts';

// A test file starts each calendar server once, on loopback and from a folder of its own.

export const newUsername = (name) => `${name}-${randomUUID().slice(0, 8)}`;

/** `prepare` fills the folder, and gives the command that serves at `host`. */
export async function startServer(prepare) {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
  const placeholder = createServer();
  await once(placeholder.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${placeholder.address().port}`;
  await once(placeholder.close(), 'close');

  const [command, ...args] = await prepare(folder, host);
  const child = spawn(command, args, { cwd: folder, stdio: 'ignore' });
  const exited = once(child, 'exit');
  afterFile(async () => {
    child.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  const origin = `http://${host}`;
  await vi.waitFor(() => fetch(origin, { method: 'OPTIONS' }), { timeout: 30_000 });
  return { origin, folder };
}
