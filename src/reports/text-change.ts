import { diffArrays, diffWordsWithSpace } from 'diff';
import { clip } from '../../events/text.ts';
import { type Line, SIDES, type Side, soft } from './lines.ts';
import { counted, visible } from './text.ts';

const CONTEXT_LINES = 3;
const CONTEXT_CHARS = 200;
const DIFF_TIMEOUT_MS = 300;
const LONG_LINE_CHARS = 160;
const MOST_CHANGED_WORDS = 12;
const NEAR_WORD_CHARS = 20;

/** A run of lines on one side. `from` is the first one's number: in the old text if it is removed, else in the new. */
export type Stretch = { side: Side; from: number; lines: string[] };

/**
 * The line difference of two texts, and its size in words. Every added and removed line is shown whole. Both texts may
 * be excerpts that begin after `skippedLines`.
 */
export function textChange(before: string, after: string, skippedLines = 0): { lines: Line[]; inShort: string } {
  const stretches = stretchesOf(before, after, skippedLines);
  const width = Math.max(...stretches.map(({ from, lines }) => String(from + lines.length - 1).length));
  const endingChanges = lacksLastNewline(before) !== lacksLastNewline(after);

  const lines = stretches.flatMap((stretch, index) => {
    const shown = numbered(stretch, width);
    if (stretch.side === 'kept') return folded(shown, { first: index === 0, last: index === stretches.length - 1 });
    const noted = endingChanges && lacksLastNewline(stretch.lines.at(-1) ?? '');
    const notes = [...(noted ? ['(no newline at the end)'] : []), ...changedWords(stretches[index - 1], stretch)];
    return [...shown, ...notes.map((note) => ({ text: `  ${' '.repeat(width)} ${note}` }))];
  });
  const count = (side: Side) => stretches.reduce((sum, each) => sum + (each.side === side ? each.lines.length : 0), 0);
  return {
    lines: skippedLines > 0 ? [unchanged(skippedLines), ...lines] : lines,
    inShort: `${counted(count('added'), 'line')} added, ${counted(count('removed'), 'line')} removed`,
  };
}

/** A whole text on one side, with line numbers. */
export function textLines(side: Side, text: string, skippedLines = 0): Line[] {
  const lines = linesOf(text);
  if (lines.length === 0) return [soft('  (an empty text)')];
  return numbered({ side, from: skippedLines + 1, lines }, String(skippedLines + lines.length).length);
}

/** Each line keeps its ending, so that a change of ending is a change of the line. */
const linesOf = (text: string): string[] => (text === '' ? [] : text.split(/(?<=\n)/));

export const lacksLastNewline = (text: string): boolean => text !== '' && !text.endsWith('\n');

export function stretchesOf(oldText: string, newText: string, skippedLines: number): Stretch[] {
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  // If the shortest difference takes too long to find, all the old lines are shown as replaced by all the new ones.
  const changes = diffArrays(before, after, { timeout: DIFF_TIMEOUT_MS }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  let oldLine = skippedLines + 1;
  let newLine = skippedLines + 1;
  return changes.map(({ value, added, removed }): Stretch => {
    const from = removed ? oldLine : newLine;
    if (!added) oldLine += value.length;
    if (!removed) newLine += value.length;
    return { side: added ? 'added' : removed ? 'removed' : 'kept', from, lines: value };
  });
}

const numbered = ({ side, from, lines }: Stretch, width: number): Line[] =>
  lines.map((line, index) => {
    const text = side === 'kept' ? spelt(clip(line, CONTEXT_CHARS)) : spelt(line);
    const margin = `${SIDES[side].sign} ${String(from + index).padStart(width)} |`;
    return { text: text ? `${margin} ${text}` : margin, tone: SIDES[side].tone };
  });

/** A few changed words are hard to find in a long line, such as a paragraph, so they are shown again on their own. */
function changedWords(removed: Stretch | undefined, added: Stretch): string[] {
  if (removed?.side !== 'removed' || removed.lines.length !== added.lines.length) return [];
  return added.lines.flatMap((line, index) => {
    if (line.length < LONG_LINE_CHARS) return [];
    const words = diffWordsWithSpace(spelt(removed.lines[index] ?? ''), spelt(line), {
      maxEditLength: MOST_CHANGED_WORDS,
    });
    const marked = words?.map(({ value, added, removed }) => {
      if (added || removed) return added ? `{+${clip(value, CONTEXT_CHARS)}+}` : `[-${clip(value, CONTEXT_CHARS)}-]`;
      const [start, end] = [value.slice(0, NEAR_WORD_CHARS), value.slice(-NEAR_WORD_CHARS)];
      return value.length > 2 * NEAR_WORD_CHARS ? `${start} … ${end}`.toWellFormed() : value;
    });
    return marked ? [`in line ${added.from + index}: ${marked.join('')}`] : [];
  });
}

/** Of unchanged lines, keeps only those that are near a change. */
function folded(lines: Line[], { first, last }: { first: boolean; last: boolean }): Line[] {
  const start = first ? 0 : CONTEXT_LINES;
  const end = lines.length - (last ? 0 : CONTEXT_LINES);
  return end - start > 1 ? [...lines.slice(0, start), unchanged(end - start), ...lines.slice(end)] : lines;
}

const unchanged = (count: number): Line => soft(`  … ${counted(count, 'unchanged line')}`);

/** What the text itself holds of our marks and escapes. It is escaped, so that different lines never look the same. */
const LIKE_A_MARK = /[␣⇥␍]|\\(?=u[0-9a-f]{4})/g;
const ESCAPES: Record<string, string> = { '␣': '\\u2423', '⇥': '\\u21e5', '␍': '\\u240d', '\\': '\\u005c' };

/** A line with its white space marked: `⇥` for a tab, `␍` for a carriage return, and `␣` for a space at the end. */
export function spelt(line: string): string {
  const text = line.replace(/\n$/, '').replace(LIKE_A_MARK, (mark) => ESCAPES[mark] ?? mark);
  const body = text.trimEnd();
  const marked = body + text.slice(body.length).replaceAll(' ', '␣');
  return visible(marked.replaceAll('\t', '⇥').replaceAll('\r', '␍'));
}
