import type ICAL from 'ical.js';
import { digest } from '../../../events/chain.ts';
import { detailsOf } from './details.ts';
import { entryOf } from './occurrences.ts';
import type { User } from './people.ts';
import { ruleKey } from './recurrence.ts';
import { timesOf } from './times.ts';
import { instantOf } from './zones.ts';

// A write marks its event with its idempotency key and a digest of what it wrote. So any process can tell afterwards
// whether the write has landed, and whether the server holds what was approved.

const KEY_PROPERTY = 'x-interlock-key';
const DIGEST_PARAMETER = 'x-digest';

export function markWritten(event: ICAL.Component, key: string, user: User): void {
  event.removeAllProperties(KEY_PROPERTY);
  event.addPropertyWithValue(KEY_PROPERTY, key).setParameter(DIGEST_PARAMETER, digestOf(event, user));
}

export const writeKeyOf = (event: ICAL.Component): unknown => event.getFirstPropertyValue(KEY_PROPERTY);

export const isAsWritten = (event: ICAL.Component, user: User): boolean =>
  event.getFirstProperty(KEY_PROPERTY)?.getFirstParameter(DIGEST_PARAMETER) === digestOf(event, user);

/** Covers what a call can set, and ignores what servers respell: space around a text, and the organizer as an attendee. */
function digestOf(event: ICAL.Component, user: User): string {
  const { start, end, repeat } = entryOf(event, '', user);
  const { title, location, notes, attendees, organizer } = detailsOf(event, user);
  const texts = [title, location, notes].map((text) => text.trim());
  const guests = attendees.filter((each) => each !== organizer);
  return digest(JSON.stringify([start, end, ruleKey(repeat), texts, guests])).slice(0, 16);
}

/** The same for a whole file, with the exceptions of its series. */
export function fileDigestOf(root: ICAL.Component, user: User): string {
  const startsIn = (event: ICAL.Component) =>
    ['recurrence-id', 'exdate', 'rdate'].map((name) =>
      timesOf(event, name)
        .map((time) => instantOf(time, user.zone))
        .sort(),
    );
  const parts = root
    .getAllSubcomponents('vevent')
    .map((event) => JSON.stringify([digestOf(event, user), startsIn(event)]));
  return digest(parts.sort().join());
}
