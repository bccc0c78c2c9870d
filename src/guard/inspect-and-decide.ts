import type { Fact } from '../../events/event.ts';
import { readAgainText } from '../../machines/guard/freshness.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import type { ParsedCall } from './arguments.ts';
import { errorText, runToCompletion, staleFacts } from './attempt.ts';
import { openApprovalFor } from './decide.ts';
import { bindingNow } from './gate.ts';
import { type InspectionPlan, inspect, isInspected, planInspection } from './inspect.ts';
import { record } from './ledger.ts';
import type { Inspection } from './observe.ts';
import { type Refusal, refusal } from './refusal.ts';
import type { GuardParts } from './settings.ts';
import type { Tool } from './tool.ts';

/** A decision about a write or its request. It is first made with no inspection, and may be made several times. */
export type InspectedDecision<Answer> = {
  tool: Tool;
  parsed: ParsedCall;
  /** The id of a further approval that `decide` reads. */
  approval?: string;
  decide(
    state: Conversation,
    at: number,
    inspection?: Inspection,
  ): {
    facts: Fact[];
    answer(after: Conversation): Answer;
    /**
     * Whether the decision must wait for an inspection. With `if it can`, it stands when the inspection fails. A call
     * that is refused in any case leaves this out, and never reaches the service.
     */
    asksService?: 'always' | 'if it can';
  };
};

/** An inspection that was made for one open approval, or for none. */
type LastInspection = { approval?: string; inspection?: Inspection };

/** Makes a decision, and inspects the service first if that matters. Other calls go on while the service is asked. */
export async function inspectAndDecide<Answer>(
  { ledger, tools, settings }: GuardParts,
  { tool, parsed, approval, decide }: InspectedDecision<Answer>,
): Promise<Answer | Refusal> {
  type Next = { plan: InspectionPlan; approval?: string; optional: boolean };
  const needs = (state: Conversation) => ({ binding: bindingNow(state, tool, parsed.text), approval });
  let last: LastInspection | undefined;
  for (;;) {
    const step = await ledger.transact<{ answer: Answer } | Next>({
      needs,
      decide(state, at) {
        // An approval may open or end during an inspection, and then other reads have to be repeated.
        const open = openApprovalFor(state, needs(state).binding);
        const current = last?.approval === open?.id ? last : undefined;
        const { facts, answer, asksService } = decide(state, at, current?.inspection);
        const isSettled = current && (current.inspection || asksService === 'if it can');
        if (isSettled || !asksService || !(isInspected(tool) || open?.found))
          return { facts, answer: (after) => ({ answer: answer(after) }) };
        const plan = planInspection(state, at, open?.found);
        return { facts: [], answer: () => ({ plan, approval: open?.id, optional: asksService === 'if it can' }) };
      },
    });
    if ('answer' in step) return step.answer;

    const end = await runToCompletion(() =>
      inspect({ tool, parsed, tools, timeoutMs: settings.readTimeoutMs }, step.plan),
    );
    // `inspect` gave this value.
    last = { approval: step.approval, inspection: 'value' in end ? (end.value as Inspection) : undefined };
    if ('value' in end || step.optional) continue;

    const stale = staleFacts(parsed.call.resource, end);
    const code = stale.length > 0 ? 'stale_read' : 'tool_failed';
    const next = stale.length > 0 ? ` ${readAgainText(parsed.call)}` : '';
    const message = `${tool.name} was not made, because the check before it failed: ${errorText(end.error)}${next}`;
    await record(ledger, [{ type: 'input.refused', data: { tool: tool.name, code, message } }, ...stale]);
    return refusal(code, message);
  }
}
