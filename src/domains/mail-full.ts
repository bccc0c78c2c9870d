import { z } from 'zod';
import { addresses } from '../guard/addresses.ts';
import type { Preview } from '../guard/tool.ts';
import { clip } from './bounds.ts';
import { define, optional, text } from './define.ts';
import { mailbox, mailDraft, mailSearch, mailSend, outgoingMail } from './mail.ts';

// The tools of a mail service that has threads, copies and folders. They take every call that those of mail.ts take.

export const fullOutgoingMail = outgoingMail.extend({
  cc: optional(addresses()),
  inReplyTo: optional(z.string().describe('id of the message answered')),
});
export type OutgoingMail = z.output<typeof fullOutgoingMail>;

export const fullMailSearch = define({
  ...mailSearch,
  description:
    'Find mail by sender or keywords, newest first. Shows ids, not the text. An empty query lists all. Searches every folder but Sent, unless one is named.',
  input: mailSearch.input.extend({ folder: optional(text), skip: optional(z.int().nonnegative()) }),
  reads: mailbox,
});

export const fullMailDraft = define({ ...mailDraft, input: fullOutgoingMail });
export const fullMailSend = define({ ...mailSend, input: fullOutgoingMail });

export const mailFolders = define({
  name: 'mail_folders',
  description: 'List mail folders.',
  input: z.strictObject({}),
  reads: mailbox,
});

export const mailMove = define({
  name: 'mail_move',
  description: 'Move one message to a folder. Needs approval.',
  input: z.strictObject({ id: z.string(), folder: text }),
  writes: mailbox,
});

/** A reply goes to those whom its call names. The message that it answers adds nobody. */
export const recipientsOf = ({ to, cc = [] }: OutgoingMail): string[] => [...new Set([...to, ...cc])];

/** What tells one message from another for a person. */
export type MailHeading = { from: string; date: string; subject: string };

/** `thread` holds the received messages of the thread that is answered. One more of them outdates the approval. */
export const mailPreview = (mail: OutgoingMail, thread?: MailHeading[]): Preview => ({
  title: `Send "${clip(mail.subject)}"`,
  before: thread ? { thread } : null,
  after: thread ? { ...mail, thread } : mail,
  notifies: recipientsOf(mail),
});

/** `found` is the message as the mailbox has it. */
export const movePreview = (found: (MailHeading & { folder: string }) | undefined, folder: string): Preview => ({
  title: `Move ${found ? `"${clip(found.subject)}"` : 'a message'} to ${clip(folder)}`,
  before: found ?? null,
  after: found ? { ...found, folder } : null,
});
