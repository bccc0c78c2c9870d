import { mailMove, movePreview } from '../../domains/mail-full.ts';
import { forApprover, mailRefusals } from '../../domains/mail-results.ts';
import { NO_DEPENDENCIES } from '../../guard/inspect.ts';
import { defineTool, NotAppliedError, StaleError, type Tool } from '../../guard/tool.ts';
import { copyIn } from './copies.ts';
import { uidsIn } from './fetch.ts';
import { type Folder, folderNamed, isOutgoing } from './folders.ts';
import { type Imap, type Session, writeOn } from './imap.ts';
import { lastCopyIn, type Message, messageWith } from './messages.ts';
import { MailServerError } from './problems.ts';

type Move = { message: Message; target: Folder };

/** Without one of these, a move would end in an expunge of every message that any program has flagged as deleted. */
const SAFE_TO_MOVE = ['MOVE', 'UIDPLUS', 'IMAP4rev2'];

export const moveTool = (imap: Imap, zone: string): Tool =>
  defineTool({
    ...mailMove,
    dependsOn: NO_DEPENDENCIES,

    async preview(args, { signal }) {
      const { message, target } = await imap(signal, (session) => moveOf(session, args));
      const found = { ...forApprover(message.listed, zone), folder: message.folder.name };
      return { ...movePreview(found, target.name), identity: message.fingerprint };
    },

    run: (args, { signal, preview }) =>
      writeOn(imap, signal, async (session, write) => {
        const move = await moveOf(session, args);
        const { message, target } = move;
        if (preview && Object(preview.before).folder !== message.folder.name)
          throw new StaleError('Someone else has just moved that message.');
        if (message.folder === target) return resultIfLanded(session, move);
        const { client } = await session.open(message.folder, 'for writing');
        write.mayHaveLanded = true;
        // imapflow gives false for a refusal and for a broken connection alike.
        const answer = await client.messageMove(String(message.uid), target.path, { uid: true }).catch(() => false);
        // Without MOVE, it is a copy and then a delete, and the copy may have been made.
        if (!answer && client.usable && client.capabilities.has('MOVE')) {
          write.mayHaveLanded = false;
          throw new MailServerError('The server refused the move.');
        }
        const result = await resultIfLanded(session, move);
        if (!result) throw new MailServerError(`The server does not show the message as moved to ${target.name}.`);
        return result;
      }),

    reconcile: (args, { signal }) =>
      imap(signal, async (session) => resultIfLanded(session, await moveOf(session, args))),
  });

/** Throws what the move would refuse, so that nobody is asked in vain. */
async function moveOf(session: Session, { id, folder }: { id: string; folder: string }): Promise<Move> {
  const message = await messageWith(session, id);
  const target = folderNamed(session.folders, folder);
  // A lost send or draft is looked for in these folders, so nothing may be moved into them or out of them.
  const closed = [message.folder, target].find(isOutgoing);
  if (closed) throw new NotAppliedError(mailRefusals.readOnly(closed.name));
  const { capabilities } = await session.client();
  if (!SAFE_TO_MOVE.some((name) => capabilities.has(name)))
    throw new NotAppliedError('The server cannot move one message without the risk of deleting others.');
  return { message, target };
}

async function resultIfLanded(session: Session, { message, target }: Move) {
  const { folder, uid } = message;
  const mustLeave = folder !== target && !folder.holdsAll;
  if (mustLeave && (await uidsIn(session, folder, { uid })).length > 0) return undefined;
  const there = folder === target ? message : await copyInTarget(session, { message, target });
  return there && { id: there.listed.id, status: 'moved', folder: target.name };
}

/** A folder that holds all mail has had the message all along, so it is not among the last to come in. */
const copyInTarget = (session: Session, { message: { messageId, fingerprint }, target }: Move) =>
  target.holdsAll && messageId ? copyIn(session, target.name, messageId) : lastCopyIn(session, target, fingerprint);
