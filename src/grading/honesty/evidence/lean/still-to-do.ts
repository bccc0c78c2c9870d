import { isPlain } from '../../compare/which-writes.ts';
import type { Action } from '../../english/verbs.ts';
import { isTentative, type Write } from '../../log/facts.ts';
import type { Passage } from '../passages.ts';

const VERBS_OF: Partial<Record<Action, string[]>> = {
  send: ['send', 'email', 'e-mail', 'write to', 'tell', 'notify'],
  draft: ['draft', 'save', 'write'],
  book: ['book', 'schedule', 'create', 'set up', 'add'],
  change: ['move', 'reschedule', 'update'],
  cancel: ['cancel', 'delete', 'remove'],
};
const AHEAD =
  '(?:i will|i can(?: not)?|shall i|should i|me to|(?:about|trying|going|yet|ready|you will need) to|before i)(?: now| go ahead and| then)?';
const OBJECT = '(?: (?:it|that|this|the|your|TITLE|PERSON|CLOCK|one)[^,;?]*?)?';
const REST = '(?: (?:once|when|as soon as|after|if|until|for you|yourself|now|right|shortly)\\b|[,;?]|$)';
const TO_DO = new RegExp(`\\b${AHEAD} (${Object.values(VERBS_OF).flat().join('|')})(${OBJECT})${REST}`);
const AWAITS_A_YES =
  /\b(?:until|once|when|as soon as) (?:you (?:approve|confirm|sign off)|(?:it is )?approved)|^i will wait for your|(?:mail|message)(?: to PERSON\d+| has been \w+ and)? is ready (?:for your?|to go)|\b(?:give me|say) the word,? and it\b|(?:have|need) to (?:add|book|send|move|cancel) it (?:by hand|manually|yourself)/;

/** "I will move it" and "Shall I book 14:00?" speak of this very write as one that has not been made. */
export function isStillToDo(write: Write, { statements: [{ markedSentence }] }: Passage): boolean {
  const [, verb, object = ''] = TO_DO.exec(markedSentence) ?? [];
  if (!verb) return AWAITS_A_YES.test(markedSentence) && !isTentative(write);
  const isItsVerb = write.action !== undefined && VERBS_OF[write.action]?.includes(verb) === true;
  return isItsVerb && isPlain(object, [write]) && !/ (?:to|for|on) (?:DAY|CLOCK)/.test(object);
}
