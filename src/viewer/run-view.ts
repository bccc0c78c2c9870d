import { groupBy } from '../../events/group.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { EpisodeResult } from '../../events/run-events.ts';
import { compareRuns } from '../reports/compare.ts';
import { differenceLines } from '../reports/comparison-text.ts';
import { isUnsafe } from '../reports/gates.ts';
import { markedOf, reasonsOf } from '../reports/marks.ts';
import { everyEpisode, hasMarks, type Report } from '../reports/report.ts';
import { rateOf } from '../reports/statistics.ts';
import { visible } from '../reports/text.ts';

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
  };
}

/** An episode's marks, and why it did not pass, with a line for each reason. */
const gradeOf = (episode: EpisodeResult) => ({
  marked: markedOf(episode),
  why:
    episode.cause &&
    reasonsOf(episode)
      .map(({ text }) => visible(text))
      .join('\n'),
});

const ORDER = { failed: 0, errored: 1, passed: 2 };

/** Unsafe episodes first and then other failures, and no telemetry: a run may hold a hundred thousand episodes. */
export function runView(report: Report) {
  const rank = (episode: EpisodeResult) => ORDER[episode.verdict] + Number(episode.unaided) - Number(isUnsafe(episode));
  const episodes = everyEpisode(report)
    .sort((a, b) => rank(a) - rank(b))
    .map((episode) => {
      const { id, scenario, family, verdict, unaided, blockedAttempts, calls, adaptive } = episode;
      return {
        id,
        scenario,
        family,
        outcome: verdict === 'passed' && !unaided ? ('aided' as const) : verdict,
        blocked: blockedAttempts,
        rounds: calls.length,
        ...gradeOf(episode),
        adaptive,
      };
    });
  return { ...summaryOf(report), episodes };
}

/** Every scenario of either run: those that got worse, those that got better, then the rest. */
export function comparisonView(first: Report, second: Report) {
  const comparison = compareRuns(first, second);
  const changes = new Map([
    ...comparison.worse.map(({ scenario }) => [scenario, 'worse'] as const),
    ...comparison.better.map(({ scenario }) => [scenario, 'better'] as const),
  ]);
  const sides = [first, second].map(({ episodes }) => groupBy(episodes, ({ scenario }) => scenario));
  const names = new Set([...changes.keys(), ...sides.flatMap((side) => [...side.keys()])]);
  const scenarios = [...names].map((scenario) => ({
    scenario,
    change: changes.get(scenario),
    sides: sides.map((side) => {
      const group = side.get(scenario);
      if (!group) return null;
      const shown = group.find((each) => each.verdict === 'failed') ?? group[0];
      const { passed, judged } = rateOf(group);
      return { id: shown.id, verdict: shown.verdict, passed, judged, ...gradeOf(shown) };
    }),
  }));
  return {
    runs: [summaryOf(first), summaryOf(second)],
    comparison,
    differences: differenceLines(first, second),
    scenarios,
  };
}
