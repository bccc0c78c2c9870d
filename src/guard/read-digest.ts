import { digest } from '../../events/chain.ts';
import { messageOf } from '../../events/errors.ts';
import { memo } from '../../events/memo.ts';
import type { Completion } from './attempt.ts';
import { storable } from './storable.ts';
import { isNotApplied, isStale, type Tool } from './tool.ts';

/** An error often holds the time, or the id of its request. */
const WORD_WITH_DIGIT = /\b(?=[a-z_]*\d)\w+/gi;

/**
 * The size and digest of what a read showed. A `NotAppliedError`, such as "no such file", is an answer like any other.
 * Any other error shows nothing.
 */
export function digestOfRead(end: Completion): { chars: number; digest: string } | undefined {
  if ('error' in end && (!isNotApplied(end.error) || isStale(end.error))) return undefined;
  const text = 'value' in end ? asJson(end.value) : `error: ${messageOf(end.error).replace(WORD_WITH_DIGIT, '')}`;
  return { chars: text.length, digest: digest(text).slice(0, 32) };
}

/** Things are sorted by name into 4,096 parts. So the log holds no names, and a long list takes bounded room. */
export const partOf = memo((name: string): string => digest(name).slice(0, 3));

/** For a read that lists things: the digest of each part that holds any. */
export function digestsOfParts(tool: Tool, args: unknown, end: Completion): Record<string, string> | undefined {
  const parts = new Map<string, string[]>();
  for (const [name, thing] of ('value' in end && tool.lists?.(end.value, args)) || []) {
    const part = partOf(name);
    if (!parts.has(part)) parts.set(part, []);
    parts.get(part)?.push(asJson(thing));
  }
  if (parts.size === 0) return undefined;
  return Object.fromEntries([...parts].map(([part, things]) => [part, digest(things.sort().join()).slice(0, 10)]));
}

function asJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? '';
  } catch {
    return JSON.stringify(storable(value));
  }
}
