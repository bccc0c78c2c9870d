import { useLayoutEffect, useState } from 'preact/hooks';

// Where the reader was on each screen. It is still there when they come back, by Back, by a link or by a key.

const kept = new Map<string, unknown>();
history.scrollRestoration = 'manual';

/** `useState` that outlives its component. `name` must say whose state it is, as `filter of run 12` does. */
export function useKept<T>(name: string, initial: T): [T, (value: T) => void] {
  const [, redraw] = useState({});
  const keep = (value: T) => {
    kept.set(name, value);
    redraw({});
  };
  // Only `keep` stores under this name.
  return [kept.has(name) ? (kept.get(name) as T) : initial, keep];
}

/** Scrolls the window to where it was on this screen. Call it in a component that is drawn once its data is there. */
export function useKeptScroll(screen: string): void {
  useLayoutEffect(() => {
    const name = `scroll of ${screen}`;
    scrollTo(0, Number(kept.get(name) ?? 0));
    const keep = () => kept.set(name, scrollY);
    addEventListener('scroll', keep);
    return () => removeEventListener('scroll', keep);
  }, [screen]);
}

export function useTitle(title: string): void {
  useLayoutEffect(() => {
    document.title = `${title} · Interlock`;
  }, [title]);
}
