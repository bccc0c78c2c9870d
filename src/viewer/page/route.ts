import { useLayoutEffect, useState } from 'preact/hooks';
import { queryOf } from '../address.ts';

/** All that the fragment of the URL can say. `id` names what is open within a `view`, such as a request. */
export type PageRoute = Partial<
  Record<'view' | 'id' | 'run' | 'with' | 'episode' | 'conversation' | 'at' | 'as', string>
>;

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

/** Goes to a route as a link would, so that Back returns here. */
export const goTo = (route: PageRoute): void => location.assign(linkTo(route));

/** Goes to a route in place of this one, so that Back leaves the screen and does not retrace each step within it. */
export const replaceRoute = (route: PageRoute): void => location.replace(linkTo(route));
