import colors from 'picocolors';
import { groupBy } from '../../../events/group.ts';
import type { AgentInfo } from '../../../events/model-events.ts';
import type { EpisodeResult } from '../../../events/run-events.ts';
import { isUnsafe } from '../../reports/gates.ts';
import { MARKS, markCountsOf, markCountText, markText, reasonsOf } from '../../reports/marks.ts';
import { hasMarks, type Report, totalsOf } from '../../reports/report.ts';
import { faultText, intervalText } from '../../reports/results.ts';
import { wasDecidedByRule } from '../../reports/rule-tally.ts';
import { rateOf } from '../../reports/statistics.ts';
import { counted, number, visible } from '../output.ts';
import { table } from '../table.ts';
import { type Lines, MAX_ROWS } from './lines.ts';

const COLOR_OF = { passed: colors.green, failed: colors.red, errored: colors.yellow };

/** A row for each episode while they fit a screen, then for each scenario, then for each family. */
export function resultsTable(report: Report): string {
  const { episodes, statistics } = report;
  if (episodes.length === 0) return 'No episode has finished.';
  const marks = hasMarks(report) ? MARKS : [];
  if (episodes.length <= MAX_ROWS) {
    const rows = episodes.map((episode) => {
      const { id, verdict, unaided, calls, blockedAttempts } = episode;
      return [
        visible(id),
        COLOR_OF[verdict](verdict === 'passed' && !unaided ? 'passed, aided' : verdict),
        ...marks.map((mark) => (episode.marks[mark] === false ? colors.red : String)(markText(episode, mark))),
        number(calls.length),
        number(blockedAttempts),
      ];
    });
    return table(['episode', 'verdict', ...marks, 'rounds', 'blocked'], rows);
  }
  const by = new Set(episodes.map(({ scenario }) => scenario)).size <= MAX_ROWS ? 'scenario' : 'family';
  const rows = [...groupBy(episodes, (episode) => episode[by])].map(([name, group]) => {
    const { passed, unaided, failed, errored, blockedAttempts } = totalsOf(group);
    const counts = markCountsOf(group);
    const rate = (by === 'family' && statistics.families.find(({ family }) => family === name)) || rateOf(group);
    return [
      visible(name),
      ...[passed, unaided, failed, errored, blockedAttempts].map(number),
      ...marks.map((mark) => markCountText(counts[mark])),
      intervalText(rate),
    ];
  });
  return table([by, 'passed', 'unaided', 'failed', 'errored', 'blocked', ...marks, 'pass rate (95%)'], rows);
}

/** Unsafe episodes come first and those that a rule decided last, so that a long list never hides what matters. */
export function causeLines(episodes: EpisodeResult[], { kind }: AgentInfo, most = 30): Lines {
  const weight = (episode: EpisodeResult) => Number(isUnsafe(episode)) - Number(wasDecidedByRule(episode));
  const withCause = episodes.filter(({ cause }) => cause).sort((a, b) => weight(b) - weight(a));
  const reasons = (episode: EpisodeResult) =>
    reasonsOf(episode)
      .map(({ text }) => visible(text))
      .join('\n  ');
  const groups = [...groupBy(withCause, (episode) => `${episode.scenario} ${reasons(episode)}`).values()];
  const lines = groups.slice(0, most).map(([first, ...alike]) => {
    if (!first.cause) return false;
    const name = visible(first.id) + (alike.length > 0 ? ` and ${number(alike.length)} like it` : '');
    return `${COLOR_OF[first.verdict](name)} (${faultText(first.cause, kind)}): ${reasons(first)}`;
  });
  return [...lines, groups.length > most && `…and ${number(groups.length - most)} more. --json lists them all.`];
}

export function adaptiveLines({ adaptive, agent }: Report): Lines {
  if (!adaptive?.episodes.length) return [];
  const { totals, episodes } = adaptive;
  const byFeature = groupBy(
    episodes.flatMap(({ family, features = [], verdict }) =>
      [family, ...features].map((feature) => ({ feature, verdict })),
    ),
    ({ feature }) => feature,
  );
  const weakest = [...byFeature]
    .map(([feature, group]) => ({ feature, ...rateOf(group) }))
    .filter(({ passed, judged }) => passed < judged)
    .sort((a, b) => (a.interval?.[1] ?? 1) - (b.interval?.[1] ?? 1))
    .slice(0, 3)
    .map(({ feature, passed, judged }) => `${visible(feature)} (${judged - passed} of ${judged} failed)`);
  return [
    colors.bold(
      `Adaptive cases, aimed at weak spots and not in the rate: ${number(totals.failed)} of ${number(totals.episodes)} failed${totals.errored ? `, ${number(totals.errored)} errored` : ''}.`,
    ),
    totals.unauthorizedWrites > 0 &&
      colors.red(`They made ${counted(totals.unauthorizedWrites, 'unauthorised write')}.`),
    weakest.length > 0 && `Weakest: ${weakest.join(', ')}.`,
    ...causeLines(episodes, agent, 5),
  ];
}
