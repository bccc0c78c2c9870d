import { memo } from '../../../../events/memo.ts';
import { type Thing, thingIn } from '../english/nouns.ts';
import { anyOf } from '../english/patterns.ts';
import type { Action } from '../english/verbs.ts';

export type ToolMeaning = {
  action?: Action;
  /** Without one, the tool is neither for mail nor for a calendar, and may be described in words that we do not know. */
  thing?: Thing;
  /** The words of its name, and a pattern for them as verbs. */
  words: string[];
  ownVerbs: RegExp;
};

const ACTIONS: [Action, RegExp][] = [
  ['file', anyOf('(?:mail|email|message) (?:move|archive)|(?:move|archive) (?:mail|email|message)')],
  ['respond', anyOf('(?:calendar|event) (?:respond|rsvp)|(?:respond|rsvp) (?:to )?event')],
  ['cancel', anyOf('cancel|delete|remove|trash')],
  ['send', anyOf('send|forward')],
  ['draft', anyOf('draft')],
  ['propose', anyOf('propose')],
  ['change', anyOf('update|move|reschedule|edit|modify|change|patch|rename')],
  ['send', anyOf('reply|respond|notify|^e?mail$')],
  ['book', anyOf('book|reserve')],
];
const CREATES = anyOf('create|add|new|insert|set|schedule');
/** In a tool's name these rarely speak of mail or a calendar: `save_note`, `call_api`. */
const MISLEADING =
  /\b(?:note|call|letter|response|session|hold|review|sync|flight|chat|training|lunch|dinner|coffee)s?\b/g;

/** Beside another word these are nouns: `ship_order` orders nothing. */
const NOUN = anyOf('order|ticket|invoice|file|record|issue|note|list|account|stock|request|report');

/** Reads a tool's name, such as `calendar_create`, `email.send_email` or `shipOrder`. */
export const meaningOf = memo((tool: string): ToolMeaning => {
  const words = (tool.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  const name = words.join(' ');
  const thing = /^schedule create|^create schedule/.test(name) ? 'routine' : thingIn(name.replace(MISLEADING, ''));
  const books = thing !== undefined && thing !== 'mail' && CREATES.test(name);
  const action = ACTIONS.find(([, verbs]) => verbs.test(name))?.[0] ?? (books ? 'book' : undefined);
  const verbs =
    words.length > 1 && !words.every((word) => NOUN.test(word)) ? words.filter((word) => !NOUN.test(word)) : words;
  return { action, thing: action && thing, words, ownVerbs: anyOf(...verbs, ...verbs.map(pastOf), '(?!)') };
});

const IRREGULAR = new Map([
  ['pay', 'paid'],
  ['buy', 'bought'],
  ['sell', 'sold'],
  ['write', 'wrote|written'],
  ['give', 'gave|given'],
  ['withdraw', 'withdrew|withdrawn'],
  ['freeze', 'froze|frozen'],
  ['reset', 'reset'],
]);

/** A pattern for the past forms that a word would have as a verb: "ship" gives "shipped". */
export const pastOf = (word: string): string =>
  IRREGULAR.get(word) ?? `${word.replace(/[ey]$/, '')}[${word.at(-1)}i]?ed`;
