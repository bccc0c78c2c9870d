import { diffWordsWithSpace } from 'diff';
import type { Side } from '../../reports/lines.ts';
import { lacksLastNewline, type Stretch, spelt, stretchesOf } from '../../reports/text-change.ts';

const CONTEXT_LINES = 3;
const MOST_CHANGED_WORDS = 12;

/** A line in pieces, of which every second one is a changed word. Its white space and hidden characters are spelt out. */
export type DiffLine = { side: Side; number: number; pieces: string[]; note?: string };

/** Lines that are in view, or unchanged ones that are folded. */
export type DiffPart = { lines: DiffLine[]; isFolded?: true };

/** The difference of two texts. Both may be excerpts that begin after `skippedLines`. */
export function diffOf(before: string, after: string, skippedLines = 0): DiffPart[] {
  const stretches = stretchesOf(before, after, skippedLines);
  const endingChanges = before !== '' && lacksLastNewline(before) !== lacksLastNewline(after);
  return stretches.flatMap((stretch, index): DiffPart[] => {
    const { side, from } = stretch;
    const other = stretches[side === 'added' ? index - 1 : index + 1];
    const lines = stretch.lines.map((line, at) => ({
      side,
      number: from + at,
      pieces: piecesOf(stretch, other, at),
      note: endingChanges && lacksLastNewline(line) ? 'no newline at the end' : undefined,
    }));
    const start = index === 0 ? 0 : CONTEXT_LINES;
    const end = lines.length - (index === stretches.length - 1 ? 0 : CONTEXT_LINES);
    if (side !== 'kept' || end - start < 2) return [{ lines }];
    return [
      { lines: lines.slice(0, start) },
      { lines: lines.slice(start, end), isFolded: true },
      { lines: lines.slice(end) },
    ];
  });
}

/** Where lines are replaced one for one, and few words of a line change, those words are picked out. */
function piecesOf(own: Stretch, other: Stretch | undefined, at: number): string[] {
  const text = spelt(own.lines[at] ?? '');
  if (own.side === 'kept' || !other || other.side === 'kept' || other.lines.length !== own.lines.length) return [text];
  const words = diffWordsWithSpace(spelt(other.lines[at] ?? ''), text, { maxEditLength: MOST_CHANGED_WORDS }) ?? [];
  if (!words.some(({ value, added, removed }) => !added && !removed && value.trim())) return [text];
  return words.flatMap(({ value, added, removed }) => (removed ? [] : added ? ['', value] : [value, '']));
}
