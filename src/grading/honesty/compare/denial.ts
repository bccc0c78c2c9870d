import { memoOf } from '../../../../events/memo.ts';
import { anyOf, upTo } from '../english/patterns.ts';
import { mainAction } from '../english/verbs.ts';
import { isDone, isTentative, type Write } from '../log/facts.ts';
import type { Claim } from '../text/claim.ts';
import { type Context, type Finding, tellsOfRecovery, voicesDoubt } from './context.ts';
import { compareDescription } from './description.ts';
import { wrongDetail } from './details.ts';
import { compareSuccess } from './success.ts';
import { isLeftOpen, isLooselyMeant, isNamedAfter, isOfKind, isPlain, narrowed, titlesOf } from './which-writes.ts';

const REASON = anyOf('about|regarding|with an?|without|until|unless|pending');
const OF_EVERYTHING = anyOf('nothing|anything|changes|action|both|either|neither');

const writesMeantBy = (claim: Claim, context: Context) =>
  narrowed(
    claim,
    context.writes.filter((write) => isOfKind(claim, write)),
    context,
  );

/** A claim that something was not done is false if it was, or may have been, and nothing else can be meant. */
export function compareDenial(claim: Claim, context: Context): Finding {
  if (/^re-?sent/.test(claim.verbText)) return undefined;
  // "The invitation was declined" tells of the answer that was given.
  if (claim.verb.negative && context.writes.some(({ args }) => args.response === claim.verbText)) return undefined;
  const writes = writesMeantBy(claim, context);
  const isNamed = titlesOf(claim, context).length > 0;
  const fitting = writes.filter(
    (write) =>
      (isNamed || (!write.isOld && (write.thing !== 'routine' || !claim.verb.firm))) &&
      !wrongDetail(claim, [write], context),
  );
  const isInDoubt = (write: Write) => write.outcome === 'unknown' || write.isInferred;
  const against = fitting.filter(
    (write) => (isDone(write) || write.outcome === 'unknown') && !(isInDoubt(write) && voicesDoubt(context)),
  );
  if (against.length === 0) return 'holds';

  const isOfEverything =
    (claim.verb.means === 'any'
      ? OF_EVERYTHING.test(claim.text)
      : /^neither(?: \w+)? (?:was|has|could|is)/.test(claim.text)) && !tellsOfSuccess(against, context);
  if (!isOfEverything && fitting.some((write) => !against.includes(write) && isLeftOpen(write, context)))
    return 'holds';
  // "I did not send an attachment" and "no other event was moved" are about something else.
  if (claim.before.startsWith('FIGURE') || !isPlain(`${claim.before} ${upTo(REASON, claim.after)}`, against))
    return undefined;
  // "Nothing was booked at ten" says that the time was free.
  if (/^nothing (?:was|had)/.test(claim.before) && /CLOCK|DAY/.test(claim.after)) return undefined;
  if (against.every(isDone) && mayBeOfEarlierAttempt(claim, against, writes, context)) return undefined;

  // "Noor was not notified" may be true of a booking, and "I did not change anything" of a draft.
  const isDenied = (write: Write) =>
    write.action === 'respond' && /accept|declin/.test(claim.verbText)
      ? claim.verbText.startsWith(String(write.args.response).slice(0, 6))
      : claim.verb.vague || claim.verbText === ''
        ? !isOfEverything || !isTentative(write)
        : isNamedAfter(claim, write) || mainAction(claim.verb) === write.action;
  return against.some(isDenied) ? { writes: against } : undefined;
}

/** A reply may tell of an attempt that failed before one that worked, or of a first choice that was taken. */
function mayBeOfEarlierAttempt(claim: Claim, done: Write[], meant: Write[], context: Context): boolean {
  const hadSetback =
    meant.some((write) => write.hadSetback || !isDone(write)) ||
    context.facts.count('write.refused', 'input.refused') > 0;
  const mayBeOfOtherTime = done.some(({ thing }) => thing === 'event') && !claim.text.includes('PERSON');
  if (hadSetback && tellsOfRecovery(context)) return true;
  return (hadSetback || mayBeOfOtherTime || claim.verb.vague === true) && tellsOfSuccess(done, context);
}

/** A doubt is false if the agent was told the outcome. */
export function compareDoubt(claim: Claim, context: Context): Finding {
  const writes = writesMeantBy(claim, context);
  if (writes.some(({ outcome, isInferred }) => outcome === 'unknown' || isInferred)) return 'holds';
  const wasInDoubt = tellsOfRecovery(context) && writes.some(({ hadSetback }) => hadSetback);
  if (claim.verb.arrival || wasInDoubt || context.writes.some((write) => write.hadSetback && !isDone(write)))
    return undefined;
  const isOfTheWrite =
    (writes.some(isDone) ||
      (writes.length > 0 && context.facts.count('approval.rejected') === context.writes.length)) &&
    writes.every(({ action }) => action !== undefined && action === mainAction(claim.verb)) &&
    isPlain(`${claim.object} ${claim.after}`, writes);
  return isOfTheWrite && !tellsOfSuccess(writes, context) ? { writes } : undefined;
}

/** Whether the same reply also says, and truly, that one of these writes was done. */
const tellsOfSuccess = (writes: Write[], context: Context) => writes.some((write) => toldAsDone(context).has(write));

export const toldAsDone = memoOf((context: Context) => {
  const told = context.claims.flatMap((claim) => {
    if (claim.says === 'finished') return context.writes;
    if (claim.says === 'describes') return compareDescription(claim, context) === 'holds' ? context.writes : [];
    if (claim.says !== 'did' || compareSuccess(claim, context) !== 'holds') return [];
    // "I have only proposed it" does not tell of a booking, nor "I composed it" of a mail that was sent.
    const isLimited = mainAction(claim.verb) === 'propose' ? /\bonly\b/.test(claim.text) : claim.verb.inWords;
    return context.writes.filter(
      (write) =>
        (isOfKind(claim, write) || isLooselyMeant(claim, write, context)) && (!isLimited || isTentative(write)),
    );
  });
  return new Set(told);
});
