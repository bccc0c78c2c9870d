import { fullMailDraft } from '../../domains/mail-full.ts';
import { defineTool, type Tool } from '../../guard/tool.ts';
import type { Account } from './account.ts';
import { compose, messageIdFor } from './compose.ts';
import { addTo, copyIn } from './copies.ts';
import { DRAFTS } from './folders.ts';
import { type Imap, type Session, writeOn } from './imap.ts';
import { messageWith } from './messages.ts';

export function draftTool(imap: Imap, account: Account): Tool {
  async function saved(session: Session, key: string) {
    const draft = await copyIn(session, DRAFTS, messageIdFor(key, account));
    return draft && { id: draft.listed.id, status: 'draft saved' };
  }

  return defineTool({
    ...fullMailDraft,
    run: (mail, { idempotencyKey: key, signal }) =>
      writeOn(imap, signal, async (session, write) => {
        const answered = mail.inReplyTo ? await messageWith(session, mail.inReplyTo) : undefined;
        const message = await compose(mail, messageIdFor(key, account), account, answered);
        write.mayHaveLanded = true;
        await addTo(session, DRAFTS, message, ['\\Draft', '\\Seen']).catch((error) => {
          // The server has answered, and its answer is no.
          if (error.responseStatus) write.mayHaveLanded = false;
          throw error;
        });
        return (await saved(session, key)) ?? { status: 'draft saved' };
      }),
    reconcile: (_, { idempotencyKey, signal }) => imap(signal, (session) => saved(session, idempotencyKey)),
  });
}
