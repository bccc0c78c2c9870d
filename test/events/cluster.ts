import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { lacking, scratchFolder } from './locations.ts';

const VERSIONS = '/usr/lib/postgresql';

/** Neither PostgreSQL nor PgBouncer runs as root. */
export function serverUser() {
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
}

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** A PostgreSQL server for one test to crash. */
export async function startCluster(context, settings) {
  if (!existsSync(VERSIONS)) lacking(context, "Debian's postgresql package");
  const bin = join(VERSIONS, readdirSync(VERSIONS).sort().at(-1), 'bin');
  const folder = scratchFolder();
  const user = serverUser();
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (command, ...args) =>
    promisify(execFile)(join(bin, command), ['-D', folder, ...args], { ...user, cwd: folder });

  const port = await freePort();
  const start = () => run('pg_ctl', '-l', 'log', '-o', `-h 127.0.0.1 -p ${port} -k '' ${settings}`, 'start');
  const crash = () => run('pg_ctl', '-m', 'immediate', 'stop');
  await run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  await start();
  onTestFinished(async () => void (await crash()));
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, start, crash };
}
