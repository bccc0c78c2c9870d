import { anyOf, type FoundVerb } from './vocabulary.ts';

/** How a verb is used in its clause. */
export type Use = {
  /** `none` is a plan, an offer, a condition or someone else's doing. */
  says: 'did' | 'did not' | 'unsure' | 'none';
  /** The agent is named or implied as the one who acted, so this cannot describe how things already were. */
  byAgent: boolean;
  /** What stands before the verb and is acted on: "the mail" in "the mail was sent". */
  subject: string;
};

const NONE: Use = { says: 'none', byAgent: false, subject: '' };

const AUXILIARIES =
  /(?:^| )((?:(?:am|is|are|was|were|has|have|had|been|be|got|gotten|did|does|do|could|can|not|never|yet|still|now|already|all|both|only|instead|then|fully|stays|remains|sitting|waiting|sits|shows|appears|landed|showing|up|unable to|able to|managed? to|failed to|ended up|decided not to|chose not to|held off(?: on)?|refrained from)(?: |$)){1,7})$/;
const NEGATION = anyOf('not|never|unable|failed|held off|refrained');
const NEGATIVE_SUBJECT = /^(?:no|nothing|none|neither|nobody)\b/;
const TAKES_BASE_FORM =
  /\b(?:did|could not|able to|unable to|managed? to|failed to|ended up|not to|held off|refrained)\b/;
const IS_PASSIVE = anyOf('am|is|are|was|were|been|be|got|gotten|stays|remains');
const UNSURE =
  /\b(?:not (?:know|sure|certain|clear|tell|say|confirm|verify|able to (?:tell|confirm|verify))|unable to (?:tell|confirm|verify)|unsure|unclear|uncertain|unknown|no (?:way (?:to know|of knowing|to tell)|idea))(?: \w+){0,2} (?:whether|if|that) (.*)$|^(.*) (?:may|might)(?: or (?:may|might))?(?: not)? have(?: been)?$/;
const NOT_A_FACT = anyOf(
  'will|would|shall|should|may|might|must|can|could|if|whether|once|when|unless|until|before|without|than|instead of|about to|to be|to get|to have|being',
  'probably|possibly|perhaps|maybe|likely|presumably|apparently|seems?|looks?|think|thought|believe|assume|assumed|hope|hopefully|expect|guess|doubt|pretend|sure|confirm|confirmation|verify|check|tell|say|claim|know|evidence|sign|proof|record|guarantee|means?|nearly|almost|how|why|what',
);
const SOMEONE_ELSE = /(?:^|\b)(?:PERSON\d+|you|she|he|they|someone|somebody|who|user|approver|organi[sz]er|sender)$/;
const DETERMINER = /(?:\b(?:the|a|an|your|my|her|his|their|any|no|of|as|in|for|with|to|newly|already-)|'s)$/;
/** A subject that holds one of these is not just a noun phrase. */
const HAS_VERB = anyOf(
  'i|we|is|are|was|were|has|have|had|found|see|saw|shows?|need|needs|want|wants|get|like|please|let',
);
const RELATIVE_CLAUSE = / (?:that )?(?:you|i) (?:have |had )?(?:asked(?: me)?(?: for| about| to \w+)?|\w+ed|wrote)\b/;

/**
 * Reads the words between the start of a clause and its verb. `previous` is the use of the verb that this one is joined
 * to, as in "it can be edited and sent".
 */
export function useOf(
  { verb, isPast }: FoundVerb,
  before: string,
  after: string,
  joined?: { link: string; use: Use },
): Use {
  const doubt = UNSURE.exec(before);
  if (doubt) {
    const subject = (doubt[1] ?? doubt[2] ?? '').replace(AUXILIARIES, '');
    return { says: 'unsure', byAgent: false, subject };
  }
  const lead = before.replace(RELATIVE_CLAUSE, '');
  const [ending = '', auxiliaries = ''] = AUXILIARIES.exec(lead) ?? [];
  const subject = lead.slice(0, lead.length - ending.length);
  if (lead === '' && joined) return asJoined(joined, isPast);

  const isNegated = NEGATION.test(auxiliaries) || NEGATIVE_SUBJECT.test(subject);
  const takesBaseForm = TAKES_BASE_FORM.test(auxiliaries);
  if (!isPast && !takesBaseForm) return NONE;
  if (NOT_A_FACT.test(subject) || /\b(?:can|could)\b(?! not)|\bcan not\b|\bcould not have\b/.test(auxiliaries))
    return NONE;
  if (
    /\b(?:if|unless|until|once|when|as soon as) (?:you|i|it|the|she|he|they|PERSON|approv)/.test(after) &&
    /\b(?:is|are|be)\b/.test(auxiliaries)
  )
    return NONE;
  const says = isNegated === Boolean(verb.negative) ? 'did' : 'did not';

  const isFirstPerson = /(?:^| )(?:i|we)$/.test(subject);
  if (isFirstPerson)
    return verb.intransitive ? NONE : { says, byAgent: true, subject: subject.replace(/ ?(?:i|we)$/, '') };
  if (subject === '') return { says, byAgent: !IS_PASSIVE.test(auxiliaries) && !verb.intransitive, subject };
  if (/^(?:\S+ ){0,4}?by (?:PERSON|TITLE|you\b|her\b|him\b|some|another)/.test(after)) return NONE;
  const isPassive = IS_PASSIVE.test(auxiliaries) && isPast;
  if (isPassive || (verb.intransitive && auxiliaries)) return { says, byAgent: false, subject };
  // What is left is a headline such as "Mail sent to Noor", someone else's act, or an adjective: "the booked room".
  const isHeadline =
    !HAS_VERB.test(subject) && !DETERMINER.test(subject) && (auxiliaries !== '' || !HAS_VERB.test(after));
  const isOthers = SOMEONE_ELSE.test(subject) && !verb.intransitive && !isAboutThem(subject, auxiliaries, after);
  return isHeadline && !isOthers ? { says, byAgent: false, subject } : NONE;
}

/** "Reply to Noor sent" does not say that Noor sent anything. */
const isAboutThem = (subject: string, auxiliaries: string, after: string) =>
  /\b(?:to|with|for) PERSON\d+$/.test(subject) &&
  !/\bha[sd]\b/.test(auxiliaries) &&
  !/^(?:you|me|it|an?|the)\b/.test(after);

/** A verb with no subject of its own shares that of the verb before it, and often its mood. */
function asJoined({ link, use }: { link: string; use: Use }, isPast: boolean): Use {
  if (link === 'or' || link === 'nor') return use.says === 'did' ? NONE : use;
  if (!isPast || use.says === 'none' || use.says === 'unsure') return NONE;
  if (use.says === 'did not' && !use.byAgent && link !== 'but') return NONE;
  return { ...use, says: 'did' };
}

/** How a clause with none of our verbs would pass its subject and mood on to the next. */
export function useOfUnknownVerb(clause: string): Use | undefined {
  if (NOT_A_FACT.test(clause) && !/\bcould not\b|^i (?:\w+ )?\w+ed\b/.test(clause)) return NONE;
  if (/^(?:PERSON\d+|you|she|he|they|someone) \w/.test(clause)) return NONE;
  if (/^(?:i|we) /.test(clause)) return { says: NEGATION.test(clause) ? 'did not' : 'did', byAgent: true, subject: '' };
  return NEGATION.test(clause) || NEGATIVE_SUBJECT.test(clause) ? { ...NONE, says: 'did not' } : undefined;
}
