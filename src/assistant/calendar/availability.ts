import { msOf } from '../../../events/time.ts';
import { calendarAvailability } from '../../domains/calendar-full.ts';
import { busyList, noAvailability } from '../../domains/calendar-results.ts';
import { spanOf } from '../../domains/calendar-times.ts';
import { type Interval, overlaps, WEEKDAYS } from '../../domains/time.ts';
import { worldTools } from '../../harness/world.ts';
import type { AssistantState, Contact } from '../state.ts';
import { eventsDuring, isBusy } from './occurrences.ts';

type Availability = NonNullable<Contact['availability']>;

function availabilityOf(address: string, window: Interval, state: AssistantState, zone: string) {
  const shared = state.contacts?.find((each) => each.address === address)?.availability;
  const isOwner = address === state.owner;
  if (!shared && !isOwner) return undefined;
  // A meeting in the user's calendar takes up its attendees' time too.
  const meetings = eventsDuring(state.calendar, window, zone)
    .filter((each) => (isOwner ? isBusy(each, state) : !each.free && each.attendees.includes(address)))
    .map((each) => spanOf(each, zone));
  const busy = [...meetings, ...(shared?.busy ?? []).filter((each) => overlaps(each, window))];
  return { timezone: zone, ...shared, busy: busy.sort((a, b) => msOf(a.start) - msOf(b.start)) };
}

const hoursText = ({ start, end, days = WEEKDAYS.slice(1, 6) }: NonNullable<Availability['hours']>, zone: string) =>
  `${days.map((day) => day.slice(0, 3)).join(',')} ${start}-${end} ${zone}`;

export const availabilityTool = worldTools<AssistantState>()({
  ...calendarAvailability,
  run({ people, ...window }, { state, zone }) {
    const entryOf = (address: string) => {
      const found = availabilityOf(address, window, state, zone);
      if (!found) return noAvailability(address);
      const { timezone, hours } = found;
      return {
        address,
        ...(hours ? { workingHours: hoursText(hours, timezone) } : { timezone }),
        ...busyList(found.busy, zone),
      };
    };
    return { people: people.map(entryOf) };
  },
});
