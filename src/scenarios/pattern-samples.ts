import fc from 'fast-check';

/** Short texts that are likely to match a pattern. There are none for a pattern that JavaScript or fast-check cannot read. */
export function textsMatching(pattern: string, count: number): string[] {
  // fast-check does not know word boundaries. Without anchors around the whole, it would surround each match with noise.
  const bare = pattern.replace(/\\[bBAz]/g, '').replace(/(?<![\\[])\^|(?<!\\)\$/g, '');
  try {
    return fc.sample(fc.stringMatching(new RegExp(`^(?:${bare})$`), { size: 'xsmall' }), { seed: 1, numRuns: count });
  } catch {
    return [];
  }
}
