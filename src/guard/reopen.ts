import { isErasedScope } from '../../events/erased.ts';
import { gateOf, isBehindGate, isInDryRun } from '../../machines/guard/gate.ts';
import { unknownApproval } from './approver.ts';
import { decideRequest, factsOf, requestAgain } from './decide.ts';
import { type Ledger, look } from './ledger.ts';
import { type Refusal, refusal } from './refusal.ts';

/** `id` is that of the approval which is now open for the call. */
export type ReopenResult = { ok: true; id: string } | Refusal;

/**
 * Asks again for the call of an approval that has ended. It needs no tool code, so the new request has the old preview.
 * If the thing has changed since, the new approval is outdated before anything is written.
 */
export async function reopen(ledger: Ledger, id: string): Promise<ReopenResult> {
  const asked = await look(ledger, (state) => state.approvals.get(id)?.context, { approval: id });
  if (!asked) return unknownApproval(id);
  const { tool, schema, scope } = asked;
  if (isErasedScope(scope))
    return refusal(
      'invalid_scope',
      `The arguments of ${id} were erased. Have the assistant make the call again, and use the command in its refusal.`,
    );
  const dryRunNow = (state: Ledger['state']) =>
    (isBehindGate(gateOf(state), asked) && isInDryRun(gateOf(state), asked)) || undefined;

  return ledger.transact<ReopenResult>({
    needs: (state) => ({ approval: id, binding: { tool, schema, scope, dryRun: dryRunNow(state) } }),
    decide(state, at) {
      const dryRun = dryRunNow(state);
      const decided = decideRequest(state, { ...requestAgain(state, asked), dryRun, canWait: dryRun }, at);
      const { fact, refused } = decided;
      if (fact) return { facts: factsOf(decided), answer: () => ({ ok: true, id: fact.data.id }) };
      const { code, approval, rule } = refused.obstacle;
      if (code === 'approval_pending' && approval) return { facts: [], answer: () => ({ ok: true, id: approval }) };
      const why = rule ? `The rule "${rule.name}" denies it.` : 'What the assistant read for it has changed since.';
      return { facts: [], answer: () => refusal(code, `This call cannot be asked for again. ${why}`) };
    },
  });
}
