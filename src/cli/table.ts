import Table from 'cli-table3';
import colors from 'picocolors';

const BORDERS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';
const chars = { ...Object.fromEntries(BORDERS.split(' ').map((name) => [name, ''])), middle: '  ' };

/** Columns that hold numbers are aligned to the right. */
export function table(head: string[], rows: string[][]): string {
  const colAligns = head.map((_, column) =>
    rows.every((row) => /^[\d,.%/ -]*$/.test(row[column] ?? '')) ? 'right' : 'left',
  );
  const drawn = new Table({ chars, colAligns, style: { 'padding-left': 0, 'padding-right': 0, border: [] } });
  drawn.push(head.map(colors.dim), ...rows);
  return drawn.toString().replace(/ +$/gm, '');
}
