import { memo } from '../../../events/memo.ts';
import { anyOf, matchesOf } from './patterns.ts';
import { pastOf } from './tool-names.ts';
import { VERBS, type Verb } from './verbs.ts';

export type FoundVerb = { verb: Verb; text: string; start: number; end: number; isPast: boolean };

const formsOf = ({ past, base }: Verb) => (base ? `${past}|${base}` : past);
const matcherOf = (verb: Verb) => ({
  verb,
  past: new RegExp(`(?:${verb.past})\\b`, 'y'),
  any: new RegExp(`(?:${formsOf(verb)})\\b`, 'y'),
});
const BUILT_IN = VERBS.map(matcherOf);

/** Makes a function that finds the verbs of a clause. `ownWords` are the words in the names of users' own tools. */
export const verbFinder = memo((ownWords: string) => {
  const own = (ownWords.match(/\w{3,}/g) ?? []).map((word) => matcherOf({ means: [], past: pastOf(word), base: word }));
  const matchers = [...BUILT_IN, ...own];
  const candidates = new RegExp(anyOf(...matchers.map(({ verb }) => formsOf(verb))), 'g');
  return (clause: string): FoundVerb[] =>
    matchesOf(candidates, clause).flatMap(({ index: start }) => {
      const found = matchers.find(({ verb, any }) => {
        any.lastIndex = start;
        return any.test(clause) && verb.needs?.test(clause) !== false;
      });
      if (!found) return [];
      const end = found.any.lastIndex;
      found.past.lastIndex = start;
      return { verb: found.verb, text: clause.slice(start, end), start, end, isPast: found.past.test(clause) };
    });
});
