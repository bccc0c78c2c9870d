import type { CallToolResult } from '@modelcontextprotocol/client';
import { isObject, type Json, type JsonObject, parseJson } from '../../../../events/json.ts';
import { plainSpelling } from './names.ts';

/** What a read showed, without what changes merely because it was read. */
export type ReadReply = Pick<CallToolResult, 'content' | 'structuredContent'>;

/** What changes merely because something is read, as a line of text or a field of JSON. */
const SIDE_EFFECT_OF_READING =
  /\b(?:(?:last[ _-]?)?(?:accessed|atime|access[ _-]?time|viewed|fetched|retrieved)(?:[ _-]?at)?|request[ _-]?id)"?: *("[^"\n]*"|[^"\n,}]*)/gi;
/** The fields by which a thing in a list is known. */
const NAMING_FIELDS = ['id', 'uid', 'key', 'name', 'path', 'number'];

/** `_meta` is left out, since it may hold a request's id or its duration. */
export const replyOf = ({ content, structuredContent }: CallToolResult): ReadReply => ({
  content: content.map(({ _meta, ...part }) => part),
  structuredContent,
});

/** Blanks access times and the like. The guard's own read of a file moves its access time. */
export const withoutTracesOfReading = (reply: ReadReply): ReadReply =>
  JSON.parse(JSON.stringify(reply), (field, value) => {
    if (`${field}:`.match(SIDE_EFFECT_OF_READING)?.[0] === `${field}:`) return undefined;
    if (typeof value !== 'string') return value;
    return value.replace(SIDE_EFFECT_OF_READING, (all, found) => `${all.slice(0, all.length - found.length)}null`);
  });

/** Each thing in the reply to a read of many things, with its name. */
export const thingsIn = (reply: ReadReply, args: JsonObject): [name: string, thing: unknown][] => {
  const records = recordsIn(reply);
  return records.length > 0 ? records : sectionsIn(textOf(reply), Object.values(args).find(Array.isArray) ?? []);
};

/** A text that has a section for each of the names, in their order, each with the name at the start of a line. */
function sectionsIn(text: string, names: Json[]): [name: string, section: string][] {
  const lines = text.split('\n');
  const starts = names.map((name) => lines.flatMap((line, at) => (line.startsWith(`${name}:`) ? at : [])));
  // If a name heads two lines, we cannot tell where a section ends.
  if (starts.some((found, index) => found.length !== 1 || (found[0] ?? 0) <= (starts[index - 1]?.[0] ?? -1))) return [];
  return names.map((name, index) => [
    plainSpelling(String(name)),
    lines.slice(starts[index]?.[0], starts[index + 1]?.[0]).join('\n'),
  ]);
}

/** The named records in a reply that is JSON, such as the entities of a graph. */
function recordsIn(reply: ReadReply): [name: string, thing: unknown][] {
  const whole = parseJson(textOf(reply)) ?? reply.structuredContent;
  const items = Array.isArray(whole)
    ? whole
    : Object.values(isObject(whole) ? whole : {})
        .filter(Array.isArray)
        .flat();
  return items
    .filter(isObject)
    .flatMap((item) =>
      NAMING_FIELDS.filter((field) => ['string', 'number'].includes(typeof item[field])).map(
        (field): [string, unknown] => [plainSpelling(String(item[field])), item],
      ),
    );
}

export function textOf({ content, structuredContent }: ReadReply): string {
  if (content.length === 0) return JSON.stringify(structuredContent) ?? '';
  const parts = content.map((part) => {
    if (part.type === 'text') return part.text;
    return part.type === 'resource' && 'text' in part.resource ? part.resource.text : `[${part.type}]`;
  });
  return parts.join('\n');
}
