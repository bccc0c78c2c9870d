import { useLayoutEffect, useState } from 'preact/hooks';
import type { EpisodeView } from '../../library.ts';
import type { TimelineRow } from '../../timeline.ts';
import { linkTo, type PageRoute } from '../route.ts';

/** The event that every panel shows, and the way to move to another. */
export type Cursor = { at: number; move(at: number): void };

export const rowAt = (rows: readonly TimelineRow[], at: number): number =>
  rows.findIndex(({ from, to }) => from <= at && at <= to);

/** Browsers limit how often a page may change its URL, and a held key would pass that limit. */
const SETTLE_MS = 80;

/** It starts at the link's event, or the failure, or the end. At the end of a log that is growing, it stays at the end. */
export function useCursor(route: PageRoute, { length, failedAt, growing }: EpisodeView): Cursor {
  const linked = () => Number.parseInt(route.at ?? '', 10) || undefined;
  const [chosen, choose] = useState(linked);
  const at = Math.min(length, Math.max(1, chosen ?? failedAt ?? length));
  useLayoutEffect(() => choose(linked()), [route]);

  useLayoutEffect(() => {
    if (chosen === undefined) return;
    const { hash } = location;
    const link = linkTo({ ...route, at: String(at) });
    const timer = setTimeout(() => location.hash === hash && history.replaceState(null, '', link), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [chosen, at, route]);

  const end = growing ? Number.POSITIVE_INFINITY : length;
  return { at, move: (seq) => choose(seq >= length ? end : Math.max(1, seq)) };
}

/** Where a key moves the cursor. A row that is not among `rows` is on the next page, one event past them. */
export function targetOf(
  key: string,
  at: number,
  rows: readonly TimelineRow[],
  whole: EpisodeView,
): number | undefined {
  const row = (by: number) => {
    const past = by < 0 ? (rows[0]?.from ?? at) - 1 : (rows.at(-1)?.to ?? at) + 1;
    const index = rowAt(rows, at);
    return index < 0 ? at : (rows[index + by]?.to ?? past);
  };
  const targets: Record<string, number | undefined> = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    ArrowUp: row(-1),
    ArrowDown: row(1),
    PageUp: row(-10),
    PageDown: row(10),
    Home: 1,
    End: whole.length,
    f: whole.failedAt,
  };
  return targets[key];
}
