import { oneLine } from './untrusted.ts';

const INSTANCE = /^models\/|:(\d+|latest|free|nitro|floor)$/g;
const DATE = /-(\d{4}-\d\d-\d\d|20\d{6}|[01]\d[0-3]\d)$/;

/** Whether two names differ only by an instance suffix, by Gemini's `models/`, or by a date that one of them leaves out. */
export function sameModel(one: string, other: string): boolean {
  const a = one.toLowerCase().replace(INSTANCE, '');
  const b = other.toLowerCase().replace(INSTANCE, '');
  return a === b || a.replace(DATE, '') === b || a === b.replace(DATE, '');
}

export function listModels(names: readonly string[]): string {
  const shown = names.slice(0, 12).map((name) => oneLine(name, 100));
  return `${shown.join(', ')}${names.length > shown.length ? ` and ${names.length - shown.length} more` : ''}`;
}
