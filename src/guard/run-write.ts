import { StoreError } from '../../events/errors.ts';
import type { WriteCall } from '../../events/guard-events.ts';
import { type Approval, isAmended } from '../../machines/guard/approval.ts';
import { subjectOf } from '../../machines/guard/binding.ts';
import { approvalFor } from '../../machines/guard/request.ts';
import { writeOf } from '../../machines/guard/write-rule.ts';
import { askingRule, wholeBefore } from '../../machines/rules/verdict.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { fieldOrderOf } from './arguments.ts';
import { decideWrite, factsOf, uniqueKey, type WriteDecision } from './decide.ts';
import { followUp, wantsFollowUps } from './follow-ups.ts';
import { bindingNow } from './gate.ts';
import { hasLiveApproval } from './held-call.ts';
import { readsBefore } from './inspect.ts';
import { inspectAndDecide } from './inspect-and-decide.ts';
import { look } from './ledger.ts';
import { cancelled, type Result } from './refusal.ts';
import { runAmended } from './run-amended.ts';
import { reconcile, runTool, type StartedWrite } from './run-tool.ts';
import type { GuardParts } from './settings.ts';
import { needsApproval } from './tool.ts';
import type { WantedWrite } from './wanted-write.ts';
import { answerDone, answerNotStarted, answerRehearsed } from './write-answers.ts';

/** The store failed after a write's tool had run. After any other `StoreError`, that call has sent nothing. */
export class OutcomeNotStoredError extends StoreError {}

/** Checks a write, records its intent, runs its tool, and records the outcome. */
export async function runWrite(guard: GuardParts, wanted: WantedWrite): Promise<Result> {
  const { ledger, settings } = guard;
  const { tool, parsed } = wanted;
  const { approvalTtlMs: ttlMs, writeTimeoutMs: timeoutMs, maxPending } = settings;
  const subject = subjectOf({ tool: tool.name, scope: parsed.text });
  const fieldOrder = fieldOrderOf(tool);
  let { seen } = wanted;

  if (wantsFollowUps(guard)) {
    // A read that finishes during the follow-up must not count as seen.
    seen ??= await look(ledger, (state) => state.seq);
    await followUp(guard);
  }

  let wasUnknown = false;
  if (tool.reconcile) {
    const unknown = await look(ledger, (state) => {
      seen ??= state.seq;
      const write = state.unsettled.has(subject) ? writeOf(state, subject) : undefined;
      return write?.value === 'unknown' ? write : undefined;
    });
    const found = unknown && (await reconcile(guard, wanted, unknown, timeoutMs));
    if (found) return found;
    wasUnknown = unknown !== undefined;
  }

  const started = await inspectAndDecide<Result | StartedWrite | { original: Approval } | 'ask again'>(guard, {
    tool,
    parsed,
    approval: wanted.awaited,
    decide(state, at, inspection) {
      if (wanted.signal?.aborted) return { facts: [], answer: cancelled };
      const binding = bindingNow(state, tool, parsed.text);
      const waitsForPreview = readsBefore(state, tool);
      const before = waitsForPreview ? wholeBefore(inspection?.preview) : undefined;
      const mustAsk = needsApproval(tool) || askingRule(state, { subject, at, before }) !== undefined;
      // The machines would refuse the call as it is. Its caller is given the changed call's result instead.
      const original = state.approvals.get(approvalFor(state, binding) ?? '');
      if (original && isAmended(original) && (mustAsk || isEditUnderWay(state, original, wanted))) {
        const asksService = waitsForPreview && !needsApproval(tool) ? 'always' : undefined;
        return { facts: [], asksService, answer: () => ({ original }) };
      }
      // Calls that waited together share one rehearsal, as they would share one write.
      const awaited = state.approvals.get(wanted.awaited ?? '');
      if (awaited?.value === 'used' && awaited.context.dryRun && !hasLiveApproval(state, binding, awaited.context.id))
        return { facts: [], answer: () => answerRehearsed(tool.name) };
      seen ??= state.seq;
      const { schema, dryRun } = binding;
      const write = writeOf(state, subject);
      const call: WriteCall = {
        tool: tool.name,
        args: parsed.call.args,
        resource: parsed.call.resource,
        range: parsed.call.range,
        needsApproval: mustAsk,
        keyed: tool.keyed === true,
        gated: tool.gated ? true : undefined,
        timeoutMs,
        schema,
        dryRun,
        seen,
        overtaken: (wasUnknown && write.value !== 'unknown') || undefined,
        onCall: wanted.onCall && mustAsk ? { ttlMs, maxPending } : undefined,
        doneForMs: write.value === 'done' && mustAsk ? settings.doneForMs : undefined,
        found: inspection?.found,
        before,
      };
      const newKey = settings.uniqueKeys && uniqueKey(state, subject, at);
      const decision = decideWrite(state, call, at, { preview: inspection?.preview, fieldOrder, ttlMs, newKey });
      const { fact } = decision;
      const { untold } = wanted;
      const isDone = decision.refused?.obstacle.code === 'already_done';
      if (untold && isDone) return { facts: [], asksService: 'if it can', answer: () => untold };
      // Another call has made the write that this one waited for. However long ago that was, this one is no new wish.
      if (!isDone && awaited?.value === 'used' && write.value === 'done')
        return { facts: [], answer: () => answerDone(tool.name, write) };
      return {
        facts: factsOf(decision),
        asksService: whetherToAskService(decision, waitsForPreview),
        answer(after) {
          if (fact?.type === 'write.started') return { intent: fact.data, attempt: after.seq, inspection };
          return call.onCall && decision.refused?.obstacle.withdraws
            ? 'ask again'
            : answerNotStarted(after, call, decision);
        },
      };
    },
  });
  if (started === 'ask again') return runWrite(guard, { ...wanted, seen });
  if ('original' in started) return runAmended(guard, { ...wanted, seen }, started.original, runWrite);
  if (!('intent' in started)) return started;
  return runTool(guard, wanted, started).catch((error) => {
    throw error instanceof StoreError ? new OutcomeNotStoredError(error.message, { cause: error }) : error;
  });
}

/**
 * A write that no rule asks about any longer needs no approval, so no new request could ever lift an edit of it. There
 * an edit holds only for the call that waited for it, and until the changed call's approval has ended.
 */
function isEditUnderWay(state: Conversation, { value, context }: Approval, { awaited, untold }: WantedWrite): boolean {
  if (value === 'amended' || awaited !== undefined || untold !== undefined) return true;
  return state.live.all().some((each) => each.context.amends?.id === context.id);
}

function whetherToAskService(
  { fact, refused }: WriteDecision,
  waitsForPreview: boolean,
): 'always' | 'if it can' | undefined {
  if (!refused) return 'always';
  // Until the service has been asked, an approval that was given with a preview does not hold.
  if (refused.obstacle.outdates) return 'always';
  if (!fact || refused.obstacle.code === 'already_done') return 'if it can';
  return waitsForPreview ? 'always' : undefined;
}
