import { messageOf } from '../../../events/errors.ts';
import { clip } from '../../domains/bounds.ts';
import { localInterval, sameInterval } from '../../domains/time.ts';
import { NotAppliedError, StaleError } from '../../guard/tool.ts';
import { inWords, occurrencesDuring } from './agenda.ts';
import type { Collection, Resource, ResourceChange } from './collection.ts';
import { cancelled, created, matches, sameTitle, updated, writtenWithKey } from './edits.ts';
import { type EventDetails, type Occurrence, occurrenceWith, resourceOf } from './occurrences.ts';
import type { Watch } from './watch.ts';

type IdentifiedEvent = EventDetails & { id: string };
type CalendarWriteContext = { idempotencyKey: string; signal: AbortSignal };

/**
 * What differs between a create, an update and a cancellation. `found` is the event with its id, as the server has it
 * now.
 */
type PreparedWrite = {
  wanted: IdentifiedEvent;
  result: object;
  landed(found: Occurrence | undefined): boolean;
  /** The new content of the resource, or undefined to delete it. Throws to refuse. */
  edit(found: Occurrence | undefined, others: () => Occurrence[]): string | undefined;
};

/** For an error that came before the write was sent. Nothing has changed, so it is a clean failure. */
export const throwAsNotApplied = (error: unknown): never => {
  throw error instanceof StaleError ? error : new NotAppliedError(messageOf(error));
};

class WrittenDifferentlyError extends Error {}

export function calendarWrites(collection: Collection, watch: Watch, zone: string, organizer?: string) {
  const landedCheck =
    (wanted: IdentifiedEvent, key: string, ours: (found: Occurrence) => boolean) => (found?: Occurrence) => {
      if (!found || !(ours(found) || writtenWithKey(key, found))) return false;
      if (matches(found, wanted)) return true;
      const attendees = clip(found.attendees.join(', ')) || 'nobody';
      throw new WrittenDifferentlyError(
        `The event was written, but differs from what was approved: it is ${inWords(found, zone)}, with ${attendees}. The user must check it.`,
      );
    };

  function booked(id: string, found?: Occurrence): Occurrence {
    if (found) return found;
    throw new Error(`No booked event has the id "${clip(id)}". Take an id from calendar_list.`);
  }

  function refuseOverlap([other]: Occurrence[]): void {
    if (other) throw new Error(`That time overlaps ${inWords(other, zone)}. Check calendar_list for a free time.`);
  }

  function create(details: EventDetails, key: string): PreparedWrite {
    const wanted = { ...details, id: `${key}.ics` };
    return {
      wanted,
      result: { id: wanted.id, status: 'booked', ...localInterval(wanted, zone) },
      landed: landedCheck(wanted, key, () => true),
      edit(_, others) {
        refuseUnstorable(wanted);
        refuseOverlap(others());
        return created(wanted, { key, zone, organizer });
      },
    };
  }

  const update = (wanted: IdentifiedEvent, key: string): PreparedWrite => ({
    wanted,
    result: { id: wanted.id, status: 'updated', ...localInterval(wanted, zone) },
    landed: landedCheck(wanted, key, () => false),
    edit(current, others) {
      const found = booked(wanted.id, current);
      const moves = !sameInterval(found, wanted);
      // An id means nothing to the approver. The title or the time must stay the same, so that they can recognise the
      // event.
      if (moves && !sameTitle(found, wanted)) {
        throw new Error(
          `Event ${found.id} is ${inWords(found, zone)}. If that is the one, change its title and its time in separate calls.`,
        );
      }
      refuseUnstorable(wanted);
      if (moves && found.event.getFirstPropertyValue('transp') !== 'TRANSPARENT') refuseOverlap(others());
      return updated(found, wanted, { key, zone, organizer });
    },
  });

  const cancel = (wanted: IdentifiedEvent): PreparedWrite => ({
    wanted,
    result: { id: wanted.id, status: 'cancelled' },
    landed: (found) => !found,
    edit(current) {
      const found = booked(wanted.id, current);
      if (!sameTitle(found, wanted) || !sameInterval(found, wanted))
        throw new Error(`Event ${found.id} is ${inWords(found, zone)}. Give its details as listed.`);
      return cancelled(found);
    },
  });

  async function fetchEvent({ wanted: { id } }: PreparedWrite): Promise<{ resource?: Resource; found?: Occurrence }> {
    const resource = await collection.get(resourceOf(id));
    return { resource, found: occurrenceWith(id, resource, zone) };
  }

  /** The result, if the server holds what was approved. `etag` is the one that our own write was answered with. */
  async function readBack(prepared: PreparedWrite, etag?: string): Promise<object | undefined> {
    const { resource, found } = await fetchEvent(prepared);
    if (!prepared.landed(found)) return undefined;
    const name = resourceOf(prepared.wanted.id);
    // For one occurrence, the fetched ETag is not trusted: someone else may have changed the rest of the series.
    const whole = name === prepared.wanted.id;
    if (resource && (etag || whole)) watch.noteWritten(name, etag ?? resource.etag);
    else if (!resource && whole) watch.noteDeleted(name);
    return prepared.result;
  }

  /** Gives undefined if an earlier attempt has landed. */
  async function prepare(prepared: PreparedWrite, signal: AbortSignal): Promise<ResourceChange | undefined> {
    const { wanted } = prepared;
    const { resource, found } = await fetchEvent(prepared);
    if (found && prepared.landed(found)) return undefined;
    const near = await watch.near(wanted);
    // Freshness is checked last. It then covers all that was just fetched, and is as close to the write as it can be.
    await watch.demandFresh(wanted);
    const data = prepared.edit(found, () =>
      occurrencesDuring(near, wanted, zone).filter(({ id, busy }) => busy && id !== wanted.id),
    );
    if (found && !resource?.etag) throw new Error('The server gives no ETag, so the event cannot be changed safely.');
    signal.throwIfAborted();
    return { name: resourceOf(wanted.id), data, etag: found && resource?.etag };
  }

  async function carryOut(prepared: PreparedWrite, signal: AbortSignal): Promise<object> {
    const change = await prepare(prepared, signal).catch((error) =>
      error instanceof WrittenDifferentlyError ? Promise.reject(error) : throwAsNotApplied(error),
    );
    const accepted = change && (await collection.write(change));
    const result = await readBack(prepared, accepted?.etag);
    if (result) return result;
    if (change?.etag && !accepted) throw new StaleError('Someone else has just changed that event.');
    throw new Error('Read back from the server, the event is not as it was approved. The user must check it.');
  }

  const tool = <Args>(prepareWrite: (args: Args, key: string) => PreparedWrite) => ({
    run: (args: Args, { idempotencyKey, signal }: CalendarWriteContext) =>
      carryOut(prepareWrite(args, idempotencyKey), signal),
    reconcile: (args: Args, { idempotencyKey }: CalendarWriteContext) => readBack(prepareWrite(args, idempotencyKey)),
  });
  return { create: tool(create), update: tool(update), cancel: tool(cancel) };
}

/** iCalendar cannot escape these characters, and XML cannot carry most of them. */
function refuseUnstorable({ title, start, end }: EventDetails): void {
  if (/(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\ufffe\uffff]/u.test(title))
    throw new Error('A calendar cannot hold control characters in a title. Leave them out.');
  if (Date.parse(start) % 1000 || Date.parse(end) % 1000)
    throw new Error('A calendar cannot hold fractions of a second. Give whole seconds.');
}
