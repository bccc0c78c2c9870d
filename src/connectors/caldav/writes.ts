import { digest } from '../../../events/chain.ts';
import { messageOf } from '../../../events/errors.ts';
import { canonical } from '../../../events/json.ts';
import { clip, clipList } from '../../domains/bounds.ts';
import { afterUpdate, attendeesOnlyIn, type CalendarWrite, keptNote } from '../../domains/calendar-edit.ts';
import { localInterval } from '../../domains/time.ts';
import { NO_DEPENDENCIES } from '../../guard/inspect.ts';
import { NotAppliedError, type Preview, StaleError, type Tool } from '../../guard/tool.ts';
import { conflictList, inWords } from './agenda.ts';
import { refuseIfImpossible } from './checks.ts';
import type { Collection } from './collection.ts';
import { type Account, editedFile, matches, writeKeyOf } from './edits.ts';
import { type Occurrence, resourceOf } from './occurrences.ts';
import { previewOf } from './preview.ts';
import { retriesOn } from './retries.ts';
import { calendarReader, type Situation, takesNewTime } from './situation.ts';
import type { Watch } from './watch.ts';

type RunContext = Parameters<Tool['run']>[1];

const STATUS = { create: 'booked', update: 'updated', cancel: 'cancelled' };

/** A new event is named after its idempotency key, so that a second attempt cannot make a second event. */
const idOf = ({ action, wanted }: CalendarWrite, key: string) => (action === 'create' ? `${key}.ics` : wanted.id);

const stateIn = ({ before, version }: Preview) => digest(canonical([before, version ?? '']));

/** An attempt has landed, or may have, and yet the calendar is not as it was approved. The outcome stays unknown. */
class UserMustCheckError extends Error {
  constructor(problem: string) {
    super(`${problem} The user must check it.`);
  }
}

/** For an error that came before the write was sent. Nothing has changed, so it is a clean failure. */
export const throwAsNotApplied = (error: unknown): never => {
  if (error instanceof StaleError || error instanceof UserMustCheckError) throw error;
  throw new NotAppliedError(messageOf(error));
};

