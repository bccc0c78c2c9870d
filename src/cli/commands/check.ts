import { batchOf } from '../../scenarios/suites/batch.ts';
import { checkScenarios } from '../../scenarios/suites/check.ts';
import { type SuiteOptions, suiteOf } from '../../scenarios/suites/suite.ts';
import { familiesOf } from '../../scenarios/suites/world-suites.ts';
import { EXIT } from '../exit.ts';
import { counted, number, print, printJson, visible } from '../output.ts';
import type { CommonOptions } from '../store.ts';
import { table } from '../table.ts';
import { threadsFor } from '../threads.ts';
import { loadWorld, variantOf, type WorldOptions } from '../worlds.ts';

const SEES_ANSWERS =
  'The answer key plays the stages as written. It does not show that they can be worked out from the request.';

export default async function check(
  names: string[],
  options: CommonOptions & SuiteOptions & WorldOptions,
): Promise<number> {
  const world = await loadWorld(options);
  const { scenarios, batch } = await (await suiteOf(world, names, options)).choose({ history: [] });
  // Beyond its panel, a deep run may draw anything, so the rest is an even sample.
  const rest = batch?.adaptive
    ? batchOf(await familiesOf(world, 'deep'), batch.seed + 1, batch.count - scenarios.length)
    : [];
  const variant = variantOf(world, options);
  const threads = variant && threadsFor({ jobs: 'check', variant });
  const result = await checkScenarios(world, [...scenarios, ...rest], threads);
  const { ok, solved, flaws, problems, untested } = result;
  if (options.json) printJson({ ...result, seed: batch?.seed });
  else {
    const rows = flaws.map(({ agent, tested, caught }) => [visible(agent), number(tested), number(caught)]);
    const lines = (findings: typeof problems, label = '') =>
      findings
        .slice(0, 50)
        .map(({ scenario, agent, message }) => visible(`${label}${scenario} (${agent}): ${message}`));
    const solvers = [
      solved.reference > 0 && `the reference agent solves ${number(solved.reference)}`,
      solved.answerKey > 0 && `the answer key solves ${number(solved.answerKey)}`,
    ];
    const tried = flaws.reduce((sum, { tested }) => sum + tested, 0);
    const strict =
      tried > 0 ? `${counted(tried, 'flawed episode')} failed, of ${number(tried)}` : 'no mistake was tried';
    const verdict = ok ? `${solvers.filter(Boolean).join(', ')}, and ${strict}` : counted(problems.length, 'problem');
    print(
      ...(rows.length > 0 ? [table(['scripted agent', 'tested by', 'failed by'], rows), ''] : []),
      ...lines(untested, 'Not tested: '),
      ...lines(problems),
      `Checked ${counted(result.scenarios, 'scenario')}${batch ? ` of seed ${batch.seed}` : ''}: ${verdict}.`,
      ...(solved.answerKey > 0 ? [SEES_ANSWERS] : []),
    );
  }
  return ok ? EXIT.ok : EXIT.failed;
}
