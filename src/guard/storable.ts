import { messageOf } from '../../events/errors.ts';
import { type Json, LIMITS, tooDeep } from '../../events/json.ts';

/**
 * A tool's result in the form that the log stores. A result that cannot be stored is replaced by a note. This never
 * throws, because the write has already happened and must be recorded.
 */
export function storable(value: unknown): Json | undefined {
  try {
    const text = stringify(value);
    if (text === undefined) return undefined;
    if (text.length > LIMITS.resultChars) return { omitted: `It is longer than ${LIMITS.resultChars} characters.` };
    const copy = JSON.parse(text);
    return text.length > 2 * LIMITS.depth && tooDeep(copy)
      ? { omitted: `It is nested more than ${LIMITS.depth} levels deep.` }
      : copy;
  } catch (error) {
    return { omitted: `It is not JSON: ${messageOf(error).split('\n')[0]}` };
  }
}

/** `JSON.stringify` that also accepts bigints. A replacer is slow, so it is used only after a plain call has failed. */
export function stringify(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? String(item) : item));
  }
}
