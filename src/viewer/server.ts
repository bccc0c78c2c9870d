import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { timingSafeEqual } from 'hono/utils/buffer';
import { InputError, LogError, messageOf } from '../../events/errors.ts';
import { LIMITS } from '../../events/json.ts';
import { damageText } from '../reports/results.ts';
import { errorPage, pageOf } from './html.ts';
import { choice } from './inbox/decide.ts';
import type { Inbox } from './inbox/inbox.ts';
import type { Library } from './library.ts';

const LOOPBACK = '127.0.0.1';

/** How long a page of a long conversation waits for its states. After that it is sent without them, and asked for again. */
const PATIENCE_MS = 150;

/** `tunnel` is the address at which the user's own tunnel offers the viewer. */
type ViewerOptions = { port?: number; inbox?: Inbox; tunnel?: URL };

/** Without an `inbox`, nothing that it serves can change the store. */
export async function serveViewer(library: Library, { port = 0, inbox, tunnel }: ViewerOptions) {
  const token = randomBytes(24).toString('base64url');
  const { html, policy } = await pageOf({ live: inbox !== undefined });
  const refuse = (c: Context, status: 400 | 401 | 403 | 404 | 413 | 500, error: string) =>
    c.req.path.startsWith('/api/') ? c.json({ error }, status) : c.html(errorPage(error), status);
  const app = new Hono();

  app.use(async (c, next) => {
    c.header('Content-Security-Policy', `${policy}; frame-ancestors 'none'`);
    c.header('Cross-Origin-Opener-Policy', 'same-origin');
    c.header('Cross-Origin-Resource-Policy', 'same-origin');
    c.header('Referrer-Policy', 'no-referrer');
    c.header('X-Content-Type-Options', 'nosniff');
    c.header('Cache-Control', 'no-store');
    // Any port is allowed, since a tunnel may change it. Any other host name is refused, to stop DNS rebinding.
    const host = c.req.header('host') ?? '';
    const isLocal = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host);
    if (!isLocal && host !== tunnel?.host)
      return refuse(c, 403, 'The viewer answers only as 127.0.0.1, localhost or the host that --origin names.');
    // Some tunnels pass the browser's Host on, and others put this server's own in its place.
    const origin = c.req.header('origin');
    const isOwnPage = origin !== undefined && (origin === tunnel?.origin || (isLocal && origin === `http://${host}`));
    if ((origin !== undefined || c.req.method === 'POST') && !isOwnPage)
      return refuse(c, 403, 'The viewer answers only its own page.');
    if (!(await timingSafeEqual(token, c.req.query('token') ?? '')))
      return refuse(
        c,
        401,
        'This address is incomplete or out of date: each start of "interlock view" makes a new token. Open the whole address that it printed last.',
      );
    await next();
  });

  const field = (c: Context, name: string) => c.req.query(name) ?? '';
  /** Answers 204 if nothing is new. `after` is how many events the page already has. */
  const onlyIfNew = (document: (c: Context) => Promise<object>) => async (c: Context) => {
    const after = Number(c.req.query('after'));
    const known = Number.isSafeInteger(after) && after > 0 && !(await library.hasGrown(c.req.query(), after));
    return known ? c.body(null, 204) : c.json(await document(c));
  };

  app.get('/', (c) => c.html(html));
  app.get('/api/index', async (c) => c.json(await library.index()));
  app.get('/api/conversations', async (c) => c.json(await library.conversations()));
  app.get(
    '/api/summary',
    onlyIfNew((c) => library.summary(field(c, 'run'))),
  );
  app.get(
    '/api/run',
    onlyIfNew((c) => library.run(field(c, 'run'))),
  );
  app.get(
    '/api/episode',
    onlyIfNew((c) => library.episode(c.req.query(), PATIENCE_MS)),
  );
  app.get('/api/begun', async (c) => c.json(await library.begun(field(c, 'run'))));
  app.get('/api/closure', async (c) => c.json(await library.closure(field(c, 'run'))));
  app.get('/api/compare', async (c) => c.json(await library.compare(field(c, 'run'), field(c, 'with'))));
  app.get('/api/chart', async (c) => c.json({ svg: await library.drawings.svg(field(c, 'id')) }));
  if (inbox) {
    const answer = (c: Context, document?: object) => (document ? c.json(document) : c.body(null, 204));
    app.get('/api/inbox', async (c) => answer(c, await inbox.requests(c.req.query())));
    app.get('/api/waiting', async (c) => answer(c, await inbox.waiting(c.req.query())));
    app.get('/api/activity', async (c) => answer(c, await inbox.activity(c.req.query())));
    const limit = bodyLimit({
      // An edit holds a whole scope, in UTF-8.
      maxSize: 4 * LIMITS.argumentChars,
      onError: (c) => refuse(c, 413, 'The decision is too long. Shorten its reason or its edit.'),
    });
    app.post('/api/decide', limit, async (c) => {
      const parsed = choice.safeParse(await c.req.json().catch(() => undefined));
      if (!parsed.success) return refuse(c, 400, 'Expected JSON with a verb and an id.');
      return c.json(await inbox.decide(parsed.data));
    });
  } else
    app.on(['GET', 'POST'], ['/api/inbox', '/api/waiting', '/api/activity', '/api/decide'], (c) =>
      refuse(c, 403, 'Decisions need "interlock view --live".'),
    );
  app.notFound((c) => refuse(c, 404, 'There is nothing at this address.'));
  app.onError((error, c) => {
    if (error instanceof LogError) return refuse(c, 500, damageText(error));
    return refuse(c, error instanceof InputError ? 404 : 500, messageOf(error));
  });

  const server = createServer(getRequestListener(app.fetch)).listen(port, LOOPBACK);
  await once(server, 'listening').catch((error) => {
    throw new InputError(
      `Cannot listen on port ${port}: ${messageOf(error)}. Give another with --port, or leave it out.`,
    );
  });
  // A server on a TCP port has this kind of address.
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`;
  return {
    url,
    tunnelUrl: tunnel && `${tunnel.origin}/?token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}
