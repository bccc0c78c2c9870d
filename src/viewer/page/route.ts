import { useLayoutEffect, useState } from 'preact/hooks';
import { queryOf } from '../address.ts';

/** All that the fragment of the URL can say. */
export type PageRoute = Partial<Record<'view' | 'run' | 'with' | 'episode' | 'conversation' | 'at', string>>;

export const linkTo = (route: PageRoute): string => `#${queryOf(route)}`;

const current = (): PageRoute => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function useRoute(): PageRoute {
  const [route, setRoute] = useState(current);
  useLayoutEffect(() => {
    const follow = () => setRoute(current());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
