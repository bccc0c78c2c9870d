import { isObject, type Json, type JsonObject, sameJson } from '../../events/json.ts';
import { memo } from '../../events/memo.ts';

export type Matcher = { contains?: string | string[]; excludes?: string | string[]; oneOf?: Json[] };

export function asMatcher(expected: Json): Matcher | undefined {
  if (!isObject(expected)) return undefined;
  const keys = Object.keys(expected);
  return keys.length > 0 && keys.every((key) => ['contains', 'excludes', 'oneOf'].includes(key)) ? expected : undefined;
}

/** The fields of `expect` that `args` do not meet. */
export const unmetFields = (expect: JsonObject, args: JsonObject): string[] =>
  Object.keys(expect).filter((field) => !meets(expect[field] ?? null, Object.hasOwn(args, field) ? args[field] : null));

function meets(expected: Json, actual: Json = null): boolean {
  const rule = asMatcher(expected);
  if (!rule) return sameJson(expected, actual);
  const text = wordsOf(typeof actual === 'string' ? actual : JSON.stringify(actual));
  const contains = (part: string) => text.includes(wordsOf(part));
  return (
    listOf(rule.contains).every(contains) &&
    !listOf(rule.excludes).some(contains) &&
    (rule.oneOf?.some((option) => meets(option, actual)) ?? true)
  );
}

const listOf = (parts: string | string[] = []) => (Array.isArray(parts) ? parts : [parts]);

/**
 * Reduces a text to whole words and numbers with single spaces between them, so that only whole words match. `4,250.00`
 * contains `4250` and `Q-3` contains `q3`, but neither `14250` nor `4250.5` contains `4250`. In scripts without spaces,
 * each character is a word.
 */
const wordsOf = memo((text: string): string => {
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\d)[,'’](?=\d{3}(?!\d))|(?<=\d)\.0+(?!\d)/g, '');
  return ` ${plain.match(WORD)?.join(' ') ?? plain} `;
});

const WORD = /\d+(?:\.\d+)?|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}])+|\p{L}/gu;

/** Normalises the plain values of an expectation in the same way as a call's arguments. Matchers stay as they are. */
export function gradedExpectation(expect: JsonObject, graded: (args: JsonObject) => JsonObject): JsonObject {
  const plain = Object.entries(expect).filter(([, expected]) => !asMatcher(expected));
  return { ...expect, ...graded(Object.fromEntries(plain)) };
}
