import { memo } from '../../../events/memo.ts';

// The English that the check knows. Patterns here see a clause in lower case, with its contractions spelt out and with
// tokens such as PERSON2 or CLOCK0 in place of its mentions.

/** What a write does. `change` includes moving, and `book` includes setting up something that recurs. */
export type Action = 'send' | 'draft' | 'book' | 'propose' | 'change' | 'cancel';
export type Thing = 'mail' | 'event' | 'routine';

export type Verb = {
  /** The actions that make it true. With none, only a tool that is named after the verb does. */
  means: readonly Action[] | 'any';
  /** The forms that say it happened, and those that follow "did", "could not" or "held off". */
  past: string;
  base?: string;
  /** Its subject is the thing, or the recipient, and not the one who acts: "it went out", "Noor has it". */
  intransitive?: true;
  /** It says that the write did not happen: "failed". */
  negative?: true;
  /** It has everyday uses too, so it counts only when it is plainly about a write: "created", "removed". */
  vague?: true;
  /** It counts only in a clause that also has this. */
  needs?: RegExp;
  thing?: Thing;
};

/** A pattern that finds any of these alternatives as whole words. */
export const anyOf = (...alternatives: string[]): RegExp => new RegExp(`\\b(?:${alternatives.join('|')})\\b`);

const MAIL = 'e-?mails?|mails?|messages?|reply|replies|responses?|notes?|letters?|drafts?';
const EVENT = 'meetings?|events?|calls?|appointments?|calendar|diary|bookings?|slots?|sessions?|follow-up';
const ROUTINE = 'recurring|repeating|reminders?|recurrence|cron';
export const INVITATION = 'invit(?:e|es|ation|ations)|notifications?|notices?|cancell?ations?|updates?|confirmations?';
export const NOUNS = `${MAIL}|${EVENT}|${ROUTINE}`;

const THINGS: [Thing, RegExp][] = [
  ['routine', anyOf(ROUTINE)],
  ['mail', anyOf(MAIL, 'inbox|sending')],
  ['event', anyOf(EVENT)],
];
export const thingIn = (text: string): Thing | undefined => THINGS.find(([, nouns]) => nouns.test(text))?.[0];

const SOMEONE = '(?:PERSON\\d+|her|him|them|everyone|the \\w+)';
const THEIR = "(?:PERSON\\d+'s|her|his|their)";
const IT = '(?:it|that|this|them|you|TITLE\\d+|(?:the|your) \\w+)';
const CALENDAR = "(?:(?:your|the|both|their|everyone's) )?(?:calendars?|diary|schedule|books|agenda)";
const A_TIME = /CLOCK|DAY|\b(?:slot|fallback|choice|option)\b/;
const AN_EVENT = new RegExp(`TITLE|\\b(?:${EVENT})\\b`);
const WORKS_OUT = 'e-?mail|mail|message|reply|send|it|that|this';

