import type { MessageAddressObject, MessageStructureObject } from 'imapflow';
import { digest } from '../../../events/chain.ts';
import { clip } from '../../domains/bounds.ts';
import { type ListedMail, mailRefusals } from '../../domains/mail-results.ts';
import { NotAppliedError } from '../../guard/tool.ts';
import { arrivalOf, type Fetched, fetchEach, type Matches, uidsIn } from './fetch.ts';
import type { Folder } from './folders.ts';
import { renumbered, type Session } from './imap.ts';

/** A message on the server, without its text. */
export type Message = {
  listed: ListedMail;
  folder: Folder;
  uid: number;
  arrivedMs: number;
  /** The same for a message and its copies, in whatever folder. */
  fingerprint: string;
  messageId?: string;
  /** The Message-IDs of what it answers, from the start of its thread on. */
  ancestors: string[];
  replyTo: string[];
  /** Left out if the server could not read the message. */
  structure?: MessageStructureObject;
  /** In our own copy of a sent message: the recipients that the server refused. */
  refused?: string[];
};

export const REFUSED_HEADER = 'X-Interlock-Refused';

/** An id is a UID, and then short digests of the folder's path, of its UIDVALIDITY and of the message. */
const ID = /^([1-9]\d{0,9})-([\da-f]{4})([\da-f]{4})([\da-f]{8})$/;
const tagOf = (value: string | bigint): string => digest(String(value)).slice(0, 4);

/** A message that has moved is looked for among this many of the last to come into each folder. */
const LAST_MOVED = 50;

export async function messagesAt(session: Session, matches: Matches): Promise<Message[]> {
  const query = { envelope: true, internalDate: true, bodyStructure: true, headers: ['references', REFUSED_HEADER] };
  const rows = await fetchEach(session, matches, query);
  const { uidValidity } = await session.open(matches.folder);
  return rows.map((row) => messageOf(row, matches.folder, uidValidity));
}

/** The message that an id names. An id outlasts a move, by whoever, since the message is then known by its fingerprint. */
export async function messageWith(session: Session, id: string): Promise<Message> {
  const [, uid, folderTag, validityTag, fingerprint = ''] = ID.exec(id.trim()) ?? [];
  for (const folder of session.folders.filter(({ path }) => tagOf(path) === folderTag)) {
    if (tagOf((await session.open(folder)).uidValidity) !== validityTag) throw renumbered(folder);
    const [there] = await messagesAt(session, { folder, uids: await uidsIn(session, folder, { uid }) });
    if (there && !there.structure) throw new NotAppliedError(`The server cannot read the message "${id}".`);
    if (there?.fingerprint === fingerprint) return there;
  }
  for (const folder of uid ? session.folders.toSorted(byPreference) : []) {
    const moved = await lastCopyIn(session, folder, fingerprint);
    if (moved) return moved;
  }
  throw new NotAppliedError(mailRefusals.noMessage(id));
}

/** The message with this fingerprint, if it has lately come into the folder. */
export async function lastCopyIn(session: Session, folder: Folder, fingerprint: string): Promise<Message | undefined> {
  const { exists: count } = await session.open(folder);
  if (count === 0) return undefined;
  const uids = await uidsIn(session, folder, { seq: `${Math.max(1, count - LAST_MOVED + 1)}:*` });
  return (await messagesAt(session, { folder, uids })).findLast((each) => each.fingerprint === fingerprint);
}

/** Of a message's copies, the one in a folder that holds all mail says least about where it is. */
export const byPreference = (a: Folder, b: Folder): number => Number(a.holdsAll ?? 0) - Number(b.holdsAll ?? 0);

function messageOf(row: Fetched, folder: Folder, uidValidity: bigint): Message {
  const { uid, envelope = {}, bodyStructure: structure } = row;
  const [sender] = envelope.from ?? [];
  const [from = ''] = addressesOf(envelope.from);
  const subject = structure ? (envelope.subject ?? '') : '(The server cannot read this message)';
  const arrivedMs = arrivalOf(row);
  const writtenMs = new Date(envelope.date ?? arrivedMs).getTime() || arrivedMs;
  const facts = structure ? [envelope.messageId, arrivedMs, writtenMs, from, subject] : [folder.path, uid];
  const fingerprint = digest(JSON.stringify(facts)).slice(0, 8);
  const header = (name: string) =>
    new RegExp(`^${name}:(.*(\r?\n[ \t].*)*)`, 'im').exec(String(row.headers ?? ''))?.[1];
  const refused = header(REFUSED_HEADER);
  return {
    listed: {
      id: `${uid}-${tagOf(folder.path)}${tagOf(uidValidity)}${fingerprint}`,
      // Angle brackets in a name would let it pass for the sender's address.
      name: (sender?.name ?? '').replace(/[<>\s\p{Cc}]+/gu, ' ').trim(),
      from,
      to: addressesOf(envelope.to),
      cc: addressesOf(envelope.cc),
      // A sender can write any date, but no message was written after it arrived.
      ms: Math.min(writtenMs, arrivedMs),
      subject,
      folder: folder.name,
    },
    folder,
    uid,
    arrivedMs,
    fingerprint,
    messageId: messageIdsIn(envelope.messageId)[0],
    ancestors: [...new Set([...messageIdsIn(header('references')), ...messageIdsIn(envelope.inReplyTo)])],
    replyTo: addressesOf(envelope.replyTo).filter((address) => address !== from),
    structure,
    refused: refused === undefined ? undefined : (refused.match(/[^\s,]+/g) ?? []),
  };
}

const addressesOf = (people: MessageAddressObject[] = []): string[] =>
  people.flatMap(({ address }) => (address ? clip(address.toLowerCase(), 254) : []));

/** A stranger wrote these, and they go into the headers of our reply. So only well-formed ones are taken. */
const messageIdsIn = (header = ''): string[] => header.match(/<[!-;=?-~]{1,250}>/g) ?? [];

/** Each message once, however many folders show it. `seen` carries the fingerprints from one call to the next. */
export function withoutCopies(messages: Message[], seen = new Map<string, Folder>()): Message[] {
  for (const { fingerprint, folder } of messages.toSorted((a, b) => byPreference(a.folder, b.folder)))
    if (!seen.has(fingerprint)) seen.set(fingerprint, folder);
  return messages.filter(({ fingerprint, folder }) => seen.get(fingerprint) === folder);
}
