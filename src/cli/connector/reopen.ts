import { InputError } from '../../../events/errors.ts';
import { subjectOf } from '../../../machines/guard/binding.ts';
import { writeOf } from '../../../machines/guard/write-rule.ts';
import type { Conversation } from '../../../snapshots/conversation.ts';
import { bindingNow } from '../../guard/gate.ts';
import { EXIT } from '../exit.ts';
import { print, printJson } from '../output.ts';

import type { Invocation } from './invocation.ts';

/** Opens a new request for a write that was refused or is done. The proxy never does that by itself. */
export async function reopen({ guarded, options, formatCommand, id }: Invocation): Promise<number> {
  const approval = await guarded.approval(id);
  if (!approval) throw new InputError(`${guarded.name} has no approval "${id}". Use the id in the refusal.`);
  const scope = JSON.parse(approval.scope);
  const { guard, connector } = await guarded.openUnderRootsOf(scope);
  const tool = connector.tools.find(({ name }) => name === approval.tool);
  // Once the binding has changed, calling the tool asks again by itself, unless the write is done.
  const needsReopening = (state: Conversation) => {
    const now = tool && bindingNow(state, { ...tool, gated: true }, approval.scope);
    const isDone = writeOf(state, subjectOf(approval)).value === 'done';
    return isDone || (now?.schema === approval.schema && now.dryRun === approval.dryRun);
  };
  if (!tool || !(await guarded.look(needsReopening, { approval: id })))
    throw new InputError(`${approval.tool} or its gate has changed since ${id}. Have the assistant call it again.`);
  const asked = await guard.agent.requestApproval(tool.name, scope);
  if (!asked.ok) throw new InputError(asked.message);
  const next = formatCommand('approvals', 'grant', asked.approval.id);
  if (options.json) printJson({ ...asked, next });
  else print(`Approval ${asked.approval.id} is ${asked.approval.state}, for the same call as ${id}.`, `Next: ${next}`);
  return EXIT.ok;
}
