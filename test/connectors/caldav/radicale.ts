import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { lacking } from '../../events/locations.ts';
import { oncePerFile } from '../../once-per-file.ts';
import { clientOf, PASSWORD } from './client.ts';
import { newUsername, startServer } from './process.ts';

/** A loopback server that is closed after the test. */
export async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(() => void close());
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

const started = oncePerFile(start);

function start() {
  if (!process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, 'radicale')))) return null;
  return startServer((folder, host) => {
    writeFileSync(join(folder, 'users'), `dana:${PASSWORD}\n`);
    const settings = [
      `[server]\nhosts = ${host}`,
      `[auth]\ntype = htpasswd\nhtpasswd_filename = ${join(folder, 'users')}\nhtpasswd_encryption = plain\ndelay = 0`,
      `[storage]\nfilesystem_folder = ${join(folder, 'data')}`,
    ];
    writeFileSync(join(folder, 'config'), settings.join('\n'));
    return ['radicale', '--config', join(folder, 'config')];
  });
}

/** A new calendar on this file's Radicale, and a second client of it. */
export async function freshCalendar(context, username = 'dana') {
  const server = await started();
  if (!server) return lacking(context, 'radicale on PATH');
  if (username !== 'dana') appendFileSync(join(server.folder, 'users'), `${username}:${PASSWORD}\n`);
  const name = randomUUID();
  const client = clientOf(server.origin, `/${username}/${name}/`, username);
  await client.make(name);
  return { ...client, name, folder: join(server.folder, 'data', 'collection-root', username, name) };
}

/** A new account with one calendar. Radicale knows no mail addresses, so the connector is told the user's. */
export async function radicaleAccount(context, name = 'dana') {
  const calendar = await freshCalendar(context, newUsername(name));
  const address = `${calendar.username}@example.test`;
  return { ...calendar, address, options: { organizer: address } };
}

/**
 * Stands in front of the server. `next` strikes the next request of a method: `before` and `after` run around the
 * server's work, `alter` and `alterReply` change the bodies, `lose` is 'request' or 'reply', and `status` and `headers`
 * replace the reply's.
 */
export async function startRelay(origin) {
  const requests = [];
  const faults = [];
  const relay = await serve(async (request, response) => {
    const { method, url } = request;
    const { host, connection, 'content-length': _, ...headers } = request.headers;
    const body = String(await buffer(request));
    requests.push({ method, url, headers, body });
    const fault = faults[0]?.method === method ? faults.shift() : {};
    await fault.before?.();
    if (fault.lose === 'request') return response.destroy();
    const forward = () => fetch(origin + url, { method, headers, body: (fault.alter?.(body) ?? body) || undefined });
    if (fault.twice) await forward();
    const reply = await forward();
    const text = await reply.text();
    await fault.after?.();
    if (fault.lose === 'reply') return response.destroy();
    const replyHeaders = Object.fromEntries([...reply.headers].filter(([name]) => name !== 'content-length'));
    response
      .writeHead(fault.status ?? reply.status, { ...replyHeaders, ...fault.headers })
      .end(fault.alterReply?.(text) ?? text);
  });
  const writes = () => requests.filter(({ method }) => !['GET', 'OPTIONS', 'PROPFIND', 'REPORT'].includes(method));
  return { ...relay, requests, writes, next: (method, fault) => faults.push({ method, ...fault }) };
}
