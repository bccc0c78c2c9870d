import { EXIT } from '../exit.ts';
import { print, printJson, visible } from '../output.ts';

import type { Invocation } from './invocation.ts';
import { adviceLines, statusWithAdvice } from './status.ts';

export async function check(invocation: Invocation): Promise<number> {
  const { ok, probes } = await (await invocation.guarded.open()).guard.gate.check();
  // A check that could not be made is not recorded, so the status alone may still advise going live.
  const checkAgain = {
    missing: 'a passed check. Correct what failed',
    next: invocation.formatCommand('connector', 'check', invocation.guarded.name),
  };
  const after = { ...(await statusWithAdvice(invocation)), ...(!ok && checkAgain) };
  if (invocation.options.json) printJson({ ok, probes, ...after });
  else {
    print(...probes.map(({ name, passed, detail }) => visible(`${passed ? 'passed' : 'FAILED'}  ${name}: ${detail}`)));
    print(...adviceLines(after));
  }
  return ok ? EXIT.ok : EXIT.failed;
}
