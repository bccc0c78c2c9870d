import { isErasedScope } from '../../../events/erased.ts';
import { isObject, type Json } from '../../../events/json.ts';
import { clip } from '../../../events/text.ts';
import { splitSubject } from '../../../machines/guard/binding.ts';
import { isOpen, type Life } from '../../../snapshots/life.ts';
import type { Lists } from './lists.ts';
import { type Status, statusOf } from './status.ts';
import { type Field, fieldsOf, isEvent, mailOf } from './thing.ts';

const BRIEF_CHARS = 160;
const MOST_NAMED = 2;

/** A life on one line of a list. */
export type Row = {
  id: string;
  conversation: string;
  tool: string;
  /** What it is about, and who or what it is for. An event also has its `start`. */
  title: string;
  detail: string;
  start?: string;
  status: Status;
  beganAt: number;
  /** Something is still to come: a decision, the write or its result. */
  isOpen: boolean;
  /** The approval that a person can grant or reject now. */
  pending?: string;
  expiresAt?: number;
};

/** The call that is shown, and the person's last edit. An edit that has yet to be checked will run, and has no preview. */
export function callOf({ subject, fieldOrder, approval, preview }: Life, lists: Lists) {
  const { tool, scope } = splitSubject(subject);
  const asked = fieldsOf(scope, fieldOrder);
  const listed = lists.approvals.get(approval?.id ?? '');
  const order = asked.map(([name]) => name);
  const edit = listed?.amendment && fieldsOf(listed.amendment.scope, order);
  const unchecked = listed?.state === 'amended' ? edit : undefined;
  return { tool, edit, isUnchecked: !!unchecked, fields: unchecked ?? asked, preview: unchecked ? undefined : preview };
}

export function rowOf(life: Life, lists: Lists): Row {
  const { id, conversation, approval, steps } = life;
  const { tool, fields, preview } = callOf(life, lists);
  const status = statusOf(life, lists);
  const listed = lists.approvals.get(approval?.id ?? '');
  const { title = preview?.title ?? tool, detail, start } = summaryOf({ ...life, preview }, tool, fields);
  // The end of its approval does not stop a write that has started, or settle one that may have landed.
  const canExpire = listed && listed.state === approval?.state && !['running', 'unknown'].includes(status.stage);
  return {
    ...{ id, conversation, tool, status, start },
    title: clip(title, BRIEF_CHARS),
    detail: clip(detail, BRIEF_CHARS),
    beganAt: steps[0].at,
    isOpen: isOpen(life) || lists.questions.has(approval?.id ?? ''),
    pending: approval?.state === 'pending' && listed?.state === 'pending' ? approval.id : undefined,
    expiresAt: canExpire ? Date.parse(listed.expiresAt) : undefined,
  };
}

function summaryOf({ subject, preview }: Life, tool: string, fields: Field[]): Partial<Row> & { detail: string } {
  const scope = Object.fromEntries(fields);
  if (isErasedScope(subject.slice(tool.length + 1))) return { title: tool, detail: 'Its content was erased.' };
  const mail = mailOf(scope);
  if (mail)
    return {
      title: mail.subject || '(no subject)',
      detail: `To ${someOf(mail.recipients.flatMap(([, list]) => list))}`,
    };
  const event = [preview?.after, preview?.before, scope].find(isEvent);
  if (!event) {
    // A whole path is too long for a title, and its end says the most.
    const file =
      typeof scope.path === 'string'
        ? /[^/\\]*[/\\]?[^/\\]*$/.exec(scope.path.slice(-BRIEF_CHARS / 2))?.[0]
        : undefined;
    const others = fields.filter(([name]) => !file || name !== 'path');
    return {
      title: file ? `${tool} ${file}` : undefined,
      detail: others.map(([name, value]) => `${name}: ${briefOf(value)}`).join(' · '),
    };
  }
  const guests = Array.isArray(event.attendees) ? event.attendees.map(briefOf) : [];
  return {
    title: preview?.title ?? event.title,
    start: event.start,
    detail: guests.length > 0 ? `with ${someOf(guests)}` : '',
  };
}

const someOf = (names: string[]): string =>
  names.length > MOST_NAMED + 1
    ? `${names.slice(0, MOST_NAMED).join(', ')} and ${names.length - MOST_NAMED} more`
    : names.join(', ');

function briefOf(value: Json): string {
  if (Array.isArray(value)) return value.slice(0, BRIEF_CHARS).map(briefOf).join(', ');
  return clip(isObject(value) ? JSON.stringify(value) : String(value), BRIEF_CHARS).replace(/\s+/g, ' ');
}
