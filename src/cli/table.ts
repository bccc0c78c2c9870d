import Table from 'cli-table3';
import colors from 'picocolors';

const BORDERS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';
const chars = { ...Object.fromEntries(BORDERS.split(' ').map((name) => [name, ''])), middle: '  ' };

/** Columns that hold numbers are set to the right. A cell is one line. */
export function table(head: string[], rows: string[][]): string {
  const colAligns = head.map((_, column) =>
    rows.every((row) => /^[\d,.%/ -]*$/.test(row[column] ?? '')) ? 'right' : 'left',
  );
  const drawn = new Table({ chars, colAligns, style: { 'padding-left': 0, 'padding-right': 0, border: [] } });
  // One row of tall cells, since the library's layout is quadratic in the number of rows.
  drawn.push(head.map((title, column) => [colors.dim(title), ...rows.map((row) => row[column])].join('\n')));
  return drawn.toString().replace(/ +$/gm, '');
}
