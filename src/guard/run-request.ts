import type { Fact } from '../../events/event.ts';
import { subjectOf } from '../../machines/guard/binding.ts';
import { askingRule, denyingRule, wholeBefore } from '../../machines/rules/verdict.ts';
import { type ApprovalSummary, summaryOf } from '../../snapshots/approvals.ts';
import { fieldOrderOf, type ParsedCall } from './arguments.ts';
import { decideLateGrant, decideOutdated, decideRequest, factsOf, openApprovalFor, refusedRequest } from './decide.ts';
import { bindingNow } from './gate.ts';
import { readsBefore } from './inspect.ts';
import { inspectAndDecide } from './inspect-and-decide.ts';
import { type Refusal, refusal, refusalBy } from './refusal.ts';
import type { GuardParts } from './settings.ts';
import { needsApproval, type Tool } from './tool.ts';

export type RequestResult = { ok: true; approval: ApprovalSummary; message?: string } | Refusal;

export const needsNoApproval = ({ name }: Tool): Refusal =>
  refusal('invalid_scope', `${name} needs no approval. Call it directly.`);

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
      const write = { subject: subjectOf(binding), at, before: wholeBefore(preview) };
      const asksService = readsBefore(state, tool) ? 'always' : undefined;
      if (!needsApproval(tool) && !askingRule(state, write) && !denyingRule(state, write)) {
        const { code, message } = needsNoApproval(tool);
        const facts: Fact[] = [{ type: 'input.refused', data: { tool: tool.name, code, message } }];
        return { facts, asksService, answer: () => refusal(code, message) };
      }
      const outdated = decideOutdated(state, openApprovalFor(state, binding)?.id, found, at);
      if (outdated.length > 0) return { facts: outdated, answer: () => 'outdated' };

      const { schema, dryRun } = binding;
      const request = {
        tool: tool.name,
        scope: parsed.call.args,
        ttlMs: guard.settings.approvalTtlMs,
        schema,
        dryRun,
        fieldOrder: fieldOrderOf(tool),
        preview,
        found,
        seen: found && seen,
        canWait: dryRun,
      };
      const decision = decideRequest(state, request, at);
      const { fact, refused } = decision;
      if (refused && refused.obstacle.code !== 'approval_pending')
        return { facts: [refusedRequest(request, refused)], asksService, answer: () => refusalBy(refused.obstacle) };
      const granted = refused ? decideLateGrant(state, refused.obstacle.approval ?? '', at) : decision.granted;
      return {
        facts: factsOf({ fact, granted }),
        asksService: fact || granted ? 'always' : 'if it can',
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
