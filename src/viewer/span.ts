/** Something that holds from event `from` up to, and not including, event `until`. */
export type Span = { from: number; until?: number };

/** All that the page does to show a state: it picks the versions that hold at the cursor. */
export const holdingAt = <T extends Span>(versions: readonly T[], at: number): T[] =>
  versions.filter(({ from, until = Number.POSITIVE_INFINITY }) => from <= at && at < until);
