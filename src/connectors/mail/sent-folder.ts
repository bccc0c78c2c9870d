import { setTimeout as sleep } from 'node:timers/promises';
import { SENT } from '../../domains/mail-results.ts';
import type { Account } from './account.ts';
import { addTo, copyIn, UNCONFIRMED_HEADER } from './copies.ts';
import type { Imap } from './imap.ts';
import { type Message, REFUSED_HEADER } from './messages.ts';
import type { Refused } from './smtp.ts';

const SAVE_BY_THEMSELVES = /(^|\.)(gmail|googlemail|office365|outlook)\.com$/;

/** The pauses between looks for the server's own copy. */
const PAUSES_MS = [100, 200, 400, 800, 1500];

/** Sees to it that Sent holds one copy of a message. No copy is ever added before the message has gone out. */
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

  const addOnce = (messageId: string, header: string, message: Buffer, signal?: AbortSignal) =>
    imap(signal, async (session) => {
      const copy = await copyIn(session, SENT, messageId);
      if (copy) return copy;
      await addTo(session, SENT, Buffer.concat([Buffer.from(header), message]), ['\\Seen']);
      return copyIn(session, SENT, messageId);
    });

  async function keep(messageId: string, message: Buffer, refused?: Refused[]): Promise<Message | undefined> {
    if (serverSaves !== false) {
      const copy = await serversCopy(messageId);
      serverSaves ??= copy !== undefined;
      if (serverSaves) return copy;
    }
    // After a crash, this header is all that is left of the server's answer.
    const header = refused ? `${REFUSED_HEADER}:${refused.map(({ address }) => ` ${address}`).join(',\r\n')}\r\n` : '';
    return addOnce(messageId, header, message);
  }

  return {
    /** It never throws, since the mail has been sent whatever happens here. A broken connection gets a second try. */
    keepConfirmed: (...sent: Parameters<typeof keep>): Promise<{ id?: string; note?: string }> =>
      keep(...sent)
        .catch(() => keep(...sent))
        .then(
          (copy) => (copy ? { id: copy.listed.id } : {}),
          () => ({ note: 'It was sent, but Sent may have no copy of it. Do not send it again.' }),
        ),

    /** For a mail that a person says went out. They may be wrong, so it teaches nothing about what the server saves. */
    async keepUnconfirmed(messageId: string, message: Buffer, signal: AbortSignal): Promise<void> {
      if (serverSaves) return;
      await addOnce(messageId, `${UNCONFIRMED_HEADER}: resolved as sent by a person\r\n`, message, signal);
    },
  };
}
