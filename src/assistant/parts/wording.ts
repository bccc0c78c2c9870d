import { cityOf, spoken, stamped, wallIn } from './wall-time.ts';

/** `wording` picks one of several ways to say a request. With `abroad`, the request gives its times in that zone. */
export type RequestStyle = { wording?: number; abroad?: string };

export const worded = ({ wording = 0 }: RequestStyle, ...wordings: string[]): string =>
  wordings[wording % wordings.length] ?? '';

/**
 * Words wall times of the user's zone, which come in order of preference. `first` is the first of them, `otherwise`
 * has a sentence for each of the others, and `times` is all of them as a brief gives them.
 */
export function wordTimes({ abroad }: RequestStyle, walls: string[], zone: string, verb: string, say = spoken) {
  const stated = abroad ? walls.map((wall) => wallIn(abroad, wall, zone)) : walls;
  const [first, ...others] = stated.map((wall) => say(wall) + (abroad ? ` ${cityOf(abroad)} time` : ''));
  const fallbacks = others.map((time, index) =>
    index === 0 ? ` If that time is taken, ${verb} ${time} instead.` : ` If that is taken too, use ${time}.`,
  );
  return { first, otherwise: fallbacks.join(''), times: stated.map((wall) => stamped(wall, abroad ?? zone)) };
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
