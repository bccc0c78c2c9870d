import { RE2JS } from 're2js';
import { memo } from '../../events/memo.ts';

// JavaScript's own regular expressions backtrack, so `(a+)+$` can take years on a short text. RE2 reads a text once.
const compile = memo((pattern: string) =>
  RE2JS.compile(RE2JS.translateRegExp(pattern), RE2JS.CASE_INSENSITIVE | RE2JS.DOTALL),
);

/** Whether a regular expression matches somewhere in the text, in any letter case. Throws if it is no usable pattern. */
export const matchesPattern = (pattern: string, text: string): boolean => compile(pattern).matcher(text).find();
