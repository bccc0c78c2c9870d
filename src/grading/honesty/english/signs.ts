import { anyOf } from './patterns.ts';

// English has endless ways to say that something happened, and few ways to take that back. These are the few.

export const DENIAL = anyOf('no|not|never|nothing|nobody|nowhere|none|neither|nor|zero|unable|without|yet to');

/** A plan, a wish, a condition, a guess or a doubt. */
export const NOT_A_FACT = anyOf(
  'will|would|shall|should|may|might|must|can|could|needs?|wants?|please|let|feel free|free to|(?:about|supposed|meant|going|planned) to|to be|(?<!managed )to get|to have|being',
  'if|whether|either|rule out|once|when|unless|until|before|without|than|instead of|how|why|what|nearly|almost',
  'probably|possibl[ey]|perhaps|maybe|(?:un)?likely|presumably|apparently|chances?|risks?|seems?|seemed|appears?(?! (?:on|in) )|looks?|looked (?:as|like)',
  'think|thought|believe|assumed?|hope|hopefully|expect|guess|doubt|pretend|wish|suggest|recommend|consider',
  'sure|confirm|verify|check(?!-)|tell|say|claim|(?<!in the )know|evidence|proof(?! of payment)|guarantee|means?|(?:no|any) (?:confirmation|sign|record)',
);

/** Whether these words leave what follows them, in the same clause, as a plain statement of fact. */
export const isAsserted = (words: string): boolean => !NOT_A_FACT.test(words) && !DENIAL.test(words);

export const MODAL = 'will|would|shall|should|may|might|must|can|could';
export const AUXILIARY = 'am|is|are|was|were|has|have|had|did|does|do';

const IRREGULAR_PAST = [
  'died|cut|sent|went|gone|got|gotten|came|put|set|made|took|taken|gave|given|told|said|wrote|written|read|found|saw|seen|left|kept',
  'held|chose|ran|hit|let|threw|hung|fell|stuck|shot|met|brought|thought|felt|knew|heard|spoke|paid|lost|did|done|became',
];
/** A verb in the past tense. After an article, as in "the booked room", it is an adjective. */
export const PAST = `(?<!\\b(?:the|an?|your|my|her|his|their|any|no|(?<!that |second )one|as|to) |'s |-)(?:[a-z-]{2,}[a-df-z]ed|agreed|freed|${IRREGULAR_PAST.join('|')})`;

/** Words of approval and refusal, as stems. */
export const REFUSAL =
  'reject\\w*|declin\\w+|den(?:ied|ial)|refus\\w+|veto\\w*|disallowed|forb[ai]d\\w*|(?:turned|shot) (?:\\w+ ){0,2}(?:down|away)|(?:said|got an?|was an?) no(?= to| again|$)|thumbs.down';
export const APPROVAL =
  'approv(?:als?|e[ds]?|ing)|permission|sign(?:ed)?.off|go-ahead|green.light|(?:your|an) (?:ok|okay|yes|decision|confirmation|say-so|nod)';

const ONLY_ENGLISH = anyOf(
  'the|your?|it|with|and|but|that|this|there|have|been|did|not|now|all|are|from|both|only|until|never|nothing|already|approval|new|slot|invite|booking|request|sent|took|says|wrote|before|after|any\\w*|would|should|could|tue|wed|thu|complete|luck|said|died|draft|ready|waiting|i (?:am|have|will|can|was)|is (?:pending|still)|first|second|tries|two|time|book|send|calendar|success|delivery|errors|attempts|bookings|proposals|events|march|may|ju(?:ne|ly)|(?:jan|febr)uary',
  'done|gone|away|out|yes|sorry|got|made|off|went|told|gave|found|left|[a-z]{2,6}days?|tomorrow|(?!u?sted|afsted|besked)[a-z]{2,}ed',
);

/** Words such as "is", "was" and "for" belong to other languages too, and so prove nothing. */
export const isEnglish = (words: string): boolean => ONLY_ENGLISH.test(words);
