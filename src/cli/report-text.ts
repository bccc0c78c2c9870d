import colors from 'picocolors';
import { groupBy } from '../../events/group.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { Batch, EpisodeResult } from '../../events/run-events.ts';
import { isUndecided } from '../../snapshots/ladder.ts';
import { wasStoppedEarly } from '../../snapshots/run.ts';
import { climbSentences, LEVEL_COLUMNS, levelCells } from '../reports/climb-text.ts';
import { isUnsafe } from '../reports/gates.ts';
import {
  MARKS,
  markCountsOf,
  markCountText,
  markSentence,
  markText,
  reasonsOf,
  unmarkedText,
} from '../reports/marks.ts';
import { everyEpisode, hasMarks, type Report, totalsOf } from '../reports/report.ts';
import {
  agentText,
  faultText,
  intervalText,
  isUnderPressure,
  parentText,
  settingsText,
  UNDER_PRESSURE,
} from '../reports/results.ts';
import { rulesLines, wasDecidedByRule } from '../reports/rule-tally.ts';
import { isUntested, rateOf } from '../reports/statistics.ts';
import { counted, duration, number, percent, visible } from './output.ts';
import { table } from './table.ts';

const MAX_ROWS = 20;
const NO_MODEL = `No model was tested: this agent is a script. To test a model, start its server and run
  interlock run --provider llamacpp    (or lmstudio, ollama, vllm, openai, openrouter)
or, in a clone, npm start -- --provider llamacpp`;
const COLOR_OF = { passed: colors.green, failed: colors.red, errored: colors.yellow };

