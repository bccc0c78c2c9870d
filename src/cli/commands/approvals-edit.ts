import { InputError, messageOf } from '../../../events/errors.ts';
import { parseScope } from '../../guard/parse-scope.ts';
import { approvalText } from '../approval-text.ts';
import { type ApprovalsOptions, personOf, withApprover } from '../approver.ts';
import { amendAndReport, editScope } from '../edit-scope.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, visible } from '../output.ts';

export default function edit(id: string, options: ApprovalsOptions & { scope?: string }): Promise<number> {
  return withApprover(options, false, async (approver) => {
    const pendingWith = async (wanted?: string) => (await approver.pending()).find((each) => each.id === wanted);
    const approval = await pendingWith(id);
    if (!approval)
      throw new InputError(`No approval "${id}" is pending. "interlock approvals list" shows those that are.`);
    const scope = options.scope === undefined ? editScope(approval) : givenScope(options.scope);
    if (!scope) throw new InputError(`The scope was not changed, so nothing was decided. ${id} is still pending.`);

    const outcome = await amendAndReport(approver, id, { by: personOf(options), reason: options.reason, scope });
    if (options.json) printJson(outcome);
    else if (outcome.ok) {
      const next = await pendingWith(outcome.next);
      print(...(next ? [approvalText(next), ''] : []), visible(outcome.message));
    }
    if (!outcome.ok) console.error(`interlock: ${visible(outcome.message)}`);
    return outcome.ok ? EXIT.ok : EXIT.usage;
  });
}

function givenScope(text: string): object {
  try {
    return parseScope(text);
  } catch (error) {
    throw new InputError(`Nothing was decided, because --scope cannot be read: ${messageOf(error)}.`);
  }
}
