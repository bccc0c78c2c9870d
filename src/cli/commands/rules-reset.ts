import { InputError } from '../../../events/errors.ts';
import { type ApprovalsOptions, personOf, withApprover } from '../approver.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, visible } from '../output.ts';

export default async function reset(name: string, options: ApprovalsOptions): Promise<number> {
  const result = await withApprover(options, false, (approver) => approver.resetRule(name, { by: personOf(options) }));
  if (!result.ok) throw new InputError(result.message);
  if (options.json) printJson({ ok: true, name });
  else print(visible(`The rule "${name}" is back at its start.`));
  return EXIT.ok;
}
