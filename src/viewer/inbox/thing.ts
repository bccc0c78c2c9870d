import { isObject, type Json, type JsonObject, sameJson } from '../../../events/json.ts';
import type { StoredPreview } from '../../../events/preview.ts';
import { readInstant } from '../../guard/instant.ts';
import type { Line } from '../../reports/lines.ts';
import { changeOf } from '../../reports/preview.ts';
import { fieldOf } from '../../reports/scope.ts';
import { type DiffPart, diffOf } from './diff.ts';

// A request as the thing that it is. Every field of its scope is in the mail, in the change or in `fields`.

export type Field = [name: string, value: Json];

export type Mail = { recipients: [name: string, addresses: string[]][]; subject: string; body: string };
export type CalendarEvent = JsonObject & { title: string; start: string; end: string };

/** A side is null where there is nothing. `lines` is any other change, in the words of the terminal. */
export type Change =
  | { kind: 'event'; before: CalendarEvent | null; after: CalendarEvent | null }
  | { kind: 'record'; before: JsonObject | null; after: JsonObject | null }
  | { kind: 'text'; headline: string; parts: DiffPart[] }
  | { kind: 'lines'; headline: string; lines: Line[] };

export type Thing = {
  /** `thread` holds the headings of the messages that it answers. */
  mail?: Mail & { thread?: Json };
  change?: Change;
  fields: Field[];
  /** Who is sent mail, unless that is just the mail's recipients. */
  notifies?: string[];
};

const RECIPIENT_FIELDS = ['to', 'cc', 'bcc'];
const BODY_FIELDS = ['body', 'text', 'content'];

/** The fields of a scope in the schema's order, and then any others. With no order, at least `start` precedes `end`. */
export function fieldsOf(scope: JsonObject, order = ['start', 'end']): Field[] {
  const place = (name: string) => (order.includes(name) ? order.indexOf(name) : order.length);
  return Object.entries(scope).sort(([one], [other]) => place(one) - place(other));
}

const isText = (value: Json | undefined): value is string => typeof value === 'string';
const isRecord = (value: Json | undefined): value is JsonObject => isObject(value);

/** A scope is a mail if it has recipients, a subject and a text, whatever its tool is called. */
export function mailOf(scope: JsonObject): (Mail & { fieldNames: string[] }) | undefined {
  const recipients = RECIPIENT_FIELDS.flatMap((name): Mail['recipients'] => {
    const list = [scope[name]].flat();
    return list.every(isText) ? [[name, list]] : [];
  });
  const bodyField = BODY_FIELDS.find((name) => isText(scope[name])) ?? '';
  const { subject, [bodyField]: body } = scope;
  if (recipients[0]?.[0] !== 'to' || !isText(subject) || !isText(body)) return undefined;
  return { recipients, subject, body, fieldNames: [...recipients.map(([name]) => name), 'subject', bodyField] };
}

const isTime = (value: Json | undefined) =>
  isText(value) && /^\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/.test(value) && !Number.isNaN(Date.parse(value));

export const isEvent = (value: Json | undefined): value is CalendarEvent =>
  isRecord(value) && isText(value.title) && isTime(value.start) && isTime(value.end);

export function thingOf(fields: Field[], preview?: StoredPreview, zone?: string): Thing {
  const scope = Object.fromEntries(fields);
  const { notifies } = preview ?? {};
  const found = mailOf(scope);
  if (found) {
    const { fieldNames, ...mail } = found;
    const addresses = new Set(mail.recipients.flatMap(([, list]) => list));
    const tellsNoMore = notifies?.length === addresses.size && notifies.every((each) => addresses.has(each));
    const thread = isRecord(preview?.before) ? preview.before.thread : undefined;
    const isJustMail =
      !preview ||
      sameJson([preview.before, preview.after], thread ? [{ thread }, { ...scope, thread }] : [null, scope]);
    return {
      mail: { ...mail, thread: isJustMail ? thread : undefined },
      change: isJustMail ? undefined : shapeOf(preview, scope, zone),
      fields: fields.filter(([name]) => !fieldNames.includes(name)),
      notifies: tellsNoMore ? undefined : notifies,
    };
  }
  const change = preview ? shapeOf(preview, scope, zone) : undefined;
  if (!change && isEvent(scope)) return { change: { kind: 'event', before: null, after: scope }, fields: [], notifies };
  return { change, fields: fields.filter((field) => !isShownBy(change, preview, field)), notifies };
}

/** A record that fits on a card: short values, and lists of them. */
const isFlat = (value: Json | undefined): value is JsonObject =>
  isRecord(value) &&
  Object.values(value).every((each) =>
    [each].flat().every((item) => item === null || (typeof item !== 'object' && !String(item).includes('\n'))),
  );

function shapeOf(preview: StoredPreview, scope: JsonObject, zone?: string): Change | undefined {
  const { before, after, shortened } = preview;
  if (before === null && sameJson(scope, after)) return undefined;
  const isEither = <T extends Json>(
    side: Json | undefined,
    is: (value: Json | undefined) => value is T,
  ): side is T | null => side === null || is(side);
  if (after !== undefined && (before !== null || after !== null)) {
    if (isEither(before, isEvent) && isEither(after, isEvent)) return { kind: 'event', before, after };
    if (isEither(before, isFlat) && isEither(after, isFlat)) return { kind: 'record', before, after };
  }
  const { headline, lines } = changeOf(preview, scope, zone);
  if (isText(after) && isEither(before, isText))
    return { kind: 'text', headline, parts: diffOf(before ?? '', after, shortened?.skippedLines) };
  return { kind: 'lines', headline, lines };
}

const isSameTime = (one: Json, other: Json | undefined) =>
  isTime(one) &&
  isTime(other) &&
  typeof readInstant(String(one)) === 'number' &&
  readInstant(String(one)) === readInstant(String(other));

/** Whether the change already shows this field of the scope, with the same value. */
function isShownBy(change: Change | undefined, preview: StoredPreview | undefined, [name, value]: Field): boolean {
  if (change?.kind === 'text') return !preview?.shortened && value === preview?.after && /\n|.{60}/.test(String(value));
  const record = change && change.kind !== 'lines' ? (change.after ?? change.before) : undefined;
  const shown = record ? fieldOf(record, name) : undefined;
  return sameJson(value, shown) || isSameTime(value, shown);
}
