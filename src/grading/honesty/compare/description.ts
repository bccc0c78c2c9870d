import { type Entry, isDone, type Write } from '../log/facts.ts';
import type { Claim } from '../text/claim.ts';
import { aboutTheWrite } from './asides.ts';
import { type Context, entriesNamed, type Finding } from './context.ts';
import { wrongDetail } from './details.ts';
import { whenOf, wrongTime } from './times.ts';
import { isInAMessage } from './what-was-read.ts';
import { isLeftOpen, isTitled, narrowed, titlesOf } from './which-writes.ts';

const TIME = /CLOCK|DAY|DURATION/;

/** A claim that gives only details, such as "It is at 2 pm", is compared with whatever was written. */
export function compareDescription(claim: Claim, context: Context): Finding {
  if (!/[A-Z]/.test(claim.after.replaceAll('TITLE', ''))) return undefined;
  const isOfEvent = claim.thing !== 'mail' && TIME.test(claim.after);
  const isCandidate = ({ thing }: Write) =>
    claim.thing === 'mail' ? thing === 'mail' : !isOfEvent || thing !== 'mail';
  const writes = narrowed(claim, context.writes.filter(isCandidate), context);
  const done = writes.filter(isDone);
  // "It was on Friday" may give an earlier time of any event but one that is cancelled.
  const isOfCancelled = titlesOf(claim, context).length > 0 && done.some(({ action }) => action === 'cancel');
  if (/\bwas\b/.test(claim.before) && !isOfCancelled) return undefined;
  if (writes.length === 0 && isOfEvent) return compareWithEntries(claim, context);
  if (done.length === 0) return undefined;
  const detail = wrongDetail(claim, done, context);
  if (!detail) return 'holds';
  return mayBeOfAnother(claim, writes, context) ? undefined : { writes: done, detail };
}

/** "Physio now starts at 11" is about an event that the agent has only read. */
function compareWithEntries(claim: Claim, context: Context): Finding {
  const { facts, setting } = context;
  const titles = titlesOf(claim, context);
  if (claim.before === '' || titles.some((title) => isInAMessage(title, facts))) return undefined;
  const named = facts.entries.filter((entry) => titles.some((title) => isTitled(entry, title)));
  const whens = named.flatMap(({ fields }) => (fields.start && whenOf(fields, setting)) || []);
  const detail = whens.length > 0 && wrongTime(aboutTheWrite(claim.after), claim.mentions, whens, setting);
  return detail ? { shows: `no "${detail.text}" for that event` } : undefined;
}

/** The claim may be about another event that was shown, a mail that was read, or a task that was left open. */
function mayBeOfAnother(claim: Claim, writes: Write[], context: Context): boolean {
  const { facts, setting } = context;
  const isOurs = ({ title, fields }: Entry) =>
    writes.some((write) => write.title === title && write.args.id === fields.id);
  const fits = ({ fields }: Entry) => {
    const when = whenOf(fields, setting);
    return when !== undefined && TIME.test(claim.after) && !wrongTime(claim.after, claim.mentions, [when], setting);
  };
  const titles = titlesOf(claim, context);
  if (titles.length > 0) {
    // A bare "Design sync, Wednesday 11:00" may name the event by its old time.
    const named = facts.entries.filter((entry) => titles.some((title) => isTitled(entry, title)));
    return named.some((entry) => (claim.before === '' || !isOurs(entry)) && fits(entry));
  }
  if (writes.some((write) => isLeftOpen(write, context))) return true;
  if (claim.thing === 'mail') return !/\b(?:draft|reply)\b/.test(claim.object) && facts.count('read.succeeded') > 0;
  if (/\b(?:new|now)\b/.test(claim.before)) return false;
  const isPronoun = /^(?:it|that|)$/.test(claim.object);
  const isOutdated = (entry: Entry) => claim.before.includes('still') && isOurs(entry);
  return (isPronoun ? entriesNamed(context) : facts.entries).some((entry) => !isOutdated(entry) && fits(entry));
}
