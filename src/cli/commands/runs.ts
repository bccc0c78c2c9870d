import { listRuns } from '../../../events/list-runs.ts';
import { climbPhrase } from '../../reports/climb-text.ts';
import { MARKS, markCountText } from '../../reports/marks.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, visible } from '../output.ts';
import { type CommonOptions, shownLocation, storeExists, withStore } from '../store.ts';

export default async function runs(options: CommonOptions): Promise<number> {
  const found = storeExists(options) ? await withStore(options, false, listRuns) : [];
  if (options.json) printJson(found);
  else if (found.length === 0)
    print(`There are no runs in ${visible(shownLocation(options))} yet. Start one with "interlock run".`);
  else {
    const { table } = await import('../table.ts');
    const rows = found.map(
      ({ runId, suite, approvals, underRules, agent, status, tally, marks, regrade, level, levels }) =>
        [
          runId,
          `${suite}${approvals === 'on-call' ? ' (on call)' : ''}${underRules ? ' (under rules)' : ''}${regrade ? ' (regraded)' : ''}`,
          agent.kind === 'scripted' ? `${agent.name} (scripted)` : agent.name,
          climbPhrase({ level, levels }) || status,
          ...(tally ? [tally.passed, tally.failed, tally.errored].map(String) : ['-', '-', '-']),
          ...MARKS.map((mark) => (marks ? markCountText(marks[mark]) : '-')),
        ].map(visible),
    );
    print(table(['run', 'suite', 'agent', 'status', 'passed', 'failed', 'errored', ...MARKS], rows));
  }
  return EXIT.ok;
}
