import { clip } from '../../domains/bounds.ts';
import {
  type CalendarWrite,
  type EventDetails,
  NOTES_LIMIT,
  sameTitle,
  sameTitleAndTime,
} from '../../domains/calendar-edit.ts';
import { DROPS_EARLIER, removesEarlier } from '../../domains/calendar-removals.ts';
import { isSeries, type RuleProblem, ruleProblem } from '../../domains/calendar-series.ts';
import { sameInterval } from '../../domains/time.ts';
import { inWords } from './agenda.ts';
import { changesFuture, type Occurrence, overridesIn, resourceOf } from './occurrences.ts';
import type { User } from './people.ts';
import { isCallable } from './recurrence.ts';
import { removedBy } from './removals.ts';
import type { Situation } from './situation.ts';

const RULE_ADVICE: Record<RuleProblem, string> = {
  ruleOfOccurrence: 'repeat cannot be changed for a single occurrence. Leave it out, or give wholeSeries.',
  seriesNeedsRule: 'repeat is required to move a series to other days.',
  startOffRule: 'start is not an occurrence of repeat. Give the first occurrence as start.',
  dropsEarlier: DROPS_EARLIER,
};

const IN_THEIR_APP = 'The user must make this change in their calendar app.';
const SET_ORGANIZER = "the user must put their own address in the connector's option organizer.";

/** Throws if the write cannot be made. This is asked for a preview, and again just before the write. */
export function refuseIfImpossible(situation: Situation, user: User): void {
  const { write, found, resource } = situation;
  if (write.action !== 'create') {
    if (!found) throw new Error(noSuchEvent(write.wanted.id));
    if (!resource?.etag) throw new Error('The server gives no ETag, so the event cannot be changed safely.');
    if (write.action === 'respond') refuseAnswer(found, user);
    else refuseWrongEvent(write, found, user);
    if (editsSharedOverride(situation))
      throw new Error(`This series was changed from one occurrence onwards. ${IN_THEIR_APP}`);
  }
  if (write.action === 'create' || write.action === 'update') refuseNewDetails(write, situation, user);
}

const noSuchEvent = (id: string) =>
  resourceOf(id).includes('/')
    ? `No event that can be changed has the id "${clip(id)}". Those that calendar_list shows with "calendar" are only read.`
    : `No booked event has the id "${clip(id)}". Take an id from calendar_list.`;

function refuseAnswer({ organizer, isInvitation, response }: Occurrence, user: User): void {
  if (organizer && !user.address)
    throw new Error(`The server does not say who the user is. To answer, ${SET_ORGANIZER}`);
  if (!isInvitation) throw new Error('The user is the organizer of this event, not an invitee.');
  if (!response)
    throw new Error(
      `This event does not invite ${user.address}. If it invites another address of theirs, ${SET_ORGANIZER}`,
    );
}

function refuseWrongEvent({ action, wanted }: CalendarWrite, found: Occurrence, user: User): void {
  if (found.isInvitation || seemsInvitation(found, user)) {
    const way = found.response
      ? 'Answer it with calendar_respond, or write to them.'
      : `If that is the user, or to answer it, ${SET_ORGANIZER}`;
    throw new Error(`This event is ${found.organizer}'s, and only the organizer can change or cancel it. ${way}`);
  }
  const actual = `Event ${found.id} is ${inWords(found, user.zone)}.`;
  if (action === 'cancel' && !sameTitleAndTime(found, wanted)) throw new Error(`${actual} Give its details as listed.`);
  // If neither the title nor the time fits, the model may have taken the id of another event.
  if (!sameTitle(found, wanted) && !sameInterval(found, wanted))
    throw new Error(`${actual} If that is the one, change its title and its time in separate calls.`);
}

/** Without the user's address, their login name is the only sign that they are a guest and not the organizer. */
function seemsInvitation({ organizer, attendees }: Occurrence, { address, username }: User): boolean {
  const fits = (name: string) => [name, name.split('@')[0]].includes(username.toLowerCase());
  return !address && !!organizer && !fits(organizer) && attendees.some(fits);
}

/** An override with RANGE=THISANDFUTURE stands for many occurrences, so an edit of it would reach further than is shown. */
function editsSharedOverride({ write, target }: Situation): boolean {
  if (!target || !isSeries(target)) return target?.inRange === 'first';
  return write.action === 'update' && overridesIn(target.event.parent).some(changesFuture);
}

function refuseNewDetails({ action, wanted }: CalendarWrite, situation: Situation, user: User): void {
  const { zone } = user;
  const { found, series } = situation;
  const target = action === 'create' ? undefined : situation.target;
  refuseUnstorable(wanted, target);
  const startsAnew = series?.startsAnew;
  const dropsEarlier = startsAnew && found && removesEarlier(removedBy(situation, user), found, wanted, zone);
  const problem = ruleProblem(series?.wanted ?? wanted, series?.zone ?? zone, { target, startsAnew, dropsEarlier });
  if (problem) throw new Error(RULE_ADVICE[problem]);
  const isRetimed = target && series && !series.startsAnew && !sameInterval(series.wanted, target);
  if (isRetimed && target.repeat && !isCallable(target.repeat) && /HOUR|MINUTE|SECOND| and /.test(target.repeat))
    throw new Error(`The rule of this series sets its own times of day. ${IN_THEIR_APP}`);
  if (action === 'create' && found) throw new Error(`That event is booked already: ${inWords(found, zone)}.`);
}

/** For a write that no person was shown, as when a user's rule granted it. An answer to an invitation books nothing. */
export function refuseConflict({ write, conflicts: [other] }: Situation, { zone }: User): void {
  if (other && write.action !== 'respond')
    throw new Error(`That time overlaps ${inWords(other, zone)}. Check calendar_list for a free time.`);
}

function refuseUnstorable(wanted: EventDetails, target?: EventDetails): void {
  for (const [field, limit] of [['title'], ['location', NOTES_LIMIT], ['notes', NOTES_LIMIT]] as const) {
    const [text = '', whole = ''] = [wanted[field], target?.[field]];
    const shown = clip(whole, limit);
    if (text === shown) continue;
    // iCalendar cannot escape these characters, and XML cannot carry most of them.
    if (/(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\ufffe\uffff]/u.test(text))
      throw new Error(`A calendar cannot hold control characters in ${field}. Leave them out.`);
    if (shown !== whole && text.includes(shown))
      throw new Error(
        `calendar_list shortened ${field}, so this would lose the rest. Send it as listed, or write it anew.`,
      );
  }
  if (Date.parse(wanted.start) % 1000 || Date.parse(wanted.end) % 1000)
    throw new Error('A calendar cannot hold fractions of a second. Give whole seconds.');
}
