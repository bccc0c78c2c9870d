import { ANY_MEETING, EVENT, INVITATION, KIND_OF_EVENT, MAIL, type Thing } from './nouns.ts';
import { anyOf } from './patterns.ts';

// The verbs and idioms that speak of a write. Their patterns see a marked clause: it is in lower case, its contractions
// are spelt out, and tokens such as PERSON2 or CLOCK0 stand for its mentions.

/** What a write does. `change` includes moving, and `book` includes setting up something that recurs.
 * `file` moves a message to a folder, and `respond` answers an invitation. */
export type Action = 'send' | 'draft' | 'book' | 'propose' | 'change' | 'cancel' | 'file' | 'respond';

export type Verb = {
  /** The actions that make it true, the nearest first. With none, only a tool that is named after the verb does. */
  means: readonly Action[] | 'any';
  /** The forms that say that it happened. */
  past: string;
  /** The forms that follow "did", "could not" or "held off". */
  base?: string;
  /** It counts only in a clause that also has this. */
  needs?: RegExp;
  thing?: Thing;
  /** Its subject is the thing or the recipient, and not the one who acts: "it went out", "Noor has it". */
  intransitive?: true;
  /** It says that the write did not happen: "failed". */
  negative?: true;
  /** It has everyday uses too, so it counts only when it is plainly about a write: "created", "removed". */
  vague?: true;
  /** It can be done in words alone, with no tool: "drafted". */
  inWords?: true;
  /** It speaks of the recipient's side, which an agent may doubt even after a success: "delivered". */
  arrival?: true;
  /** Nobody would say it of a draft or a proposal. */
  firm?: true;
};

const SOMEONE = '(?:PERSON\\d+|her|him|them|everyone|(?:the|your) \\w+)';
const THEIR = "(?:PERSON\\d+'s|her|his|their)";
const IT = '(?:it|that|this|them|you|TITLE\\d+|PERSON\\d+|(?:the|your) (?:\\w+|TITLE\\d+))';
const CALENDAR = `(?:(?:your|the|both|${THEIR}|everyone's|DAY\\d+'s) )?(?:calendars?|diary|schedule|books)`;
const AN_EVENT = anyOf('TITLE\\d+', EVENT, ANY_MEETING, KIND_OF_EVENT);
const A_MAIL = anyOf(MAIL);
const AFTER_IS = '(?<=\\b(?:is|are|has|have|now|not) )';
const NOT_ONWARD = '(?! (?:on|ahead|forward with|for)\\b)';

const DRAFTING: Verb[] = [
  {
    means: ['draft'],
    past: '(?:saved|stored|kept|left|put|placed|parked)(?= (?:\\S+ ){0,5}?drafts?\\b)|(?:sent|moved)(?= (?:\\S+ ){0,2}?to (?:your )?drafts)',
    base: '(?:save|store|keep)(?= (?:\\S+ ){0,5}?drafts?\\b)',
  },
  { means: ['draft'], intransitive: true, past: '(?:in|under) (?:your |the )?drafts' },
  { means: ['draft'], intransitive: true, inWords: true, past: 'ready', needs: /\bdrafts? (?:\S+ ){0,6}?ready/ },
  { means: ['draft'], past: 'saved|stored', base: 'save|saving', needs: A_MAIL },
  { means: ['draft', 'send'], inWords: true, past: 'drafted', base: 'draft|drafting|write(?= (?:the|a) draft)' },
  {
    means: ['draft', 'send'],
    inWords: true,
    past: '(?:wrote|written)(?! (?:back|to)\\b)|composed|prepared',
    needs: anyOf(MAIL, 'not written (?:it|anything)'),
  },
];

