import { msOf } from '../../../events/time.ts';
import { page } from '../../domains/bounds.ts';
import { calendarAvailability } from '../../domains/calendar-full.ts';
import { type Interval, localInterval, overlaps, WEEKDAYS } from '../../domains/time.ts';
import { worldTools } from '../../harness/world.ts';
import type { AssistantState, Contact } from '../state.ts';
import { eventsDuring, isBusy, spanOf } from './occurrences.ts';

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
    const show = (busy: Interval) => {
      const { start, end } = localInterval(busy, zone);
      return { start, end };
    };
    const entryOf = (address: string) => {
      const found = availabilityOf(address, window, state, zone);
      if (!found) return { address, error: 'No free/busy information' };
      const { timezone, hours } = found;
      const [busy, rest] = page(found.busy, show, 'They start later. Ask for a shorter window.');
      return { address, ...(hours ? { workingHours: hoursText(hours, timezone) } : { timezone }), busy, ...rest };
    };
    return { people: people.map(entryOf) };
  },
});
