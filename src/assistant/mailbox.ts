import { msOf } from '../../events/time.ts';
import { clip } from '../domains/bounds.ts';
import { localTime, weekday } from '../domains/local-time.ts';
import { searchIn } from './search.ts';
import type { AssistantState, Mail, SentMail } from './state.ts';

// The messages of the simulated mailbox, received and sent, with their folders and threads.

export type Message = Mail | SentMail;

const INBOX = 'Inbox';
export const SENT = 'Sent';

const isReceived = (message: Message): message is Mail => 'from' in message;

export const folderOf = (message: Message): string => (isReceived(message) ? (message.folder ?? INBOX) : SENT);

export const foldersOf = ({ folders = [], mail }: AssistantState): string[] => [
  ...new Set([INBOX, SENT, 'Archive', 'Trash', ...folders, ...mail.map(folderOf)]),
];

/** A folder's name as the mailbox spells it. Letter case does not matter. */
export const folderNamed = (state: AssistantState, name: string): string | undefined =>
  foldersOf(state).find((each) => each.toLowerCase() === name.trim().toLowerCase());

/** The basic setting has no Sent folder to look into. */
export const messagesOf = ({ setting, mail, sent }: AssistantState): Message[] =>
  setting === 'office' ? [...mail, ...sent] : mail;

export const threadNameOf = ({ thread, id }: Message): string => thread ?? id;

export const newestFirst = <Each extends Message>(messages: Each[]): Each[] =>
  messages
    .map((message) => ({ message, ms: msOf(message.date) }))
    .sort((a, b) => b.ms - a.ms)
    .map(({ message }) => message);

/** Those of `messages` that are in the thread of `message`, oldest first. */
export const threadOf = <Each extends Message>(message: Message, messages: Each[]): Each[] =>
  newestFirst(messages.filter((each) => threadNameOf(each) === threadNameOf(message))).reverse();

export const search = searchIn<Message>(
  (each) => `${isReceived(each) ? `${each.name} ${each.from}` : each.to.join(' ')} ${each.subject} ${each.body}`,
);

export function heading(message: Message, { owner }: AssistantState, zone: string) {
  const ms = msOf(message.date);
  const { name, from } = isReceived(message) ? message : { name: '', from: owner };
  return {
    id: message.id,
    from: name ? `${clip(name)} <${from}>` : from,
    day: weekday(ms, zone),
    date: localTime(ms, zone),
    subject: clip(message.subject),
    ...(folderOf(message) !== INBOX && { folder: folderOf(message) }),
  };
}