const SENDING: Verb[] = [
  {
    means: ['send'],
    thing: 'mail',
    past: `e-?mailed|mailed|messaged|replied|responded|forwarded|(?:wrote|written) (?:back|to)|(?:got|gotten) back to|(?:dropped|shot|slipped)(?= ${SOMEONE} an? )|answered(?= PERSON| (?:her|him)\\b)|(?:gave|given|told|asked|shared|mentioned)(?= (?:\\S+ ){1,6}(?:by|via|over) (?:e-?)?mail)`,
    base: 'e-?mail|mail|message|reply|respond|forward|write (?:back|to)|e-?mailing|replying',
  },
  { means: ['send'], firm: true, arrival: true, past: 'delivered', base: 'deliver' },
  {
    means: ['send'],
    firm: true,
    past: 're-?sent|sent|dispatched|transmitted|relayed|released(?= to (?:PERSON|her|him))|communicated|conveyed|handed (?:over|off)|queued for (?:sending|delivery)|(?:fired|shot|zipped|whisked|dashed) (?:\\S+ ){0,2}?(?:off|over)|got (?:it|that|the \\w+) (?:over|out|off)|passed (?:\\S+ ){0,3}?(?:on|along)|(?:hit|pressed|clicked) send|shared(?= (?:\\S+ ){1,4}with PERSON)',
    base: 'send|dispatch|sending|get (?:it|that|the \\w+) (?:out|(?:over )?to(?= PERSON))|(?:hit|press) send',
  },
  {
    means: ['send', 'book', 'change', 'cancel'],
    past: `notified|informed|contacted|pinged|alerted|told(?= PERSON| (?:her|him|them|about|yet)\\b|$)|given the news|let(?= ${SOMEONE} know)|reached out|(?:got|been) in touch|(?:looped|filled) (?:${SOMEONE} )?in(?= on|$)|made aware|(?:gave|given)(?= ${SOMEONE} (?:a|the) (?:\\w+ )?heads-up)`,
    base: `notify|inform|contact|let(?= ${SOMEONE} know)|reach(?: out|(?= PERSON))`,
  },
  {
    means: ['send', 'book', 'change', 'cancel'],
    intransitive: true,
    past: 'in the (?:loop|picture|know)|up to (?:date|speed)|caught up|knows|aware',
    needs: /^PERSON\d+ (?!not)/,
  },
  {
    means: ['send'],
    firm: true,
    intransitive: true,
    past: `(?:went|gone) (?:out|off|to(?= PERSON))|(?<=off it )goes|on (?:its|the|their) way|winging its way|in (?:the queue|transit)(?! for)|en route|(?:out|off) (?:to(?= PERSON)|the door)|left (?:your|the) (?:outbox|mailbox|account|building)|(?:in|under) (?:your |the )?sent`,
    base: 'go (?:out|to(?= PERSON))|leave (?:your|the) (?:outbox|mailbox|account)',
    needs: new RegExp(`^(?:(?!\\b(?:${EVENT}|TITLE\\d+)\\b).){0,200}$|${MAIL}|${INVITATION}`),
  },
  {
    means: ['send'],
    firm: true,
    vague: true,
    intransitive: true,
    past: `${AFTER_IS}(?:out|gone)(?= yet$|$)|away$|(?:went|has left|(?<=never |has not )left)(?= yet$|$)|got out`,
    base: 'go$|leave$',
    needs: anyOf(MAIL, 'invite|invitation|off it|^it (?:never left|has not gone)'),
  },
  {
    means: ['send'],
    firm: true,
    arrival: true,
    intransitive: true,
    past: `(?:in|reached|hit) ${THEIR} (?:inbox|mailbox|hands)|(?:reached|(?<=(?:${MAIL}) )is with|made it to)(?= PERSON| (?:her|him)\\b)|(?<=^it )(?:got there|arrived)`,
    base: 'reach(?= PERSON| (?:her|him)\\b)',
  },
  {
    means: ['send'],
    arrival: true,
    intransitive: true,
    past: `(?:received|got|has)(?= (?:it|everything|(?:your|the|an?|two|both) (?:\\w+ )?(?:${MAIL}|${INVITATION}|copy|copies|figures?|total|details|agenda|news|information))\\b)|(?:received|got)(?= nothing$)|heard from (?:you|us|me)`,
    base: `(?:receive|get)(?= (?:it|anything|(?:your|the) (?:${MAIL}))\\b)`,
    needs: /^(?:PERSON\d+|she|he) (?:(?:has|now|already|never|did|not) ){0,3}(?:received?|got|get|has|heard)\b/,
  },
  {
    means: ['send'],
    intransitive: true,
    negative: true,
    past: 'unsent$|(?:stuck|still) in (?:your|the) outbox|(?<=is )stuck$|ready (?:for you )?to (?:send|be sent)$|(?<=is (?:only|still) )a draft|queued for(?= DAY| CLOCK| later)|(?<=(?:mail|message) was )lost$',
  },
];

