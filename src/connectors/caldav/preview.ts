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
  const { after, ...rest } = valuesOf(situation, user);
  const exceptions = target && isSeries(target) && fileDigestOf(target.event.parent, user);
  return {
    ...rest,
    after: isObject(after) && clashes.length > 0 ? { ...after, clashes } : after,
    notifies: noticesOf(situation, editedFile(situation, user, 'preview'), user).told,
    version: digest(JSON.stringify([target && contentOf(target.event), exceptions, clashes])),
  };
}

function valuesOf({ write, target, series }: Situation, user: User): Preview {
  const { zone } = user;
  if (write.action === 'respond') {
    const invitation = target?.isInvitation ? target : undefined;
    return responsePreview(invitation, write.wanted.response, zone, invitation && changedIn(invitation, user));
  }
  const details = target && write.action !== 'create' ? otherDetails(target, write.action === 'update') : undefined;
  const shown = write.action === 'update' ? { ...write, wanted: { ...write.wanted, ...series?.wanted } } : write;
  return calendarPreview(shown, { found: target, details, zone });
}

function otherDetails(target: Occurrence, isUpdate: boolean) {
  const { event, organizer } = target;
  // `calendar_list` does not show attendees who have no mail address, and no update removes them.
  const others = event.getAllProperties('attendee').filter((person) => !addressOf(person));
  return {
    ...(others.length > 0 && { otherAttendees: others.map(nameOf).sort() }),
    ...(organizer && { organizer }),
    ...reachOf(target, isUpdate && overridesIn(event.parent).length > 0),
  };
}

function contentOf(event: ICAL.Component) {
  const values = (name: string) => event.getAllProperties(name).flatMap((property) => property.getValues().map(String));
  return [linkOf(event), ...CONTENT.map((name) => values(name).sort())];
}
