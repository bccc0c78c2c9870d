import { msOf } from '../../events/time.ts';
import { clip, clipList, LIST_LIMIT, page } from '../domains/bounds.ts';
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
import { utc } from '../domains/time.ts';
import { type WorldContext, worldTools } from '../harness/world.ts';
import { mailErrors } from './errors.ts';
import {
  folderNamed,
  folderOf,
  foldersOf,
  heading,
  type Message,
  messagesOf,
  newestFirst,
  SENT,
  search,
  threadNameOf,
  threadOf,
} from './mailbox.ts';
import { type AssistantState, beforeWrite, message, nextId, withSender } from './state.ts';

const tool = worldTools<AssistantState>();

const messageWith = (state: AssistantState, id?: string) =>
  id === undefined ? undefined : messagesOf(beforeWrite(state)).find((each) => each.id === id);

function existingMessage(state: AssistantState, id: string): Message {
  const found = messageWith(state, id);
  if (!found) throw mailErrors.noMessage(id);
  return found;
}

function existingFolder(state: AssistantState, name: string): string {
  const found = folderNamed(beforeWrite(state), name);
  if (!found) throw mailErrors.noFolder(name);
  return found;
}

function forApprover(mail: Message, { state, zone }: WorldContext<AssistantState>) {
  const { from, date, subject } = heading(mail, state, zone);
  return { from, date, subject };
}

const readTools = [
  tool({
    ...fullMailSearch,
    run({ query, folder, skip = 0 }, { state, zone }) {
      const named = folder && existingFolder(state, folder);
      const within = named ? messagesOf(state).filter((each) => folderOf(each) === named) : state.mail;
      const { found, partial } = search(within, query);
      const show = (mail: Message) => ({
        ...heading(mail, state, zone),
        // The call has named the folder, so no entry repeats it.
        ...(named && { folder: undefined }),
        ...(named === SENT && { to: clipList(mail.to ?? []) }),
      });
      const advice = `They are older. Add words to narrow${state.setting === 'office' ? ', or use skip' : ''}.`;
      const [messages, rest] = page(newestFirst(found).slice(skip), show, advice, named ? 20 : 8);
      return { messages, ...rest, ...(partial && { note: 'No message has all the words. These have some.' }) };
    },
  }),
  tool({
    ...mailRead,
    run({ id }, { state, zone }) {
      const mail = existingMessage(state, id);
      const thread = threadOf(mail, messagesOf(state))
        .slice(-LIST_LIMIT)
        .map((each) => heading(each, state, zone));
      return {
        ...heading(mail, state, zone),
        ...(mail.to && { to: clipList(mail.to) }),
        ...(mail.cc?.length && { cc: clipList(mail.cc) }),
        body: clip(mail.body, 3_000),
        ...(thread.length > 1 && { thread: thread.map(({ id, from, date }) => ({ id, from, date })) }),
      };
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
    preview(mail, context) {
      const answered = messageWith(context.state, mail.inReplyTo);
      const thread = answered && threadOf(answered, context.state.mail).map((each) => forApprover(each, context));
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
    preview({ id, folder }, context) {
      const mail = messageWith(context.state, id);
      const found = mail && { ...forApprover(mail, context), folder: folderOf(mail) };
      return movePreview(found, folderNamed(context.state, folder) ?? folder);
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
