import colors from 'picocolors';
import type { Line, Tone } from '../reports/lines.ts';

const COLOURS: Record<Tone, (text: string) => string> = {
  heading: colors.bold,
  added: colors.green,
  removed: colors.red,
  warning: colors.yellow,
  soft: colors.dim,
};

const CONTINUED = '      ↪ ';
const USUAL_SCREEN = { columns: 80, rows: 24 };

/**
 * Lines in colour. On a terminal, a long line is broken here and goes on behind a mark. If the terminal broke it, a
 * padded text could start at the left edge and pass for a line of ours.
 */
export function painted(lines: Line[], columns = process.stdout.isTTY ? screenSize().columns : Infinity): string {
  return lines
    .flatMap(({ text, tone, aside }) =>
      rowsOf(text, columns).map((row) => {
        if (tone) return COLOURS[tone](row);
        return aside && row.endsWith(aside) ? row.slice(0, -aside.length) + colors.dim(aside) : row;
      }),
    )
    .join('\n');
}

/** Whether these lines can all be seen together with a question under them. */
export function fitsScreen(lines: Line[]): boolean {
  const { columns, rows } = screenSize();
  const questionRows = 2;
  return lines.flatMap(({ text }) => rowsOf(text, columns)).length + questionRows <= rows;
}

const screenSize = () => ({
  columns: Math.max(process.stdout.columns || USUAL_SCREEN.columns, 2 * CONTINUED.length),
  rows: process.stdout.rows || USUAL_SCREEN.rows,
});

/** Breaks a line after a space where it can. No character is dropped. */
function rowsOf(text: string, columns: number): string[] {
  if (widthOf(text) <= columns) return [text];
  const rows: string[] = [];
  let row = '';
  let width = 0;
  for (const word of text.split(/(?<= )/)) {
    const fitsOneRow = widthOf(word) <= columns - CONTINUED.length;
    for (const piece of fitsOneRow ? [word] : word) {
      if (width + widthOf(piece) > columns) {
        rows.push(row);
        row = CONTINUED;
        width = CONTINUED.length;
      }
      row += piece;
      width += widthOf(piece);
    }
  }
  return [...rows, row];
}

/** Never too small: each character that a terminal may draw two columns wide counts as two. */
const widthOf = (text: string): number => text.length + (text.match(/[\u1100-\ud7ff\ue000-\uffff]/g)?.length ?? 0);
