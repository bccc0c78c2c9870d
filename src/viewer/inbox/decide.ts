import { z } from 'zod';
import { messageOf } from '../../../events/errors.ts';
import type { DecisionResult } from '../../guard/decision.ts';
import type { Approver } from '../../guard/open-approver.ts';
import { parseScope } from '../../guard/parse-scope.ts';
import { refusal } from '../../guard/refusal.ts';
import type { ReopenResult } from '../../guard/reopen.ts';

const about = z.strictObject({ id: z.string(), reason: z.string().optional() });

/** What the page posts. For the last two, `id` is the name of a connector. */
export const choice = z.discriminatedUnion('verb', [
  about.extend({ verb: z.enum(['grant', 'reject', 'revoke', 'applied', 'not-applied', 'stay', 'reopen']) }),
  // The scope comes as text, so that a number which JSON would round can be refused.
  about.extend({ verb: z.literal('amend'), scope: z.string() }),
  about.extend({ verb: z.literal('go-live'), forMs: z.number(), send: z.boolean() }),
  about.extend({ verb: z.enum(['disable', 'reset']) }),
  about.extend({ verb: z.literal('enable'), tool: z.string(), forMs: z.number() }),
]);
export type Choice = z.infer<typeof choice>;
export type ChoiceResult = DecisionResult | ReopenResult;

/** Hands a choice to the approver that the command line uses too. */
export async function decide(approver: Approver, by: string, chosen: Choice): Promise<ChoiceResult> {
  const { id, reason } = chosen;
  switch (chosen.verb) {
    case 'grant':
      await approver.stayForQuestion(id);
      return approver.grant(id, { by, reason });
    case 'amend':
      return amend(approver, by, chosen);
    case 'applied':
    case 'not-applied':
      return approver.resolve(id, { by, reason, applied: chosen.verb === 'applied' });
    case 'go-live':
      return approver.goLive(id, { by, forMs: chosen.forMs, send: chosen.send });
    case 'stay':
      return approver.stayInDryRun(id, { by });
    case 'reopen':
      return approver.reopen(id);
    case 'enable':
      return approver.enableTool(id, { by, tool: chosen.tool, forMs: chosen.forMs });
    default:
      return approver[chosen.verb](id, { by, reason });
  }
}

function amend(approver: Approver, by: string, { id, reason, scope: text }: Choice & { verb: 'amend' }) {
  let scope: object;
  try {
    scope = parseScope(text);
  } catch (error) {
    return refusal('invalid_scope', `Nothing was decided: ${messageOf(error)}.`);
  }
  return approver.amend(id, { by, reason, scope });
}
