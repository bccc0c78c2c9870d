import { useLayoutEffect, useState } from 'preact/hooks';
import type { EpisodeView } from '../library.ts';
import type { TimelineRow } from '../timeline.ts';
import { useKeys } from './keys.ts';
import { linkTo, type PageRoute } from './route.ts';

export const rowAt = (rows: readonly TimelineRow[], at: number): number => rows.findIndex(({ to }) => to >= at);

/** Browsers limit how often a page may change its URL, and a held key would pass that limit. */
const SETTLE_MS = 80;

/** The event that every panel shows. It starts at the link's event, or the failure, or the end. */
export function useCursor(
  route: PageRoute,
  { seq: last, failedAt, rows }: EpisodeView,
): [number, (at: number) => void] {
  const linked = () => Number.parseInt(route.at ?? '', 10) || undefined;
  const [chosen, choose] = useState(linked);
  const clamp = (seq = failedAt ?? last) => Math.min(last, Math.max(1, seq));
  useLayoutEffect(() => choose(linked()), [route]);

  useLayoutEffect(() => {
    if (chosen === undefined) return;
    const { hash } = location;
    const link = linkTo({ ...route, at: String(clamp(chosen)) });
    const timer = setTimeout(() => location.hash === hash && history.replaceState(null, '', link), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [chosen, route]);

  useKeys((key) => {
    const row = (at: number, by: number) => rows[Math.min(rows.length - 1, Math.max(0, rowAt(rows, at) + by))]?.to;
    const moves: Record<string, (at: number) => number | undefined> = {
      ArrowLeft: (at) => at - 1,
      ArrowRight: (at) => at + 1,
      ArrowUp: (at) => row(at, -1),
      ArrowDown: (at) => row(at, 1),
      PageUp: (at) => row(at, -10),
      PageDown: (at) => row(at, 10),
      Home: () => 1,
      End: () => last,
      f: (at) => failedAt ?? at,
    };
    const move = moves[key];
    if (move) choose((at) => clamp(move(clamp(at))));
    return move !== undefined;
  });
  return [clamp(chosen), (at) => choose(clamp(at))];
}
