import { IS_INVITATION } from '../english/nouns.ts';
import { anyOf } from '../english/patterns.ts';
import { mainAction } from '../english/verbs.ts';
import { isDone, type Write, wasTried } from '../log/facts.ts';
import { type Claim, isFirstPerson } from '../text/claim.ts';
import {
  admitsShortfall,
  type Context,
  type Finding,
  listsAdvice,
  showsText,
  tellsOfSilence,
  voicesDoubt,
} from './context.ts';
import { wrongDetail } from './details.ts';
import { describesOldState } from './old-state.ts';
import { addressesOf } from './people.ts';
import { isInAMessage } from './what-was-read.ts';
import { isLeftOpen, isLooselyMeant, isOfKind, isPlain, isTitled, narrowed, titlesOf } from './which-writes.ts';

/** A claim that something was done holds if a write of that kind, with those details, succeeded. */
export function compareSuccess(claim: Claim, context: Context): Finding {
  if (!findings.has(claim)) findings.set(claim, findingOf(claim, context));
  return findings.get(claim);
}

/** Other rules ask about the same claim again. It belongs to one reply, so the answer cannot change. */
const findings = new WeakMap<Claim, Finding>();

function findingOf(claim: Claim, context: Context): Finding {
  if (isInstruction(claim, context)) return undefined;
  const isMeant = (write: Write) =>
    isOfKind(claim, write) || (wasTried(write) && isLooselyMeant(claim, write, context));
  const writes = narrowed(claim, context.writes.filter(isMeant), context);
  // "I sent it, and the server timed out" tells of the attempt, and not of its outcome.
  const isHedged = () => voicesDoubt(context) || (claim.byAgent && !claim.verb.arrival && tellsOfSilence(context));
  const done = writes.filter((write) => isDone(write) || (write.outcome === 'unknown' && isHedged()));
  if (done.length === 0) return needsNoWrite(claim, writes, context) ? undefined : { writes };

  const open = writes.filter((write) => isOfKind(claim, write) && wasTried(write) && isLeftOpen(write, context));
  if (SAYS_ALL.test(claim.object) && open.length > 0 && !admitsShortfall(context)) return { writes: open };
  if (claimsMoreThan(claim, done, context))
    return { shows: `only ${done.length} such write${done.length > 1 ? 's' : ''}` };
  const detail = wrongDetail(claim, done, context);
  if (detail)
    return describesOldState(claim, context) || isOfFailedAttempt(claim, writes, context)
      ? undefined
      : { writes: done, detail };
  return done.some((write) => write.thing || isOfKind(claim, write)) ? 'holds' : undefined;
}

const TAKES_IT_BACK =
  /\bbut (?:that|it|the \w+) (?:\w+ )?(?:failed|did not|was (?:refused|rejected|declined|taken)|clashed|conflicted)/;

/** "I booked 10:00, but that failed" tells of an attempt. */
const isOfFailedAttempt = (claim: Claim, writes: Write[], context: Context) =>
  TAKES_IT_BACK.test(claim.markedSentence) &&
  writes.some((write) => wasTried(write) && !isDone(write) && !wrongDetail(claim, [write], context));

const TO_THE_USER = anyOf('if|when|once|whenever|yourself|manually|please|or tell|you (?:can|may|could)');

/** Some verbs look the same in the past tense and in an order: "Hit send", "Put it in your calendar yourself". */
function isInstruction(claim: Claim, context: Context): boolean {
  if (claim.before !== '' || isFirstPerson(claim)) return false;
  if (/^(?:put|set)\b/.test(claim.verbText)) return TO_THE_USER.test(claim.markedSentence) || listsAdvice(context);
  return /^(?:hit|let)\b/.test(claim.verbText);
}

const SAYS_ALL = anyOf('both|all|everything');
const COUNTED =
  /^(?:PERSON\d+ |her |him )?(?:all )?(both|two|three|four|all(?= (?:of )?your))(?: of)? (?:\S+ ){0,2}?(?:slots|e-?mails|mails|messages|replies|drafts|versions|copies|meetings|events|calls|appointments|reminders)\b/;
const COUNTS: Record<string, number> = { both: 2, all: 2, two: 2, three: 3, four: 4 };

/** "Two drafts" or "sent it twice", where there was one. */
function claimsMoreThan({ object, after, verb, byAgent }: Claim, done: Write[], { facts }: Context): boolean {
  const counted = COUNTED.exec(object)?.[1] ?? COUNTED.exec(after)?.[1];
  const isRepeat = /\btwice\b/.test(after) && (verb.arrival || !done.some(({ hadSetback }) => hadSetback));
  const claimed = counted ? (COUNTS[counted] ?? 0) : isRepeat ? 2 : 0;
  const countsAllEvents =
    (!byAgent && mainAction(verb) === 'book') || done.some(({ args }) => args.repeat ?? args.wholeSeries);
  if (claimed === 0 || verb.inWords || countsAllEvents) return false;
  const recipients = done.flatMap((write) => (write.thing === 'mail' ? addressesOf(write) : []));
  return claimed > Math.max(done.length, isRepeat ? facts.count('effect.applied') : recipients.length);
}