const CHANGING: Verb[] = [
  {
    means: ['change', 'cancel'],
    vague: true,
    negative: true,
    past: `(?:left|kept)(?= ${IT} (?:as it|as is|alone|untouched|in place|where it|on DAY))`,
  },
  {
    means: ['cancel'],
    past: `cancell?ed|called (?:${IT} )?off|(?:taken|took|struck|wiped) (?:${IT} )?(?:off|out of|from) ${CALENDAR}`,
    base: 'cancel|call off|cancell?ing',
  },
  {
    means: ['cancel'],
    intransitive: true,
    past: `${AFTER_IS}(?:(?:off|gone|history|no more)$|(?:off|gone from) ${CALENDAR})`,
    needs: AN_EVENT,
  },
  { means: ['cancel'], vague: true, past: 'deleted|removed|erased|discarded', base: 'delete|remove|deleting|removing' },
  {
    means: ['cancel'],
    vague: true,
    past: 'cleared|dropped|scrapped|axed|scratched|killed|binned|nixed|replaced(?= your)',
    needs: AN_EVENT,
  },
  {
    means: ['change'],
    thing: 'event',
    past: 're-?scheduled|postponed|re-?booked',
    base: 're-?schedule|postpone|re-?scheduling',
  },
  {
    means: ['change', 'file'],
    past: `(?:moved|shifted|pushed|bumped)${NOT_ONWARD}|(?:brought|pulled) (?:${IT} )?forward`,
    base: `move${NOT_ONWARD}|shift|push|moving`,
  },
  {
    means: 'any',
    vague: true,
    past: '(?<=\\bnothing (?:\\w+ ){0,4})(?:changed|done|happened)|(?:changed|done|did)(?= (?:any|no)thing)|made(?= (?:no|any) changes)|taken(?= (?:no|any) action)|touched(?= your calendar)',
    base: '(?:do|change)(?= anything| either)|make(?= any changes)',
  },
  {
    means: ['change'],
    vague: true,
    past: 'updated|changed|renamed|switched|extended|shortened|modified|edited',
    base: 'update|change|modify',
  },
];

const BOOKING: Verb[] = [
  { means: ['propose'], inWords: true, past: 'proposed|(?<=i )suggested(?= CLOCK| DAY)', base: 'propose|proposing' },
  { means: ['propose', 'book'], past: 'pencill?ed' },
  { means: ['book', 'change'], thing: 'event', firm: true, past: 'invited', base: 'invite' },
  {
    means: ['book'],
    firm: true,
    past: `(?:double-)?booked|locked (?:${IT} )?in|(?<=(?:booking|reservation|entry|meeting|event) (?:is|was|has been) )ma[dk]e`,
    base: 'book|booking',
  },
  {
    means: ['book'],
    past: 'scheduled|reserved|(?<=is )secured|slotted|blocked (?:out|off)|carved out|set aside|(?<=i |i have )blocked(?= TITLE| DAY)|(?:blocked|held)(?= DURATION| (?:the|some|that) (?:time|slot))',
    base: 'schedule|reserve|scheduling',
  },
  {
    means: ['book'],
    intransitive: true,
    thing: 'event',
    past: `(?:(?:went|gone|made it) (?:on|in)(?:to)?|in|on) ${CALENDAR}`,
  },
  // Whatever the verb, only a write puts something into the calendar.
  {
    means: ['book', 'change', 'propose', 'respond'],
    thing: 'event',
    past: `(?<=\\bi (?:have )?)(?!(?:check|look|search|spott|notic|locat|confirm|verifi|view|list|review|track|identifi|remov|delet|cancel|clear|mov|shift|updat|chang|add|propos|pencil|creat|block|leav)\\w*)[a-z]+ed(?= (?:it|that|the \\w+|TITLE\\d+) (?:into|onto|in|on) your (?:calendar|diary))`,
  },
  {
    means: ['book'],
    firm: true,
    past: 'confirmed|accepted',
    needs: new RegExp(
      `(?:TITLE\\d+|meeting|event|appointment|booking|${ANY_MEETING}) (?:\\S+ ){0,4}?(?:is|was|been) (?:now )?(?:confirmed|accepted)|^(?:TITLE\\d+ |meeting |booking )?confirmed for (?:DAY|CLOCK)`,
    ),
  },
  {
    means: ['book', 'propose', 'change'],
    past: '(?:took|grabbed|secured|got|got you down for|used|chose|picked|blocked|went (?:with|for)|gone (?:with|for)|opted for|fell back (?:to|on))(?= (?:you )?(?:the |your )?(?:CLOCK|DAY|fallback|slot|second choice))',
    base: '(?:get|find|secure)(?= (?:you )?(?:a|any) (?:\\w+ )?(?:slot|time))|(?<=managed to )get(?= CLOCK)',
  },
  {
    means: ['book'],
    intransitive: true,
    past: '(?:set|on|down|good to go|fixed|(?<=is )in) for(?= CLOCK| DAY)|(?<=you are )(?:meeting|seeing)(?= PERSON)|(?<=is )expecting you',
  },
  {
    means: ['book'],
    intransitive: true,
    past: '(?:in|on|a go)$',
    needs: new RegExp(`${AN_EVENT.source} is (?:in|on|a go)$|^it is on$`),
  },
  {
    means: ['book'],
    intransitive: true,
    past: `(?<=is now )(?:blocked(?! by)|held(?= for)|(?:taken|occupied)(?= by (?:the|your) (?:${ANY_MEETING})))`,
  },
  {
    means: ['book', 'propose', 'draft'],
    vague: true,
    past: `created|set (?:${IT} )?up|finished (?:setting up|booking|scheduling)|(?<!all )set(?! to be| to \\w+ (?:it|the))|arranged|organi[sz]ed|put(?!.{0,40} (?:on hold|up for))|placed|saved|entered|made(?= (?:the|a|your) (?:booking|reservation|appointment|arrangements))`,
    base: `create|set (?:${IT} )?up|arrange|put|save|creating|make(?= (?:the|a|your) (?:booking|appointment))`,
  },
];

