/**
 * The work that one evaluation of one condition may do. It counts steps and not time, so that a replay gets the same
 * answer. One step is about one item of a list, or eight characters.
 */
const STEPS = 1_000_000;
const CHARS_PER_STEP = 8;

/** A loop may meet it very often, and a new error would take a stack trace each time. */
export const TOO_COSTLY = new Error('it takes too much work for arguments of this size');

let left = STEPS;

export function refill(): void {
  left = STEPS;
}

export const isSpent = (): boolean => left < 0;

export function spend(steps: number): void {
  left -= steps;
  if (left < 0) throw TOO_COSTLY;
}

export const spendOnChars = (chars: number): void => spend(chars / CHARS_PER_STEP);

/** Pays for going through all of a value once. */
export function spendOn(value: unknown): void {
  if (typeof value === 'string' || value instanceof Uint8Array) spendOnChars(value.length);
  else if (typeof value === 'object' && value !== null) {
    const items = Array.isArray(value) ? value : value instanceof Map ? [...value] : Object.entries(value);
    spend(items.length);
    for (const item of items) spendOn(item);
  }
}

/** The number of characters, bytes, items or entries. */
export function lengthOf(value: unknown): number {
  if (value instanceof Map) return value.size;
  if (typeof value === 'string' || value instanceof Uint8Array || Array.isArray(value)) return value.length;
  return Object.keys(Object(value)).length;
}
