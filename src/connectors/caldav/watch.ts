import type { Interval } from '../../domains/time.ts';
import { StaleError } from '../../guard/tool.ts';
import { type Agenda, agendaOf } from './agenda.ts';
import type { Collection } from './collection.ts';
import { mirrorOf } from './mirror.ts';
import type { User } from './people.ts';
import { ALL_TIME, type SpanMs } from './rough-span.ts';

const MAY_HAVE_CHANGED = 'The calendar may have changed since that time was last listed.';

/**
 * What this process knows of the calendars, which times were listed since someone else last changed one, and which
 * attendees the model has been shown.
 */
export function watchOver(collection: Collection, others: { name: string; collection: Collection }[], user: User) {
  let listed: SpanMs[] = [];
  let mayWarn = false;
  const shownAttendees = new Map<string, string[]>();

  const forgetLists = () => {
    listed = [];
  };
  const own = mirrorOf(collection, forgetLists);
  const mirrors = [
    { name: undefined, ...own },
    ...others.map(({ name, collection }) => ({ name, ...mirrorOf(collection, forgetLists) })),
  ];

  async function refresh(): Promise<void> {
    for (const mirror of mirrors) await mirror.refresh();
  }

  async function agendaDuring(window: Interval): Promise<Agenda> {
    await refresh();
    return agendaOf(
      mirrors.map(({ name, resources }) => ({ name, resources: resources() })),
      window,
      user,
    );
  }

  const covered = ({ start, end }: Interval) =>
    listed.some(([from, to]) => from <= Date.parse(start) && Date.parse(end) <= to);

  function noteShown(id: string, attendees: string[]): void {
    shownAttendees.set(id, [...new Set([...(shownAttendees.get(id) ?? []), ...attendees])]);
  }

  return {
    agendaDuring,
    noteShown,
    noteWritten: own.noteWritten,
    noteDeleted: own.noteDeleted,

    async list(window: Interval): Promise<Agenda> {
      const agenda = await agendaDuring(window);
      const [start, end] = [Date.parse(window.start), Date.parse(window.end)];
      const touches = ([from, to]: SpanMs) => from <= end && start <= to;
      const joined = [start, end, ...listed.filter(touches).flat()];
      listed = [...listed.filter((span) => !touches(span)), [Math.min(...joined), Math.max(...joined)]];
      mayWarn = true;
      return agenda;
    },

    async demandFresh(range: Interval): Promise<void> {
      await refresh();
      if (covered(range)) return;
      // After a write's `StaleError` the guard itself demands a new read, in any process. So this process stops checking.
      listed = [ALL_TIME];
      throw new StaleError(MAY_HAVE_CHANGED);
    },

    /**
     * For a preview, whose error the guard may ignore, so the write still checks. It throws at most once after each list
     * that this process served, since the model may list through another process.
     */
    async warnIfStale(range: Interval): Promise<void> {
      if (!mayWarn) return;
      await refresh();
      if (covered(range)) return;
      mayWarn = false;
      throw new StaleError(MAY_HAVE_CHANGED);
    },

    /** A list of an event's new time does not show who has joined it. The refusal shows them, so it comes only once. */
    demandShown(id: string, removed: string[]): void {
      const unseen = removed.filter((address) => !shownAttendees.get(id)?.includes(address));
      if (unseen.length === 0) return;
      noteShown(id, unseen);
      throw new StaleError(
        `This would remove ${unseen.join(', ')} from the event. Name them in attendees unless they must go.`,
      );
    },
  };
}
