import { ImapFlow, type MailboxObject } from 'imapflow';
import { messageOf } from '../../../events/errors.ts';
import { oneAtATime } from '../../../events/one-at-a-time.ts';
import { NotAppliedError } from '../../guard/tool.ts';
import type { Account } from './account.ts';
import { type Folder, foldersFrom } from './folders.ts';
import { type Contact, failCleanly, MailServerError, nameOf, problemOf } from './problems.ts';

/** An unused connection is closed after this long. */
const IDLE_MS = 60_000;

/** One piece of work on the mailbox. Its methods connect again if the connection has broken meanwhile. */
export type Session = {
  folders: Folder[];
  client(): Promise<ImapFlow>;
  /** Selects a folder. Unless it is for writing, the server itself sees to it that nothing changes, not even a flag. */
  open(folder: Folder, purpose?: 'for writing'): Promise<MailboxObject & { client: ImapFlow }>;
};

/** Runs pieces of work one at a time, on one connection that is kept between them. */
export type Imap = <Result>(
  signal: AbortSignal | undefined,
  work: (session: Session) => Promise<Result>,
) => Promise<Result>;

export const renumbered = ({ name }: Folder) =>
  new NotAppliedError(`The server has renumbered the folder ${name}, so its ids no longer hold. Search again.`);

/** Runs a write. An error is a clean failure, unless it comes while `work` has said that the write may have landed. */
export function writeOn<Result>(
  imap: Imap,
  signal: AbortSignal,
  work: (session: Session, write: { mayHaveLanded: boolean }) => Promise<Result>,
): Promise<Result> {
  const write = { mayHaveLanded: false };
  return imap(signal, (session) => work(session, write)).catch((error) => {
    throw write.mayHaveLanded ? new MailServerError(messageOf(error)) : failCleanly(error);
  });
}

export function imapOf(account: Account): Imap {
  const { imap: server, username, secretSource, timeoutMs } = account;
  const contact: Contact = { server, username, secretSource };
  const inTurn = oneAtATime();
  let kept: ImapFlow | undefined;

  async function connected(isOver: AbortSignal): Promise<ImapFlow> {
    isOver.throwIfAborted();
    if (kept?.usable) return kept;
    contact.secret = await account.secret();
    isOver.throwIfAborted();
    const client = clientFor(account, contact.secret);
    kept = client;
    await client.connect().catch((error) => {
      client.close();
      throw error;
    });
    // An idle connection must not keep the program alive. During work, the timer of the time limit does that.
    Reflect.get(client, 'socket').unref();
    return client;
  }

  async function begin(isOver: AbortSignal): Promise<Session> {
    const client = () => connected(isOver);
    const list = async () => (await client()).list();
    // The server may have dropped a kept connection without a word.
    const listed = await (kept?.usable ? list().catch(list) : list());
    return { folders: foldersFrom(listed), client, open: opener(client) };
  }

  return (signal, work) =>
    inTurn(async () => {
      const over = new AbortController();
      const stop = () => {
        over.abort(new MailServerError(`${nameOf(server)} did not answer in time.`));
        kept?.close();
      };
      signal?.throwIfAborted();
      signal?.addEventListener('abort', stop);
      const timer = setTimeout(stop, timeoutMs);
      try {
        return await work(await begin(over.signal));
      } catch (error) {
        throw problemOf(over.signal.reason ?? error, contact);
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener('abort', stop);
      }
    });
}

function clientFor({ imap, username: user, usesToken, timeoutMs }: Account, secret: string): ImapFlow {
  const client = new ImapFlow({
    host: imap.host,
    port: imap.port,
    secure: imap.tls === 'at once',
    doSTARTTLS: imap.tls === 'starttls',
    tls: { rejectUnauthorized: true },
    auth: usesToken ? { user, accessToken: secret } : { user, pass: secret },
    // By default it logs to standard output, which is the proxy's line to its client.
    logger: false,
    clientInfo: { os: false, 'os-version': false },
    disableAutoIdle: true,
    disableCompression: true,
    socketTimeout: Math.max(IDLE_MS, timeoutMs),
  });
  // The command that is under way fails too. Without a listener, the event would end the process.
  return client.on('error', () => {});
}

/** A session selects each folder afresh, so that it sees what has arrived since the last one. */
function opener(connected: Session['client']): Session['open'] {
  const validities = new Map<string, bigint>();
  let selected: MailboxObject | undefined;
  return async (folder, purpose) => {
    const client = await connected();
    if (!selected || selected !== client.mailbox || selected.path !== folder.path || purpose)
      selected = await client.mailboxOpen(folder.path, { readOnly: !purpose });
    const { uidValidity } = selected;
    if ((validities.get(folder.path) ?? uidValidity) !== uidValidity) throw renumbered(folder);
    validities.set(folder.path, uidValidity);
    return { ...selected, client };
  };
}
