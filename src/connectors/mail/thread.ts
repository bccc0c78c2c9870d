import type { SearchObject } from 'imapflow';
import { DAY_MS } from '../../../events/time.ts';
import { INBOX } from '../../domains/mail-results.ts';
import { isRefusal, searchEach } from './fetch.ts';
import { DRAFTS, type Folder } from './folders.ts';
import type { Session } from './imap.ts';
import { type Message, messagesAt, withoutCopies } from './messages.ts';
import { MailServerError } from './problems.ts';

const MOST = { rounds: 10, idsPerRound: 20, messagesPerFolder: 100 };

/** Most threads began within this time before any of their messages. */
const RECENT_MS = 30 * DAY_MS;

/** The messages of a message's thread, itself among them, oldest first. Old mail is searched only if some is missing. */
export async function threadOf(session: Session, message: Message): Promise<Message[]> {
  const recent = await linkedTo(session, message, new Date(Math.max(0, message.arrivedMs - RECENT_MS)));
  const isFound = (id: string) => recent.some(({ messageId }) => messageId === id);
  const members = recent.flatMap(idsOf).every(isFound) ? recent : await linkedTo(session, message);
  return withoutCopies(members).sort((a, b) => a.arrivedMs - b.arrivedMs || a.uid - b.uid);
}

/**
 * Most are found at once, since `References` names the thread's first message. Some programs send only `In-Reply-To`,
 * and such links are followed one round at a time.
 */
async function linkedTo(session: Session, message: Message, since?: Date): Promise<Message[]> {
  // Opening a large folder is slow. The message's own is open already, so its links are followed to their end first.
  const folders = [...new Set([message.folder, ...session.folders])].filter(({ name }) => name !== DRAFTS);
  const searches = folders.map((folder) => ({ folder, rounds: 0, asked: new Set<string>() }));
  const members = [message];
  const idsNotIn = (asked: Set<string>) => [...new Set(members.flatMap(idsOf))].filter((id) => !asked.has(id));
  const unfinished = () => searches.find(({ rounds, asked }) => rounds < MOST.rounds && idsNotIn(asked).length > 0);
  for (let next = unfinished(); next; next = unfinished()) {
    const { folder, asked } = next;
    const ids = idsNotIn(asked).slice(-MOST.idsPerRound);
    const criteria = next.rounds === 0 ? firstCriteria(message, ids) : laterCriteria(members, ids);
    next.rounds++;
    for (const id of ids) asked.add(id);
    const uids = await linkedIn(session, folder, { since, ...criteria });
    const isNew = (uid: number) => !members.some((each) => each.folder === folder && each.uid === uid);
    const added = uids.slice(-MOST.messagesPerFolder).filter(isNew);
    if (added.length > 0) members.push(...(await messagesAt(session, { folder, uids: added })));
  }
  return members;
}

/** A folder that the server cannot search is passed over. The Inbox is not, since a new answer would arrive there. */
async function linkedIn(session: Session, folder: Folder, criteria: SearchObject): Promise<number[]> {
  try {
    return (await searchEach(session, [folder], criteria)).matches.flatMap(({ uids }) => uids);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (folder.name === INBOX) throw new MailServerError('The server could not search the Inbox for the thread.');
    return [];
  }
}

const idsOf = ({ ancestors, messageId }: Message): string[] => (messageId ? [...ancestors, messageId] : ancestors);

const anyIn = (header: string, ids: string[]): SearchObject[] => ids.map((id) => ({ header: { [header]: id } }));

function firstCriteria(message: Message, ids: string[]): SearchObject {
  const all = idsOf(message);
  const ends = [...new Set([...all.slice(0, 1), ...all.slice(-1)])];
  const earlier = ids.filter((id) => id !== message.messageId);
  return { or: [...anyIn('references', ends), ...anyIn('in-reply-to', ids), ...anyIn('message-id', earlier)] };
}

/** An answer arrives after what it answers, so the server can pass over older mail unless a message is still missing. */
function laterCriteria(members: Message[], ids: string[]): SearchObject {
  const missing = ids.filter((id) => !members.some(({ messageId }) => messageId === id));
  if (missing.length > 0) return { or: [...anyIn('in-reply-to', ids), ...anyIn('message-id', missing)] };
  const answered = members.filter(({ messageId = '' }) => ids.includes(messageId));
  const since = new Date(Math.min(...answered.map(({ arrivedMs }) => arrivedMs)) - DAY_MS);
  return { since, or: anyIn('in-reply-to', ids) };
}
