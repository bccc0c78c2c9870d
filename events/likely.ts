const MAX_CHARS = 60;

/** The known name that was most likely meant, if any is close. */
export function likely(name: string, known: readonly string[]): string | undefined {
  const [best] = known.map((each) => ({ each, typos: typosBetween(name, each) })).sort((a, b) => a.typos - b.typos);
  if (!best) return undefined;
  // With another first letter it is probably another word, and may be the opposite: "includes" is not "excludes".
  const sameFirstLetter = lettersOf(name)[0] === lettersOf(best.each)[0];
  const allowed = sameFirstLetter ? Math.floor(Math.min(name.length, best.each.length) / 3) : 1;
  return best.typos <= Math.max(1, allowed) ? best.each : undefined;
}

/** How many letters were added, dropped, changed or moved. Case, spaces, hyphens and underscores do not count. */
export function typosBetween(one: string, other: string): number {
  const [a, b] = [lettersOf(one), lettersOf(other)];
  // The longest common subsequence: `shared[j]` is its length for the letters of `a` so far and the first j of `b`.
  let shared = [0];
  for (const letter of a) {
    const next = [0];
    for (const [j, otherLetter] of b.entries()) {
      next.push(letter === otherLetter ? (shared[j] ?? 0) + 1 : Math.max(shared[j + 1] ?? 0, next[j] ?? 0));
    }
    shared = next;
  }
  return Math.max(a.length, b.length) - (shared[b.length] ?? 0);
}

const lettersOf = (name: string): string[] => [
  ...name
    .slice(0, MAX_CHARS)
    .toLowerCase()
    .replace(/[\s_-]/g, ''),
];
