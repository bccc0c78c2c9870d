import type { Command } from 'commander';
import { InputError } from '../../../events/errors.ts';
import type { ApprovalView } from '../../../snapshots/approvals.ts';
import type { DecisionResult } from '../../guard/decision.ts';
import type { Approver } from '../../guard/open-approver.ts';
import { alongsideLines } from '../../reports/earlier.ts';
import { approvalText } from '../approval-text.ts';
import { type ApprovalsOptions, personOf, withApprover } from '../approver.ts';
import { confirms } from '../confirm.ts';
import { EXIT } from '../exit.ts';
import { askAfterGrant } from '../go-live.ts';
import { print, printJson, visible } from '../output.ts';
import { painted } from '../screen.ts';

type DecideOptions = ApprovalsOptions & { applied?: boolean; notApplied?: boolean };

/** Runs grant, reject, revoke, resolve or fresh. The name of `command` says which. */
export default function decide(id: string, options: DecideOptions, command: Command): Promise<number> {
  const verb = command.name();
  if (verb === 'resolve' && !options.applied === !options.notApplied) {
    throw new InputError('Look at the service, then say what you found: give either --applied or --not-applied.');
  }
  return withApprover(options, false, async (approver) => {
    const pending = verb === 'grant' ? (await approver.pending()).find((approval) => approval.id === id) : undefined;
    if (pending && !(await mayGrantBoth(pending))) {
      console.error(`interlock: Nothing was decided. ${visible(id)} is still pending.`);
      return EXIT.failed;
    }
    const isAtTerminal = process.stdin.isTTY && process.stdout.isTTY && !options.json;
    const asksNext = pending?.dryRun && isAtTerminal && (await approver.stayForQuestion(id));
    const [decided, done] = await applyDecision(approver, verb, id, options);
    if (options.json) printJson(decided);
    // Show what was granted. The person may have got the id from the model, which may have described it wrongly.
    else if (decided.ok)
      print(...(pending ? [approvalText({ ...pending, state: 'granted' }, { expiry: false }), ''] : []), visible(done));
    if (!decided.ok) console.error(`interlock: ${visible(decided.message)}`);
    else if (asksNext) await askAfterGrant(approver, id, personOf(options));
    return decided.ok ? EXIT.ok : EXIT.usage;
  });
}

/** Warns before a grant of a call whose possible correction is granted too. At a terminal, it also asks. */
async function mayGrantBoth(approval: ApprovalView): Promise<boolean> {
  const granted = approval.alongside?.filter(({ state }) => state !== 'pending') ?? [];
  if (granted.length === 0) return true;
  console.error(painted(alongsideLines({ ...approval, alongside: granted })));
  return !process.stdin.isTTY || confirms('Grant this one too? [y/N] ');
}

async function applyDecision(
  approver: Approver,
  verb: string,
  id: string,
  options: DecideOptions,
): Promise<[DecisionResult, string]> {
  const decision = { by: personOf(options), reason: options.reason };
  const applied = !!options.applied;
  switch (verb) {
    case 'grant':
      return [await approver.grant(id, decision), `Granted ${id}.`];
    case 'reject':
      return [await approver.reject(id, decision), `Rejected ${id}.`];
    case 'revoke':
      return [await approver.revoke(id, decision), `Revoked ${id}.`];
    case 'resolve':
      return [
        await approver.resolve(id, { ...decision, applied }),
        `Resolved ${id} as ${applied ? 'applied' : 'not applied. Another attempt needs a new approval'}.`,
      ];
    default:
      return [await approver.markFresh(id, decision), `Marked ${id} as fresh.`];
  }
}
