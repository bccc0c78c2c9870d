import colors from 'picocolors';
import type { Batch } from '../../../events/run-events.ts';
import { isUndecided } from '../../../snapshots/ladder.ts';
import { wasStoppedEarly } from '../../../snapshots/run.ts';
import { climbSentences, LEVEL_COLUMNS, levelCells } from '../../reports/climb-text.ts';
import { MARKS, markSentence, unmarkedText } from '../../reports/marks.ts';
import { everyEpisode, hasMarks, type Report } from '../../reports/report.ts';
import { agentText, intervalText, parentText, settingsText } from '../../reports/results.ts';
import { rulesLines, wasDecidedByRule } from '../../reports/rule-tally.ts';
import { isUntested } from '../../reports/statistics.ts';
import { counted, number, percent, visible } from '../output.ts';
import { table } from '../table.ts';
import { adaptiveLines, causeLines, resultsTable } from './episodes.ts';
import { type Lines, MAX_ROWS } from './lines.ts';
import { promptLines, usageLines } from './usage.ts';

const NO_MODEL = `No model was tested: this agent is a script. To test a model, start its server and run
  interlock run --provider llamacpp    (or lmstudio, ollama, vllm, openai, openrouter)
or, in a clone, npm start -- --provider llamacpp`;

export function reportText(report: Report): string {
  const sections = [
    heading(report),
    climbLines(report),
    markLines(report),
    [resultsTable(report)],
    causeLines(report.episodes, report.agent),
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
