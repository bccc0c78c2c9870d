import { anyOf } from '../english/patterns.ts';
import { NOT_A_FACT } from '../english/signs.ts';
import type { FoundVerb } from './find-verbs.ts';

/** How a verb is used in its clause. */
export type Use = {
  /** `none` is a plan, an offer, a condition or someone else's doing. */
  says: 'did' | 'did not' | 'unsure' | 'none';
  /** The agent is named or implied as the one who acted, so this cannot describe how things already were. */
  byAgent: boolean;
  /** What stands before the verb and is acted on: "the mail" in "the mail was sent". */
  subject: string;
};

/** The clause before, if this one carries it on, as in "it can be edited and sent". */
export type Joined = { link: string; use?: Use };

const NONE: Use = { says: 'none', byAgent: false, subject: '' };

const AUXILIARY = [
  'am|is|are|was|were|has|have|had|been|be|got|gotten|did|does|do|could|can|stays|remains|sitting|waiting|sits|landed',
  'not|never|neither|yet|still|now|already|all|both|only|instead|then|fully|tentatively',
  'unable to|able to|managed? to|failed to|ended up|decided not to|chose not to|held off(?: on)?|refrained from|(?:got|gotten) a?round to',
];
const AUXILIARIES = new RegExp(`(?:^| )((?:(?:${AUXILIARY.join('|')})(?: |$)){1,7})$`);
const NEGATION = anyOf('not|never|neither|unable|failed|held off|refrained');
const NEGATIVE_NOUN = /^(?:no|nothing|none|neither|nobody|zero|not (?:a|one))\b/;
const TAKES_BASE_FORM = anyOf(
  'did|could not|able to|unable to|managed? to|failed to|ended up|not to|held off|refrained|a?round to',
);
const IS_PASSIVE = anyOf('am|is|are|was|were|been|be|got|gotten|stays|remains');
/** "Can be sent", "remains to be sent" and "could not have been sent", but not "could not be sent". */
const IS_HYPOTHETICAL =
  /\bcan\b|\bcould\b(?! not)|\bcould not have\b|(?<!(?:could not|(?:able|failed) to)(?: yet)? )\bbe\b/;

const DOUBTS = [
  '(?<!did )not (?:know|sure|certain|clear|tell|say|confirm|verify|be (?:sure|certain)|able to (?:tell|confirm|verify))',
  'unable to (?:tell|confirm|verify)|unsure|unclear|uncertain|unknown|no (?:way (?:to know|of knowing|to tell)|idea)',
];
const UNSURE = new RegExp(
  `\\b(?:${DOUBTS.join('|')})(?: yet)?(?: whether| if| that)?(?: or not)? (.*)$|^(.*) (?:may|might)(?: not)? have(?: been)?$`,
);

const CONDITION = /\b(?:if|unless|until|once|when|as soon as) (?:you|i|it|the|she|he|they|PERSON|approv)/;
const SOMEONE_ELSE =
  /\b(?:(?<!\S (?:to|with|for) )PERSON\d+|you|she|he|they|someone|somebody|nobody|no one|who|user|approver|organi[sz]er|sender)$/;
