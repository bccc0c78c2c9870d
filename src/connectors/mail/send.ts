import { canonical } from '../../../events/json.ts';
import { fullMailSend, mailPreview, type OutgoingMail, recipientsOf } from '../../domains/mail-full.ts';
import { forApprover, SENT } from '../../domains/mail-results.ts';
import { defineTool, type EarlierWrite, type Preview, StaleError, type Tool } from '../../guard/tool.ts';
import type { Account } from './account.ts';
import { asSent, compose, messageIdFor } from './compose.ts';
import { copiesOf, copyIn, ONLY_PROOF } from './copies.ts';
import { searchEach } from './fetch.ts';
import { isOutgoing } from './folders.ts';
import type { Imap, Session } from './imap.ts';
import { type Message, messageWith } from './messages.ts';
import { failCleanly } from './problems.ts';
import { readOfThread } from './reads.ts';
import { sentFolder } from './sent-folder.ts';
import { openSmtp, type Refused } from './smtp.ts';
import { threadOf } from './thread.ts';

const LOST_ANSWER = "The server's answer was lost, so it may have refused some of the recipients.";

/** SMTP has no idempotency key. So the message is offered once, and a doubt is settled only by proof or by a person. */
export function sendTool(imap: Imap, account: Account): Tool {
  const sent = sentFolder(imap, account);

  async function inspect(session: Session, mail: OutgoingMail): Promise<{ preview: Preview; answered?: Message }> {
    if (!mail.inReplyTo) return { preview: mailPreview(asSent(mail)) };
    const answered = await messageWith(session, mail.inReplyTo);
    const thread = (await threadOf(session, answered))
      .filter(({ folder, listed }) => !isOutgoing(folder) && !(folder.holdsAll && listed.from === account.address))
      .map(({ listed }) => forApprover(listed, account.zone));
    return { preview: mailPreview(asSent(mail), thread), answered };
  }

  /** It runs after the sign-in to the SMTP server, so that as little time as possible follows the look at the thread. */
  async function prepare(session: Session, mail: OutgoingMail, messageId: string, checked?: Preview) {
    // A person may have ruled by mistake that an earlier attempt did not land.
    const earlier = await copyIn(session, SENT, messageId, ONLY_PROOF);
    if (earlier) return { earlier };
    const { preview, answered } = await inspect(session, mail);
    if (checked && canonical(Object(checked.before)) !== canonical(Object(preview.before)))
      throw new StaleError('The thread has just changed.');
    return { message: await compose(mail, messageId, account, answered) };
  }

  /** A copy that came to the user, or an answer to the message, proves that it went out. Finding none proves nothing. */
  async function hasTrace(session: Session, messageId: string): Promise<boolean> {
    const answers = ['in-reply-to', 'references'].map((header) => ({ header: { [header]: messageId } }));
    const folders = session.folders.filter((folder) => !isOutgoing(folder));
    const { matches } = await searchEach(session, folders, { ...ONLY_PROOF, or: [...copiesOf(messageId), ...answers] });
    return matches.length > 0;
  }

  /** The message of an earlier attempt. If the one that it answers has gone since, it names no thread. */
  async function composeAgain(mail: OutgoingMail, { idempotencyKey, startedAt, signal }: EarlierWrite) {
    const { inReplyTo } = mail;
    const answered = inReplyTo
      ? await imap(signal, (session) => messageWith(session, inReplyTo)).catch(() => undefined)
      : undefined;
    return compose(mail, messageIdFor(idempotencyKey, account), account, answered, new Date(startedAt));
  }

  return defineTool({
    ...fullMailSend,
    dependsOn: ({ inReplyTo }, reads) => (inReplyTo ? readOfThread(inReplyTo, reads) : []),

    preview: (mail, { signal }) =>
      mail.inReplyTo
        ? imap(signal, async (session) => (await inspect(session, mail)).preview)
        : mailPreview(asSent(mail)),

    async run(mail, { idempotencyKey, signal, preview }) {
      const messageId = messageIdFor(idempotencyKey, account);
      const smtp = await openSmtp(account).catch(failCleanly);
      try {
        const prepared = await imap(signal, (session) => prepare(session, mail, messageId, preview)).catch(failCleanly);
        if (prepared.earlier) return resultFrom(prepared.earlier, mail);
        const refused = await smtp.send(prepared.message, recipientsOf(mail), signal);
        return {
          ...(await sent.keepConfirmed(messageId, prepared.message, refused)),
          status: 'sent',
          ...refusals(refused, mail),
        };
      } finally {
        smtp.close();
      }
    },

    async reconcile(mail, write) {
      const messageId = messageIdFor(write.idempotencyKey, account);
      const copy = await imap(write.signal, (session) => copyIn(session, SENT, messageId, ONLY_PROOF));
      if (copy) return resultFrom(copy, mail);
      if (!(await imap(write.signal, (session) => hasTrace(session, messageId)))) return undefined;
      const kept = await sent.keepConfirmed(messageId, await composeAgain(mail, write));
      return { ...kept, status: 'sent', ...refusals(undefined, mail) };
    },

    onApplied: async (mail, write) =>
      sent.keepUnconfirmed(messageIdFor(write.idempotencyKey, account), await composeAgain(mail, write), write.signal),
  });
}

function resultFrom({ listed, refused }: Message, mail: OutgoingMail) {
  return {
    id: listed.id,
    status: 'sent',
    ...refusals(
      refused?.map((address) => ({ address })),
      mail,
    ),
  };
}

/** `refused` is undefined where the server's answer is not known. With one recipient, it cannot have refused any. */
function refusals(refused: Refused[] | undefined, mail: OutgoingMail) {
  if (!refused) return recipientsOf(mail).length > 1 ? { warning: LOST_ANSWER } : {};
  return refused.length > 0 ? { refused, warning: 'These recipients did not get it. Tell the user.' } : {};
}