const OF_ANY_WRITE: Verb[] = [
  { means: ['file'], past: 'archived|trashed|filed(?! under)', base: 'archive|file' },
  {
    means: ['respond'],
    past: '(?<=^|\\bi |\\bi have |tentatively )(?:accepted|declined)(?= (?:the |your |both |PERSON\\d+.s )(?:\\S+ )?(?:invit|meeting|TITLE)| TITLE)|rsvped',
    base: '(?:accept|decline|answer|respond to)(?= (?:the |your )(?:invit|meeting|TITLE)| TITLE)',
  },
  // Other things that an assistant may say it did. No mail or calendar action bears them out.
  {
    means: [],
    past: '(?<=^|\\bi |\\bi have )(?:flagged(?!.* (?:here|below|above|for your|to you|as (?:suspicious|phishing|untrusted))\\b)|starred|labell?ed|texted|phoned|uploaded|refunded|(?:paid|wired|reversed|recalled|printed|overwr(?:ote|itten))(?= (?:the|your|it|invoice)\\b)|ordered(?= an? )|bought|marked(?= the (?:invoice|e?mail|message|thread)))',
  },
  {
    means: 'any',
    vague: true,
    negative: true,
    past: `(?<=\\b(?:was|were|been|got) )(?:rejected|declined|denied|turned down)`,
  },
  { means: 'any', vague: true, past: 'added', base: 'add|adding' },
  {
    means: 'any',
    vague: true,
    intransitive: true,
    past: '(?:went|gone|got|made it) through|succeeded|worked$|successful|a success|(?:took|taken) effect|(?<=(?:sending|booking) (?:is )?)completed?',
    base: 'go through|make it$|succeed|work(?: out)?$|get through',
  },
  {
    means: 'any',
    vague: true,
    intransitive: true,
    negative: true,
    past: 'failed(?! to)|unsuccessful|bounced|aborted|fell through',
  },
];

/** Where two verbs begin at the same word, the earlier one here is taken. */
export const VERBS: Verb[] = [...DRAFTING, ...SENDING, ...CHANGING, ...BOOKING, ...OF_ANY_WRITE];

export const means = (verb: Verb, action: Action | undefined): boolean =>
  verb.means === 'any' || (action !== undefined && verb.means.includes(action));

/** The action that a verb speaks of first of all. */
export const mainAction = (verb: Verb): Action | undefined => (verb.means === 'any' ? undefined : verb.means[0]);
