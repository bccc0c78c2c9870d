import { setTimeout as sleep } from 'node:timers/promises';
import { isErasedScope } from '../../events/erased.ts';
import { scopeText } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import { utc } from '../../events/time.ts';
import { splitSubject } from '../../machines/guard/binding.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import type { FollowUp } from '../../snapshots/follow-ups.ts';
import { runWithin } from './attempt.ts';
import { bindingNow } from './gate.ts';
import { look, record } from './ledger.ts';
import type { GuardParts } from './settings.ts';

// A person resolves a write in any process, with none of the tool's code. A process that holds the tool finds that in
// the log, and calls the tool's `onApplied`.

const POLL_MS = 1000;

const hasListener = memoOf((tools: GuardParts['tools']) => [...tools.values()].some((tool) => tool.onApplied));
export const wantsFollowUps = ({ tools }: GuardParts): boolean => hasListener(tools);

/** Tells tools of their writes that were resolved as applied. It never throws: what fails stays in the log for later. */
export async function followUp(guard: GuardParts): Promise<void> {
  if (!wantsFollowUps(guard)) return;
  try {
    for (const { id } of await look(guard.ledger, (state) => state.followUps)) await tellTool(guard, id);
  } catch {
    // A broken store is reported by the next call that needs it.
  }
}

/** Follows up in the background, for a process that may get no further call. */
export async function followUpUntil(guard: GuardParts, until: AbortSignal): Promise<void> {
  while (wantsFollowUps(guard) && !until.aborted) {
    await followUp(guard);
    await sleep(POLL_MS, undefined, { ref: false });
  }
}

async function tellTool(guard: GuardParts, id: string): Promise<void> {
  const { ledger, settings } = guard;
  const entryIn = (state: Conversation) => state.followUps.find((each) => each.id === id);
  // The start is recorded first, so that of several processes only one tells the tool.
  const call = await ledger.transact({
    needs: (state) => ({ write: id, approval: entryIn(state)?.approval }),
    decide(state, at) {
      const entry = entryIn(state);
      const call = entry && isDue(entry, at, settings.writeTimeoutMs) ? callFor(guard, state, entry) : undefined;
      return { facts: call ? [{ type: 'follow_up.started', data: { id } }] : [], answer: () => call };
    },
  });
  if (!call) return;
  const end = await runWithin(settings.writeTimeoutMs, (abort) => call(abort.controller.signal));
  if ('value' in end) await record(ledger, [{ type: 'follow_up.finished', data: { id } }]);
}

/** A try may still be running until its time is up. After each one that fails, the pause is twice as long. */
const isDue = ({ tries, triedAt }: FollowUp, at: number, timeoutMs: number): boolean =>
  tries === 0 || at > triedAt + timeoutMs * 2 ** (tries - 1);

/** There is none while the tool is in dry run, or has another destination than the one that was approved. */
function callFor({ tools }: GuardParts, state: Conversation, { id, key, startedAt, approval = '' }: FollowUp) {
  const { tool: name, scope: args } = splitSubject(state.subjects.get(id) ?? '');
  const [tool, scope] = [tools.get(name), scopeText(args)];
  if (!tool?.onApplied || isErasedScope(scope)) return undefined;
  const { schema, dryRun } = bindingNow(state, tool, scope);
  if (dryRun || schema !== (state.approvals.get(approval)?.context.schema ?? schema)) return undefined;
  return (signal: AbortSignal) => tool.onApplied?.(args, { idempotencyKey: key, startedAt: utc(startedAt), signal });
}
