import type { RE2JS } from 're2js';
import { loadLibrary } from '../../../events/load-library.ts';
import { spend } from './budget.ts';

const MAX_PATTERN_CHARS = 1000;
const MAX_INSTRUCTIONS = 5000;
const KEPT_PATTERNS = 200;
const compiled = new Map<string, RE2JS>();

/** RE2 takes time in proportion to the text, whatever the pattern. It throws if the pattern is wrong or huge. */
export function compilePattern(pattern: string): RE2JS {
  const kept = compiled.get(pattern);
  if (kept) return kept;
  if (pattern.length > MAX_PATTERN_CHARS) throw new Error(`a pattern may have ${MAX_PATTERN_CHARS} characters`);
  const library: typeof import('re2js') = loadLibrary('re2js');
  const program = library.RE2JS.compile(pattern);
  if (program.programSize() > MAX_INSTRUCTIONS) throw new Error('the pattern repeats too much');
  if (compiled.size >= KEPT_PATTERNS) compiled.clear();
  compiled.set(pattern, program);
  return program;
}

export function matches(text: string, pattern: string): boolean {
  // Compiling is paid for even if it was done before, so that the answer never depends on what this process has seen.
  // A count such as {1000} makes a short pattern slow to compile.
  spend(pattern.length * (/\{\d{3}|\}.*\}/s.test(pattern.slice(0, MAX_PATTERN_CHARS)) ? 500 : 20));
  const program = compilePattern(pattern);
  spend((text.length * program.programSize()) / 10);
  return program.matcher(text).find();
}
