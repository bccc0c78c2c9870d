import { useLayoutEffect, useState } from 'preact/hooks';
import type { EpisodeView } from '../library.ts';
import type { Row } from '../timeline.ts';
import { linkTo, type Route } from './route.ts';

export const rowAt = (rows: readonly Row[], at: number): number => rows.findIndex(({ to }) => to >= at);

/** Browsers refuse a page that rewrites its address at the pace of a held key. */
const SETTLE_MS = 80;

/** The event that every panel shows. It starts at the link's event, or the failure, or the end. */
export function useCursor(route: Route, { seq: last, failedAt, rows }: EpisodeView): [number, (at: number) => void] {
  const linked = () => Number.parseInt(route.at ?? '', 10) || undefined;
  const [chosen, choose] = useState(linked);
  const place = (seq = failedAt ?? last) => Math.min(last, Math.max(1, seq));
  useLayoutEffect(() => choose(linked()), [route]);

  useLayoutEffect(() => {
    if (chosen === undefined) return;
    const { hash } = location;
    const link = linkTo({ ...route, at: String(place(chosen)) });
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
    if (move) choose((at) => place(move(place(at))));
    return move !== undefined;
  });
  return [place(chosen), (at) => choose(place(at))];
}

/** `take` answers whether the key was its own. A panel that has the focus keeps the keys that scroll it. */
export function useKeys(take: (key: string) => boolean): void {
  useLayoutEffect(() => {
    const hear = (event: KeyboardEvent) => {
      const { key, target, altKey, ctrlKey, metaKey } = event;
      const scrolls =
        key.length > 1 && key !== 'Escape' && target instanceof Element && target.matches('.scrolls:focus-visible');
      if (!altKey && !ctrlKey && !metaKey && !scrolls && take(key)) event.preventDefault();
    };
    addEventListener('keydown', hear);
    return () => removeEventListener('keydown', hear);
  });
}
