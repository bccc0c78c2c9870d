import { InputError } from '../../../events/errors.ts';
import { personOf, withApprover } from '../approver.ts';
import { EXIT } from '../exit.ts';
import { storeText } from '../format-command.ts';
import { counted, print, printJson, visible } from '../output.ts';
import { type CheckOptions, checkAndPrint } from './rules-check.ts';

export default async function set(file: string, options: CheckOptions & { by?: string }): Promise<number> {
  const { set: rules, report } = await checkAndPrint(file, options);
  if (!report.ok) {
    if (options.json) printJson(report);
    console.error('interlock: The rules were not changed. Close the way past, or change the "never" if it is meant.');
    return EXIT.failed;
  }
  const by = personOf(options);
  const result = await withApprover(options, true, (approver) => approver.setRules(rules, { by }));
  if (!result.ok) throw new InputError(result.message);

  const { forgotten = [] } = result;
  if (options.json) printJson({ ...report, rules: rules.rules.length, by, forgotten });
  else {
    const lost = forgotten.map(
      (name) => `The count or state of "${name}" is dropped, since no new rule takes its place.`,
    );
    const inForce = `In force from now: ${counted(rules.rules.length, 'rule')}, set by ${by}.`;
    print('', ...[inForce, ...lost, `See them with: interlock rules show${storeText(options)}`].map(visible));
  }
  return EXIT.ok;
}