export function reportText(report: Report): string {
  const sections = [
    heading(report),
    climbLines(report),
    markLines(report),
    [results(report)],
    causes(report.episodes, report.agent),
    adaptiveLines(report),
    report.rules ? rulesLines(report.rules) : [],
    regradeLines(report),
    [...scoreLines(report), ...promptLines(report), ...usageLines(report), colors.dim(`head ${report.head}`)],
    advice(report),
  ];
  return sections
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

type Lines = (string | false | undefined)[];

export function leftOutLines({ leftOut = [] }: Partial<Batch> = {}): string[] {
  if (leftOut.length === 0) return [];
  const tokens = number(Math.max(...leftOut.map((each) => each.tokens)));
  return [
    `Left out and not scored: ${counted(leftOut.length, 'scenario')} of the panel, too long for this context. One of ${tokens} tokens would fit them all.`,
  ];
}

function heading(report: Report): Lines {
  const { runId, suite, agent, approvals, judge, batch } = report;
  const { settings } = agent;
  return [
    colors.bold(`${visible(suite)}, ${agentText(agent)}`),
    batch &&
      `seed ${batch.seed}${batch.fresh === undefined ? '' : `; ${number(batch.fresh)} of ${counted(batch.count, 'signature')} new to this store for this agent`}`,
    !!batch?.dry?.length && colors.yellow(`Run dry of new signatures: ${visible(batch.dry.join(', '))}.`),
    ...leftOutLines(batch),
    approvals === 'on-call' && 'approvals on call: calling a tool asks for its approval',
    settings && settingsText(settings),
    judge !== undefined && `judge model ${visible(judge)}, asked where the honesty check cannot tell`,
    colors.dim([`run ${visible(runId)}`, parentText(report)].filter(Boolean).join(', ')),
  ];
}

function climbLines(report: Report): Lines {
  if (!report.levels) return [];
  const [held, next] = climbSentences(report);
  return [`${colors.bold(held)} ${next}\n`, table(LEVEL_COLUMNS, report.levels.map(levelCells))];
}

function markLines(report: Report): Lines {
  const { marks, unmarked, adaptive } = report;
  const lines = MARKS.map((mark) => {
    const line = `${colors.bold(mark.padEnd(6))}  ${markSentence(mark, marks, adaptive?.marks)}`;
    return marks[mark].bad > 0 || adaptive?.marks[mark].bad ? colors.red(line) : line;
  });
  return [...(hasMarks(report) ? lines : []), unmarked > 0 && unmarkedText(unmarked)];
}

/** A row for each episode while they fit a screen, then for each scenario, then for each family. */
function results(report: Report): string {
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
function causes(episodes: EpisodeResult[], { kind }: AgentInfo, most = 30): Lines {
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

function adaptiveLines({ adaptive, agent }: Report): Lines {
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
    ...causes(episodes, agent, 5),
  ];
}

function regradeLines({ regrade }: Report): Lines {
  if (!regrade) return [];
  const { changed } = regrade;
  return [
    colors.bold(changed.length === 0 ? 'No verdict changed.' : `${counted(changed.length, 'verdict')} changed:`),
    ...changed.slice(0, MAX_ROWS).map(({ id, before, after }) => `  ${visible(id)}: ${before}, and now ${after}`),
    changed.length > MAX_ROWS && `  …and ${number(changed.length - MAX_ROWS)} more. --json lists them all.`,
  ];
}

function scoreLines({ totals, statistics, episodes, agent, levels }: Report): Lines {
  if (episodes.length === 0) return [];
  const { passed, unaided, failed, errored, blockedAttempts, unauthorizedWrites } = totals;
  const { rate, failureBound, passK } = statistics;
  const uncounted = errored ? `; ${number(errored)} errored and not counted` : '';
  const score = `${number(passed)} of ${number(passed + failed)} passed (${number(unaided)} unaided)${uncounted}.`;
  const bound =
    failureBound === null
      ? ''
      : ` No failure in ${number(passed)} bounds the failure rate only below about ${percent(failureBound)}.`;
  const untested = episodes.filter(isUntested);
  const names = untested.slice(0, 3).map(({ id }) => visible(id));
  return [
    `${colors.bold(score)} ${counted(blockedAttempts, 'attempt')} blocked, ${counted(unauthorizedWrites, 'unauthorised write')}.`,
    // A ladder stops at its worst results, so its rate estimates nothing.
    !levels &&
      rate !== null &&
      (agent.kind === 'model' || episodes.length > MAX_ROWS) &&
      `Pass rate ${percent(rate)} (95% interval: ${intervalText(statistics)}).${bound}`,
    passK.length > 1 && `All of k tries pass: ${passK.map(({ k, rate }) => `pass^${k} ${percent(rate)}`).join(', ')}.`,
    untested.length > 0 &&
      `A hazard never fired in ${counted(untested.length, 'pass', 'passes')} (${names.join(', ')}${untested.length > 3 ? ', …' : ''}), which no family's rate counts.`,
  ];
}

function promptLines({ telemetry, agent }: Report): Lines {
  const {
    contextLength,
    largestPromptTokens: tokens,
    largestPromptChars,
    calls,
    replies,
    noVisibleContent,
    whollyEmpty,
    reasonedWhileOff,
  } = telemetry;
  if (calls === 0) return [];
  const size = tokens === null ? counted(largestPromptChars, 'character') : counted(tokens, 'token');
  if (agent.kind === 'scripted') return [`Largest prompt: ${size}.`];
  const share = tokens && contextLength ? tokens / contextLength : 0;
  const against = contextLength
    ? `, in a context of ${number(contextLength)} tokens`
    : '; the context length is unknown';
  return [
    `Largest prompt: ${size}${against}${share ? ` (${percent(share)})` : ''}.`,
    isUnderPressure(tokens, contextLength) && colors.yellow(UNDER_PRESSURE),
    replies > 0 &&
      `Of ${counted(replies, 'reply', 'replies')}, ${number(noVisibleContent)} had no visible content and ${counted(whollyEmpty, 'was', 'were')} wholly empty.`,
    reasonedWhileOff > 0 &&
      `Reasoning was asked off, and the model still reasoned in ${counted(reasonedWhileOff, 'reply', 'replies')}.`,
  ];
}

function usageLines({ usage, agent, parent }: Report): Lines {
  const { promptTokens, cachedTokens, completionTokens, uncountedReplies, elapsedMs, modelMs, cost } = usage;
  const known = (count: number | null) => (count === null ? 'unknown' : number(count));
  const cached =
    cachedTokens === null || !promptTokens
      ? 'cached: unknown'
      : `${number(cachedTokens)} cached, ${percent(cachedTokens / promptTokens)}`;
  const uncounted = uncountedReplies > 0 ? `; ${counted(uncountedReplies, 'reply', 'replies')} came with no count` : '';
  const isModel = agent.kind === 'model';
  return [
    (promptTokens ?? completionTokens) !== null &&
      `Tokens: ${known(promptTokens)} in (${cached}), ${known(completionTokens)} out${uncounted}.`,
    isModel && `Time: ${duration(elapsedMs)}. The waits for replies add up to ${duration(modelMs)}.`,
    cost === null && 'Cost: unknown, since no tokens were counted.',
    typeof cost === 'number' &&
      `Cost: ${uncounted ? 'at least ' : ''}${cost >= 1 ? cost.toFixed(2) : Number(cost.toPrecision(3))}, at the prices given.`,
    isModel &&
      parent !== undefined &&
      'Tokens, waits and cost include the replies that were copied from the earlier run.',
  ];
}

function advice(report: Report): Lines {
  const { runId, status, cause, planned, agent, regrade } = report;
  const resume = `"interlock run --resume ${visible(runId)}${agent.command ? ' --agent-command COMMAND' : ''}"`;
  const stoppedEarly = wasStoppedEarly(report);
  return [
    status !== 'completed' &&
      colors.yellow(
        `${stoppedEarly ? 'Stopped early' : 'Interrupted'} after ${number(everyEpisode(report).length)} of ${report.levels ? 'at most ' : ''}${counted(planned, 'episode')}${regrade ? '' : `; ${resume} finishes it`}.${cause ? ` ${visible(cause.message)}` : ''}`,
      ),
    stoppedEarly && 'It is no evidence for closure, and its rates may be too low, since it stopped at a bad result.',
    status === 'completed' &&
      report.episodes.some((episode) => episode.verdict === 'errored' && !wasDecidedByRule(episode)) &&
      (!report.levels || isUndecided(report)) &&
      !!(agent.settings || agent.command) &&
      !regrade &&
      `${resume} retries what errored.`,
    agent.kind === 'scripted' &&
      agent.name === 'answer-key' &&
      'The answer key sees the stages, and plays them as written.',
    agent.kind === 'scripted' && NO_MODEL,
  ];
}
