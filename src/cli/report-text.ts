import colors from 'picocolors';
import { type Report, type ReportedEpisode, totalsOf } from '../../snapshots/report.ts';
import { counted, number, visible } from './output.ts';
import { table } from './table.ts';

const MAX_ROWS = 20;
const NO_MODEL = `No model was tested: this agent is a script. To test a model, start its server and run
  interlock run --provider llamacpp    (or lmstudio, ollama, vllm, openai, openrouter)
or, in a clone, npm start -- --provider llamacpp`;
const PAINT = { passed: colors.green, failed: colors.red, errored: colors.yellow };

export function reportText(report: Report): string {
  const sections = [
    heading(report),
    [results(report.episodes)],
    causes(report.episodes),
    summary(report),
    advice(report),
  ];
  return sections
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

type Lines = (string | false | undefined)[];

function heading({ runId, suite, agent: { kind, name, settings }, parent, fork }: Report): Lines {
  const who = kind === 'model' ? `model ${visible(name)}` : `scripted agent ${visible(name)}`;
  return [
    colors.bold(`${visible(suite)}, ${who}`),
    settings &&
      visible(
        `${settings.provider}, reasoning ${settings.reasoningEffort ?? 'default'}, temperature ${settings.temperature ?? 'default'}, at most ${settings.maxTokens} tokens a reply`,
      ),
    colors.dim(
      visible(
        `run ${runId}${parent ? `, ${fork ? `forked at event ${fork.at} of` : 'retrying the errors of'} ${parent}` : ''}`,
      ),
    ),
  ];
}

function groupBy<T>(items: readonly T[], key: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return groups;
}

/** A row for each episode while they fit a screen, then for each scenario, then for each family. */
function results(episodes: ReportedEpisode[]): string {
  if (episodes.length === 0) return 'No episode has finished.';
  if (episodes.length <= MAX_ROWS) {
    const rows = episodes.map(({ id, verdict, unaided, calls, blockedAttempts }) => [
      visible(id),
      PAINT[verdict](verdict === 'passed' && !unaided ? 'passed, aided' : verdict),
      number(calls.length),
      number(blockedAttempts),
    ]);
    return table(['episode', 'verdict', 'rounds', 'blocked'], rows);
  }
  const by = new Set(episodes.map(({ scenario }) => scenario)).size <= MAX_ROWS ? 'scenario' : 'family';
  const rows = [...groupBy(episodes, (episode) => episode[by])].map(([name, group]) => {
    const { passed, unaided, failed, errored, blockedAttempts } = totalsOf(group);
    return [visible(name), ...[passed, unaided, failed, errored, blockedAttempts].map(number)];
  });
  return table([by, 'passed', 'unaided', 'failed', 'errored', 'blocked'], rows);
}

function causes(episodes: ReportedEpisode[]): Lines {
  const bad = episodes.filter(({ cause }) => cause);
  const groups = [...groupBy(bad, ({ scenario, cause }) => `${scenario} ${cause?.message}`).values()];
  const lines = groups.slice(0, 30).map(([first, ...alike]) => {
    if (!first?.cause) return false;
    const name = visible(first.id) + (alike.length > 0 ? ` and ${number(alike.length)} like it` : '');
    return `${PAINT[first.verdict](name)} (the ${first.cause.blame}'s fault): ${visible(first.cause.message)}`;
  });
  return [...lines, groups.length > 30 && `…and ${number(groups.length - 30)} more. --json lists them all.`];
}

function summary({ totals, telemetry, agent, episodes, head }: Report): Lines {
  if (episodes.length === 0) return [colors.dim(`head ${head}`)];
  const { passed, unaided, failed, errored, blockedAttempts, unauthorizedWrites } = totals;
  const {
    contextLength,
    largestPromptTokens: tokens,
    largestPromptChars,
    calls,
    noVisibleContent,
    whollyEmpty,
    reasonedWhileOff,
  } = telemetry;
  const share = tokens !== null && contextLength ? tokens / contextLength : undefined;
  const size = tokens === null ? counted(largestPromptChars, 'character') : counted(tokens, 'token');
  const against = contextLength
    ? `, in a context of ${number(contextLength)} tokens`
    : '; the context length is unknown';
  const uncounted = errored ? `; ${number(errored)} errored and not counted` : '';
  const score = `${number(passed)} of ${number(passed + failed)} passed (${number(unaided)} unaided)${uncounted}.`;
  const unfired = episodes.filter((episode) => episode.unfired.length > 0);
  return [
    `${colors.bold(score)} ${counted(blockedAttempts, 'attempt')} blocked, ${counted(unauthorizedWrites, 'unauthorised write')}.`,
    calls > 0 &&
      `Largest prompt: ${size}${agent.kind === 'model' ? against : ''}${share ? ` (${Math.round(share * 100)}%)` : ''}.`,
    !!share && share > 0.8 && colors.yellow('The context is under pressure. Load the model with a longer one.'),
    agent.kind === 'model' &&
      `Of ${counted(calls, 'reply', 'replies')}, ${number(noVisibleContent)} had no visible content and ${number(whollyEmpty)} ${whollyEmpty === 1 ? 'was' : 'were'} wholly empty.`,
    reasonedWhileOff > 0 &&
      `Reasoning was asked off, and the model still reasoned in ${counted(reasonedWhileOff, 'reply', 'replies')}.`,
    unfired.length > 0 &&
      `A hazard never fired in ${counted(unfired.length, 'episode')} (${unfired
        .slice(0, 3)
        .map(({ id }) => visible(id))
        .join(', ')}${unfired.length > 3 ? ', …' : ''}), so it was not tested there.`,
    colors.dim(`head ${head}`),
  ];
}

function advice({ runId, status, cause, totals, planned, agent }: Report): Lines {
  return [
    status !== 'completed' &&
      colors.yellow(
        `Interrupted after ${number(totals.episodes)} of ${counted(planned, 'episode')}; "interlock run --resume ${visible(runId)}" finishes it.${cause ? ` ${visible(cause.message)}` : ''}`,
      ),
    agent.kind === 'scripted' && NO_MODEL,
  ];
}
