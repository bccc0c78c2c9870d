import { memo } from '../../../../events/memo.ts';

/** A pattern that finds any of these alternatives as whole words. */
export const anyOf = (...alternatives: string[]): RegExp => new RegExp(`\\b(?:${alternatives.join('|')})\\b`);

/** A pattern that a whole text must match, in one of these ways. */
export const exactly = (...alternatives: string[]): RegExp => new RegExp(`^(?:${alternatives.join('|')})$`);

/** As `matchAll`, which is slow for a large pattern because it copies the pattern on every call. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** The part of a text before a pattern's first match, or all of it. */
export const upTo = (pattern: RegExp, text: string): string => text.slice(0, pattern.exec(text)?.index);

/** Lower-case words with no accents, for comparing names and titles. */
export const wordsOf = memo(
  (text: string): readonly string[] =>
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [],
);
