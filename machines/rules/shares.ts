/** What one write takes of a limit. `units` is a whole number as text, since a checkpoint is JSON. */
export type Share = { id: string; at: number; units: string; returned?: true };

/** The shares in a limit's period, oldest first. They are kept in chunks, so that adding one copies little. */
export type Shares = { chunks: Share[][]; total: string };

export const NO_SHARES: Shares = { chunks: [], total: '0' };
const CHUNK_SIZE = 256;

const sumOf = (shares: Share[]): bigint =>
  shares.reduce((sum, { units, returned }) => (returned ? sum : sum + BigInt(units)), 0n);

/** The shares that were taken after `from`. */
export function sharesAfter(shares: Shares, from: number): Shares {
  let dropped = 0n;
  for (const [index, chunk] of shares.chunks.entries()) {
    const first = chunk.findIndex(({ at }) => at > from);
    if (index === 0 && first === 0) return shares;
    dropped += sumOf(first < 0 ? chunk : chunk.slice(0, first));
    if (first < 0) continue;
    const chunks = [chunk.slice(first), ...shares.chunks.slice(index + 1)];
    return { chunks, total: String(BigInt(shares.total) - dropped) };
  }
  return NO_SHARES;
}

export function withShare({ chunks, total }: Shares, share: Share): Shares {
  const last = chunks.at(-1);
  return {
    chunks: last && last.length < CHUNK_SIZE ? chunks.with(-1, [...last, share]) : [...chunks, [share]],
    total: String(BigInt(total) + BigInt(share.units)),
  };
}

const chunkWith = ({ chunks }: Shares, id: string): number =>
  chunks.findLastIndex((chunk) => chunk.some((share) => share.id === id));

export const hasShare = (shares: Shares, id: string): boolean => chunkWith(shares, id) >= 0;

/** Gives a write's share back, or takes it again. */
export function withReturned(shares: Shares, id: string, returned: true | undefined): Shares {
  const index = chunkWith(shares, id);
  const chunk = shares.chunks[index];
  if (!chunk) return shares;
  const changed = chunk.map((share) => (share.id === id ? { ...share, returned } : share));
  const total = BigInt(shares.total) - sumOf(chunk) + sumOf(changed);
  return { chunks: shares.chunks.with(index, changed), total: String(total) };
}
