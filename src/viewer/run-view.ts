import { groupBy } from '../../events/group.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import { compare } from '../reports/compare.ts';
import type { Report, ReportedEpisode } from '../reports/report.ts';
import { rateOf } from '../reports/statistics.ts';

export type RunSummaryView = ReturnType<typeof summaryOf>;
export type RunView = ReturnType<typeof runView>;
export type ListedEpisode = RunView['episodes'][number];
export type ComparisonView = ReturnType<typeof comparisonView>;

/** Removes the server's address, which is private, since a page may be shared. */
export const withoutAddress = (agent: AgentInfo): AgentInfo => ({
  ...agent,
  settings: agent.settings && { ...agent.settings, baseUrls: [] },
});

export function summaryOf({ episodes: _, adaptive, agent, ...report }: Report) {
  return { ...report, agent: withoutAddress(agent), adaptive: adaptive?.totals };
}

const ORDER = { failed: 0, errored: 1, passed: 2 };

/** Failures first, and no telemetry: a run may hold a hundred thousand episodes. */
export function runView(report: Report) {
  const rank = ({ verdict, unaided }: ReportedEpisode) => ORDER[verdict] + Number(unaided);
  const episodes = [...report.episodes, ...(report.adaptive?.episodes ?? [])]
    .sort((a, b) => rank(a) - rank(b))
    .map(({ id, scenario, family, verdict, unaided, blockedAttempts, calls, cause, adaptive }) => ({
      id,
      scenario,
      family,
      outcome: verdict === 'passed' && !unaided ? ('aided' as const) : verdict,
      blocked: blockedAttempts,
      rounds: calls.length,
      why: cause?.message,
      adaptive,
    }));
  return { ...summaryOf(report), episodes };
}

/** Every scenario of either run: those that got worse, those that got better, then the rest. */
export function comparisonView(first: Report, second: Report) {
  const comparison = compare(first.episodes, second.episodes);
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
      const { id, verdict, cause } = group.find((each) => each.verdict === 'failed') ?? group[0];
      const { passed, judged } = rateOf(group);
      return { id, verdict, passed, judged, why: cause?.message };
    }),
  }));
  return { runs: [summaryOf(first), summaryOf(second)], comparison, scenarios };
}
