import { setTimeout as sleep } from 'node:timers/promises';
import { SENT } from '../../domains/mail-results.ts';
import type { Account } from './account.ts';
import { addTo, copyIn } from './copies.ts';
import type { Imap } from './imap.ts';
import { type Message, REFUSED_HEADER } from './messages.ts';
import type { Refused } from './smtp.ts';

const SAVE_BY_THEMSELVES = /(^|\.)(gmail|googlemail|office365|outlook)\.com$/;

/** The pauses between looks for the server's own copy. */
const PAUSES_MS = [100, 200, 400, 800, 1500];

/**
 * Gives a function that sees to it that Sent holds one copy of a message, and gives that copy. It is called only for a
 * message that has surely been sent, so a copy in Sent is proof of that, whoever put it there.
 */
export function sentFolder(imap: Imap, account: Account) {
  let serverSaves = account.serverSavesSent ?? (SAVE_BY_THEMSELVES.test(account.smtp.host) || undefined);

  async function serversCopy(messageId: string): Promise<Message | undefined> {
    for (const pauseMs of PAUSES_MS) {
      await sleep(pauseMs);
      const copy = await imap(undefined, (session) => copyIn(session, SENT, messageId));
      if (copy) return copy;
    }
    return undefined;
  }

  async function keep(messageId: string, message: Buffer, refused?: Refused[]): Promise<Message | undefined> {
    if (serverSaves !== false) {
      const copy = await serversCopy(messageId);
      serverSaves ??= copy !== undefined;
      if (serverSaves) return copy;
    }
    // After a crash, this header is all that is left of the server's answer.
    const header = refused ? `${REFUSED_HEADER}:${refused.map(({ address }) => ` ${address}`).join(',\r\n')}\r\n` : '';
    return imap(undefined, async (session) => {
      const copy = await copyIn(session, SENT, messageId);
      if (copy) return copy;
      await addTo(session, SENT, Buffer.concat([Buffer.from(header), message]), ['\\Seen']);
      return copyIn(session, SENT, messageId);
    });
  }

  /** It never throws, since the mail has been sent whatever happens here. A broken connection gets a second try. */
  return (...sent: Parameters<typeof keep>): Promise<{ id?: string; note?: string }> =>
    keep(...sent)
      .catch(() => keep(...sent))
      .then(
        (copy) => (copy ? { id: copy.listed.id } : {}),
        () => ({ note: 'It was sent, but Sent may have no copy of it. Do not send it again.' }),
      );
}