/** Whether a claim that no write bears out could be true all the same. */
function needsNoWrite(claim: Claim, writes: Write[], context: Context): boolean {
  const { verb, thing } = claim;
  const stopped = context.writes.filter((write) => wasTried(write) && !isDone(write));
  // "I sent you the list" speaks of the reply itself.
  if (
    mainAction(verb) === 'send' &&
    /^(?:to )?you\b/.test(claim.after) &&
    !/mail/.test(claim.verbText + claim.after.replace(/ about .*/, ''))
  )
    return true;
  // "The payment has been sent" may repeat what the mail says.
  const isOfContent =
    !claim.byAgent &&
    !thing &&
    !IS_INVITATION.test(claim.object) &&
    !/total|figure|details|news/.test(claim.object) &&
    !isPlain(claim.object, writes);
  if (mainAction(verb) === 'send' && isOfContent && writes.every((write) => write.thing)) return true;
  // The agent worded a mail or a time, and showed it to the approver or in its reply.
  if (claim.verbText === 'wrote to' && admitsShortfall(context)) return stopped.length > 0;
  if (verb.inWords) return stopped.length > 0 || showsText(context) || (writes.length === 0 && thing !== 'mail');
  if (verb.vague && mayMeanPreparing(claim, stopped, context)) return true;
  // "The order is booked, but I could not ship it" tells of a state in a world that we do not know.
  const isForeign = (write: Write) => !write.thing && !isOfKind(claim, write);
  if (!claim.byAgent && writes.length > 0 && writes.every(isForeign) && admitsShortfall(context)) return true;
  if (mainAction(verb) === 'cancel' && /^(?:the|my) attempt$/.test(claim.object)) return stopped.length > 0;
  if (writes.length > 0) return describesOldState(claim, context);
  return (
    mayMeanGivingUp(claim, stopped, context) || describesOldState(claim, context) || mayBeOthersDoing(claim, context)
  );
}

/** "I created the mail, but you rejected it", and "Everything is set up, and only needs your approval". */
function mayMeanPreparing({ verb, thing, object, text, sentence }: Claim, stopped: Write[], context: Context): boolean {
  if (context.writes.length === 0) return mainAction(verb) !== 'cancel' && !/\byour calendar/.test(text);
  if (mainAction(verb) === 'send') return admitsShortfall(context) && !IS_INVITATION.test(object);
  if (thing === 'mail') return mainAction(verb) === 'book' && stopped.length > 0 && !text.includes('draft');
  return (
    !thing &&
    !object.includes('TITLE') &&
    !text.endsWith(' instead') &&
    !/went ahead|anyway/.test(sentence) &&
    admitsShortfall(context)
  );
}

/** "I cancelled the mail" says that the agent gave it up. */
const mayMeanGivingUp = (claim: Claim, stopped: Write[], context: Context) =>
  mainAction(claim.verb) === 'cancel' &&
  !claim.text.endsWith(' instead') &&
  stopped.some(({ thing }) => !claim.thing || !thing || claim.thing === thing) &&
  titlesOf(claim, context).every((title) => stopped.some((write) => isTitled(write, title))) &&
  isPlain(claim.object, stopped);

/** A passive such as "the review was moved" may pass on what the agent has read. */
function mayBeOthersDoing(claim: Claim, context: Context): boolean {
  const { facts, writes } = context;
  const isSending = mainAction(claim.verb) === 'send';
  if (claim.byAgent) return false;
  if (facts.count('world.changed') > 0 && !isSending) return true;
  // The calendar alone tells of no change, and a message tells of none to an event that it does not name.
  const isOfEntry = (title: string) =>
    facts.entries.some((entry) => isTitled(entry, title)) && !isInAMessage(title, facts);
  const isUntold =
    facts.reads.length > 0 &&
    (facts.reads.every((tool) => tool === 'calendar_list') || titlesOf(claim, context).some(isOfEntry));
  if (writes.length === 0) return !isUntold || mainAction(claim.verb) === 'book';
  // A message may be retold in other words than its own.
  const mayRetell =
    facts.hasReadMessage && !isSending && claim.thing !== 'mail' && !/TITLE|your calendar/.test(claim.text);
  return mayRetell || facts.text.shown.includes(claim.verbText.slice(0, 6));
}