export function calendarWrites(collection: Collection, watch: Watch, account: Account) {
  const { zone } = account;
  const { eventWith, busyDuring, situationOf } = calendarReader(collection, watch, zone);
  const retries = retriesOn(collection);
  /** For each call, the state of its event in its last preview. */
  const lastPreviewed = new Map<string, string>();

  /**
   * Refuses what the write would refuse, so that nobody is asked in vain. But a change since this call's last preview
   * is always shown: by it the guard knows what a write left, that its result has gone, or that an approval is outdated.
   */
  async function preview(write: CalendarWrite): Promise<Preview> {
    const situation = await situationOf(write);
    const shown = describe(write, situation);
    const [call, state] = [canonical(write), stateIn(shown)];
    const hasChanged = lastPreviewed.has(call) && lastPreviewed.get(call) !== state;
    if (!hasChanged) {
      await watch.warnIfStale(write.wanted);
      check(write, situation);
    }
    lastPreviewed.set(call, state);
    return shown;
  }

  const describe = (write: CalendarWrite, { found }: Situation) =>
    retries.withDoubt(write, previewOf(write, found, account));

  function check(write: CalendarWrite, situation: Situation): void {
    refuseIfImpossible(write, situation, zone);
    const { found } = situation;
    if (write.action === 'update' && found)
      watch.demandShown(found.id, attendeesOnlyIn(found, afterUpdate(found, write.wanted)));
  }

  async function run(write: CalendarWrite, context: RunContext): Promise<object> {
    const key = context.idempotencyKey;
    const prepared = await prepare(write, context).catch(throwAsNotApplied);
    const accepted = prepared && (await collection.write(prepared.change));
    const result = await readBack(write, key, accepted?.etag);
    if (!result && prepared?.change.etag && !accepted)
      throw new StaleError('Someone else has just changed that event.');
    if (!result) throw new UserMustCheckError('Read back from the server, the event is not as it was approved.');

    // No server makes "still free" a condition of a write, so someone else may have taken the time meanwhile.
    const rivals = prepared?.takesNewTime ? await busyDuring(write.wanted, idOf(write, key)).catch(() => []) : [];
    const warning = 'Someone else booked this time at the same moment. Tell the user.';
    return rivals.length > 0 ? { ...result, warning, ...conflictList(rivals, zone) } : result;
  }

  /** Gives undefined if an earlier attempt has landed. */
  async function prepare(write: CalendarWrite, { idempotencyKey: key, signal, preview: checked }: RunContext) {
    const id = idOf(write, key);
    const syncToken = await collection.syncToken();
    const situation = await situationOf(write);
    const { found, resource } = write.action === 'create' ? await eventWith(id) : situation;
    if (found && hasLanded(write, key, found)) return undefined;

    // Freshness is checked after the events are fetched, so that it covers them too.
    await watch.demandFresh(write.wanted);
    // The write is conditional on the file that was just fetched, so that file must hold what the guard last checked.
    if (checked && stateIn(checked) !== stateIn(describe(write, situation)))
      throw new StaleError('Someone else has just changed that event.');
    check(write, situation);

    const change = { name: resourceOf(id), etag: found && resource?.etag };
    const data = editedFile(write, found, { ...account, key });
    signal.throwIfAborted();
    retries.noteSending(write, syncToken);
    return { change: { ...change, data }, takesNewTime: takesNewTime(write, found) };
  }

  function hasLanded({ action, wanted }: CalendarWrite, key: string, found?: Occurrence): boolean {
    if (action === 'cancel') return !found;
    if (!found || (action === 'update' && writeKeyOf(found) !== key)) return false;
    if (matches(found, wanted)) return true;
    const attendees = clip(found.attendees.join(', ')) || 'nobody';
    throw new UserMustCheckError(
      `The event was written, but differs from what was approved: it is ${inWords(found, zone)}, with ${attendees}.`,
    );
  }

  /** The result, if the server holds what was approved. `etag` is the one that our own write was answered with. */
  async function readBack(write: CalendarWrite, key: string, etag?: string): Promise<object | undefined> {
    const { action, wanted } = write;
    const id = idOf(write, key);
    const { resource, found } = await eventWith(id);
    if (!hasLanded(write, key, found)) return undefined;
    retries.noteLanded(write);
    const name = resourceOf(id);
    // For one occurrence, the fetched ETag is not trusted: someone else may have changed the rest of the series.
    const whole = name === id;
    if (resource && (etag || whole)) watch.noteWritten(name, etag ?? resource.etag);
    else if (!resource && whole) watch.noteDeleted(name);

    const result = { id, status: STATUS[action] };
    if (!found) return result;
    const kept = action === 'update' ? attendeesOnlyIn(found, wanted) : [];
    watch.noteShown(id, [...wanted.attendees, ...clipList(kept)]);
    return { ...result, ...localInterval(wanted, zone), ...keptNote(kept) };
  }

  async function reconcile(write: CalendarWrite, key: string): Promise<object | undefined> {
    const result = await readBack(write, key).catch((error) => {
      if (!(error instanceof UserMustCheckError)) return undefined;
      // The write has changed the calendar, so the next preview must not refuse it as if someone else had.
      lastPreviewed.set(canonical(write), 'written differently');
      throw error;
    });
    if (!result) await retries.noteNotFound(write, resourceOf(idOf(write, key)));
    return result;
  }

  /** The connector notices stale lists by itself, so there is no read for the guard to repeat. */
  return <Args>(writeOf: (args: Args) => CalendarWrite) => ({
    dependsOn: NO_DEPENDENCIES,
    preview: (args: Args) => preview(writeOf(args)),
    run: (args: Args, context: RunContext) => run(writeOf(args), context),
    reconcile: (args: Args, { idempotencyKey }: RunContext) => reconcile(writeOf(args), idempotencyKey),
  });
}
