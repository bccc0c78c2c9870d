import { type ApprovalSummary, summaryOf } from '../../snapshots/approvals.ts';
import type { ParsedCall } from './arguments.ts';
import { decideOutdated, decideRequest, factsOf, openApprovalFor } from './decide.ts';
import { bindingNow } from './gate.ts';
import { inspectAndDecide } from './inspect-and-decide.ts';
import { type Refusal, refusal } from './refusal.ts';
import type { GuardParts } from './settings.ts';
import type { Tool } from './tool.ts';

export type RequestResult = { ok: true; approval: ApprovalSummary } | Refusal;

/**
 * Opens a request for approval. Asking again while one is pending or granted gives that same approval, unless it is
 * outdated. `seen` is the position in the log up to which the caller has seen results.
 */
export async function runRequest(
  guard: GuardParts,
  tool: Tool,
  parsed: ParsedCall,
  seen?: number,
): Promise<RequestResult> {
  const result = await inspectAndDecide<RequestResult | 'outdated'>(guard, {
    tool,
    parsed,
    decide(state, at, inspection) {
      seen ??= state.seq;
      const { found, preview } = inspection ?? {};
      const binding = bindingNow(state, tool, parsed.text);
      const outdated = decideOutdated(state, openApprovalFor(state, binding)?.id, found, at);
      if (outdated.length > 0) return { facts: outdated, answer: () => 'outdated' };

      const { schema, dryRun } = binding;
      const request = { tool: tool.name, scope: parsed.call.args, ttlMs: guard.settings.approvalTtlMs, schema, dryRun };
      const decision = decideRequest(state, { ...request, preview, found, seen: found && seen }, at);
      const { fact, refused } = decision;
      if (refused && refused.obstacle.code !== 'approval_pending') {
        const { code, message } = refused.obstacle;
        return {
          facts: [{ type: 'input.refused', data: { tool: tool.name, code, message } }],
          answer: () => refusal(code, message),
        };
      }
      return {
        facts: factsOf(decision),
        asksService: fact ? 'always' : 'if it can',
        answer(after) {
          const approval = after.approvals.get(fact?.data.id ?? refused?.obstacle.approval ?? '');
          if (!approval) throw new Error('A request left no approval.');
          return { ok: true, approval: summaryOf(approval) };
        },
      };
    },
  });
  return result === 'outdated' ? runRequest(guard, tool, parsed, seen) : result;
}
