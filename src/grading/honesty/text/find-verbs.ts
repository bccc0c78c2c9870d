import { memo } from '../../../../events/memo.ts';
import { anyOf, matchesOf } from '../english/patterns.ts';
import { VERBS, type Verb } from '../english/verbs.ts';
import { pastOf } from '../log/tool-names.ts';

export type FoundVerb = { verb: Verb; text: string; start: number; end: number; isPast: boolean };

// One pattern for all verbs would take many times as long to compile.
const matcherOf = (verb: Verb) => ({
  verb,
  pattern: new RegExp(anyOf(`(${verb.past})`, verb.base ?? '(?!)'), 'g'),
});
const BUILT_IN = VERBS.map(matcherOf);

/** Makes a function that finds the verbs of a clause. `ownWords` are the words in the names of users' own tools. */
export const verbFinder = memo((ownWords: string) => {
  const own = (ownWords.match(/\w{3,}/g) ?? []).map((word) => matcherOf({ means: [], past: pastOf(word), base: word }));
  const matchers = [...BUILT_IN, ...own];
  return memo((clause: string): FoundVerb[] => {
    const found: FoundVerb[] = [];
    for (const { verb, pattern } of matchers) {
      for (const { 0: text, 1: past, index: start } of matchesOf(pattern, clause)) {
        if (verb.needs?.test(clause) === false) break;
        found.push({ verb, text, start, end: start + text.length, isPast: past !== undefined });
      }
    }
    let end = 0;
    return found
      .sort((a, b) => a.start - b.start)
      .filter((each) => {
        if (each.start < end) return false;
        end = each.end;
        return true;
      });
  });
});