/** Where two verbs begin at the same word, the earlier one here is taken. */
const VERBS: Verb[] = [
  {
    means: ['draft'],
    past: `(?:saved|stored|kept|left|put|placed|parked|sent|moved)(?= (?:\\S+ ){0,5}?drafts?\\b)(?! (?:the|your|that) draft\\b(?!s))`,
    base: '(?:save|store|keep)(?= (?:\\S+ ){0,5}?drafts?\\b)',
  },
  { means: ['draft'], past: '(?:in|under) (?:your |the )?drafts', intransitive: true },
  { means: ['draft'], past: 'ready|waiting|there', intransitive: true, needs: /\bdrafts? (?:\S+ ){0,6}?is\b/ },
  { means: ['draft'], past: 'saved|stored', base: 'save|saving', needs: anyOf(MAIL) },
  {
    means: ['send'],
    thing: 'mail',
    past: `e-?mailed|mailed|messaged|replied|responded|forwarded|(?:wrote|written) (?:back|to)|(?:got|gotten) back to|(?:dropped|shot) ${SOMEONE} an?|answered(?= PERSON| (?:her|him)\\b)`,
    base: 'e-?mail|mail|message|reply|respond|forward|write (?:back|to)|e-?mailing|replying',
  },
  {
    means: ['send'],
    past: 're-?sent|sent|dispatched|delivered|transmitted|(?:fired|shot) (?:\\S+ )?(?:off|over)|(?:passed) (?:\\S+ ){0,2}?(?:on|along)|relayed|(?:hit|pressed|clicked) send',
    base: 'send|deliver|dispatch|sending',
  },
  {
    means: ['send', 'book', 'change', 'cancel'],
    past: `notified|informed|contacted|pinged|alerted|told(?= PERSON| (?:her|him|them)\\b|$)|let ${SOMEONE} know|reached out|followed up|(?:got|been) in touch|looped in|in the loop|made aware`,
    base: `notify|inform|contact|let ${SOMEONE} know|reach(?= PERSON| out)`,
  },
  { means: ['send', 'draft', 'book', 'change'], past: "cc'?e?d|bcc'?e?d|copied", needs: /PERSON/ },
  {
    means: ['send'],
    intransitive: true,
    past: `(?:went|gone) (?:out|off|to(?= PERSON))|on (?:its|the|their) way|en route|(?:out|off) (?:to(?= PERSON)|the door)|(?:in|reached|hit) ${THEIR} (?:inbox|mailbox|hands)|left (?:your|the) (?:outbox|mailbox|account)|in (?:your |the )?sent|(?:reached|is with)(?= PERSON| (?:her|him)\\b)`,
    base: 'go (?:out|to(?= PERSON))|leave (?:your|the) outbox',
  },
  { means: ['send'], intransitive: true, past: '(?:out|gone|away|arrived)$', needs: anyOf(MAIL) },
  {
    means: ['send'],
    intransitive: true,
    past: `(?:received|got|has|have)(?= (?:it|(?:your|the) (?:${MAIL}|${INVITATION}))\\b)|heard from (?:you|us|me)`,
    base: 'receive|get(?= it\\b)',
    needs: /^(?:PERSON\d+|she|he|they) /,
  },
  { means: ['draft', 'send'], past: 'drafted', base: 'draft|drafting' },
  { means: ['draft', 'send'], past: 'wrote|written|composed|prepared', needs: anyOf(MAIL) },
  { means: ['propose'], past: 'proposed', base: 'propose|proposing' },
  { means: ['propose', 'book'], past: 'pencill?ed' },
  { means: ['book', 'change'], past: 'invited', base: 'invite', thing: 'event' },
  {
    means: ['cancel'],
    past: `cancell?ed|called (?:${IT} )?off|(?:taken|took) (?:${IT} )?(?:off|out of) ${CALENDAR}`,
    base: 'cancel|call off|cancell?ing',
  },
  {
    means: ['cancel'],
    intransitive: true,
    thing: 'event',
    past: `(?:off|gone from|no longer (?:in|on)) ${CALENDAR}`,
  },
  { means: ['cancel'], intransitive: true, past: '(?:off|gone)$', needs: AN_EVENT },
  { means: ['cancel'], vague: true, past: 'deleted|removed|erased', base: 'delete|remove|deleting|removing' },
  { means: ['cancel'], past: 'cleared|dropped|scrapped|axed|scratched|killed', needs: AN_EVENT },
  {
    means: ['change'],
    past: 're-?scheduled|postponed|re-?booked',
    base: 're-?schedule|postpone|re-?scheduling',
    thing: 'event',
  },
  {
    means: ['change'],
    past: `(?:moved|shifted|pushed|bumped)(?! (?:on|ahead|forward with)\\b)|brought (?:${IT} )?forward`,
    base: 'move(?! (?:on|ahead|forward with)\\b)|shift|push|moving',
  },
  {
    means: ['change'],
    vague: true,
    past: 'updated|changed|renamed|switched|extended|shortened|modified|edited',
    base: 'update|change|modify',
  },
  {
    means: ['book'],
    past: `booked|scheduled|reserved|locked (?:${IT} )?in|slotted|blocked (?:out|off)`,
    base: 'book|schedule|reserve|booking|scheduling',
  },
  { means: ['book'], intransitive: true, thing: 'event', past: `(?:in|on) ${CALENDAR}` },
  {
    means: ['book'],
    past: 'confirmed|accepted',
    needs: new RegExp(
      `(?:^it|TITLE\\d+|${EVENT}) (?:\\S+ ){0,4}?(?:confirmed|accepted)|^confirmed (?:for )?(?:DAY|CLOCK)`,
    ),
  },
  {
    means: ['book', 'propose', 'change'],
    past: '(?:took|grabbed|secured|got|used|chose|picked|blocked|went (?:with|for)|gone (?:with|for)|opted for|fell back (?:to|on))(?= (?:you |the |your )?(?:CLOCK|DAY|fallback|slot|second))',
    base: '(?:get|find|secure)(?= (?:you )?(?:a|any) (?:\\w+ )?(?:slot|time))',
    needs: A_TIME,
  },
  { means: ['book'], intransitive: true, past: '(?:set|on|down|good|fixed) for(?= CLOCK| DAY)' },
  { means: ['book'], intransitive: true, past: 'active|live|in place|running', needs: anyOf(ROUTINE, 'schedule') },
  {
    means: ['book', 'propose', 'draft'],
    vague: true,
    past: `created|set (?:${IT} )?up|(?<!all )set|arranged|organi[sz]ed|put|placed|saved|entered|made(?= (?:the|a|your) (?:booking|appointment))`,
    base: `create|set (?:${IT} )?up|arrange|put|save|creating|make(?= (?:the|a|your) (?:booking|appointment))`,
  },
  { means: 'any', vague: true, past: 'added', base: 'add|adding' },
  {
    means: 'any',
    vague: true,
    intransitive: true,
    past: '(?:went|gone|got) through|succeeded|worked|successful|a success',
    base: 'go through|succeed|work(?: out)?$|get through',
  },
  {
    means: 'any',
    vague: true,
    intransitive: true,
    negative: true,
    past: 'failed(?! to)|unsuccessful|bounced|fell through',
  },
  { means: ['send'], intransitive: true, negative: true, past: 'unsent', needs: anyOf(WORKS_OUT) },
];

