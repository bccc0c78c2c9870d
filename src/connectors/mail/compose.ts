import { domainToASCII } from 'node:url';
import MailComposer from 'nodemailer/lib/mail-composer';
import { encodeWord } from 'nodemailer/lib/mime-funcs';
import type { OutgoingMail } from '../../domains/mail-full.ts';
import type { Account } from './account.ts';
import type { Message } from './messages.ts';

/** Of a long thread, a reply names the first message and this many of the last. */
const LAST_REFERENCES = 19;

/** It is made from the write's idempotency key, so that the message can be looked for after a crash. */
export const messageIdFor = (key: string, { address }: Account): string =>
  `<${key}@${domainToASCII(address.slice(address.lastIndexOf('@') + 1))}>`;

/** The message as it goes over the wire. A model's words reach only the subject and the text. */
export function compose(
  mail: OutgoingMail,
  messageId: string,
  account: Account,
  answered?: Message,
  date?: Date,
): Promise<Buffer> {
  const people = (list: string[] = []) => list.map((address) => ({ name: '', address }));
  const [first, ...later] = [...(answered?.ancestors ?? []), answered?.messageId ?? []].flat();
  return new MailComposer({
    from: { name: account.name ?? '', address: account.address },
    to: people(mail.to),
    cc: people(mail.cc),
    subject: encoded(asSent(mail).subject),
    text: mail.body.replace(/\r\n?|\n/g, '\r\n'),
    date,
    messageId,
    inReplyTo: answered?.messageId,
    references: first && [first, ...later.slice(-LAST_REFERENCES)],
  })
    .compile()
    .build();
}

/** Text that looks like an encoded word is encoded itself. Otherwise its reader would see other words than its approver. */
const encoded = (subject: string): string => (subject.includes('=?') ? encodeWord(subject, 'B', 52) : subject);

/** A subject is sent as one line, so its preview shows that line. */
export const asSent = (mail: OutgoingMail): OutgoingMail => ({
  ...mail,
  subject: mail.subject.replace(/[\p{Cc}\u2028\u2029]+/gu, ' '),
});
