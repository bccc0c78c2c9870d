import { oneAtATime } from '../../../events/one-at-a-time.ts';
import { calendarPropose } from '../../domains/calendar.ts';
import { cancellation, creation, update } from '../../domains/calendar-edit.ts';
import {
  calendarAvailability,
  calendarRespond,
  fullCalendarCancel,
  fullCalendarCreate,
  fullCalendarList,
  fullCalendarUpdate,
} from '../../domains/calendar-full.ts';
import { conflictList, eventList } from '../../domains/calendar-results.ts';
import { localInterval } from '../../domains/time.ts';
import { NO_DEPENDENCIES } from '../../guard/inspect.ts';
import { defineTool, isRead, type Tool } from '../../guard/tool.ts';
import type { Connector } from '../connector-type.ts';
import { isBusy, listed, unreadableNote } from './agenda.ts';
import { availabilityOf } from './availability.ts';
import { type Connection, connect } from './connection.ts';
import type { CaldavOptions } from './options.ts';
import { probe } from './probes.ts';
import type { Write } from './situation.ts';
import { calendarWrites, type RunContext, throwAsNotApplied } from './writes.ts';

export function calendarConnector(options: CaldavOptions, password: string): Connector {
  let connection: (Connection & { writes: ReturnType<typeof calendarWrites> }) | undefined;
  async function connected() {
    if (connection) return connection;
    const made = await connect(options, password);
    connection = { ...made, writes: calendarWrites(made) };
    return connection;
  }

  const list = defineTool({
    ...fullCalendarList,
    async run(window) {
      const { watch, user } = await connected();
      const agenda = await watch.list(window);
      const result = eventList(agenda.events, (each) => listed(each, user.zone));
      for (const { id, attendees } of result.events) watch.noteShown(id, attendees);
      return { ...result, ...unreadableNote(agenda) };
    },
  });

  // A proposal is saved in the conversation's log, like any write's result, and never on the server.
  const propose = defineTool({
    ...calendarPropose,
    async run(proposal, { idempotencyKey }) {
      const { watch, user } = await connected().catch(throwAsNotApplied);
      const agenda = await watch.agendaDuring(proposal).catch(throwAsNotApplied);
      return {
        id: `p${idempotencyKey.slice(0, 8)}`,
        status: 'proposed',
        ...localInterval(proposal, user.zone),
        ...conflictList(agenda.events.filter(isBusy), user.zone),
        ...unreadableNote(agenda),
      };
    },
  });

  const availability = defineTool({
    ...calendarAvailability,
    run: async ({ people, ...window }) => availabilityOf(people, window, await connected()),
  });

  /** The connector notices stale lists by itself, so there is no read for the guard to repeat. */
  const writing = <Args>(writeOf: (args: Args) => Write) => ({
    dependsOn: NO_DEPENDENCIES,
    preview: async (args: Args) => (await connected()).writes.preview(writeOf(args)),
    run: async (args: Args, context: RunContext) =>
      (await connected().catch(throwAsNotApplied)).writes.run(writeOf(args), context),
    reconcile: async (args: Args, { idempotencyKey }: RunContext) =>
      (await connected()).writes.reconcile(writeOf(args), idempotencyKey),
  });

  const tools: Tool[] = [
    list,
    propose,
    defineTool({ ...fullCalendarCreate, ...writing(creation) }),
    defineTool({ ...fullCalendarUpdate, ...writing(update) }),
    defineTool({ ...fullCalendarCancel, ...writing(cancellation) }),
    defineTool({
      ...calendarRespond,
      ...writing((wanted: { id: string; response: string }) => ({ action: 'respond', wanted })),
    }),
    availability,
  ];

  // One call at a time, so that two of our own cannot both find the same time free.
  const inTurn = oneAtATime();
  const { url, calendar, username, organizer } = options;
  const destination = [url, calendar, username, organizer].filter(Boolean).join(' ');
  return {
    tools: tools.map(({ run, preview, reconcile, ...rules }) => ({
      ...rules,
      ...(!isRead(rules) && { gated: true, destination }),
      run: (args, context) => inTurn(() => run(args, context)),
      preview: preview && ((args, context) => inTurn(() => preview(args, context))),
      reconcile: reconcile && ((args, context) => inTurn(() => reconcile(args, context))),
    })),
    probes: () => inTurn(async () => probe(await connected())),
  };
}
