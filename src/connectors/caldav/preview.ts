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

const MOST_CLASHES_SHOWN = 10;

/** An approval also holds only for the clashes that were shown, and for a whole series only for its exceptions as they were. */
export function previewOf(situation: Situation, user: User): Preview {
  const { target, clashes } = situation;
  const file = editedFile(situation, user, 'preview');
  const values = valuesOf(situation, file, user);
  const exceptions = target && isSeries(target) && fileDigestOf(target.event.parent, user);
  return {
    ...(clashes.length > 0 ? withClashes(values, clashes) : values),
    notifies: noticesOf(situation, file, user).told,
    version: digest(JSON.stringify([target && contentOf(target.event), exceptions, clashes])),
  };
}

/**
 * A booking's `before` is null only if its time is free. A person's edit is a grant if nothing is there, so an edit
 * that runs into a clash is put to them again.
 */
function withClashes({ title, before, after, ...rest }: Preview, all: string[]): Preview {
  const more = all.length - MOST_CLASHES_SHOWN;
  const clashes = more > 0 ? [...all.slice(0, MOST_CLASHES_SHOWN), `and ${more} more`] : all;
  return {
    ...rest,
    title: `${title}, despite ${all.length === 1 ? 'a clash' : `${all.length} clashes`}`,
    before: before ?? { clashes },
    after: isObject(after) ? { ...after, clashes } : after,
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
