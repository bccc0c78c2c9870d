import { DateTime } from 'luxon';
import type { Json } from '../../events/json.ts';
import type { HistoryEntry } from '../../snapshots/approvals.ts';
import { readInstant } from '../guard/instant.ts';
import { visible } from './text.ts';

/** One value of a scope. `time` is how it reads on a clock, if it is an instant. */
export type ScopeField = { path: string; lines: string[]; time?: string };

/** In the host's zone, unless another is named. */
const local = (ms: number, zone?: string) =>
  DateTime.fromMillis(ms, { locale: 'en-US', zone })
    .toFormat("ccc d LLL yyyy, HH:mm:ss 'UTC'ZZ")
    .replace(':00 UTC', ' UTC');

export const when = (iso: string, zone?: string): string => local(Date.parse(iso), zone);

/**
 * Every field, in full. Texts are quoted line by line, so that no text can look like another field or like our output.
 */
export function scopeFields(value: Json, zone?: string, path = ''): ScopeField[] {
  if (typeof value === 'object' && value !== null && Object.keys(value).length > 0) {
    const name = (key: string) =>
      Array.isArray(value) ? `[${key}]` : `${path && '.'}${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)}`;
    return Object.entries(value).flatMap(([key, item]) => scopeFields(item, zone, path + name(key)));
  }
  const parts = typeof value === 'string' ? value.split(/(?<=\n)/) : [value];
  const instant = typeof value === 'string' && value.length < 80 ? readInstant(value) : undefined;
  return [
    {
      path: visible(path || 'no arguments'),
      lines: parts.map((part) => visible(JSON.stringify(part))),
      time: typeof instant === 'number' ? local(instant, zone) : undefined,
    },
  ];
}

/** An earlier approval or write, in words. For a write the text ends in "with", and the caller adds the scope. */
export function precedentText(earlier: HistoryEntry): string {
  if (earlier.kind === 'write')
    return visible(
      `write ${earlier.id} of this tool ${earlier.state === 'running' ? 'is running' : 'may have landed'}, with`,
    );
  const { state, at, by, reason, dryRun } = earlier;
  const what = state !== 'used' ? state : dryRun ? 'rehearsed in dry run' : 'ALREADY DONE';
  return visible(`the same call was ${what} before (${when(at)}${by ? `, ${by}` : ''})${reason ? `: ${reason}` : ''}`);
}
