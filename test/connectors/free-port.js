import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

const given = new Set();

/**
 * A port for a server that binds it only later. It lies below those that the system gives out by itself, since any
 * other test's listener or connection could take one of those in the meantime.
 */
export async function freePort() {
  for (;;) {
    const port = randomInt(12_000, 32_000);
    if (given.has(port)) continue;
    given.add(port);
    const probe = createServer().listen(port, '127.0.0.1');
    if (!(await once(probe, 'listening').catch(() => false))) continue;
    await once(probe.close(), 'close');
    return port;
  }
}
