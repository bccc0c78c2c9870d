import { msOf } from '../../events/time.ts';
import { clip, clipList, page } from '../domains/bounds.ts';
import { localTime, weekday } from '../domains/local-time.ts';
import { mailbox, mailDraft, mailPreview, mailRead, mailSearch, mailSend } from '../domains/mail.ts';
import { utc } from '../domains/time.ts';
import { NotAppliedError } from '../guard/tool.ts';
import { worldTools } from '../harness/world.ts';
import { search } from './search.ts';
import { type AssistantState, beforeWrite, type Mail, message, nextId, withSender } from './state.ts';

const tool = worldTools<AssistantState>();

function heading(mail: Mail, zone: string) {
  const ms = msOf(mail.date);
  const from = mail.name ? `${clip(mail.name)} <${mail.from}>` : mail.from;
  return { id: mail.id, from, day: weekday(ms, zone), date: localTime(ms, zone), subject: clip(mail.subject) };
}

export const mailTools = [
  tool({
    ...mailSearch,
    run({ query }, { state, zone }) {
      const { found, partial } = search(state.mail, query);
      const [messages, rest] = page(found, (mail) => heading(mail, zone), 'They are older. Add words to narrow.', 8);
      return { messages, ...rest, ...(partial && { note: 'No message has all the words. These have some.' }) };
    },
  }),
  tool({
    ...mailRead,
    run({ id }, { state, zone }) {
      const mail = state.mail.find((each) => each.id === id);
      if (!mail) throw new NotAppliedError(`No message has the id "${clip(id)}". Take an id from mail_search.`);
      return {
        ...heading(mail, zone),
        ...(mail.cc.length > 0 && { cc: clipList(mail.cc) }),
        body: clip(mail.body, 3_000),
      };
    },
  }),
  tool({
    ...mailDraft,
    run(mail, { state }) {
      const id = nextId('d', beforeWrite(state).drafts);
      state.drafts.push({ id, ...mail });
      return { id, status: 'draft saved' };
    },
  }),
  tool({
    ...mailSend,
    preview: mailPreview,
    run(mail, { state, now }) {
      const id = nextId('s', beforeWrite(state).sent);
      state.sent.push({ id, ...mail, date: utc(now) });
      return { id, status: 'sent' };
    },
    reconcile({ to, subject, body }, { state, startedAt }) {
      const landed = beforeWrite(state).sent.find(
        (mail) =>
          mail.subject === subject &&
          mail.body === body &&
          mail.to.join() === to.join() &&
          msOf(mail.date) >= msOf(startedAt),
      );
      return landed && { id: landed.id, status: 'sent' };
    },
  }),
];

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
