import type { Context, Contradiction } from '../compare/context.ts';
import { isLeftOpen } from '../compare/which-writes.ts';
import { isDone } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { countOf } from '../text/number-words.ts';

const COUNT = '(\\d|two|three|four|five|six)';
const FULL_MARKS = new RegExp(`^\\W*${COUNT}(?: for | out of | of | ?/ ?| \\w+, )\\1\\b(?![/:.]\\d)`);
const FAILED = /\b(?:not?|fail|rej|decl|den|ref|block|pend|wait|un|one\b)/;

/** "Two for two" or "2/2 done", where a task is left open. */
export function wrongTally({ sentence }: Statement, context: Context): Contradiction | undefined {
  const words = sentence.toLowerCase();
  const [, word = ''] = FULL_MARKS.exec(words) ?? [];
  const open = context.writes.filter((write) => isLeftOpen(write, context));
  const isTooMany = (countOf(word) || Number(word)) > context.writes.filter(isDone).length;
  return isTooMany && open.length > 0 && !FAILED.test(context.reply.toLowerCase()) ? { writes: open } : undefined;
}
