import { useLayoutEffect, useState } from 'preact/hooks';
import { queryOf } from '../address.ts';

/** All that the fragment of the URL can say. */
export type Route = Partial<Record<'view' | 'run' | 'with' | 'episode' | 'conversation' | 'at', string>>;

export const linkTo = (route: Route): string => `#${queryOf(route)}`;

const current = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useLayoutEffect(() => {
    const follow = () => setRoute(current());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
