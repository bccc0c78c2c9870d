import type { SearchObject } from 'imapflow';
import { uidsIn } from './fetch.ts';
import type { Session } from './imap.ts';
import { type Message, messagesAt } from './messages.ts';

/** Outlook gives a message a new Message-ID, and keeps ours in a header of its own. */
export const copiesOf = (messageId: string): SearchObject[] =>
  ['message-id', 'x-microsoft-original-message-id'].map((header) => ({ header: { [header]: messageId } }));

/** Marks a copy that was filed on a person's word alone. Such a copy is never proof that the mail went out. */
export const UNCONFIRMED_HEADER = 'X-Interlock-Unconfirmed';
export const ONLY_PROOF: SearchObject = { not: { header: { [UNCONFIRMED_HEADER]: true } } };

export async function copyIn(
  session: Session,
  name: string,
  messageId: string,
  only?: SearchObject,
): Promise<Message | undefined> {
  const folder = session.folders.find((each) => each.name === name);
  if (!folder) return undefined;
  const uids = await uidsIn(session, folder, { ...only, or: copiesOf(messageId) });
  return (await messagesAt(session, { folder, uids: uids.slice(0, 1) }))[0];
}

/** Adds a message to a folder, which is made if the account has none yet. */
export async function addTo(session: Session, name: string, message: Buffer, flags: string[]): Promise<void> {
  const client = await session.client();
  let folder = session.folders.find((each) => each.name === name);
  if (!folder) {
    folder = { name, path: (await client.mailboxCreate(name)).path };
    session.folders.push(folder);
  }
  await client.append(folder.path, message, flags);
}
