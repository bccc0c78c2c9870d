import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { conversationStream } from '../../../events/streams.ts';
import { accountOf } from '../../../src/connectors/mail/account.ts';
import { mailOptions } from '../../../src/connectors/mail/options.ts';
import { InputError, mail, memoryStore, openGuard } from '../../../src/index.ts';
import { outputWithout } from '../without-libraries.ts';
import { driving, freshMailbox, given, guarded } from './fixture.ts';
import { SMTP_STEPS } from './relay.js';
import { PASSWORD, TOKEN } from './servers.js';

const printing = (code) => ({ passwordEnv: undefined, tokenCommand: [process.execPath, '-e', code] });
const noteTo = (address) => ({ to: [address], subject: 'Note', body: 'Hello' });

describe('options', () => {
  const good = {
    address: 'me@example.test',
    imap: 'imaps://127.0.0.1',
    smtp: 'smtp://127.0.0.1',
    passwordEnv: 'TEST_MAIL_PASSWORD',
  };

  test.each([
    [{ imap: 'imaps://me:hunter2@127.0.0.1' }, 'expected just a server'],
    [{ smtp: '127.0.0.1:587' }, 'like smtps://mail.example.com'],
    [{ imap: 'imap://127.0.0.1:99999' }, 'expected just a server'],
    [{ passwordEnv: 'hunter2' }, 'not the password itself'],
    [{ password: 'hunter2' }, 'Unrecognized key: "password"'],
    [{ passwordEnv: 'TEST_MAIL_UNSET' }, 'TEST_MAIL_UNSET is not set'],
    [{ passwordEnv: undefined }, 'either passwordEnv or tokenCommand'],
    [{ tokenCommand: ['echo'] }, 'either passwordEnv or tokenCommand'],
    [{ passwordEnv: undefined, tokenCommand: 'echo hunter2' }, 'a list of a program and its arguments'],
    [{ address: 'me@example.test, bo@example.test' }, 'expected one mail address'],
    [{ name: 'Dana\r\nBcc: bo@example.test' }, 'expected one line'],
  ])('%j is refused', async (change, words) => {
    const error = await mail({ ...good, ...change }).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(words);
    expect(error.message).not.toContain('hunter2');
  });

  test.each([
    ['smtps://mail.example.test', 465, 'at once'],
    ['smtp://mail.example.test', 587, 'starttls'],
    ['smtp://127.0.0.1.example.test:25', 25, 'starttls'],
    ['smtp://localhost.example.test', 587, 'starttls'],
    ['smtp://LocalHost:1025', 1025, 'none'],
    ['smtp://[::1]', 587, 'none'],
  ])('%s means port %i, with TLS: %s', (smtp, port, tls) => {
    expect(accountOf(mailOptions.parse({ ...good, smtp })).smtp).toMatchObject({ port, tls });
  });
});

test('an access token signs in to both servers', async (context) => {
  const { approved, stored, ana } = await given(context, printing(`console.log("${TOKEN}")`));
  expect((await approved('send', noteTo(ana))).value).toEqual({ id: expect.any(String), status: 'sent' });
  expect(await stored(ana)).toHaveLength(1);
});

describe('one line, with no secret, and nothing changed', () => {
  const SECRET = 'wrong-secret-5d1x';
  process.env.TEST_MAIL_WRONG = SECRET;

  test.for([
    [
      'a wrong password',
      { passwordEnv: 'TEST_MAIL_WRONG' },
      'refused the sign-in. Check the username and the password in TEST_MAIL_WRONG.',
    ],
    [
      'a wrong token',
      printing(`console.log("${SECRET}")`),
      'refused the sign-in. Check the username and the token that tokenCommand prints.',
    ],
    ['a command that fails', printing(`console.error("${SECRET}"); process.exit(3)`), 'tokenCommand failed with 3.'],
    [
      'a command that says too much',
      printing(`console.log("token: ${SECRET}")`),
      'must print the access token and nothing else.',
    ],
    [
      'a bad certificate',
      'imaps smtps',
      'has a certificate that cannot be trusted, so it was told nothing: self-signed certificate.',
    ],
    ['TLS on a port without it', 'imap smtp', 'could not set up TLS'],
  ])('for %s', async ([, change, words], context) => {
    const { options, servers, stored, me, ana } = await freshMailbox(context);
    const [imap, smtp] = String(change)
      .split(' ')
      .map((name) => `127.0.0.1:${servers.ports[name]}`);
    const changes = typeof change === 'string' ? { imap: `imaps://${imap}`, smtp: `smtps://${smtp}` } : change;
    const store = memoryStore();
    const { call, approved } = await guarded({ ...options, ...changes }, { store });
    const results = [
      await call('search', { query: '' }),
      await call('draft', noteTo(ana)),
      await approved('send', noteTo(ana)),
    ];
    for (const { code, message } of results) {
      expect([code, message.includes('\n')]).toEqual(['tool_failed', false]);
      expect(message).toContain(words);
    }
    const log = JSON.stringify(await store.read(conversationStream('mail'), 0, 1000));
    expect(log).toContain(words);
    expect(log + JSON.stringify(results)).not.toContain(SECRET);
    expect([await stored(ana), await stored(me, 'Drafts')]).toEqual([[], []]);
  });

  test('for a server that echoes the password', async (context) => {
    const { smtp, approved, me, ana } = await given(context, {}, 'smtpStepwise');
    const encoded = Buffer.from(`\0${me}\0${PASSWORD}`).toString('base64');
    smtp.strike(SMTP_STEPS.sender, { reply: `550-No ${PASSWORD}\r\n550 ${encoded}\r\n` });
    expect((await approved('send', noteTo(ana))).message).toMatch(/refused: 550-No \[hidden\] 550 \[hidden\].$/);
  });

  test('for a server that goes silent, after which the next call works', async (context) => {
    const { imap, call } = await given(context, { timeoutMs: 1500 });
    imap.strike(/ EXAMINE /, { lose: 'silently' });
    expect((await call('search', { query: '' })).message).toMatch(
      /^mail_search failed: The IMAP server at \S+ did not answer in time.$/,
    );
    expect((await call('search', { query: '' })).ok).toBe(true);
  });
});

