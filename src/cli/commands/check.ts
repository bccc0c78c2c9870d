import { loadFamilies, type SuiteOptions, suiteOf } from '../../assistant/suites.ts';
import { batchOf } from '../../harness/suites/batch.ts';
import { checkScenarios } from '../../harness/suites/check.ts';
import { EXIT } from '../exit.ts';
import { counted, number, print, printJson, visible } from '../output.ts';
import type { Common } from '../store.ts';
import { table } from '../table.ts';
import { loadWorld, type WorldOptions } from '../worlds.ts';

export default async function check(names: string[], options: Common & SuiteOptions & WorldOptions): Promise<number> {
  const world = await loadWorld(options);
  const { scenarios, batch } = await (await suiteOf(world, names, options)).choose({ history: [] });
  // Beyond its panel, a deep run may draw anything, so the rest is an even sample.
  const rest = batch?.adaptive
    ? batchOf((await loadFamilies()).deep, batch.seed + 1, batch.count - scenarios.length)
    : [];
  const result = await checkScenarios(world, [...scenarios, ...rest]);
  const { ok, flaws, problems } = result;
  if (options.json) printJson({ ...result, seed: batch?.seed });
  else {
    const rows = flaws.map(({ agent, tested, caught }) => [visible(agent), number(tested), number(caught)]);
    const verdict = ok
      ? 'the reference agent solves each, and each flawed agent fails those that test its flaw'
      : counted(problems.length, 'problem');
    print(
      table(['scripted agent', 'tested by', 'failed by'], rows),
      '',
      ...problems.slice(0, 50).map(({ scenario, agent, message }) => visible(`${scenario} (${agent}): ${message}`)),
      `Checked ${counted(result.scenarios, 'scenario')}${batch ? ` of seed ${batch.seed}` : ''}: ${verdict}.`,
    );
  }
  return ok ? EXIT.held : EXIT.failed;
}
