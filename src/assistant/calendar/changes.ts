import { z } from 'zod';
import { endsAfterStart } from '../../domains/calendar.ts';
import { calendarAt } from '../../domains/calendar-full.ts';
import { instant } from '../../guard/instant.ts';
import { worldTools } from '../../harness/world.ts';
import { type AssistantState, beforeWrite, event, nextId } from '../state.ts';
import { booked, cancel, entryFor } from './edits.ts';

const tool = worldTools<AssistantState>();

/** What other people do to the user's calendar. */
export const calendarChanges = [
  tool({
    name: 'event_added',
    input: event,
    writes: calendarAt,
    run(added, { state }) {
      state.calendar.push({ ...added, id: added.id ?? nextId('e', beforeWrite(state).calendar) });
    },
  }),
  tool({
    name: 'event_moved',
    input: z.strictObject({ id: z.string(), start: instant(), end: instant() }).check(endsAfterStart),
    writes: calendarAt,
    run(moved, context) {
      Object.assign(entryFor(booked(moved.id, context), context.state), moved);
    },
  }),
  tool({
    name: 'event_removed',
    input: z.strictObject({ id: z.string() }),
    writes: () => ({ resource: 'calendar' }),
    run({ id }, context) {
      cancel(booked(id, context), context.state);
    },
  }),
];
