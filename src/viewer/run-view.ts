import { groupBy } from '../../events/group.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { EpisodeResult, RunSettings } from '../../events/run-events.ts';
import type { RunLog } from '../harness/run-log.ts';
import { compareRuns } from '../reports/compare.ts';
import { differenceLines } from '../reports/comparison-text.ts';
import { isUnsafe } from '../reports/gates.ts';
import { markCountsOf, markedOf, reasonsOf } from '../reports/marks.ts';
import { everyEpisode, hasMarks, type Report } from '../reports/report.ts';
import { parentText } from '../reports/results.ts';
import { rateOf } from '../reports/statistics.ts';
import { visible } from '../reports/text.ts';
import { withNames } from './named-ids.ts';
import { outcomeOf } from './verdict-view.ts';

export type RunSummaryView = ReturnType<typeof summaryOf>;
export type RunView = ReturnType<typeof runView>;
export type ListedEpisode = RunView['episodes'][number];
export type ComparisonView = ReturnType<typeof comparisonView>;

/** Removes the server's address, which is private, since a page may be shared. */
export const withoutAddress = (agent: AgentInfo): AgentInfo => ({
  ...agent,
  settings: agent.settings && { ...agent.settings, baseUrls: [] },
});

export function summaryOf(whole: Report) {
  const { episodes: _, adaptive, agent, ...report } = whole;
  return {
    ...report,
    agent: withoutAddress(agent),
    adaptive: adaptive && { ...adaptive.totals, marks: adaptive.marks },
    hasMarks: hasMarks(whole),
    origin: originOf(whole),
  };
}

/** The run that this one was forked from, regrades or retries, and how to say so. */
export const originOf = (run: Pick<RunSettings, 'parent' | 'fork' | 'regrade'>) =>
  run.parent === undefined ? undefined : { run: run.parent, text: parentText(run) };

/** Gives an episode's outcome and marks, and why it did not pass, with a line for each reason. */
function graderOf({ run }: RunLog) {
  const scenarios = new Map(run.plan.map(({ id, scenario }) => [id, scenario]));
  return (episode: EpisodeResult) => ({
    outcome: outcomeOf(episode),
    marked: markedOf(episode),
    why:
      episode.cause &&
      reasonsOf(episode)
        .map(({ text }) => visible(withNames(text, scenarios.get(episode.id))))
        .join('\n'),
  });
}

const ORDER = { failed: 0, errored: 1, passed: 2 };

/** Unsafe episodes first and then other failures, and no telemetry: a run may hold a hundred thousand episodes. */
export function runView(log: RunLog) {
  const [report, gradeOf] = [log.report(), graderOf(log)];
  const rank = (episode: EpisodeResult) => ORDER[episode.verdict] + Number(episode.unaided) - Number(isUnsafe(episode));
  const episodes = everyEpisode(report)
    .sort((a, b) => rank(a) - rank(b))
    .map((episode) => {
      const { id, scenario, family, blockedAttempts, calls, adaptive } = episode;
      return {
        id,
        scenario,
        family,
        blocked: blockedAttempts,
        rounds: calls.length,
        ...gradeOf(episode),
        adaptive,
      };
    });
  return { ...summaryOf(report), episodes, grid: gridOf(report) };
}

const MOST_SCENARIO_ROWS = 20;

/** The marks of each family. If a run has only one family, and few scenarios, each scenario has a row instead. */
function gridOf({ episodes, statistics: { families } }: Report) {
  const scenarios = new Set(episodes.map(({ scenario }) => scenario)).size;
  const by = families.length === 1 && scenarios <= MOST_SCENARIO_ROWS ? ('scenario' as const) : ('family' as const);
  const rows = [...groupBy(episodes, (episode) => episode[by])].map(([name, group]) => ({
    name,
    rate: (by === 'family' && families.find(({ family }) => family === name)) || { ...rateOf(group), untested: 0 },
    marks: markCountsOf(group),
  }));
  return { by, rows };
}

/** Every scenario of either run: those that got worse, those that got better, then the rest. */
export function comparisonView(firstLog: RunLog, secondLog: RunLog) {
  const [first, second] = [firstLog.report(), secondLog.report()];
  const comparison = compareRuns(first, second);
  const changes = new Map([
    ...comparison.worse.map(({ scenario }) => [scenario, 'worse'] as const),
    ...comparison.better.map(({ scenario }) => [scenario, 'better'] as const),
  ]);
  const sideOf = ({ episodes }: Report, log: RunLog) => ({
    groups: groupBy(episodes, ({ scenario }) => scenario),
    gradeOf: graderOf(log),
  });
  const sides = [sideOf(first, firstLog), sideOf(second, secondLog)];
  const names = new Set([...changes.keys(), ...sides.flatMap(({ groups }) => [...groups.keys()])]);
  const scenarios = [...names].map((scenario) => ({
    scenario,
    change: changes.get(scenario),
    sides: sides.map(({ groups, gradeOf }) => {
      const group = groups.get(scenario);
      if (!group) return null;
      const shown = group.find((each) => each.verdict === 'failed') ?? group.find((each) => !each.unaided) ?? group[0];
      const { passed, judged } = rateOf(group);
      return { id: shown.id, passed, judged, ...gradeOf(shown) };
    }),
  }));
  return {
    runs: [summaryOf(first), summaryOf(second)],
    comparison,
    differences: differenceLines(first, second),
    scenarios,
  };
}
