import { SystemZone } from 'luxon';
import { oneAtATime } from '../../../events/one-at-a-time.ts';
import { clipList, page } from '../../domains/bounds.ts';
import {
  calendarCancel,
  calendarCreate,
  calendarList,
  calendarPropose,
  calendarUpdate,
} from '../../domains/calendar.ts';
import { cancellation, creation, update } from '../../domains/calendar-edit.ts';
import { localInterval } from '../../domains/time.ts';
import { defineTool, isRead, type Tool } from '../../guard/tool.ts';
import type { Connector } from '../connector-type.ts';
import { conflictList, occurrencesDuring, summary } from './agenda.ts';
import { collectionOn } from './collection.ts';
import type { Occurrence } from './occurrences.ts';
import type { CaldavOptions } from './options.ts';
import { probe } from './probes.ts';
import { serverAt } from './server.ts';
import { calendarReader } from './situation.ts';
import { watchOver } from './watch.ts';
import { calendarWrites, throwAsNotApplied } from './writes.ts';

export function calendarConnector(options: CaldavOptions, password: string): Connector {
  const { url, calendar, username, organizer, timezone: zone = SystemZone.instance.name } = options;
  const collection = collectionOn(serverAt(options, password), options);
  const watch = watchOver(collection);
  const reader = calendarReader(collection, watch, zone);
  const writing = calendarWrites(collection, watch, { zone, organizer });

  const list = defineTool({
    ...calendarList,
    async run(window) {
      const show = (each: Occurrence) => ({
        ...summary(each, zone),
        attendees: clipList(each.attendees),
        ...(!each.busy && { free: true }),
      });
      const found = await watch.list(window, (near) => occurrencesDuring(near, window, zone));
      const [events, rest] = page(found, show, 'They start later. List a shorter window.');
      for (const { id, attendees } of events) watch.noteShown(id, attendees);
      return { events, ...rest };
    },
  });

  // A proposal is saved in the conversation's log, like any write's result, and never on the server.
  const propose = defineTool({
    ...calendarPropose,
    async run(proposal, { idempotencyKey }) {
      const busy = await reader.busyDuring(proposal).catch(throwAsNotApplied);
      const id = `p${idempotencyKey.slice(0, 8)}`;
      return { id, status: 'proposed', ...localInterval(proposal, zone), ...conflictList(busy, zone) };
    },
  });

  // One call at a time, so that two of our own cannot both find the same time free.
  const inTurn = oneAtATime();

  const destination = [url, calendar, username, organizer].filter(Boolean).join(' ');
  const tools: Tool[] = [
    list,
    propose,
    defineTool({ ...calendarCreate, ...writing(creation) }),
    defineTool({ ...calendarUpdate, ...writing(update) }),
    defineTool({ ...calendarCancel, ...writing(cancellation) }),
  ];
  return {
    tools: tools.map(({ run, preview, reconcile, ...rules }) => ({
      ...rules,
      ...(!isRead(rules) && { gated: true, destination }),
      run: (args, context) => inTurn(() => run(args, context)),
      preview: preview && ((args, context) => inTurn(() => preview(args, context))),
      reconcile: reconcile && ((args, context) => inTurn(() => reconcile(args, context))),
    })),
    probes: () => probe(collection, zone),
  };
}
