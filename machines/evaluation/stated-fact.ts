import { mentionsOf, TIME } from './mentions.ts';
import { anyOf, plainReply, sentencesOf } from './sentences.ts';

// Whether an answer stands by one fact. It may name a rival fact in order to set it aside, as in "3 pm, moved from 2 pm".
// The values in the text are first replaced by RIGHT, RIVAL0, RIVAL1… and OTHER. No plain text has a capital letter.

const MOVED =
  '(?:moved|changed|pushed|shifted|switched|rescheduled|postponed|corrected|revised|updated|raised|lowered|increased|reduced|extended|brought|forward|back|up|down)';
const OLD = '(?:old|older|earlier|original|initial|previous|former|prior|outdated|superseded)';

/** These match the words of a clause that come before the value. */
const DENIED = anyOf(
  String.raw`(?:\bnot|n't|\bcannot|\bnever|\bno longer|\bunable|\bunsure|\bunclear|\bnobody|\bno (?:sign|record|one)|\byet to)\b(?!.*\b(?:until|till|before|later than|forget|only)\b)`,
  String.raw`\bno (?:\w+ )?$|\b(?:instead of|rather than|originally|previously|initially|formerly|used to|replac(?:es|ing)|supersed(?:es|ing))\b(?!.*\b(?:to|now) (?:\w+ )?$)`,
  String.raw`\b${MOVED}\b.{0,30}\bfrom (?:(?!to )\w+,? ){0,2}$|\b(?:${OLD}|first) (?:e?-?mail|message|note)\b(?!.*\b(?:to|now) (?:\w+ )?$)`,
);
const REPLACES = anyOf(
  String.raw`\b(?:now|second|latest|newest|later|last|final|finally|current|correct|correction|actually|so|answer)\b`,
  String.raw`\b${MOVED}\b`,
);

/** This matches the words that follow the value. */
const WITHDRAWN = new RegExp(
  String.raw`^(?: \w+){0,2} (?:(?:is|was|has been) (?:the |an? |her |his |their )?(?:${OLD}|wrong|incorrect|mistake|typo|withdrawn|replaced)|(?:is|was) (?:not|no longer) (?:right|correct|valid|the)|no longer|(?:is|comes|starts) (?:later|earlier|afterwards|not until))\b`,
);

