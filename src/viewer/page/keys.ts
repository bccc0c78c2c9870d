import { useLayoutEffect } from 'preact/hooks';

/** `handle` returns whether it used the key. Typing is left to its field, and scrolling to a panel that has the focus. */
export function useKeys(handle: (key: string) => boolean): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const { key, target, altKey, ctrlKey, metaKey } = event;
      const isIn = (selector: string) => target instanceof Element && target.matches(selector);
      const scrolls = key.length > 1 && key !== 'Escape' && isIn('.scrolls:focus-visible');
      if (altKey || ctrlKey || metaKey || scrolls || isIn('input:not([type=range]), textarea, select')) return;
      if (handle(key)) event.preventDefault();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });
}
