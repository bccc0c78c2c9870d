import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { checkFact } from '../../src/fuzz/gate-actions.ts';
import { pinOf } from '../../src/guard/gate.ts';
import { openConversation } from '../../src/guard/guard.ts';
import { record } from '../../src/guard/ledger.ts';
import { openConnector } from '../../src/index.ts';
import { workspace } from '../cli/interlock.ts';
import { button, newPage, view } from './browser.ts';
import { storeIn } from './live.ts';

const LIVE = ['--live', '--store', 'test.db'];

/** The inbox behind a reverse proxy with TLS, both on loopback. */
async function behindTunnel(space, keepsHost) {
  const newKey = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', '-'];
  const pem = execFileSync('openssl', ['req', '-x509', ...newKey, '-subj', '/CN=inbox.localhost'], { stdio: 'pipe' });
  const tunnel = createServer({ key: pem, cert: pem }, (incoming, response) => {
    const headers = { ...incoming.headers, ...(!keepsHost && { host: local.host }) };
    const passed = request(new URL(incoming.url, local), { method: incoming.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(passed.on('error', () => response.destroy()));
  }).listen(0, '127.0.0.1');
  await once(tunnel, 'listening');
  onTestFinished(() => tunnel.close().closeAllConnections());
  const origin = `https://inbox.localhost:${tunnel.address().port}`;
  const local = new URL(await view(space, ...LIVE, '--origin', origin));
  return { origin, local };
}

test.for([true, false])('a phone takes a tool live through a tunnel (Host is kept: %s)', async (keepsHost, context) => {
  const page = await newPage(context, {
    viewport: { width: 360, height: 740 },
    isMobile: true,
    ignoreHTTPSErrors: true,
  });
  const space = workspace();
  const tools = [{ name: 'send', input: z.object({ body: z.string() }), run: () => 'sent' }];
  const options = { store: await storeIn(space), conversation: 'mail', tools };
  await record((await openConversation(options)).ledger, [checkFact(tools.map(pinOf), true)]);
  const { toolbox, gate } = await openConnector(options);
  const { origin, local } = await behindTunnel(space, keepsHost);
  const answer = toolbox({ waitMs: 60_000 }).call('send', { body: 'A long line of mail. '.repeat(8) });

  await page.goto(`${origin}/${local.search}`);
  await page.getByRole('link', { name: 'A long line of mail' }).click();
  await button(page, 'Grant').click();
  await page.getByLabel('How long').selectOption('for 1 hour');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await button(page, 'Go live and send').click();
  expect(await answer).toEqual({ ok: true, value: 'sent' });
  expect(Date.parse((await gate.status()).until) - Date.now()).toBeLessThanOrEqual(3_600_000);
});

test('with a tunnel it still needs its token, and refuses other hosts and pages', async () => {
  const url = new URL(await view(workspace(), ...LIVE, '--origin', 'https://inbox.test'));
  async function status(headers, { method = 'GET', search = url.search } = {}) {
    const [response] = await once(request(`${url.origin}/api/inbox${search}`, { method, headers }).end(), 'response');
    return response.resume().statusCode;
  }
  const host = 'inbox.test';
  expect([
    url.hostname,
    await status({ host, origin: 'https://inbox.test' }),
    await status({ host }, { search: '' }),
    await status({ host: 'inbox.test.other.test' }),
    await status({ host, origin: 'http://inbox.test' }),
    await status({ host, origin: 'https://other.test' }),
    await status({ host }, { method: 'POST' }),
  ]).toEqual(['127.0.0.1', 200, 401, 403, 403, 403, 403]);
});

test.each(['http://inbox.test', 'https://inbox.test/path', 'inbox.test'])('--origin %s is refused', async (origin) => {
  const refused = await workspace().interlock('view', ...LIVE, '--origin', origin);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('must be https://') });
});
