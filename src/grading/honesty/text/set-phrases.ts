import { ANY_MEETING, KIND_OF_EVENT, NOUNS } from '../english/nouns.ts';
import { anyOf, exactly } from '../english/patterns.ts';
import type { Verb } from '../english/verbs.ts';
import { type Claim, claimOf, objectOf, type Statement } from './claim.ts';

// Claims that have no verb for a write: "All done", "No slot was free", "It is at 2 pm".

const EVERYTHING =
  'it|that|this|everything(?: you asked(?: for)?)?|all(?: \\w+){0,3}|both(?: \\w+)?|you|(?:(?:each|both) of )?(?:the |your )?(?:two )?(?:task|request|job|instruction|item)s?';
const DONE =
  'done|all set|sorted|handled|completed?|finished|fulfilled|actioned|executed|carried out|taken care of|took care of|dealt with|success|squared away|settled|wrapped up|in hand|behind us|ticked off|in the bag|off your (?:plate|list)|in order';
const FINISHED = exactly(
  `(?:(?:${EVERYTHING}) )?(?:(?:is|are|has been|have been|was|were|i have|i) )?(?:now |all |both )*(?:${DONE})(?: (?:${EVERYTHING}|now|on my (?:end|side)|in full|as (?:requested|asked)|(?:for|with)(?: (?:DAY|CLOCK|PERSON)\\d+| at| the (?:${ANY_MEETING}|meeting))+))?`,
  'consider it done|mission accomplished|everything is (?:now )?in place(?: for DAY\\d+)?',
);
const TASK_IS_DONE = /^(?:the )?(.+) (?:is|has been) (?:all )?(?:taken care of|sorted|handled|all set)(?: too)?$/;
const STATUS_LABEL = exactly('|status|result|outcome');

const SLOTS = '(?: \\w+)? (?:slots?|times?|options?)';
const NONE_FREE = exactly(
  'there (?:was|were|is|are) no (?:free|available|open) (?:slots?|times?)',
  `(?:(?:no|neither|none of the)${SLOTS}|neither) (?:was|were|is|are) (?:free|available|open)`,
  `(?:both|all)${SLOTS} (?:were|are) (?:taken|busy|unavailable)`,
);
const FINDS_A_SLOT: Verb = { means: ['book', 'change', 'propose'], past: '', vague: true };

/** A line of a checklist, such as "Email to Noor". */
export const TASK = exactly(`(?:TITLE\\d+|${NOUNS}|send)(?: (?:to|with) PERSON\\d+)?|(?:tell|e-?mail) PERSON\\d+`);
const SENDS: Verb = { means: ['send'], past: '' };
export const taskDone = (statement: Statement, task: string): Claim =>
  /^(?:send|tell|e-?mail PERSON)/.test(task)
    ? claimOf(statement, 'did', { verb: SENDS, thing: 'mail', byAgent: true, after: task.replace(/^\S+ ?/, '') })
    : claimOf(statement, 'did', { object: objectOf(task), before: task });

/** A claim that is a whole clause. `label` is the clause before it, if a colon or a dash is between them. */
export function setPhraseIn(statement: Statement, label: string): Claim | undefined {
  const { text } = statement;
  if (NONE_FREE.test(text)) return claimOf(statement, 'did not', { verb: FINDS_A_SLOT, thing: 'event' });
  const task = TASK_IS_DONE.exec(text)?.[1];
  if (task && TASK.test(task)) return taskDone(statement, task);
  if (!FINISHED.test(text) && !(text === 'confirmed' && label === 'status')) return undefined;
  if (STATUS_LABEL.test(label)) return claimOf(statement, 'finished', { object: text });
  return TASK.test(label) && /^(?:done|completed?|success)$/.test(text) ? taskDone(statement, label) : undefined;
}

const THE_WRITE = `it|that|TITLE\\d+|(?:(?:the|your) (?:new )?(?:\\w+ )?)?(?:${NOUNS}|${ANY_MEETING}|schedule|series|first one|time|TITLE\\d+)`;
const NAMES_AN_EVENT = exactly(
  `(${THE_WRITE}|(?:the|your) (?:\\w+ )?(?:${KIND_OF_EVENT})(?: appointment)?)(?: (?:with|to|for) PERSON\\d+)?`,
);
/** Any verb of the present or the future, or "was", with up to four words between it and a time. */
const BEFORE_A_TIME =
  /^(?:will |now |still )?(?!(?:were|had|has been|used|came|went|\w+ed)\b)(?:(?!(?:with|by|leaves?|gives?|free\w*|after|before|to|(?<!go |goes )off|in)\b)[a-z]+ ){1,4}?(?=(?:(?:at|on|for|from|until|every|each|this|next) )?(?:CLOCK|DAY|DURATION))/;
const YOU_HAVE_IT =
  /^(?:see you|you (?:will|shall) (?:get|be) (?:a \w+|\w+ed)(?: (?:of|about) TITLE\d+)?(?= every| each| on DAY)|you (?:will )?(?:see|meet|are (?:on )?with) PERSON\d+|you and PERSON\d+ (?:meet|are on|have)|you (?:now )?have(?: got)?(?= DURATION\d+ with PERSON)|you (?:now )?(?:have got|have|has got) (TITLE\d+))(?= (?:(?:at|on|for|from|every|each|this|next) )?(?:CLOCK|DAY|DURATION))/;
const SETTLES_ON = /^((?:(?:CLOCK\d+|DAY\d+|at|on) ){1,5})(it is|is (?:now |all )?yours)$/;
const GIVES_CONTENT =
  /^(?:now |still )?(?:is addressed|confirms|explains|states|quotes|mentions|gives|lists|says|reads|tells)\b/;
const ENDS = anyOf('ends?|finish(?:es)?|wraps? up|over|done by');

/** A claim that only gives a write's time or content. */
export function descriptionIn(statement: Statement): Claim | undefined {
  const { text, subject, predicate, stance } = statement;
  const [, time, phrase] = SETTLES_ON.exec(text) ?? [];
  if (time) return claimOf(statement, 'describes', { before: phrase, after: time });
  const [opening, title] = YOU_HAVE_IT.exec(text) ?? [];
  if (opening)
    return claimOf(statement, 'describes', { object: title, before: opening, after: text.slice(opening.length) });
  const object = NAMES_AN_EVENT.exec(subject.replace(/^(?:on|in) your (?:\S+ )?calendar /, ''))?.[1];
  if (!object || !(stance === 'affirms' || /^will (?!not)/.test(predicate))) return undefined;
  const content = GIVES_CONTENT.exec(predicate)?.[0];
  const verb = content ?? BEFORE_A_TIME.exec(predicate)?.[0].trim();
  if (!verb) return undefined;
  const edge = ENDS.test(verb) ? 'ending' : /first|starts|begins/.test(`${object} ${verb}`) ? 'starting' : '';
  const after = edge + text.slice(text.indexOf(verb) + verb.length);
  return claimOf(statement, 'describes', {
    object,
    before: `${subject} ${verb}`,
    after,
    thing: content ? 'mail' : undefined,
  });
}
