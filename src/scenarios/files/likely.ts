import { clip } from '../../../events/text.ts';

/** The known name that was most likely meant, if any is close. */
export function likely(name: string, known: readonly string[]): string | undefined {
  const plain = (text: string) =>
    text
      .slice(0, 60)
      .toLowerCase()
      .replace(/[\s_-]/g, '');
  const [best] = known
    .map((each) => ({ each, edits: distance(plain(name), plain(each)) }))
    .sort((a, b) => a.edits - b.edits);
  if (!best) return undefined;
  // A word that begins otherwise is another word, and may be the opposite: "includes" is no slip for "excludes".
  const alike = plain(name)[0] === plain(best.each)[0];
  const slips = alike ? Math.floor(Math.min(name.length, best.each.length) / 3) : 1;
  return best.edits <= Math.max(1, slips) ? best.each : undefined;
}

export function unknown(what: string, name: string, known: readonly string[]): string {
  const meant = likely(name, known);
  const others = known.length > 0 ? `Use one of ${clip(known.join(', '), 400)}` : 'Leave it out';
  return `there is no ${what} ${JSON.stringify(clip(name, 60))}. ${meant ? `Did you mean "${meant}"?` : others}`;
}

/** Edits between two words. Swapping two letters is one. */
function distance(a: string, b: string): number {
  const rows: number[][] = [];
  const at = (i: number, j: number) => rows[i]?.[j] ?? Infinity;
  for (let i = 0; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      const change = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(i === 0 ? j : Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, change, swap));
    }
  }
  return at(a.length, b.length);
}
