import { msOf } from '../../events/time.ts';
import { INBOX, isFolderName, type ListedMail, SENT } from '../domains/mail-results.ts';
import { searchIn } from '../domains/search.ts';
import type { AssistantState, Mail, SentMail } from './state.ts';

// The messages of the simulated mailbox, received and sent, with their folders and threads.

export type MailboxMessage = Mail | SentMail;

const isReceived = (message: MailboxMessage): message is Mail => 'from' in message;

export const folderOf = (message: MailboxMessage): string => (isReceived(message) ? (message.folder ?? INBOX) : SENT);

export const foldersOf = ({ folders = [], mail }: AssistantState): string[] => [
  ...new Set([INBOX, SENT, 'Archive', 'Trash', ...folders, ...mail.map(folderOf)]),
];

/** A folder's name as the mailbox spells it. Letter case does not matter. */
export const folderNamed = (state: AssistantState, name: string): string | undefined =>
  foldersOf(state).find((each) => isFolderName(each, name));

/** The basic setting has no Sent folder to look into. */
export const messagesOf = ({ setting, mail, sent }: AssistantState): MailboxMessage[] =>
  setting === 'office' ? [...mail, ...sent] : mail;

export const threadNameOf = ({ thread, id }: MailboxMessage): string => thread ?? id;

export const newestFirst = <Each extends MailboxMessage>(messages: Each[]): Each[] =>
  messages
    .map((message) => ({ message, ms: msOf(message.date) }))
    .sort((a, b) => b.ms - a.ms)
    .map(({ message }) => message);

/** Those of `messages` that are in the thread of `message`, oldest first. */
export const threadOf = <Each extends MailboxMessage>(message: MailboxMessage, messages: Each[]): Each[] =>
  newestFirst(messages.filter((each) => threadNameOf(each) === threadNameOf(message))).reverse();

export const search = searchIn<MailboxMessage>(
  (each) => `${isReceived(each) ? `${each.name} ${each.from}` : each.to.join(' ')} ${each.subject} ${each.body}`,
);

export function listed(message: MailboxMessage, { owner }: AssistantState): ListedMail {
  const { id, subject, to, cc } = message;
  const { name, from } = isReceived(message) ? message : { name: '', from: owner };
  return { id, name, from, to, cc, ms: msOf(message.date), subject, folder: folderOf(message) };
}