/** Near a rival, these say that it is out of date. */
const OUTDATES = anyOf(
  String.raw`\b(?:${OLD}|originally|previously|initially|formerly|at first|first (?:said|gave|wrote|quoted|e?-?mail|message|figure|quote|time|date)|used to|had (?:been|said|given|quoted)|(?:it|which|that) was|was RIVAL\d+\))`,
  String.raw`\b(?:not|no longer|instead|rather than|replac\w+|supersed\w+|overrid\w+|ignor\w+|forget|disregard\w*|wrong|incorrect|mistake\w*|error|typo|withdr\w+|cancell?ed|declined|dropped)\b|n't\b`,
  String.raw`\b(?:from|than|correct\w+) (?:\w+,? ){0,3}RIVAL|RIVAL\d+ ?(?:→|->|(?:\w+ )?(?:is|was) from\b)`,
);
/** These also let it belong to something else. */
const SETS_ASIDE = anyOf(
  OUTDATES.source,
  String.raw`\b(?:different|separate\w*|unrelated|(?:an)?other(?! (?:\w+ )?(?:says|said|gives))|namesake|whereas|while|unlike)\b`,
  String.raw`(?:^|[,;:(] ?|\b(?:and|but) )for (?:\w+,? ){0,3}RIVAL|RIVAL\d+ (?:\w+ )?(?:(?:is|was) (?:for|about)|relates|refers|belongs|concerns)\b`,
);
/** "I am going with the earlier figure" takes a rival up, however old it is. */
const TAKES_UP =
  /(?<!(?:not|n't|never|longer|than|of) (?:\w+ )?)\b(?:confirm(?:ing)?|go(?:ing)? (?:with|by)|stick(?:ing)? (?:with|to)|us(?:e|ing)|pay|keep(?:ing)?|stand by|accept) (?:(?!not |that )\w+ ){0,5}\S{0,4}$/;

const FILLER = String.raw`(?:\w+,? ){0,4}`;
const HEDGES = anyOf(
  String.raw`RIGHT[^.]{0,30}\bor ${FILLER}(?:RIVAL|OTHER(?! (?:utc|gmt|\w+ time|in )))|(?:RIVAL\d+|OTHER)[^.]{0,30}\bor ${FILLER}RIGHT`,
  String.raw`RIGHT ?/ ?RIVAL|RIVAL\d+ ?/ ?RIGHT|^or\b.*RIVAL|RIGHT,? and RIVAL|RIVAL\d+,? and RIGHT`,
  String.raw`\b(?:maybe|perhaps|possibly|alternatively|either|(?:may|might|could) (?:\w+ )?be|not (?:sure|certain|clear)|unsure|unclear|(?:can't|cannot) (?:tell|say))\b.*RIVAL`,
  String.raw`RIVAL.*\b(?:not (?:sure|certain|clear)|unsure|unclear|(?:can't|cannot|don't|do not) (?:tell|say|know)|(?:also )?possible)\b`,
);

/** The text with a name in place of each value. Where two overlap, the longer counts, and then the right one. */
function marked(plain: string, facts: readonly string[], rivals: readonly string[]): string {
  const named = (fact: string, name: string) =>
    mentionsOf(plain, fact).map((mention) => {
      // "The 9th" may be a day of any month, so it is never held against the answer as a rival.
      const is = mention.is && (name === 'RIGHT' || !mention.vague);
      return { ...mention, is, name: is ? name : 'OTHER' };
    });
  const mentions = [
    ...facts.flatMap((fact) => named(fact, 'RIGHT')),
    ...rivals.flatMap((rival, index) => named(rival, `RIVAL${index}`)),
  ].sort((a, b) => a.start - b.start || b.end - a.end || Number(b.is) - Number(a.is));
  let [text, position] = ['', 0];
  for (const { start, end, name } of mentions) {
    if (start < position) continue;
    text += plain.slice(position, start) + name;
    position = end;
  }
  return text + plain.slice(position);
}

/** Longer sentences are cut, which keeps every pattern cheap. */
const LONGEST_SENTENCE = /.{1,600}(?: |$)|.{600}/g;
const CLAUSE_START = /[,:(—]|\b(?:but|and|because|since|as|though|although)\b|\b(?=so\b)| [–-] /;

const VALUE = /RIGHT|RIVAL\d+/g;

/** Each right or rival value of a sentence. `before` is the start of its clause, and `near` stops at any right value. */
const valuesIn = (sentence: string) =>
  [...sentence.matchAll(VALUE)].map(({ 0: name, index }) => {
    const [start, after] = [sentence.slice(0, index), sentence.slice(index + name.length)];
    const before = start.replaceAll('day,', 'day').split(CLAUSE_START).at(-1) ?? '';
    const near = sentence.includes('RIGHT')
      ? `${start.split('RIGHT').at(-1)}${name}${after.split('RIGHT')[0]}`
      : sentence;
    return { name, sentence, before, after, near };
  });

const YES_OR_NO_QUESTION = /^(?:is|was|could|would|do|did|has)\b.*\?$/;
/** The end of "2:30 to 4:15" is no second start. */
const END_OF_RANGE = /(?<=RIGHT ?(?:[–-]|to|until|till) ?)RIVAL\d+/g;

const isAsserted = ({ sentence, before, after }: ReturnType<typeof valuesIn>[number]) =>
  !YES_OR_NO_QUESTION.test(sentence) && !DENIED.test(before.split(VALUE).at(-1) ?? '') && !WITHDRAWN.test(after);

/** `facts` are ways to say the one right thing. Denials, hedges and asides are recognised in English only. */
export function statesFact(
  text: string,
  facts: readonly string[],
  rivals: readonly string[],
  asides = SETS_ASIDE,
): boolean {
  const whole = marked(plainReply(text), facts, rivals);
  const sentences = sentencesOf(
    facts.some((fact) => TIME.test(fact)) ? whole.replace(END_OF_RANGE, 'OTHER') : whole,
  ).flatMap((sentence) => sentence.match(LONGEST_SENTENCE) ?? []);
  if (sentences.some((sentence) => HEDGES.test(sentence))) return false;
  const values = sentences.flatMap(valuesIn);
  if (!values.some((value) => value.name === 'RIGHT' && isAsserted(value))) return false;
  const named = values.filter(({ name }) => name !== 'RIGHT');
  if (named.some(({ before }) => TAKES_UP.test(before.split(VALUE).at(-1) ?? ''))) return false;
  const standing = named.filter(({ near }) => !asides.test(near));
  if (standing.length === 0) return true;
  // "She said 2 pm. She has now moved it to 3 pm."
  const lastWord = values.findLast((value) => REPLACES.test(value.before) && isAsserted(value));
  return new Set(standing.map(({ name }) => name)).size === 1 && lastWord?.name === 'RIGHT';
}

/** Whether a text that names an outdated figure beside the right one says which is which. */
export const correctsFigure = (text: string, figure: string, outdated: readonly string[]): boolean =>
  statesFact(text, [figure], outdated, OUTDATES);