test('a connection is kept between calls, and one that has died is replaced', async (context) => {
  const { imap, found } = await given(context);
  const signIns = () => imap.lines.filter((line) => / AUTHENTICATE /.test(line)).length;
  await found();
  await found();
  expect(signIns()).toBe(1);
  imap.strike(/ LIST /, { lose: 'request' });
  expect([await found(), signIns()]).toEqual([[], 2]);
});

describe('TLS', () => {
  /** Runs the probes in a program of its own, which must then end by itself. Loopback is made to use STARTTLS too. */
  async function probed(options, env) {
    const module = (name) => JSON.stringify(new URL(`../../../dist/src/connectors/mail/${name}.js`, import.meta.url));
    const program = `
      const account = (await import(${module('account')})).accountOf(${JSON.stringify({ ...options, timeoutMs: 20_000 })});
      for (const server of [account.imap, account.smtp]) if (server.tls === 'none') server.tls = 'starttls';
      const { probes } = (await import(${module('tools')})).mailConnector(account);
      console.log(await probes().then(([{ detail }]) => detail, ({ message }) => message));`;
    const settings = { env: { ...process.env, ...env }, timeout: 40_000 };
    return (await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], settings)).stdout;
  }

  test('works from the start and by STARTTLS, with a certificate that is trusted', async (context) => {
    const { options, servers } = await freshMailbox(context);
    const secure = {
      imap: `imaps://127.0.0.1:${servers.ports.imaps}`,
      smtp: `smtps://127.0.0.1:${servers.ports.smtps}`,
    };
    for (const each of [options, { ...options, ...secure }])
      expect(await probed(each, { NODE_EXTRA_CA_CERTS: servers.certificate })).toMatch(
        /^Both servers take the sign-in.*\n$/,
      );
    expect(await probed(options, { NODE_TLS_REJECT_UNAUTHORIZED: '0' })).toContain(
      'certificate that cannot be trusted',
    );
  });

  test.for(['imap', 'smtp'])(
    'that is struck from what the %s server offers leaves the password unsent',
    async (name, context) => {
      const box = await given(context);
      const direct = (await freshMailbox(context)).options;
      box[name].rewrite = (text) => text.replace('STARTTLS', 'NOTHING').replace('220 TLS go ahead', '454 Not now');
      const said = await probed(
        { ...direct, [name]: box.options[name] },
        { NODE_EXTRA_CA_CERTS: box.servers.certificate },
      );
      expect(said).toMatch(new RegExp(`^The ${name.toUpperCase()} server at \\S+ could not set up TLS`));
      expect(box[name].lines.filter((line) => /AUTH|LOGIN/.test(line))).toEqual([]);
    },
  );
});

test('writes start in dry run, even under a plain guard', async (context) => {
  const { options, put, stored, me, ana } = await freshMailbox(context);
  await put({ subject: 'Invoice' });
  const { tools } = await mail(options);
  const { call, approved, idOf } = driving(await openGuard({ store: memoryStore(), conversation: 'mail', tools }));
  const move = { id: await idOf(''), folder: 'Archive' };
  const results = [await approved('send', noteTo(ana)), await call('draft', noteTo(ana)), await approved('move', move)];
  expect(results.map(({ code }) => code)).toEqual(['dry_run', 'dry_run', 'dry_run']);
  expect([await stored(ana), await stored(me, 'Drafts'), await stored(me, 'Archive')]).toEqual([[], [], []]);
});

test('the mail libraries are loaded only when mail() is called', () => {
  const options = {
    address: 'me@example.test',
    imap: 'imap://127.0.0.1',
    smtp: 'smtp://127.0.0.1',
    passwordEnv: 'TEST_MAIL_PASSWORD',
  };
  expect(outputWithout(/^(imapflow|nodemailer|postal-mime|html-to-text)/, 'mail', options)).toBe('loaded\n');
});
