import { messageOf } from '../../../events/errors.ts';
import { clip, sentence } from '../../../events/text.ts';
import { isNotApplied, NotAppliedError } from '../../guard/tool.ts';
import { hiderOf } from '../mcp/secrets.ts';

/** Trouble with a mail server. The message is one line, and holds no secret. */
export class MailServerError extends Error {
  override name = 'MailServerError';
}

/** One attempt to use a server. `secret` is set once the password or the token has been fetched. */
export type Contact = {
  server: { protocol: string; host: string; port: number };
  username: string;
  secretSource: string;
  secret?: string;
};

export const nameOf = ({ protocol, host, port }: Contact['server']) => `The ${protocol} server at ${host}:${port}`;

/** Puts an error of imapflow or nodemailer into words. Ours pass as they are. */
export function problemOf(error: unknown, contact: Contact): unknown {
  if (error instanceof MailServerError || isNotApplied(error)) return error;
  const { code, authenticationFailed, tlsFailed, responseStatus, responseText, response, responseCode } = Object(error);
  const reply = responseStatus ? responseText : responseCode && response;
  const line = (what: string) => new MailServerError(`${nameOf(contact.server)} ${what}`);
  const words = quoted(messageOf(error), contact);
  // A reply to a sign-in is never quoted, since it may echo the secret in any encoding.
  if (authenticationFailed || code === 'EAUTH')
    return line(`refused the sign-in. Check the username and ${contact.secretSource}.`);
  if (!reply && /certificate/i.test(words))
    return line(`has a certificate that cannot be trusted, so it was told nothing: ${sentence(words)}`);
  if (tlsFailed || code === 'ETLS' || (!reply && /SSL|TLS/.test(words)))
    return line('could not set up TLS, so it was told nothing. Check the scheme and the port of its address.');
  if (reply) return line(`refused: ${sentence(quoted(String(reply), contact))}`);
  return line(`could not be reached, or the connection broke: ${sentence(words)}`);
}

/** A server's words, as one short line without the secret. */
export function quoted(text: string, { username, secret }: Contact): string {
  const sent = secret ? [secret, `\0${username}\0${secret}`, `user=${username}\x01auth=Bearer ${secret}\x01\x01`] : [];
  const hide = hiderOf([secret ?? '', ...sent.map((each) => Buffer.from(each).toString('base64'))]);
  return clip(
    hide(text)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
    200,
  );
}

/** For an error that came before anything was sent, which makes it a clean failure. */
export function failCleanly(error: unknown): never {
  throw isNotApplied(error) ? error : new NotAppliedError(messageOf(error));
}
