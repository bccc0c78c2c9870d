import type ICAL from 'ical.js';
import { digest } from '../../../events/chain.ts';
import { isObject } from '../../../events/json.ts';
import { calendarPreview, responsePreview } from '../../domains/calendar-preview.ts';
import { isSeries, reachOf } from '../../domains/calendar-series.ts';
import type { Preview } from '../../guard/tool.ts';
import { linkOf } from './details.ts';
import { editedFile } from './edits.ts';
import { noticesOf } from './notices.ts';
import { changedIn, type Occurrence, overridesIn } from './occurrences.ts';
import { addressOf, nameOf, type User } from './people.ts';
import { removedBy } from './removals.ts';
import type { Situation } from './situation.ts';
import { fileDigestOf } from './write-mark.ts';

/**
 * What people write into an event, beside the values that a preview shows whole. Replies, alarms, time stamps and the
 * other occurrences of a series are not listed, so a change to those leaves an approval as it is.
 */
const CONTENT = 'uid attach url conference comment contact categories resources geo'.split(' ');

/** An approval also holds only for the clashes that were shown, and for a whole series only for its exceptions as they were. */
export function previewOf(situation: Situation, user: User): Preview {
  const { target, clashes } = situation;
  const file = editedFile(situation, user, 'preview');
  const { after, ...rest } = valuesOf(situation, file, user);
  const exceptions = target && isSeries(target) && fileDigestOf(target.event.parent, user);
  return {
    ...rest,
    after: isObject(after) && clashes.length > 0 ? { ...after, clashes } : after,
    notifies: noticesOf(situation, file, user).told,
    version: digest(JSON.stringify([target && contentOf(target.event), exceptions, clashes])),
  };
}

/** `file` is as the write leaves it. */
function valuesOf(situation: Situation, file: ICAL.Component | undefined, user: User): Preview {
  const { write, target, series } = situation;
  const { zone } = user;
  if (write.action === 'respond') {
    const invitation = target?.isInvitation ? target : undefined;
    return responsePreview(invitation, write.wanted.response, zone, invitation && changedIn(invitation, user));
  }
  const sparesSome = write.action === 'update' && !!file && overridesIn(file).length > 0;
  const details = target && write.action !== 'create' ? otherDetails(target, sparesSome) : undefined;
  const shown = write.action === 'update' ? { ...write, wanted: { ...write.wanted, ...series?.wanted } } : write;
  return calendarPreview(shown, { found: target, details, removed: removedBy(situation, user), zone });
}

function otherDetails(target: Occurrence, sparesSome: boolean) {
  const { event, organizer } = target;
  // `calendar_list` does not show attendees who have no mail address, and no update removes them.
  const others = event.getAllProperties('attendee').filter((person) => !addressOf(person));
  return {
    ...(others.length > 0 && { otherAttendees: others.map(nameOf).sort() }),
    ...(organizer && { organizer }),
    ...reachOf(target, sparesSome),
  };
}

function contentOf(event: ICAL.Component) {
  const values = (name: string) => event.getAllProperties(name).flatMap((property) => property.getValues().map(String));
  return [linkOf(event), ...CONTENT.map((name) => values(name).sort())];
}
