import { RE2JS } from 're2js';
import { memo } from '../../events/memo.ts';

// JavaScript's own regular expressions backtrack, so `(a+)+$` can take years on a short text. RE2 reads a text once.
const compile = memo((pattern: string) => {
  // The syntax is JavaScript's, and so are the messages about it.
  new RegExp(pattern, 'u');
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern), RE2JS.CASE_INSENSITIVE | RE2JS.DOTALL);
  } catch {
    throw new SyntaxError(
      'Lookahead, lookbehind and backreferences are not supported, nor are counts in { } that are too large',
    );
  }
});

/** Whether a regular expression matches somewhere in the text, in any letter case. Throws if it is no usable pattern. */
export const matchesPattern = (pattern: string, text: string): boolean => compile(pattern).matcher(text).find();
