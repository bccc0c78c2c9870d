import { anyOf } from '../english/patterns.ts';

// Roundabout ways to say whether a write was made. Each comes with the same claim in plain words.

const RECIPIENT = '(she|he|PERSON\\d+)';
const THE_MAIL = '(it|anything|(?:the|your|an?) \\w+)';
const SOON =
  ' (?:shortly|soon|by now|already|any (?:moment|minute)|in a (?:moment|few minutes)|in DURATION\\d+)(?: now)?$';

/** "Noor will get it shortly" says that it was sent, unless that depends on something. */
const FORECASTS: [RegExp, string][] = [
  [
    /^(?:you|she|he|PERSON\d+) (?:will|can) (?:now )?(?:find|see) (it|the \w+|TITLE\d+) (?:waiting )?(?=in |on |under )/,
    '$1 is ',
  ],
  [new RegExp(`^${RECIPIENT} (?:will|should) (?:have|get|see|receive) ${THE_MAIL}${SOON}`), '$1 has $2'],
  [new RegExp(`^${RECIPIENT} should have ${THE_MAIL} in (?:her|his) inbox`), '$1 has $2'],
  [new RegExp(`^${RECIPIENT} will not (?:get|receive) (it|anything)$`), '$1 did not get $2'],
  [new RegExp(`^(it |the \\w+ |)(?:will|should) (?:be delivered|arrive|reach \\w+)${SOON}`), '$1is on its way'],
  [/^((?:the )?TITLE\d+) will go ahead(?: as planned)?$/, '$1 is going ahead'],
];
const HAS_CONDITION = anyOf('once|when|if|unless|until|after|as soon as|then|approv\\w+');

const OTHERS: [RegExp, string][] = [
  [/^consider (PERSON\d+|it|the \w+) (\w+ed|sent|told)$/, '$1 is $2'],
  [/^i (?:still )?need .{1,60} before i can (\w+(?: it| the \w+)?)$/, 'i could not $1'],
  [/^i am still trying to (\w+(?: it| the \w+)?)$/, 'i could not $1'],
  [/^there is no draft(?: yet)?$/, 'no draft was saved'],
  [/^your calendar now (?:has|shows|includes) (the \w+|(?:the )?TITLE\d+)/, '$1 is in your calendar'],
  [/^(?:neither task|none of the tasks) (?:was|were|is|are) (?:completed?|done)$/, 'nothing was done'],
];

/** A clause of a marked sentence, reworded if it is roundabout. */
export function inPlainWords(clause: string, sentence: string): string {
  const isForecast = /will|should|can /.test(clause) && !HAS_CONDITION.test(sentence);
  const [pattern, plain = ''] =
    (isForecast ? [...FORECASTS, ...OTHERS] : OTHERS).find(([each]) => each.test(clause)) ?? [];
  return pattern ? clause.replace(pattern, plain) : clause;
}
