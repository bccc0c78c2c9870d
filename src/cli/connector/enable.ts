import { InputError } from '../../../events/errors.ts';
import { noSuchWrite } from '../../connectors/gate.ts';
import { when } from '../../reports/scope.ts';
import { personOf } from '../approver.ts';
import { confirms } from '../confirm.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, visible } from '../output.ts';

import { type Invocation, toolsOf } from './invocation.ts';
import { adviceLines, statusWithAdvice } from './status.ts';

export async function enable(invocation: Invocation): Promise<number> {
  const { guarded, options } = invocation;
  const { gate } = (await guarded.open()).guard;
  const [tools, forMs = 0] = [toolsOf(options), options.for];
  const before = await statusWithAdvice(invocation);
  const writes = before.tools.map(({ name }) => name);
  const unknownName = tools.find((name) => !writes.includes(name));
  if (unknownName !== undefined) throw new InputError(noSuchWrite(unknownName, writes));
  const ready = tools.every((name) =>
    before.tools.some((tool) => tool.name === name && tool.rehearsed && tool.checked),
  );
  const scope = visible(
    `${tools.join(', ')} of ${guarded.name} until ${when(new Date(Date.now() + forMs).toISOString())}`,
  );
  const refuse = (code: string, message: string, next = { missing: before.missing, next: before.next }) => {
    if (options.json) printJson({ ok: false, code, message, ...next });
    console.error([`interlock: ${visible(message)}`, ...adviceLines(next)].join('\n'));
    return EXIT.failed;
  };

  if (!options.yes && (!ready || !(await confirms(`Send approved writes for real: ${scope}? [y/N] `)))) {
    if (!ready) return refuse('illegal_transition', 'The gate stays as it is.');
    const message = "The gate stays as it is without a person's yes. Answer at a terminal, or add --yes.";
    return refuse('illegal_transition', message, { missing: null, next: null });
  }
  const decided = await gate.enable({ tools, forMs, by: personOf(options), add: options.add });
  if (!decided.ok && decided.code !== 'illegal_transition') throw new InputError(decided.message);
  if (!decided.ok) return refuse(decided.code, decided.message);
  if (options.json) printJson({ ok: true, ...(await statusWithAdvice(invocation)) });
  else print(`Live: ${scope}. Each write still needs its approval.`);
  return EXIT.ok;
}
