import { digest } from '../../../events/chain.ts';
import { messageOf } from '../../../events/errors.ts';
import { canonical } from '../../../events/json.ts';
import { afterUpdate, attendeesOnlyIn } from '../../domains/calendar-edit.ts';
import { conflictList } from '../../domains/calendar-results.ts';
import { isSeries } from '../../domains/calendar-series.ts';
import { spanOf } from '../../domains/calendar-times.ts';
import type { Interval } from '../../domains/time.ts';
import { NotAppliedError, type Preview, StaleError, type Tool } from '../../guard/tool.ts';
import { refuseConflict, refuseIfImpossible } from './checks.ts';
import { overlapsOf } from './clashes.ts';
import type { Connection } from './connection.ts';
import { editedFile, textOfFile } from './edits.ts';
import { noticesOf, reachedIn } from './notices.ts';
import { resourceOf } from './occurrences.ts';
import { type Attempt, hasLanded, idOf, readBack, UserMustCheckError } from './outcome.ts';
import { previewOf } from './preview.ts';
import { retriesOn } from './retries.ts';
import { roughSpanOf } from './rough-span.ts';
import { locate, type Situation, situationOf, type Write } from './situation.ts';

export type RunContext = Parameters<Tool['run']>[1];

const stateIn = ({ before, version, notifies }: Preview) => digest(canonical([before, version ?? '', notifies ?? []]));

function isPast({ target, resource }: Situation): boolean {
  if (!target || !resource) return false;
  return (isSeries(target) ? roughSpanOf(resource.data)[1] : Date.parse(target.span.end)) < Date.now();
}

/** For an error that came before the write was sent. Nothing has changed, so it is a clean failure. */
export const throwAsNotApplied = (error: unknown): never => {
  if (error instanceof StaleError || error instanceof UserMustCheckError) throw error;
  throw new NotAppliedError(messageOf(error));
};

export function calendarWrites(connection: Connection) {
  const { collection, watch, user } = connection;
  const retries = retriesOn(collection);
  /** For each call, the state of its event in its last preview. */
  const lastPreviewed = new Map<string, string>();
  /** For each call, the event that a retry has just found to differ from what was approved. */
  const miswritten = new Map<string, string>();
  /** By idempotency key, the attempts that have not been found on the server yet. */
  const attempts = new Map<string, Attempt>();

  /**
   * Refuses what the write would refuse, so that nobody is asked in vain. But a change since this call's last preview
   * is always shown: by it the guard knows what a write left, that its result has gone, or that an approval is outdated.
   */
  async function preview(write: Write): Promise<Preview> {
    const call = canonical(write);
    const attemptId = miswritten.get(call);
    miswritten.delete(call);
    const situation = await situationOf(write, connection, attemptId);
    const shown = retries.withDoubt(write, previewOf(situation, user));
    const state = stateIn(shown);
    const hasChanged = !!attemptId || (lastPreviewed.has(call) && lastPreviewed.get(call) !== state);
    if (!hasChanged) {
      const time = timeToHaveListed(situation);
      if (time) await watch.warnIfStale(time);
      check(situation);
    }
    lastPreviewed.set(call, state);
    return shown;
  }

  /** A whole series is answered by its own id, which names no time. */
  function timeToHaveListed({ write, found }: Situation): Interval | undefined {
    if (write.action !== 'respond') return spanOf(write.wanted, user.zone);
    return found && !isSeries(found) ? found.span : undefined;
  }

  function check(situation: Situation): void {
    refuseIfImpossible(situation, user);
    const { write, found, target } = situation;
    if (write.action === 'update' && found && target)
      watch.demandShown(found.id, attendeesOnlyIn(target, afterUpdate(target, write.wanted)));
  }

  async function run(write: Write, context: RunContext): Promise<object> {
    const key = context.idempotencyKey;
    const prepared = await prepare(write, context).catch(throwAsNotApplied);
    const accepted = prepared && (await collection.write(prepared.change));
    const result = await resultOf(write, key, accepted?.etag);
    if (!result && prepared?.change.etag && !accepted)
      throw new StaleError('Someone else has just changed that event.');
    if (!result) throw new UserMustCheckError('Read back from the server, the event is not as it was approved.');
    return prepared ? { ...result, ...(await conflictsNote(prepared.situation, prepared.change.name)) } : result;
  }

  /**
   * Names the events that share the write's time. The approver has allowed those of `allowed`. No server makes "still
   * free" a condition of a write, so someone else may have booked another meanwhile.
   */
  async function conflictsNote({ write, takesNewTime, conflicts: allowed }: Situation, name: string) {
    if (!takesNewTime || write.action === 'respond') return {};
    const now = await overlapsOf({ ...write.wanted, repeat: undefined }, connection).catch(() => undefined);
    const conflicts = now?.conflicts.filter(({ id }) => resourceOf(id) !== name) ?? allowed;
    const rivals = conflicts.filter(({ id }) => !allowed.some((each) => each.id === id));
    if (rivals.length > 0)
      return {
        warning: 'Someone else booked this time at the same moment. Tell the user.',
        ...conflictList(rivals, user.zone),
      };
    return conflicts.length > 0
      ? { warning: 'The user allowed this overlap.', ...conflictList(conflicts, user.zone) }
      : {};
  }

  /** Gives undefined if an earlier attempt has landed. */
  async function prepare(write: Write, { idempotencyKey: key, signal, preview: checked, byRule }: RunContext) {
    const id = idOf(write, key);
    const syncToken = await collection.syncToken();
    const situation = await situationOf(write, connection);
    const { target, resource } = write.action === 'create' ? await locate(id, false, connection) : situation;
    if (target && hasLanded(write, key, target, user)) {
      // An answer that is there already is not sent again, so nobody hears of this one.
      if (write.action === 'respond' && !attempts.has(key)) attempts.set(key, { notices: { concerned: [], told: [] } });
      return undefined;
    }

    // Freshness is checked after the events are fetched, so that it covers them too.
    const time = timeToHaveListed(situation);
    if (time) await watch.demandFresh(time);
    // The write is conditional on the file that was just fetched, so that file must hold what the guard last checked.
    if (checked && stateIn(checked) !== stateIn(retries.withDoubt(write, previewOf(situation, user))))
      throw new StaleError('Someone else has just changed that event.');
    check(situation);
    if (byRule || !checked) refuseConflict(situation, user);

    const file = editedFile(situation, user, key);
    // A server may tell nobody of an event that is past.
    const reachedBefore = isPast(situation) ? [] : reachedIn(target?.event.parent);
    const notices = { ...noticesOf(situation, file, user), reachedBefore };
    const change = { name: resourceOf(id), etag: target && resource?.etag, data: file && textOfFile(file) };
    signal.throwIfAborted();
    retries.noteSending(write, syncToken);
    attempts.set(key, { file, notices });
    return { change, situation };
  }

  async function resultOf(write: Write, key: string, etag?: string): Promise<object | undefined> {
    const attempt = attempts.get(key);
    const result = await readBack(write, key, connection, attempt && { ...attempt, etag });
    if (!result) return undefined;
    retries.noteLanded(write);
    attempts.delete(key);
    return result;
  }

  async function reconcile(write: Write, key: string): Promise<object | undefined> {
    const result = await resultOf(write, key).catch((error) => {
      if (!(error instanceof UserMustCheckError)) return undefined;
      // The write has changed the calendar, so the next preview must not refuse it as if someone else had.
      miswritten.set(canonical(write), idOf(write, key));
      throw error;
    });
    if (!result) await retries.noteNotFound(write, resourceOf(idOf(write, key)));
    return result;
  }

  return { preview, run, reconcile };
}
