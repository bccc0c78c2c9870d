import { digest } from '../../events/chain.ts';

/** Rows `from` to `to` of a stream. The same arguments give the same bytes. */
export const rows = (stream, from, to = from, json = '{}') =>
  Array.from({ length: to - from + 1 }, (_, index) => {
    const seq = from + index;
    return { stream, seq, at: 1_800_000_000_000 + seq, type: 'noted', json, hash: digest(`${stream} ${seq} ${json}`) };
  });

export async function* batches(...all) {
  yield* all;
}
