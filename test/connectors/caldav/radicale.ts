import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, onTestFinished, vi } from 'vitest';
import { lacking } from '../../events/locations.ts';

export const PASSWORD = 'pässword-of-dana';
export const authorization = `Basic ${Buffer.from(`dana:${PASSWORD}`).toString('base64')}`;

let started;
let stop;
afterAll(() => stop?.());

/** A loopback server that is closed after the test. */
export async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(() => void close());
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

async function start() {
  if (spawnSync('radicale', ['--version']).error) return undefined;
  const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
  writeFileSync(join(folder, 'users'), `dana:${PASSWORD}\n`);
  const { origin, close } = await serve();
  close();
  const settings = [
    `[server]\nhosts = ${new URL(origin).host}`,
    `[auth]\ntype = htpasswd\nhtpasswd_filename = ${join(folder, 'users')}\nhtpasswd_encryption = plain\ndelay = 0`,
    `[storage]\nfilesystem_folder = ${join(folder, 'data')}`,
  ];
  writeFileSync(join(folder, 'config'), settings.join('\n'));
  const child = spawn('radicale', ['--config', join(folder, 'config')], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  stop = async () => {
    child.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  await vi.waitFor(() => fetch(origin, { method: 'OPTIONS' }), { timeout: 30_000 });
  return origin;
}

export const vevent = (...lines) => ['BEGIN:VEVENT', 'UID:@', 'DTSTAMP:20270101T000000Z', ...lines, 'END:VEVENT'];

/** A new calendar on this file's Radicale, and a second client of it. */
export async function freshCalendar(context) {
  const origin = await (started ??= start());
  if (!origin) return lacking(context, 'radicale on PATH');
  const name = randomUUID();
  const path = `/dana/${name}/`;
  const send = async (method, file, body, headers = {}) => {
    const response = await fetch(origin + path + encodeURIComponent(file), {
      method,
      body,
      headers: { authorization, 'content-type': 'text/calendar; charset=utf-8', ...headers },
    });
    if (!response.ok) throw new Error(`${method} ${file}: ${response.status}`);
    return (await response.text()).replace(/\r?\n[ \t]/g, '');
  };
  await send('MKCALENDAR', '');
  return {
    origin,
    path,
    name: `dana/${name}`,
    put(file, ...parts) {
      const lines = ['BEGIN:VCALENDAR', 'VERSION:2.0', 'PRODID:-//Test//EN', ...parts.flat(), 'END:VCALENDAR', ''];
      return send('PUT', file, lines.join('\r\n').replaceAll('UID:@', `UID:${file}`));
    },
    get: (file) => send('GET', file),
    remove: (file) => send('DELETE', file),
    titles: async () => [...(await send('GET', '')).matchAll(/^SUMMARY:(.*)/gm)].map(([, title]) => title).sort(),
  };
}

/**
 * Stands in front of the server. `next` strikes the next request of a method: `before` and `after` run around the
 * server's work, `alter` changes the request's body, `lose` is 'request' or 'reply', and `status` replaces the reply's.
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
    response.writeHead(fault.status ?? reply.status, Object.fromEntries(reply.headers)).end(text);
  });
  const writes = () => requests.filter(({ method }) => !['GET', 'PROPFIND', 'REPORT'].includes(method));
  return { ...relay, requests, writes, next: (method, fault) => faults.push({ method, ...fault }) };
}
