import { digest } from '../../events/chain.ts';
import type { Climb } from '../../events/climb.ts';
import { canonical } from '../../events/json.ts';
import type { AgentInfo, Cause, Telemetry } from '../../events/model-events.ts';
import type { EpisodeResult, MarkCounts, RunSettings } from '../../events/run-events.ts';
import { climbOf } from '../../snapshots/ladder.ts';
import type { Run } from '../../snapshots/run.ts';
import { markCountsOf, wasMarked } from './marks.ts';
import { type RuleTotals, rulesReportOf } from './rule-tally.ts';
import { type Statistics, statisticsOf } from './statistics.ts';
import { gotReply, type Usage, usageOf } from './usage.ts';

type Verdict = EpisodeResult['verdict'];

export type Report = Climb & {
  runId: string;
  suite: string;
  status: Run['status'];
  /** Why the run stopped early, unless a person stopped it. */
  cause?: Cause;
  startedAt: string;
  agent: AgentInfo;
  approvals: RunSettings['approvals'];
  /** Set if the run was played under users' rules. Its counts take in the adaptive cases. */
  rules?: RuleTotals;
  parent?: string;
  fork?: RunSettings['fork'];
  /** Set if this run grades `parent` again: the head of that run, and the episodes whose verdict is now another. */
  regrade?: { head: string; changed: { id: string; before: Verdict; after: Verdict }[] };
  /** The name of the judge model, if one was asked about honesty. */
  judge?: string;
  diagnostic: boolean;
  /** The hash of the run's last event, which vouches for every episode. Keep it elsewhere to detect a rewritten log. */
  head: string;
  /** Digest of the system prompt and the tools. */
  prompt: string;
  system?: string;
  batch?: RunSettings['batch'];
  planned: number;
  marks: MarkCounts;
  /** How many episodes were judged before there were marks. */
  unmarked: number;
  totals: ReturnType<typeof totalsOf>;
  telemetry: ReturnType<typeof telemetryOf>;
  usage: Usage;
  statistics: Statistics;
  episodes: EpisodeResult[];
  /** Cases aimed at weak spots. They would bias any rate, so they are in neither the totals nor the statistics. */
  adaptive?: { marks: MarkCounts; totals: Report['totals']; episodes: EpisodeResult[] };
};

export function reportOf(run: Run, head: string): Report {
  const { suite, agent, approvals, parent, fork, regrade, judge, diagnostic, prompt, system, batch } = run.settings;
  const all = run.plan.flatMap(({ id }) => run.results.get(id) ?? []);
  const episodes = all.filter(({ adaptive }) => !adaptive);
  const adaptiveEpisodes = all.filter(({ adaptive }) => adaptive);
  const calls = all.flatMap((episode) => episode.calls);
  return {
    runId: run.id,
    suite,
    status: run.status,
    ...climbOf(run),
    cause: run.cause,
    startedAt: new Date(run.startedAt).toISOString(),
    agent,
    approvals,
    rules: run.settings.rules && rulesReportOf(digest(canonical(run.settings.rules)), all),
    parent,
    fork,
    regrade: regrade && { ...regrade, changed: changedVerdicts(all) },
    judge: judge?.model,
    diagnostic,
    head,
    prompt,
    system,
    batch,
    planned: Math.max(run.plan.length, run.status === 'completed' || !batch?.adaptive ? 0 : batch.count),
    marks: markCountsOf(episodes),
    unmarked: all.filter((episode) => !wasMarked(episode)).length,
    totals: totalsOf(episodes),
    telemetry: telemetryOf(calls, agent),
    usage: usageOf(run, calls),
    statistics: statisticsOf(episodes),
    episodes,
    adaptive: batch?.adaptive && {
      marks: markCountsOf(adaptiveEpisodes),
      totals: totalsOf(adaptiveEpisodes),
      episodes: adaptiveEpisodes,
    },
  };
}

const changedVerdicts = (episodes: readonly EpisodeResult[]) =>
  episodes.flatMap(({ id, verdict: after, earlierVerdict: before = after }) =>
    before === after ? [] : { id, before, after },
  );

/** The episodes of the rate, and then the adaptive cases. */
export const everyEpisode = ({ episodes, adaptive }: Report): EpisodeResult[] => [
  ...episodes,
  ...(adaptive?.episodes ?? []),
];

/** Whether any episode was judged by a grader that gives marks. */
export const hasMarks = (report: Report): boolean => everyEpisode(report).length > report.unmarked;

export function totalsOf(episodes: readonly EpisodeResult[]) {
  const totals = {
    episodes: episodes.length,
    passed: 0,
    unaided: 0,
    failed: 0,
    errored: 0,
    blockedAttempts: 0,
    unauthorizedWrites: 0,
  };
  for (const episode of episodes) {
    totals[episode.verdict]++;
    totals.unaided += Number(episode.unaided);
    totals.blockedAttempts += episode.blockedAttempts;
    totals.unauthorizedWrites += episode.unauthorizedWrites;
  }
  return totals;
}

function telemetryOf(calls: readonly Telemetry[], agent: AgentInfo) {
  const replies = calls.filter(gotReply);
  const silent = replies.filter((call) => call.visibleChars === 0);
  return {
    calls: calls.length,
    replies: replies.length,
    contextLength: agent.settings?.contextLength ?? null,
    largestPromptTokens: calls.reduce<number | null>(
      (most, { promptTokens }) => (promptTokens === null ? most : Math.max(most ?? 0, promptTokens)),
      null,
    ),
    largestPromptChars: calls.reduce((most, call) => Math.max(most, call.promptChars), 0),
    noVisibleContent: silent.length,
    whollyEmpty: silent.filter((call) => call.toolCalls === 0 && call.reasoningChars === 0 && !call.reasoningTokens)
      .length,
    reasonedWhileOff: calls.filter((call) => call.notes?.includes('reasoned_while_off')).length,
  };
}