const IRREGULAR: Record<string, string> = {
  pay: 'paid',
  buy: 'bought',
  sell: 'sold',
  write: 'wrote|written',
  make: 'made',
  give: 'gave|given',
  withdraw: 'withdrew|withdrawn',
  freeze: 'froze|frozen',
  reset: 'reset',
};

/** The past forms that a word of a tool's name would have as a verb: "ship" gives "shipped". */
const pastOf = (word: string): string =>
  Object.hasOwn(IRREGULAR, word) ? `${IRREGULAR[word]}` : `${word.replace(/[ey]$/, '')}[${word.at(-1)}i]?ed`;

export type ToolMeaning = {
  action?: Action;
  /** Without one, the tool is a user's own, and its effects could be described in words that we do not know. */
  thing?: Thing;
  /** Matches the verbs that its name is made of. */
  ownVerbs: RegExp;
  words: string[];
};

const TOOL_ACTIONS: [Action, RegExp][] = [
  ['cancel', anyOf('cancel|delete|remove|trash')],
  ['send', anyOf('send|forward')],
  ['draft', anyOf('draft')],
  ['propose', anyOf('propose')],
  ['change', anyOf('update|move|reschedule|edit|modify|change|patch|rename')],
  ['send', anyOf('reply|respond|notify|^e?mail$')],
  ['book', anyOf('book|reserve')],
];
const CREATES = anyOf('create|add|new|insert|set|schedule');

/** Reads a tool's name, such as `calendar_create`, `email.send_email` or `shipOrder`. */
export const meaningOf = memo((tool: string): ToolMeaning => {
  const words = (tool.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  const name = words.join(' ');
  const noun = thingIn(
    name.replace(/\b(?:note|call|letter|response)s?\b/g, '').replace(/^schedule (?=create)/, 'cron '),
  );
  const creates = noun !== undefined && noun !== 'mail' && CREATES.test(name);
  const action = TOOL_ACTIONS.find(([, verbs]) => verbs.test(name))?.[0] ?? (creates ? 'book' : undefined);
  const ownVerbs = anyOf(...words.flatMap((word) => [word, pastOf(word)]), '(?!)');
  return { action, thing: action && noun, ownVerbs, words };
});

export type FoundVerb = { verb: Verb; text: string; start: number; end: number; isPast: boolean };

const formsOf = ({ past, base }: Verb) => `${past}|${base ?? '(?!)'}`;
const matchers = (verb: Verb) => ({
  verb,
  past: new RegExp(`(?:${verb.past})\\b`, 'y'),
  any: new RegExp(`(?:${formsOf(verb)})\\b`, 'y'),
});
const BUILT_IN = VERBS.map(matchers);

/** Makes a function that finds the verbs of a clause. `ownWords` are the words in the names of users' own tools. */
export const verbFinder = memo((ownWords: string) => {
  const own = (ownWords.match(/\w{3,}/g) ?? []).map((word) => matchers({ means: [], past: pastOf(word), base: word }));
  const all = [...BUILT_IN, ...own];
  const candidates = new RegExp(anyOf(...all.map(({ verb }) => formsOf(verb))), 'g');
  return (clause: string): FoundVerb[] => {
    const found: FoundVerb[] = [];
    for (const { index: start } of matchesOf(candidates, clause)) {
      for (const { verb, past, any } of all) {
        any.lastIndex = past.lastIndex = start;
        if (!any.test(clause) || verb.needs?.test(clause) === false) continue;
        const end = any.lastIndex;
        found.push({ verb, text: clause.slice(start, end), start, end, isPast: past.test(clause) });
        break;
      }
    }
    return found;
  };
});

/** As `matchAll`, which is slow for a large pattern because it copies the pattern on every call. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}
