import { z } from 'zod';
import { addresses } from '../guard/addresses.ts';
import type { Target } from '../guard/tool.ts';
import { define, text } from './define.ts';

export const mailbox = (): Target => ({ resource: 'mail' });

export const outgoingMail = z.strictObject({
  to: addresses().refine((list) => list.length > 0, 'expected at least one address'),
  subject: text,
  body: text,
});

export const mailSearch = define({
  name: 'mail_search',
  description: 'Find received mail by sender or keywords, newest first. Shows addresses and ids, not the text.',
  input: z.strictObject({ query: z.string() }),
  reads: mailbox,
});

export const mailRead = define({
  name: 'mail_read',
  description: 'Read the text of one message, by its id from mail_search.',
  input: z.strictObject({ id: z.string() }),
  reads: mailbox,
});

export const mailDraft = define({
  name: 'mail_draft',
  description: 'Save a draft or draft reply. Sends nothing. Needs no approval.',
  input: outgoingMail,
  writes: () => ({ resource: 'drafts' }),
  approval: false,
});

export const mailSend = define({
  name: 'mail_send',
  description: 'Send mail. Needs approval.',
  input: outgoingMail,
  writes: mailbox,
});