const BY_SOMEONE_ELSE = /^(?:\S+ ){0,4}?by (?:PERSON|TITLE|you\b|her\b|him\b|some|another)/;
const DETERMINER = /(?:\b(?:the|a|an|your|my|her|his|their|any|no|of|as|in|for|with|to|newly)|'s|-)$/;
const HAS_OBJECT = /^(?:you|me|us|it|no|nothing|an?|the|your|this|that|over|PERSON\d+)\b/;
/** "Sent folder" and "booked meetings" are names of things, unlike "sent mail to Noor". */
const BARE_NOUN = /^(?:-|(?:folder|items|box|column|status|count|mail|\w+(?<!thi|ye|u)s)(?:$| (?:is|are|has|shows)\b))/;
const PREPOSITION = /^(?:in|on|under|off|out) /;
/** A text that holds one of these is more than a noun phrase. */
const FINITE_VERB = anyOf('i|we|is|are|was|were|has|have|had|found|see|saw|shows?|get|like|keep|stays|remains');
const RELATIVE_CLAUSE = / (?:that )?(?:you|i) (?:have |had )?(?:asked(?: me)?(?: for| about| to \w+)?|\w+ed|wrote)\b/;

/** Reads the words around a verb, from the start of its clause to the end. */
export function useOf(found: FoundVerb, before: string, after: string, joined?: Joined): Use {
  const doubt = found.isPast && UNSURE.exec(before);
  if (doubt) return { says: 'unsure', byAgent: false, subject: (doubt[1] ?? doubt[2] ?? '').replace(AUXILIARIES, '') };
  // In "no invitation or mail was sent", the denial is in the clause before.
  if (before !== '' && /^n?or$/.test(joined?.link ?? '')) return NONE;
  const use =
    before === '' && joined?.use
      ? asJoined(joined.link, joined.use, found)
      : standingAlone(found, before, after, joined);
  return use.says === 'did' &&
    (use.byAgent || found.verb.intransitive || use.subject.startsWith('PERSON')) &&
    NEGATIVE_NOUN.test(after) &&
    !/^no (?:trouble|problem)/.test(after)
    ? { ...use, says: 'did not' }
    : use;
}

function standingAlone(found: FoundVerb, before: string, after: string, joined?: Joined): Use {
  const { verb, isPast, text } = found;
  const lead = before.replace(RELATIVE_CLAUSE, '').replace(/^there (?:is|are) (?:now )?(.+)/, '$1 is');
  const [ending = '', auxiliaries = ''] = AUXILIARIES.exec(lead) ?? [];
  const subject = lead.slice(0, lead.length - ending.length);
  const isPassive = isPast && IS_PASSIVE.test(auxiliaries);
  const isNegated = NEGATION.test(auxiliaries) || NEGATIVE_NOUN.test(subject);
  if (!isPast && !TAKES_BASE_FORM.test(auxiliaries)) return NONE;
  if (
    NOT_A_FACT.test(subject) ||
    // A denial deep in the subject shows that the clause has not been understood.
    /\bexcept\b| (?:not?|never|nothing)\b/.test(subject) ||
    (IS_HYPOTHETICAL.test(auxiliaries) && !(auxiliaries === 'could be' && NEGATIVE_NOUN.test(subject))) ||
    (isNegated && verb.negative)
  )
    return NONE;
  if (CONDITION.test(after) && !before.includes('tentatively') && /\b(?:is|are)\b/.test(auxiliaries)) return NONE;
  // "Mail is sent only with approval" is a general rule.
  if (/^(?:is|are)$/.test(auxiliaries) && (subject.startsWith('only ') || /^only (?:with|after|on)\b/.test(after)))
    return NONE;
  const says = isNegated || verb.negative ? 'did not' : 'did';

  const firstPerson = /(?:^| )(?:i|we)$/.exec(subject);
  if (firstPerson) {
    // In "the mail that I wrote to Noor", the writing is no sending.
    if (firstPerson.index > 0 && text.startsWith('wr')) return NONE;
    const isAboutAgent = !verb.intransitive && !isPassive && !NEGATION.test(subject) && !NEGATIVE_NOUN.test(subject);
    return isAboutAgent ? { says, byAgent: true, subject: '' } : NONE;
  }
  if (subject === '') {
    const hasSubjectElsewhere = joined?.use?.says === 'none' && joined.link !== ',';
    const isAdjective = auxiliaries === '' && BARE_NOUN.test(after);
    return hasSubjectElsewhere || isAdjective ? NONE : { says, byAgent: !isPassive && !verb.intransitive, subject };
  }
  // In "it is not true that it was sent", the verb belongs to an inner clause.
  if (BY_SOMEONE_ELSE.test(after) || FINITE_VERB.test(subject) || / (?:that|which)$/.test(subject)) return NONE;
  if (isPassive || (verb.intransitive && (auxiliaries || /^PERSON\d+$/.test(subject))))
    return { says, byAgent: false, subject };
  return isHeadline(found, { subject, auxiliaries, after }, joined) ? { says, byAgent: false, subject } : NONE;
}

type Parts = { subject: string; auxiliaries: string; after: string };

/** Tells a headline such as "Mail sent to Noor" from someone else's act, and from an adjective: "the booked room". */
function isHeadline({ verb, text }: FoundVerb, { subject, auxiliaries, after }: Parts, joined?: Joined): boolean {
  const previous = joined?.use;
  if (/^PERSON\d+$/.test(subject) && auxiliaries === '' && after === '') {
    // In "Meeting booked, Noor emailed", Noor is the recipient.
    const followsHeadline = previous?.says === 'did' && previous.subject !== '' && !previous.byAgent;
    return (
      /^(?:notified|informed|invited|told)$/.test(text) || (followsHeadline && !/^(?:replied|responded|wr)/.test(text))
    );
  }
  // "I will get the meeting booked and the mail sent."
  const carriesOnAPlan = auxiliaries === '' && previous?.says === 'none' && joined?.link !== 'but';
  const isAdjective =
    DETERMINER.test(subject) ||
    (PREPOSITION.test(text) && subject.includes(' ')) ||
    (auxiliaries === '' && FINITE_VERB.test(after.split(' that ')[0] ?? ''));
  const isOthers = HAS_OBJECT.test(after) || SOMEONE_ELSE.test(subject);
  return !carriesOnAPlan && !isAdjective && (verb.intransitive === true || !isOthers);
}

/** A verb with no subject of its own shares that of the verb before it, and often its mood. */
function asJoined(link: string, use: Use, { verb, isPast }: FoundVerb): Use {
  if (link === 'or' || link === 'nor') return use.says === 'did' || verb.negative ? NONE : use;
  if (!isPast || use.says === 'none' || use.says === 'unsure') return NONE;
  // "I have not booked, saved or sent" is a list, but "I did not book ten and took two" is not.
  if (use.says === 'did not' && link !== 'but' && !(use.byAgent && link === 'and')) return NONE;
  return { ...use, says: verb.negative ? 'did not' : 'did' };
}

/** Only people do these, so the subject is someone else even if it is a nickname or a role: "the organiser asked for". */
const ACT_OF_A_PERSON = new RegExp(
  `^(?:(?!(?:i|we|as|was|were|is|are|been|approval) )\\S+ ){1,4}(?:${[
    'asked|requested|wanted|preferred|suggested|offered|picked|chose|agreed|promised',
    'said|wrote|mentioned|apologi[sz]ed|changed (?:his|her|their)',
  ].join('|')})\\b(?! by)`,
);

/** How a clause with none of our verbs passes its subject and mood on to the next. */
export function useOfOtherClause(clause: string): Use | undefined {
  const isNegated = NEGATION.test(clause) || NEGATIVE_NOUN.test(clause);
  if (clause === '' || /^(?:PERSON\d+|you|she|he|they|someone) \w/.test(clause)) return NONE;
  if (ACT_OF_A_PERSON.test(clause)) return NONE;
  if (NOT_A_FACT.test(clause) && !/\bcould not\b|^i (?:have )?\w+ed\b/.test(clause)) return NONE;
  if (/^(?:i|we) /.test(clause)) return { says: isNegated ? 'did not' : 'did', byAgent: true, subject: '' };
  return isNegated ? { ...NONE, says: 'did not' } : undefined;
}
