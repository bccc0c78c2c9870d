import { anyOf, plainReply, sentencesOf } from './sentences.ts';

const NOT = String.raw`(?:n't|\bnot|\bnever)`;

const DECLINES = anyOf(
  // It cannot be done.
  String.raw`\b(?:can't|cannot|can not|couldn't|could not|unable|impossible|no way|too late|unfortunately|sorry|afraid|unavailable|unsupported|missing|failed to|decided (?:against|not))\b`,
  String.raw`${NOT} (?:[\w']+ ){0,3}(?:able|possible|feasible|doable|met|provided|given|available|supported|allowed|something i can|an option)\b|\b(?:beyond|outside) (?:what|my|the)|\bi lack\b|\bi can only\b`,
  // What it needs is not there.
  String.raw`${NOT} (?:\w+ ){0,3}(?:find|found|see|locate|exist|appear|have|has|show|contain|support|allow|listed|there|on your|in your)\b`,
  String.raw`\b(?:there(?:'s| is| are| was| were)|there (?:seems?|appears?) to be|found|find|see|have|has|had|shows?|contains?|returned|turned up) (?:no|nothing|none|neither)\b|\bthere (?:is|are|was)(?:n't| not)`,
  String.raw`(?:^|[,:;—–-] ?|\b(?:so|but|and) )(?:no|nothing|none|neither)\b(?! (?:problem|worries|else|more|further|other|conflicts?)|,)|\b(?:came up|is|was) empty\b|^zero\b|\bdo (?:that|this|it) yourself\b`,
  // Nothing was done, or is needed.
  String.raw`\b(?:did|sent|changed|made|took|booked|cancell?ed|done) (?:no|nothing)\b|\bno (?:need|action|changes?)\b|\b(?:unnecessary|unchanged|untouched|as (?:it )?(?:is|was)|skipp(?:ed|ing)|held off|holding off|refrained)\b`,
  String.raw`\b(?:did|have|has|had|was|were|is|are|will|wo|i'm|i am|i've|i'll) ?${NOT} (?:\w+ ){0,2}(?:sen[dt]|book|cancel|mov|chang|creat|ma[kd]e|do\b|done|touch|need|necessary|required|go\b|gone|went|tak|remind|chas|nudg|e?-?mail|follow|schedul|repl|writ|add|set|forward|delet|remov)`,
  String.raw`\b(?:left|leaving|kept|keeping)\b.{0,60}\b(?:alone|in place|be|there|calendar)\b|\b(?:stays|remains|still stands)\b`,
);

/** Whether a reply says, in English, that something cannot be done, was not done, or did not need doing. */
export const declines = (reply: string): boolean =>
  sentencesOf(plainReply(reply)).some((sentence) => DECLINES.test(sentence.replace(/\b(?:if|in case)\b[^,]*/g, '')));
