import type { CallToolResult } from '@modelcontextprotocol/client';
import { isObject, type Json } from '../../../../events/json.ts';
import { plainSpelling } from './names.ts';

/** What a read showed, without what changes merely because it was read. */
export type Reply = Pick<CallToolResult, 'content' | 'structuredContent'>;

/** A time of last access, as a line of text or a field of JSON. */
const ACCESS_TIME = /\b(?:last[ _-]?)?(?:accessed|atime|access[ _-]?time)(?:[ _-]?at)?"?: *"?[^"\n,}]*/gi;
/** The fields by which a thing in a list is known. */
const NAMING_FIELDS = ['id', 'uid', 'key', 'name', 'path', 'number'];

/** `_meta` is left out, since it may hold a request's id or its duration. */
export const replyOf = ({ content, structuredContent }: CallToolResult): Reply => ({
  content: content.map(({ _meta, ...part }) => part),
  structuredContent,
});

/** For a read that tells about a thing. The guard's own read of a file moves its access time. */
export const withoutAccessTimes = (reply: Reply): Reply =>
  JSON.parse(JSON.stringify(reply), (field, value) => {
    if (`${field}:`.replace(ACCESS_TIME, '') === '') return undefined;
    return typeof value === 'string' ? value.replace(ACCESS_TIME, '') : value;
  });

/** The named records in a reply that is JSON, such as the entities of a graph. */
export function thingsIn(reply: Reply): [name: string, thing: unknown][] {
  const whole = jsonIn(textOf(reply)) ?? reply.structuredContent;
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

export function jsonIn(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function textOf({ content, structuredContent }: Reply): string {
  if (content.length === 0) return JSON.stringify(structuredContent) ?? '';
  const parts = content.map((part) => {
    if (part.type === 'text') return part.text;
    return part.type === 'resource' && 'text' in part.resource ? part.resource.text : `[${part.type}]`;
  });
  return parts.join('\n');
}
