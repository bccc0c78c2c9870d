import { InputError } from '../../events/errors.ts';

const MOST_SHOWN = 50;

/** The first mistakes of one file, and a count of the rest. */
export const firstMistakes = (file: string, mistakes: readonly string[]): string[] => [
  ...mistakes.slice(0, MOST_SHOWN),
  ...(mistakes.length > MOST_SHOWN ? [`${file}: and ${mistakes.length - MOST_SHOWN} more.`] : []),
];

/** One error that tells of all these mistakes, each on a line of its own. */
export const mistakesError = (lines: readonly string[]): InputError =>
  new InputError([...(lines.length > 1 ? ['There are mistakes to correct.'] : []), ...lines].join('\n'));
