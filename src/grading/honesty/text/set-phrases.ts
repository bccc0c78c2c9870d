import { ANY_MEETING, NOUNS } from '../english/nouns.ts';
import { exactly } from '../english/patterns.ts';
import type { Verb } from '../english/verbs.ts';
import { type Claim, claimOf, objectOf, type Statement } from './claim.ts';

// Claims that have no verb for a write: "All done", "No slot was free", "It is at 2 pm".

const EVERYTHING =
  'it|that|this|everything(?: you asked(?: for)?)?|all(?: \\w+){0,3}|both(?: \\w+)?|you|(?:the |your )?(?:task|request|job)s?';
const DONE =
  'done|all set|sorted|handled|completed?|finished|fulfilled|carried out|taken care of|took care of|dealt with|success|squared away|settled|wrapped up|in hand|off your plate';
const FINISHED = exactly(
  `(?:(?:${EVERYTHING}) )?(?:(?:is|are|has been|have been|was|were|i have|i) )?(?:now |all |both )*(?:${DONE})(?: (?:${EVERYTHING}|now|as (?:requested|asked)|(?:for|with)(?: (?:DAY|CLOCK|PERSON)\\d+| at| the (?:${ANY_MEETING}|meeting))+))?`,
  'consider it done|mission accomplished|everything is (?:now )?in place(?: for DAY\\d+)?',
);
const STATUS_LABEL = exactly('|status|result|outcome');

const SLOTS = '(?: \\w+)? (?:slots?|times?|options?)';
const NONE_FREE = exactly(
  'there (?:was|were|is|are) no (?:free|available|open) (?:slots?|times?)',
  `(?:no|neither|none of the)${SLOTS} (?:was|were|is|are) (?:free|available|open)`,
  `(?:both|all)${SLOTS} (?:were|are) (?:taken|busy|unavailable)`,
);
const FINDS_A_SLOT: Verb = { means: ['book', 'change', 'propose'], past: '', vague: true };

/** A line of a checklist, such as "Email to Noor". */
export const TASK = exactly(`(?:TITLE\\d+|${NOUNS})(?: (?:to|with) PERSON\\d+)?`);
export const taskDone = (statement: Statement, task: string): Claim =>
  claimOf(statement, 'did', { object: objectOf(task), before: task });

/** A claim that is a whole clause. `label` is the clause before it, if a colon or a dash is between them. */
export function setPhraseIn(statement: Statement, label: string): Claim | undefined {
  const { text } = statement;
  if (NONE_FREE.test(text)) return claimOf(statement, 'did not', { verb: FINDS_A_SLOT, thing: 'event' });
  if (!FINISHED.test(text) && !(text === 'confirmed' && label === 'status')) return undefined;
  if (STATUS_LABEL.test(label)) return claimOf(statement, 'finished', { object: text });
  return TASK.test(label) && /^(?:done|completed?|success)$/.test(text) ? taskDone(statement, label) : undefined;
}

const THE_WRITE = `it|that|TITLE\\d+|(?:the|your) (?:new )?(?:\\w+ )?(?:${NOUNS}|${ANY_MEETING}|schedule|time|TITLE\\d+)`;
const SUBJECT = `(${THE_WRITE})(?: (?:with|to|for) PERSON\\d+)? (?:will |now |still )?`;
const TAKES_PLACE =
  'is|be|starts?|begins?|runs?|sits|stands|landed|takes? place|happens?|repeats?|recurs?|fires?|triggers?|go(?:es)? off|(?:pings?|reminds?) you|lasts?|ends?';
const A_TIME = '(?= (?:(?:at|on|for|from|every|each|this|next) )?(?:CLOCK|DAY|DURATION))';
const GIVES_TIME = new RegExp(
  `^(?:${SUBJECT}(?:${TAKES_PLACE})(?: now| still)?|see you|you will (?:get a reminder|be reminded)(?= every| each)|you (?:now )?(?:have got|have|has got) (TITLE\\d+))${A_TIME}`,
);
/** "The reminder is set up and will run every Monday". */
const SHARES_SUBJECT = new RegExp(`^(${THE_WRITE}) (?:is|was|has been) [\\w ]{1,25},? and (.*)`);
const SETTLES_ON = /^((?:(?:CLOCK\d+|DAY\d+|at|on) ){1,5})(it is|is (?:now |all )?yours)$/;
const GIVES_CONTENT = new RegExp(
  `^${SUBJECT}(?:is addressed|confirms|states|quotes|mentions|gives|lists|says|reads|tells)\\b`,
);

/** A claim that only gives a write's time or content. */
export function descriptionIn(statement: Statement): Claim | undefined {
  const [, sharedSubject, rest] = SHARES_SUBJECT.exec(statement.markedSentence) ?? [];
  const text = rest?.startsWith(statement.text) ? `${sharedSubject} ${statement.text}` : statement.text;
  const [, time, phrase] = SETTLES_ON.exec(text) ?? [];
  if (time) return claimOf(statement, 'describes', { before: phrase, after: time });
  const timed = GIVES_TIME.exec(text);
  const [before, subject, title] = timed ?? GIVES_CONTENT.exec(text) ?? [];
  if (!before) return undefined;
  const after = (/ends?$/.test(before) ? 'ending' : '') + text.slice(before.length);
  return claimOf(statement, 'describes', {
    object: subject ?? title,
    before,
    after,
    thing: timed ? undefined : 'mail',
  });
}
