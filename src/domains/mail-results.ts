import { clip, clipList, LIST_LIMIT, moreNote, page } from './bounds.ts';
import { localTime, weekday } from './local-time.ts';
import type { MailHeading } from './mail-full.ts';

// What the mail tools answer, in the simulation and on a real mailbox alike.

export const INBOX = 'Inbox';
export const SENT = 'Sent';

/** A message without its text. `name` is the sender's, and may be empty. */
export type ListedMail = {
  id: string;
  name: string;
  from: string;
  to?: string[];
  cc?: string[];
  ms: number;
  subject: string;
  folder: string;
};

export const mailRefusals = {
  noMessage: (id: string) => `404 Not Found: message "${clip(id)}" does not exist`,
  noFolder: (name: string) => `404 Not Found: folder "${clip(name)}" does not exist`,
  readOnly: (folder: string) => `403 Forbidden: the folder ${folder} is read-only`,
};

/** Letter case does not matter. */
export const isFolderName = (folder: string, given: string): boolean =>
  folder.toLowerCase() === given.trim().toLowerCase();

const heading = ({ id, name, from, ms, subject, folder }: ListedMail, zone: string) => ({
  id,
  from: name ? `${clip(name)} <${from}>` : from,
  day: weekday(ms, zone),
  date: localTime(ms, zone),
  subject: clip(subject),
  ...(folder !== INBOX && { folder }),
});

export function forApprover(mail: ListedMail, zone: string): MailHeading {
  const { from, date, subject } = heading(mail, zone);
  return { from, date, subject };
}

/** `named` is the folder that the call has named, if any. */
export const pageSizeOf = (named?: string): number => (named ? 20 : 8);

/** The `first` page of `count` messages. With `mayBeFewer`, not all of those that were counted are sure to match. */
export type FoundMail = { first: ListedMail[]; count: number; mayBeFewer?: boolean; partial: boolean };

export function searchResult(
  { first, count, mayBeFewer, partial }: FoundMail,
  { named, canSkip, zone }: { named?: string; canSkip: boolean; zone: string },
) {
  const show = (mail: ListedMail) => ({
    ...heading(mail, zone),
    // The call has named the folder, so no entry repeats it.
    ...(named && { folder: undefined }),
    ...(named === SENT && { to: clipList(mail.to ?? []) }),
  });
  const advice = `They are older. Add words to narrow${canSkip ? ', or use skip' : ''}.`;
  const [messages] = page(first, show, advice, pageSizeOf(named));
  const { more } = moreNote(count - messages.length, advice);
  return {
    messages,
    ...(more && { more: mayBeFewer ? `Up to ${more}` : more }),
    ...(partial && { note: 'No message has all the words. These have some.' }),
  };
}

/** `thread` holds the message itself too, and is oldest first. */
export function readResult(mail: ListedMail, body: string, thread: ListedMail[], zone: string) {
  const newest = thread.slice(-LIST_LIMIT).map((each) => heading(each, zone));
  return {
    ...heading(mail, zone),
    ...(mail.to && { to: clipList(mail.to) }),
    ...(mail.cc?.length && { cc: clipList(mail.cc) }),
    body: clip(body, 3_000),
    ...(newest.length > 1 && { thread: newest.map(({ id, from, date }) => ({ id, from, date })) }),
  };
}
