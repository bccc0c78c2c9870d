import type { Details } from '../parts/details.ts';
import { cityOf, stamped, wallIn } from '../parts/wall-time.ts';

/**
 * Words a task's times, which are on one day and in order of preference. `day` brings its own "on", `first` gives the
 * first time of day, and `otherwise` has the sentences for the rest. `times` is all of them as a brief gives them.
 */
export function wordTimes({ voice, describer, abroad, times: walls, date, otherTime }: Details, zone: string) {
  const { say } = voice;
  const stated = abroad ? walls.map((wall) => wallIn(abroad, wall, zone)) : walls;
  const [first = '', second, third] = stated.map(
    (wall) => voice.clock(wall) + (abroad ? ` ${cityOf(abroad)} time` : ''),
  );
  const oneFallback = () =>
    say`{{If that {is taken|clashes|has gone}|Failing that|If I'm busy then|Should that not be free}, {use|go for|make it|take} ${second}{ that day| instead|}|{My second choice|The fallback|Plan B} is ${second}{ the same day|}|${second} {would also do|works too}, but only if the first {is taken|clashes with something}}.`;
  const twoFallbacks = () =>
    say`{{If that is taken|Failing that}, {try|use} ${second}, and {failing that|after that|if that clashes too} ${third}|${third} is the last resort: if my first choice is taken, try ${second} before it|{Fallbacks|Other options}, best first: ${second}, ${third}}.`;
  return {
    // "Tomorrow" may be another day abroad.
    day: () => (abroad ? `on ${voice.date(stated[0] ?? '')}` : describer.day(date)),
    first: () => (abroad ? first : describer.time(walls[0] ?? '', otherTime)),
    otherwise: third ? twoFallbacks() : second && oneFallback(),
    times: stated.map((wall) => stamped(wall, abroad ?? zone)),
  };
}
