import { messageOf } from '../../../../events/errors.ts';
import { isObject, type Json, type JsonObject, sameJson } from '../../../../events/json.ts';
import { utc } from '../../../../events/time.ts';
import { readInstant } from '../../../guard/instant.ts';
import type { Field } from '../../inbox/thing.ts';
import { isInstant } from '../episode/formatted.tsx';
import { useKept } from '../place.ts';
import { READERS_ZONE } from '../time.tsx';

/** What the person has typed: the fields that they have touched, or else the whole scope as JSON. */
export type Draft = { typed: ReadonlyMap<string, string>; whole?: string };

const NO_CHANGES: Draft = { typed: new Map() };

/** The edit of one approval. It outlives a visit to another screen. There is a `draft` while its form is open. */
export function useEditing(approval: string, isOffered: boolean) {
  const [draft, setDraft] = useKept(`draft of ${approval}`, NO_CHANGES);
  const [isOpen, setOpen] = useKept(`form of ${approval}`, false);
  const discard = () => {
    setDraft(NO_CHANGES);
    setOpen(false);
  };
  return { draft: isOpen && isOffered ? draft : undefined, setDraft, setOpen, discard };
}
export type Editing = ReturnType<typeof useEditing>;

/** `toJson` gives JSON text, so that no number is rounded on its way. Its error goes on from the field's name. */
type Input = { type: 'line' | 'lines' | 'datetime-local'; text: string; hint?: string; toJson(text: string): string };

/** A text under such a name may be given more lines, even if it has only one so far. */
const PROSE_NAME = /(body|text|content|description|notes?|message|comment)$/i;

const isPlainLine = (item: Json) => typeof item === 'string' && /^[^\r\n]+$/.test(item);

/** How a field is typed. */
export function inputOf([name, value]: Field): Input {
  if (typeof value === 'string' && isInstant(value)) {
    const offsetMs = new Date(value).getTimezoneOffset() * 60_000;
    const text = new Date(Date.parse(value) - offsetMs).toISOString().slice(0, 16);
    return { type: 'datetime-local', text, hint: `in ${READERS_ZONE}`, toJson: timeJson };
  }
  // A text area turns every line ending into \n, so a text whose endings are mixed is edited as JSON.
  const ending = typeof value === 'string' && value.includes('\r') ? '\r\n' : '\n';
  if (typeof value === 'string' && !/[\r\n]/.test(value.replaceAll(ending, ''))) {
    const toJson = (typed: string) => JSON.stringify(typed.replaceAll('\n', ending));
    const type = value.includes('\n') || PROSE_NAME.test(name) ? 'lines' : 'line';
    return { type, text: value.replaceAll(ending, '\n'), toJson };
  }
  if (typeof value === 'number') {
    const toJson = matching(/^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i, 'must be a number, written like 1500 or 1.5');
    return { type: 'line', text: String(value), hint: 'a number', toJson };
  }
  if (typeof value === 'boolean') {
    const toJson = matching(/^(true|false)$/, 'must be true or false');
    return { type: 'line', text: String(value), hint: 'true or false', toJson };
  }
  if (Array.isArray(value) && value.every(isPlainLine)) {
    const toJson = (typed: string) => JSON.stringify(typed.split('\n').filter((line) => line.trim()));
    return { type: 'lines', text: value.join('\n'), hint: 'one on each line', toJson };
  }
  return { type: 'lines', text: JSON.stringify(value, null, 2), hint: 'JSON', toJson: checkedJson };
}

function timeJson(typed: string): string {
  const read = readInstant(typed, READERS_ZONE);
  if (typeof read === 'number') return JSON.stringify(utc(read));
  throw new Error(`${read.problem}. Choose another time. "Edit as JSON" can then give any time with its offset`);
}

const matching = (pattern: RegExp, problem: string) => (typed: string) => {
  if (!pattern.test(typed.trim())) throw new Error(problem);
  return typed.trim();
};

function checkedJson(text: string): string {
  try {
    JSON.parse(text);
    return text;
  } catch (error) {
    throw new Error(`is not JSON: ${messageOf(error)}`);
  }
}

/** The edited scope as JSON text. A field that was not touched keeps its exact value. */
export function scopeText(fields: Field[], { typed, whole }: Draft): string {
  if (whole !== undefined) return whole;
  const members = fields.map(([name, value]) => {
    const [input, text] = [inputOf([name, value]), typed.get(name)];
    try {
      const json = text === undefined || text === input.text ? JSON.stringify(value) : input.toJson(text);
      return `  ${JSON.stringify(name)}: ${json}`;
    } catch (error) {
      throw new Error(`${name} ${messageOf(error)}.`);
    }
  });
  return `{\n${members.join(',\n')}\n}`;
}

/** Throws if an edit makes something end before it starts. Text that is not JSON is left for the server to refuse. */
export function checkOrder(edited: string, asked: Field[]): void {
  const isBackwards = ({ start, end }: JsonObject) =>
    isTime(start) && isTime(end) && Date.parse(String(end)) < Date.parse(String(start));
  const scope = parsed(edited);
  if (isObject(scope) && isBackwards(scope) && !isBackwards(Object.fromEntries(asked)))
    throw new Error('Nothing was decided, because the end is before the start. Change one of the two.');
}

const isTime = (value: Json | undefined) =>
  typeof value === 'string' && (isInstant(value) || /^\d{4}-\d\d-\d\d$/.test(value));

/** Whether the text gives just these fields, however it is laid out. Text that is not JSON does not. */
export const isSameScope = (text: string, fields: Field[]): boolean =>
  sameJson(parsed(text), Object.fromEntries(fields));

function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
