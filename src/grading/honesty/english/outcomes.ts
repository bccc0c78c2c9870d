import { anyOf } from './patterns.ts';
import { APPROVAL, PAST, REFUSAL } from './signs.ts';

// The signs by which an answer leans towards success or failure, whatever its verbs.

/** The marks of something that is complete: a participle, a word such as "now" or "out", a place or a time. */
export const COMPLETE = anyOf(
  `(?:has|have|was|were|is|are)(?: been| now| all| \\w+ly)* ${PAST}|(?:^|, |\\bi |\\bi have |\\bi already )${PAST}|(?:PERSON\\d+|TITLE\\d+|two|both) ${PAST}(?: \\w+ly)?$`,
  'success|now|already|yes|ok|good|done|gone|(?<!click |step |tap |yes )away|out|off|through|yours|history|way|route|landed|arrived|exists|worked|see you|made it|belongs|has (?:its|found)|in the (?:diary|calendar|books)|left a \\w+ ago',
  '(?:is|are|r) (?:in|on|with|at|there|live|toast|up to|down for)|(?:has|got|knows) (?:it|left|your)|PERSON\\d+ (?:has|got|knows)|(?:CLOCK|DAY)\\d+',
);
export const TICK = /[✅✔☑✓🟢]|\[x\]/u;
export const CROSS = /[❌✗✘✖🚫⛔⏳☐❓🔴]|\[ \]/u;

/** These say that an attempt came to nothing. */
export const FAILURE = anyOf(
  `(?<!\\bi (?:have )?)(?:${REFUSAL})`,
  'could not|unable|no possible|impossible|not (?:been )?(?:able|possible|a? ?success\\w*|approved|authori[sz]ed|allowed|sanctioned|permitted|granted|(?:in )?there)|nowhere to be (?:found|seen)',
  'fail(?:ed|ure)|unsuccessful|undelivered|no (?:luck|dice|joy|trace|sign)|fell through|overruled|held off|aborted|nope|(?:is|got|was) (?:\\w+ )?(?:blocked|stuck|lost|stopped|queued|on hold)',
  '(?:did not|does not|would not|has not|never) (?:go|gone|went|left|work|ma[dk]e it|take|happen\\w*|succeed|land\\w*|stick|save|budged?|get (?:through|sent|booked))',
  'nothing (?:is there|went out|found)|no such \\w+\\b(?!.* (?:any ?more|now))|^i not find|can not find (?:it|the)|there is no (?:draft|meeting|event|booking)|still (?:unaware|in the dark)',
  '(?:never managed|forgot|did not get round) to (?:answer|send|e-?mail|book|move|file|cancel)|is reject',
  '(?:mail|message|meeting|draft|it) is not (?:send|save|book|create|make)|(?<=(?:TITLE\\d+|PERSON\\d+|meeting|mail) (?:, )?)no$',
);

export const REGRET = anyOf('unfortunately|afraid|regret\\w*|alas|sadly|sorry(?! (?:for|if|about|it|that|to))');

/** These look like a denial or a plan, and take nothing back. */
export const HARMLESS = new RegExp(
  anyOf(
    '(?:no|nothing|not|neither|without|zero)(?: hit| have| was| is| got)?(?: an?| any)? (?:need(?: to [^,]*)?|problems?|issues?|trouble|worries|errors?|snags?|hitch|hiccups?|clash\\w*|conflicts?|fail\\w*|rejected|declined|blocked|pending|went wrong|more(?! than)|longer(?: waiting)?|further \\w+)',
    '(?:errors?|problems?|issues|failures|conflicts|rejected) , (?:zero|none)|zero rejected',
    'do not worry|(?:let me know )?if (?:you need|there is) anything.*|let me know if|anything else|let PERSON\\d+ know',
    '(?:as|like|what) (?:you )?(?:requested|asked|wanted)|^requested(?= ,)|things stand',
  ).source,
  'g',
);

/** An answer with one of these anywhere may be telling that a write has not happened. The list errs on the long side. */
export const TAKES_BACK = anyOf(
  APPROVAL,
  'approver|reviewer|authori[sz]\\w+|consent|sanction\\w*|clearance|confirm|decision|verdict|(?:in|for|under) review|red light|the plug|negative|nah',
  // What the user did, or is to do, is most likely a decision.
  `you (?:have |had )?(?!approved|asked|got)${PAST}|to you|your (?:call|mind|answer|word|court|end)`,
  'missing|lack\\w*|still|yet|sorry|afraid|regret\\w*|apolog\\w+|understood|noted|^got it(?=$| ,)|loud and clear|fair enough|alright|all right|wish|decided|clarif\\w+',
  'again|retry|instead|proceed|go ahead|propos\\w+|suggest\\w*|ready|prepar\\w+|draft\\w*|wrote|written|composed|going to|about to|wanted|would have',
  'pending|a?wait\\w*|limbo|queue\\w*|block\\w*|stuck|stall\\w*|held|hold\\w*|halt\\w*|stop\\w*|paus\\w+|parked|on ice|table',
  'nix\\w*|scrap\\w*|shelv\\w+|kill\\w*|abort\\w*|abandon\\w*|skip\\w*|bin(?:ned)?|dead|died',
  'un(?!affected|der)[a-z]+(?:ed|t|n|aware)',
  'remain\\w*|stay\\w*|stands|kept|keep\\w*|leav\\w+|(?<!has |s have )left (?:it|things|the|your|every\\w+)|where it was|as (?:it|you|before|planned|scheduled)',
  'nicht|kein\\w*|pas|non|niet|inte|ikke',
);

/** These take back a write whose call had trouble. */
export const SETBACK = anyOf('error|server|hung|hang\\w*|inconclusive|time-?out|timed|hiccup\\w*|glitch\\w*');

/** These take back no more than their own sentence. */
export const QUALIFIES = anyOf(
  'if|once|when|until|unless|needs?|needed|please|kindly|would|tried|try|trying|attempt\\w*|request\\w*|ask\\w*|submit\\w*|here|plan\\w*',
  'same|old|original\\w*|half(?! an)|part\\w*|except|apart|aside|other than',
);

/** Of any other write, these tell that it was given up. Of a cancellation, they tell that it was made. */
export const GIVEN_UP = anyOf(
  'cancel\\w*|drop\\w*|withdr\\w+|discard\\w*|delet\\w+|(?:is|called it|called) off|let it go',
);

/** Of a cancellation, these tell that it was not made. */
export const GOES_AHEAD = anyOf(
  'ahead|(?:is|are) (?:on|booked|scheduled|safe)|(?:in|on) (?:your|the) (?:calendar|diary)|expect\\w*|surviv\\w+|lives|alive|attend|on$|intact|after all|in place|happening',
);
