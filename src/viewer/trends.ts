import { groupBy } from '../../events/group.ts';
import type { RunSummary } from '../../events/list-runs.ts';

export type Trend = ReturnType<typeof trendsOf>[number];

const MOST_RUNS = 30;

/**
 * The marks of each agent's completed runs of one suite, oldest first. `runs` come newest first. A run that comes from
 * another repeats its episodes, and a ladder stops at its worst results, so neither counts.
 */
export function trendsOf(runs: readonly RunSummary[]) {
  const counted = runs.flatMap(({ marks, ...run }) => (marks && !run.parent && !run.levels ? { ...run, marks } : []));
  const alike = groupBy(counted, ({ agent, suite, approvals, underRules }) =>
    JSON.stringify([agent.kind, agent.name, suite, approvals, underRules]),
  );
  return [...alike.values()]
    .filter((group) => group.length > 1)
    .map((group) => {
      const [{ agent, suite, approvals, underRules }] = group;
      const points = group.slice(0, MOST_RUNS).map(({ runId, startedAt, marks }) => ({ runId, startedAt, marks }));
      return { agent, suite, approvals, underRules, points: points.reverse() };
    });
}
