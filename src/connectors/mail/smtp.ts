import { Readable } from 'node:stream';
import { domainToASCII } from 'node:url';
import SMTPConnection from 'nodemailer/lib/smtp-connection';
import XOAuth2 from 'nodemailer/lib/xoauth2';
import { messageOf } from '../../../events/errors.ts';
import { NotAppliedError } from '../../guard/tool.ts';
import type { Account } from './account.ts';
import { type Contact, failCleanly, MailServerError, nameOf, problemOf, quoted } from './problems.ts';

export type Refused = { address: string; reason?: string };

/** A connection that has signed in. It carries one message, and never sends it again. */
export type Smtp = {
  /**
   * Gives the recipients that the server refused, if it took the message for the others. It throws `NotAppliedError`
   * only if the message surely reached nobody.
   */
  send(message: Buffer, recipients: string[], signal: AbortSignal): Promise<Refused[]>;
  close(): void;
};

/** After the message, these come from a server that is closing, or has lost the next one. It may have passed it on. */
const SAYS_NOTHING_SURE = /^(421|4\d\d[ -]4\.4\.)/;

export async function openSmtp(account: Account): Promise<Smtp> {
  const { smtp: server, username: user, secretSource, timeoutMs } = account;
  const secret = await account.secret();
  const contact: Contact = { server, username: user, secretSource, secret };
  const connection = new SMTPConnection({
    host: server.host,
    port: server.port,
    secure: server.tls === 'at once',
    requireTLS: server.tls === 'starttls',
    ignoreTLS: server.tls === 'none',
    tls: { rejectUnauthorized: true },
    // By default, every recipient could read this computer's name in the headers.
    name: '[127.0.0.1]',
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    socketTimeout: timeoutMs,
  });
  const broken = new Promise<never>((_, reject) => {
    connection.on('error', reject).on('end', () => setImmediate(reject, new Error('Connection closed')));
  });
  broken.catch(() => {});
  const step = (start: (done: (error?: Error | null) => void) => void) =>
    Promise.race([
      broken,
      new Promise<void>((resolve, reject) => start((error) => (error ? reject(error) : resolve()))),
    ]);

  try {
    await step((done) => connection.connect(done));
    const auth = account.usesToken
      ? { user, oauth2: new XOAuth2({ user, accessToken: secret }) }
      : { user, pass: secret };
    if (connection.allowsAuth) await step((done) => connection.login(auth, done));
  } catch (error) {
    connection.close();
    throw problemOf(error, contact);
  }

  async function send(message: Buffer, recipients: string[], signal: AbortSignal): Promise<Refused[]> {
    // nodemailer adds the server's refusals to this object as they come.
    const envelope: { from: string; to: string[]; rejectedErrors?: { recipient?: string; response?: string }[] } = {
      from: onTheWire(account.address),
      to: recipients.map(onTheWire),
    };
    const refused = (): Refused[] =>
      (envelope.rejectedErrors ?? []).map(({ recipient, response = '' }) => ({
        address: recipients.find((each) => onTheWire(each) === recipient) ?? '',
        reason: quoted(response, contact),
      }));

    // nodemailer's errors do not say how far it got. But it reads this stream only once the server has asked for it.
    let hasGoneOut = false;
    const stream = new Readable({
      read() {
        if (signal.aborted) return void this.destroy(new Error('The time was up before the message went out'));
        hasGoneOut = true;
        this.push(message);
        this.push(null);
      },
    });

    try {
      await step((done) => connection.send(envelope, stream, done));
      return refused();
    } catch (error) {
      const { code, command, response = '' } = Object(error);
      const named = refused()
        .map(({ address, reason }) => `${address} (${reason})`)
        .join(', ');
      if (command === 'RCPT TO') throw new NotAppliedError(`${nameOf(server)} refused every recipient: ${named}.`);
      const problem = problemOf(error, contact);
      const isRefusal = code === 'EMESSAGE' && /^[45]\d\d/.test(response) && !SAYS_NOTHING_SURE.test(response);
      if (!hasGoneOut || isRefusal) failCleanly(problem);
      const before = named && ` Before that, it had refused ${named}.`;
      throw new MailServerError(`The message went out, and was not confirmed. ${messageOf(problem)}${before}`);
    }
  }

  return { send, close: () => connection.close() };
}

/** A domain in another script has an ASCII form, which every server takes. */
const onTheWire = (address: string): string =>
  address.replace(/(?<=@).*[^ -~].*/, (domain) => domainToASCII(domain) || domain);
