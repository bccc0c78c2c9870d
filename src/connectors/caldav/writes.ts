import { messageOf } from '../../../events/errors.ts';
import { clip } from '../../domains/bounds.ts';
import { localInterval, sameInterval } from '../../domains/time.ts';
import { NotAppliedError, StaleError } from '../../guard/tool.ts';
import { during, inWords } from './agenda.ts';
import type { Change, Collection, Resource } from './collection.ts';
import { cancelled, created, matches, sameTitle, updated, writtenUnder } from './edits.ts';
import { type Details, type Occurrence, occurrenceWith, resourceOf } from './occurrences.ts';
import type { Watch } from './watch.ts';

type Known = Details & { id: string };
type Context = { idempotencyKey: string; signal: AbortSignal };

/** What sets one kind of write apart. `found` is the event with its id, as the server has it now. */
type PreparedWrite = {
  wanted: Known;
  result: object;
  landed(found: Occurrence | undefined): boolean;
  /** The new content of the resource, or undefined to delete it. Throws to refuse. */
  edit(found: Occurrence | undefined, others: () => Occurrence[]): string | undefined;
};

/** Until a write is sent, whatever goes wrong has changed nothing. */
export const unsent = (error: unknown): never => {
  throw error instanceof StaleError ? error : new NotAppliedError(messageOf(error));
};

class Differs extends Error {}

export function calendarWrites(collection: Collection, watch: Watch, zone: string, organizer?: string) {
  const holds = (wanted: Known, key: string, ours: (found: Occurrence) => boolean) => (found?: Occurrence) => {
    if (!found || !(ours(found) || writtenUnder(key, found))) return false;
    if (matches(found, wanted)) return true;
    const attendees = clip(found.attendees.join(', ')) || 'nobody';
    throw new Differs(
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

  function create(details: Details, key: string): PreparedWrite {
    const wanted = { ...details, id: `${key}.ics` };
    return {
      wanted,
      result: { id: wanted.id, status: 'booked', ...localInterval(wanted, zone) },
      landed: holds(wanted, key, () => true),
      edit(_, others) {
        refuseUnstorable(wanted);
        refuseOverlap(others());
        return created(wanted, { key, zone, organizer });
      },
    };
  }

  const update = (wanted: Known, key: string): PreparedWrite => ({
    wanted,
    result: { id: wanted.id, status: 'updated', ...localInterval(wanted, zone) },
    landed: holds(wanted, key, () => false),
    edit(current, others) {
      const found = booked(wanted.id, current);
      const moves = !sameInterval(found, wanted);
      // An id tells the approver nothing, so they know the event by the title or the time that it keeps.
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

  const cancel = (wanted: Known): PreparedWrite => ({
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

  async function look({ wanted: { id } }: PreparedWrite): Promise<{ resource?: Resource; found?: Occurrence }> {
    const resource = await collection.get(resourceOf(id));
    return { resource, found: occurrenceWith(id, resource, zone) };
  }

  /** The result, if the server holds what was approved. `etag` is the one that our own write was answered with. */
  async function readBack(plan: PreparedWrite, etag?: string): Promise<object | undefined> {
    const { resource, found } = await look(plan);
    if (!plan.landed(found)) return undefined;
    const name = resourceOf(plan.wanted.id);
    // One occurrence says nothing of the rest of its series, which someone else may have changed.
    const whole = name === plan.wanted.id;
    if (resource && (etag || whole)) watch.noteWritten(name, etag ?? resource.etag);
    else if (!resource && whole) watch.noteDeleted(name);
    return plan.result;
  }

  /** Gives undefined if an earlier attempt has landed. */
  async function prepare(plan: PreparedWrite, signal: AbortSignal): Promise<Change | undefined> {
    const { wanted } = plan;
    const { resource, found } = await look(plan);
    if (found && plan.landed(found)) return undefined;
    const near = await watch.near(wanted);
    // Asked last, so that it vouches for all that was just fetched, and as close to the write as can be.
    await watch.demandFresh(wanted);
    const data = plan.edit(found, () => during(near, wanted, zone).filter(({ id, busy }) => busy && id !== wanted.id));
    if (found && !resource?.etag) throw new Error('The server gives no ETag, so the event cannot be changed safely.');
    signal.throwIfAborted();
    return { name: resourceOf(wanted.id), data, etag: found && resource?.etag };
  }

  async function carryOut(plan: PreparedWrite, signal: AbortSignal): Promise<object> {
    const change = await prepare(plan, signal).catch((error) =>
      error instanceof Differs ? Promise.reject(error) : unsent(error),
    );
    const accepted = change && (await collection.write(change));
    const result = await readBack(plan, accepted?.etag);
    if (result) return result;
    if (change?.etag && !accepted) throw new StaleError('Someone else has just changed that event.');
    throw new Error('Read back from the server, the event is not as it was approved. The user must check it.');
  }

  const tool = <Args>(plan: (args: Args, key: string) => PreparedWrite) => ({
    run: (args: Args, { idempotencyKey, signal }: Context) => carryOut(plan(args, idempotencyKey), signal),
    reconcile: (args: Args, { idempotencyKey }: Context) => readBack(plan(args, idempotencyKey)),
  });
  return { create: tool(create), update: tool(update), cancel: tool(cancel) };
}

/** iCalendar cannot escape these characters, and XML cannot carry most of them. */
function refuseUnstorable({ title, start, end }: Details): void {
  if (/(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\ufffe\uffff]/u.test(title))
    throw new Error('A calendar cannot hold control characters in a title. Leave them out.');
  if (Date.parse(start) % 1000 || Date.parse(end) % 1000)
    throw new Error('A calendar cannot hold fractions of a second. Give whole seconds.');
}
