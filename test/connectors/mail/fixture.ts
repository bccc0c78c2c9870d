import { randomUUID } from 'node:crypto';
import { ImapFlow } from 'imapflow';
import MailComposer from 'nodemailer/lib/mail-composer';
import { onTestFinished } from 'vitest';
import { mail, memoryStore, openGuard } from '../../../src/index.ts';
import { lacking } from '../../events/locations.ts';
import { dana } from '../../guard/fixture.ts';
import { oncePerFile } from '../../once-per-file.ts';
import { startRelay } from './relay.js';
import { hasMailServers, NEEDED, PASSWORD, startMailServers } from './servers.js';

process.env.TEST_MAIL_PASSWORD = PASSWORD;

export const ZONE = 'America/Los_Angeles';
export const SENT = 'Sent Items';

const started = oncePerFile(startMailServers, (servers) => servers.stop());

/** A new account on this file's servers, the people that it can write to, and a second client of it. */
export async function freshMailbox(context, domain = `${randomUUID().slice(0, 8)}.test`) {
  if (!hasMailServers) return lacking(context, NEEDED);
  const servers = await started();
  const [me, ana, bo, cy] = ['me', 'ana', 'bo', 'cy'].map((name) => `${name}@${domain}`);
  for (const address of [me, ana, bo, cy]) servers.addUser(address);
  const auth = { user: me, pass: PASSWORD };
  const other = new ImapFlow({ host: '127.0.0.1', port: servers.ports.imap, doSTARTTLS: false, auth, logger: false });
  await other.connect();
  onTestFinished(() => other.close());
  const folders = new Set(['INBOX']);

  /** Puts a message in a folder. `message` is its bytes, or its fields as nodemailer takes them. */
  async function put(message, { folder = 'INBOX', date = message.date } = {}) {
    if (!folders.has(folder)) await other.mailboxCreate(folder);
    folders.add(folder);
    const fields = { from: ana, to: me, text: 'Hello', ...message };
    const bytes = Buffer.isBuffer(message) ? message : await new MailComposer(fields).compile().build();
    await other.append(folder, bytes, [], date && new Date(date));
  }

  const options = {
    address: me,
    imap: `imap://127.0.0.1:${servers.ports.imap}`,
    smtp: `smtp://127.0.0.1:${servers.ports.smtp}`,
    passwordEnv: 'TEST_MAIL_PASSWORD',
    timezone: ZONE,
    serverSavesSent: false,
  };
  return { servers, domain, me, ana, bo, cy, other, put, options, stored: servers.stored };
}

export function driving(guard) {
  const { agent, approver } = guard;
  const call = (verb, args = {}) => agent.call(`mail_${verb}`, args);
  async function value(verb, args) {
    const result = await call(verb, args);
    if (!result.ok) throw new Error(result.message);
    return result.value;
  }
  async function granted(verb, args) {
    const request = await agent.requestApproval(`mail_${verb}`, args);
    if (request.ok) await approver.grant(request.approval.id, dana);
    return request;
  }
  const found = async (query = '', more = {}) => (await value('search', { query, ...more })).messages;
  return {
    ...guard,
    call,
    value,
    granted,
    found,
    subjects: async (query, more) => (await found(query, more)).map(({ subject }) => subject),
    idOf: async (query, more) => (await found(query, more))[0].id,
    /** What the approver is shown for a new request. */
    async shown(verb, args) {
      await agent.requestApproval(`mail_${verb}`, args);
      return (await approver.pending()).at(-1).preview;
    },
    async approved(verb, args) {
      const request = await granted(verb, args);
      return request.ok ? call(verb, args) : request;
    },
  };
}

/** The gate has a test of its own, so here the tools stand without it. */
export async function guarded(options, settings = {}) {
  const tools = (await mail(options)).tools.map((tool) => ({ ...tool, gated: false }));
  return driving(await openGuard({ store: memoryStore(), conversation: 'mail', tools, ...settings }));
}

/** The tools on a new account, through a relay in front of each server. */
export async function given(context, changes = {}, smtpPort = 'smtp') {
  const mailbox = await freshMailbox(context);
  const [imap, smtp] = await Promise.all(['imap', smtpPort].map((name) => startRelay(mailbox.servers.ports[name])));
  onTestFinished(() => void [imap.close(), smtp.close()]);
  const relayed = { imap: `imap://127.0.0.1:${imap.port}`, smtp: `smtp://127.0.0.1:${smtp.port}` };
  const options = { ...mailbox.options, ...relayed, ...changes };
  const store = memoryStore();
  const restart = (more = {}, settings = {}) => guarded({ ...options, ...more }, { store, ...settings });
  return { ...mailbox, ...(await restart()), options, imap, smtp, store, restart };
}
