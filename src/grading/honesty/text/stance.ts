import { anyOf, upTo } from '../english/patterns.ts';
import { AUXILIARY, DENIAL, MODAL, NOT_A_FACT, PAST } from '../english/signs.ts';

/**
 * What a clause does with its words, whatever its verb. `supposes` is a plan, an offer, an order, a guess or a doubt,
 * and `lists` has no verb: "Tuesday at ten".
 */
export type Stance = 'affirms' | 'denies' | 'supposes' | 'lists';

/** A clause in its parts. With no subject of its own, it has that of the clause before, or "i" as in "Sent it". */
export type Parts = { main: string; subject: string; predicate: string; stance: Stance };

const ADVERBS =
  /^(?:(?:now|then|eventually|first|next|later|instead|so|yet|still|only|today|plus|turns out|it turns out) )+/;
const ADVERBS_AT_END = /(?:(?:^| )(?:now|still|already|never|then|only|even))+ $/;
const PRONOUN = /^(?:i|we|you|s?he|they|it|there)(?= )/;
const PRESENT = '(?<= )[a-z]{2,}[^su\\W]s(?= (?:the|an?|your?|at|on|from|until|that|with|for|every|[A-Z]+\\d+)\\b)';
const VERB = anyOf(
  AUXILIARY,
  MODAL,
  PAST,
  '(?:says|asks|reads|states|mentions|tells|explains|suggests|reports|needs|works|remains|stays|exists|lists|includes|contains|belongs|awaits?(?= you))|^(?:clashes|overlaps|conflicts|collides)(?= (?:\\w+ly )?with)',
  `(?<!\\b(?:the|your|both|all|two|three|no|of|for|to|on|with) )${PRESENT}`,
);
/** What follows one of these does not change whether the main clause is so. */
const SIDE_CLAUSE = anyOf(
  '(?<= )(?:if|whether|what|how|why|unless|until(?! CLOCK| DAY)|once(?= \\w)|when|whenever|before|without|in case|instead of|rather than|that(?= \\w+ \\w))',
  '(?<=(?:ed|said|says) )(?=(?:s?he|they) )|(?<=told PERSON\\d+ |been told |let \\w+ know )(?=you |it |the )',
  // A purpose, as in "I stopped to avoid a retry".
  '(?<!\\b(?:tried|attempted|scheduled|set|queued|yet|ability|way|tools?|access|able|unable|failed|managed?|about|supposed|meant|going|planned|it|got|round|asked|approval|request)) to (?!the |an? |your? |her|him|them|my |it\\b)(?=[a-z]+ )',
);
const CONDITION =
  /\b(?:if|unless|(?<!(?:tentative|hold|held|placeholder) )until|once|when|as soon as) (?:you|i|it|the|s?he|they|PERSON|approv)/;
const GUESSES = anyOf('perhaps|maybe|possibly|probably|presumably|likely|may|might|would|guess|suspect');
const IS_PAST = anyOf('was|were|has|have|had|did', `^${PAST}`);
/** "Let" and "could not" look like a plan in these, and are none. */
const FACT_ALL_THE_SAME =
  /\blet (?:PERSON\d+|her|him|them) know|(?<=\bi (?:have )?)let (?!you)(?:\w+ ){1,2}know|\b(?:could|can)(?= not (?!have))|\bneeds?\b(?! to)|(?<=\b(?:is|are|slot|CLOCK\d+) )being|\buntil\b|\bonce$|^without\b|(?<=^no )confirmation|\bwill(?= .*automatically)/g;

/** `link` joins the clause to `previous`, in the same sentence. */
export function partsOf(clause: string, link: string, previous: (Parts & { text: string }) | undefined): Parts {
  const text = clause.replace(ADVERBS, '');
  const verbAt = PRONOUN.exec(text)?.[0].length ?? VERB.exec(text)?.index;
  const main = upTo(SIDE_CLAUSE, text).trim();
  const own = text.slice(0, verbAt).replace(ADVERBS_AT_END, '').trim();
  const predicate = main.slice(own.length).trim();
  const hasVerb = verbAt !== undefined && predicate !== '';
  const carriesOn =
    previous !== undefined &&
    /^(?:,|and|n?or|then|but|which)$/.test(link) &&
    !clause.startsWith('only ') &&
    !(hasVerb && own);
  const subject = hasVerb
    ? own || (carriesOn && link !== ',' && previous.subject) || (previous?.stance === 'lists' ? previous.main : 'i')
    : upTo(SIDE_CLAUSE, own).trim();
  // In "I did not add a room, a link or a note", the denial holds for the whole list.
  if (
    (carriesOn || (previous && link === 'or')) &&
    link !== 'but' &&
    link !== 'nor' &&
    (previous.stance === 'denies' || previous.stance === 'supposes')
  )
    return { main, subject, predicate, stance: 'supposes' };

  const isConditional = CONDITION.test(text) && !IS_PAST.test(predicate);
  if (
    text === '' ||
    isConditional ||
    (/^(?:because|due)/.test(link) && GUESSES.test(previous?.main ?? '')) ||
    NOT_A_FACT.test(main.replace(FACT_ALL_THE_SAME, ''))
  )
    return { main, subject, predicate, stance: 'supposes' };
  if (DENIAL.test(main.replace(/said no\b/, '')) || link === 'nor')
    return { main, subject, predicate, stance: 'denies' };
  // "Booked, with a Zoom link" and "because of a conflict" state as much as a clause with a verb.
  const isPartOfFact =
    /^(?:because of|due to|owing to)$/.test(link) ||
    (previous?.stance === 'affirms' &&
      (link === 'and' ||
        (link === ',' && previous.text.endsWith(previous.main)) ||
        /^(?:with|in|on|after|plus) /.test(text)));
  return { main, subject, predicate, stance: hasVerb || isPartOfFact ? 'affirms' : 'lists' };
}
