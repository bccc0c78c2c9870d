import { msOf } from '../../events/time.ts';
import { mailbox, mailRead } from '../domains/mail.ts';
import {
  fullMailDraft,
  fullMailSearch,
  fullMailSend,
  mailFolders,
  mailMove,
  mailPreview,
  movePreview,
} from '../domains/mail-full.ts';
import { forApprover, pageSizeOf, readResult, SENT, searchResult } from '../domains/mail-results.ts';
import { utc } from '../domains/time.ts';
import { worldTools } from '../harness/world.ts';
import { mailErrors } from './errors.ts';
import {
  folderNamed,
  folderOf,
  foldersOf,
  listed,
  type MailboxMessage,
  messagesOf,
  newestFirst,
  search,
  threadNameOf,
  threadOf,
} from './mailbox.ts';
import { type AssistantState, beforeWrite, message, nextId, withSender } from './state.ts';

const tool = worldTools<AssistantState>();

const messageWith = (state: AssistantState, id?: string) =>
  id === undefined ? undefined : messagesOf(beforeWrite(state)).find((each) => each.id === id);

function existingMessage(state: AssistantState, id: string): MailboxMessage {
  const found = messageWith(state, id);
  if (!found) throw mailErrors.noMessage(id);
  return found;
}

function existingFolder(state: AssistantState, name: string): string {
  const found = folderNamed(beforeWrite(state), name);
  if (!found) throw mailErrors.noFolder(name);
  return found;
}

const readTools = [
  tool({
    ...fullMailSearch,
    run({ query, folder, skip = 0 }, { state, zone }) {
      const named = folder && existingFolder(state, folder);
      const within = named ? messagesOf(state).filter((each) => folderOf(each) === named) : state.mail;
      const { found, partial } = search(within, query);
      const rest = newestFirst(found).slice(skip);
      const first = rest.slice(0, pageSizeOf(named)).map((each) => listed(each, state));
      return searchResult({ first, count: rest.length, partial }, { named, canSkip: state.setting === 'office', zone });
    },
  }),
  tool({
    ...mailRead,
    run({ id }, { state, zone }) {
      const mail = existingMessage(state, id);
      const thread = threadOf(mail, messagesOf(state)).map((each) => listed(each, state));
      return readResult(listed(mail, state), mail.body, thread, zone);
    },
  }),
];

const sendTools = [
  tool({
    ...fullMailDraft,
    run(mail, { state }) {
      if (mail.inReplyTo) existingMessage(state, mail.inReplyTo);
      const id = nextId('d', beforeWrite(state).drafts);
      state.drafts.push({ id, ...mail });
      return { id, status: 'draft saved' };
    },
  }),
  tool({
    ...fullMailSend,
    preview(mail, { state, zone }) {
      const answered = messageWith(state, mail.inReplyTo);
      const thread = answered && threadOf(answered, state.mail).map((each) => forApprover(listed(each, state), zone));
      return mailPreview(mail, thread);
    },
    run(mail, { state, now }) {
      const thread = mail.inReplyTo && threadNameOf(existingMessage(state, mail.inReplyTo));
      const id = nextId('s', beforeWrite(state).sent);
      state.sent.push({ id, ...mail, date: utc(now), ...(thread && { thread }) });
      return { id, status: 'sent' };
    },
    reconcile({ to, cc, inReplyTo, subject, body }, { state, startedAt }) {
      const landed = beforeWrite(state).sent.find(
        (mail) =>
          mail.subject === subject &&
          mail.body === body &&
          mail.to.join() === to.join() &&
          mail.cc?.join() === cc?.join() &&
          mail.inReplyTo === inReplyTo &&
          msOf(mail.date) >= msOf(startedAt),
      );
      return landed && { id: landed.id, status: 'sent' };
    },
  }),
];

const folderTools = [
  tool({ ...mailFolders, run: (_, { state }) => ({ folders: foldersOf(state) }) }),
  tool({
    ...mailMove,
    preview({ id, folder }, { state, zone }) {
      const mail = messageWith(state, id);
      const found = mail && { ...forApprover(listed(mail, state), zone), folder: folderOf(mail) };
      return movePreview(found, folderNamed(state, folder) ?? folder);
    },
    graded: (args, state) =>
      typeof args.folder === 'string' ? { ...args, folder: folderNamed(state, args.folder) ?? args.folder } : args,
    run({ id, folder: name }, { state }) {
      const from = folderOf(existingMessage(state, id));
      const folder = existingFolder(state, name);
      const mail = state.mail[beforeWrite(state).mail.findIndex((each) => each.id === id)];
      if (!mail || folder === SENT) throw mailErrors.sentIsReadOnly();
      mail.folder = folder;
      // A folder that only this message named must outlast it.
      if (!folderNamed(state, from)) state.folders = [...(state.folders ?? []), from];
      return { id, status: 'moved', folder };
    },
    reconcile({ id, folder: name }, { state }) {
      const [mail, folder] = [messageWith(state, id), folderNamed(state, name)];
      return mail && folderOf(mail) === folder ? { id, status: 'moved', folder } : undefined;
    },
  }),
];

export const mailTools = [...readTools, ...sendTools, ...folderTools];

export const mailChanges = [
  tool({
    name: 'mail_arrived',
    input: withSender(message.omit({ date: true })),
    writes: mailbox,
    run(mail, { state, now }) {
      state.mail.push({ ...mail, id: mail.id ?? nextId('m', beforeWrite(state).mail), date: utc(now) });
    },
  }),
];
