import { z } from 'zod';
import { digest } from '../../events/chain.ts';
import { canonical, type Json, tooDeep } from '../../events/json.ts';
import type { StoredPreview } from '../../events/preview.ts';
import { clip } from '../../events/text.ts';

/** Each side of a preview is stored whole up to the first size. Above the second, it is refused. */
const STORED_CHARS = 50_000;
const MAX_CHARS = 64_000_000;
const CONTEXT_LINES = 3;

const givenPreview = z.compile(
  z.strictObject({
    title: z.string(),
    before: z.unknown().refine((before) => before !== undefined, 'expected text, JSON, or null if nothing is there'),
    after: z.unknown().optional(),
    notifies: z.array(z.string().max(1000)).max(10_000).optional(),
    version: z.string().optional(),
    identity: z.string().optional(),
  }),
);

/** Checks what a tool's `preview` gave. The digest is of the whole of `before`, and of who is told. */
export function readPreview(given: unknown): { stored: StoredPreview; digest: string } {
  const parsed = givenPreview.safeParse(given);
  if (!parsed.success)
    throw new Error(`its preview must be { title, before, after }: ${z.prettifyError(parsed.error)}`);
  const { title, notifies, version = '' } = parsed.data;
  const before = sideOf(parsed.data.before);
  const after = parsed.data.after === undefined ? undefined : sideOf(parsed.data.after);
  const fits = Math.max(before.chars, after?.chars ?? 0) <= STORED_CHARS;
  const sides = fits ? { before: before.json, after: after?.json } : shorten(before.json, after?.json);
  return {
    stored: { title: clip(title, 500), ...sides, ...(notifies && { notifies }) },
    digest: digest(canonical([before.json, version, notifies?.toSorted() ?? []])).slice(0, 32),
  };
}

function sideOf(value: unknown): { json: Json; chars: number } {
  const text = typeof value === 'string' ? value : JSON.stringify(value, refuseCollections);
  if (text === undefined) throw new Error('its preview holds something that is neither text nor JSON');
  if (text.length > MAX_CHARS) throw new Error(`its preview is longer than ${MAX_CHARS} characters`);
  const json: Json = typeof value === 'string' ? value : JSON.parse(text);
  if (tooDeep(json, 48)) throw new Error('its preview is nested too deeply');
  return { json, chars: text.length };
}

/** JSON would turn these into `{}`, and a change inside them would go unnoticed. */
function refuseCollections(_: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set || value instanceof Promise)
    throw new Error(`its preview holds a ${value.constructor.name}, which is not JSON`);
  return typeof value === 'bigint' ? String(value) : value;
}

const linesOf = (side?: Json) =>
  side == null ? [] : (typeof side === 'string' ? side : JSON.stringify(side, null, 2)).split(/(?<=\n)/);

/** Drops the lines that both sides begin and end with, so that a small change in a large text is still shown. */
function shorten(before: Json, after?: Json): Pick<StoredPreview, 'before' | 'after' | 'shortened'> {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const shortest = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === fresh[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const skippedLines = Math.max(0, head - CONTEXT_LINES);
  const middle = (lines: string[]) =>
    lines.slice(skippedLines, lines.length - Math.max(0, tail - CONTEXT_LINES)).join('');
  const [oldText, freshText] = [middle(old), middle(fresh)];
  return {
    before: before === null ? null : clip(oldText, STORED_CHARS),
    after: after == null ? after : clip(freshText, STORED_CHARS),
    shortened: { skippedLines, cut: Math.max(oldText.length, freshText.length) > STORED_CHARS },
  };
}
