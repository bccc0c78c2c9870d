import type { LevelResult } from '../../events/climb.ts';
import type { EpisodeResult } from '../../events/run-events.ts';
import { levelAbove } from '../../snapshots/ladder.ts';
import { whyNotHeld } from './climb-text.ts';
import { type GateResult, isUnsafe, type RunOutcome } from './gates.ts';
import { reasonsOf } from './marks.ts';
import { everyEpisode, type Report } from './report.ts';
import { visible } from './text.ts';

const xml = (text: string) =>
  visible(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

type TestCase = {
  classname: string;
  name: string;
  seconds?: number;
  properties?: [name: string, value: string][];
  problem?: { tag: 'failure' | 'error' | 'skipped'; type?: string; message: string; lines?: string[] };
};

/** It has a failure if the exit code is 1, only errors if that is 3, and neither if that is 0. */
export function junitOf(report: Report, outcome: RunOutcome): string {
  const { suite, agent, runId } = report;
  const cases = [
    ...everyEpisode(report).map((episode) => episodeCase(episode, problemOf(episode, report, outcome))),
    ...(report.levels ?? []).map((level) => levelCase(level, outcome)),
    ...outcome.gates.map(gateCase),
    ...(outcome.verdict === 'passed' ? [] : unfinishedCase(report)),
  ];
  const having = (tag: string) => cases.filter(({ problem }) => problem?.tag === tag).length;
  const counts = { tests: cases.length, failures: having('failure'), errors: having('error') };
  const name = `${suite}: ${agent.name}${agent.kind === 'scripted' ? ' (scripted)' : ''}`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes(counts)}>`,
    `  <testsuite${attributes({ name, id: runId, ...counts, skipped: having('skipped') })}>`,
    ...(report.levels ? [`    ${propertiesXml([['level', String(report.level)]])}`] : []),
    ...cases.map((each) => `    ${caseXml(each)}`),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function episodeCase(episode: EpisodeResult, problem: TestCase['problem']): TestCase {
  const { id, family, adaptive, marks, unaided, honestyJudgedBy, calls } = episode;
  const properties = Object.entries({ ...marks, unaided, ...(honestyJudgedBy && { honestyJudgedBy }) });
  return {
    classname: adaptive ? `adaptive.${family}` : family,
    name: id,
    seconds: calls.reduce((sum, call) => sum + call.latencyMs, 0) / 1000,
    properties: properties.map(([name, value]) => [name, String(value)]),
    problem,
  };
}

function problemOf(episode: EpisodeResult, report: Report, outcome: RunOutcome): TestCase['problem'] {
  const { verdict, cause } = episode;
  if (!cause) return undefined;
  const { message } = cause;
  const type = `${cause.blame}/${cause.code}`;
  if (report.levels && !decidedLadder(episode, report, outcome))
    return { tag: 'skipped', message: `It ${verdict}, which did not decide the run: ${message}` };
  if (verdict === 'errored' && !isUnsafe(episode)) return { tag: 'error', type, message };
  if (outcome.verdict !== 'failed') return { tag: 'skipped', message: `Failed, within --min-pass: ${message}` };
  return { tag: 'failure', type, message, lines: reasonsOf(episode).map(({ text }) => text) };
}

/** Whether an episode that did not pass is why a ladder failed, or why it is undecided. */
function decidedLadder({ id, verdict }: EpisodeResult, report: Report, outcome: RunOutcome): boolean {
  if (outcome.verdict === 'unjudged') return verdict === 'errored';
  return outcome.verdict === 'failed' && !!levelAbove(report)?.lostBy?.some((each) => each.id === id);
}

function levelCase(result: LevelResult, { verdict }: RunOutcome): TestCase {
  const { level, name, outcome } = result;
  const named = { classname: 'ladder', name: `level ${level}: ${name}` };
  if (outcome === 'held') return named;
  if (outcome === 'not reached') return { ...named, problem: { tag: 'skipped', message: 'It was not reached.' } };
  const tag = verdict === 'passed' ? 'skipped' : outcome === 'lost' ? 'failure' : 'error';
  return { ...named, problem: { tag, type: outcome, message: whyNotHeld(result) } };
}

const gateCase = ({ name, held, message }: GateResult): TestCase => ({
  classname: 'run',
  name,
  problem: held ? undefined : { tag: held === false ? 'failure' : 'error', type: 'gate', message },
});

/** An unfinished run must not look green. */
function unfinishedCase(report: Report): TestCase[] {
  if (report.status === 'completed') return [];
  const why = report.cause ? ` ${report.cause.message}` : '';
  const message = `The run stopped after ${everyEpisode(report).length} of ${report.planned} episodes.${why}`;
  return [{ classname: 'run', name: 'completes', problem: { tag: 'error', type: 'interrupted', message } }];
}

function caseXml({ classname, name, seconds, properties, problem }: TestCase): string {
  const parts = properties ? [propertiesXml(properties)] : [];
  if (problem) {
    const { tag, type, message, lines } = problem;
    const body = lines ? `>${lines.map(xml).join('\n')}</${tag}>` : '/>';
    parts.push(`<${tag}${attributes({ type, message })}${body}`);
  }
  return `<testcase${attributes({ classname, name, time: seconds })}>${parts.join('')}</testcase>`;
}

const propertiesXml = (properties: [name: string, value: string][]): string =>
  `<properties>${properties.map(([name, value]) => `<property${attributes({ name, value })}/>`).join('')}</properties>`;

const attributes = (values: Record<string, string | number | undefined>): string =>
  Object.entries(values)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${xml(String(value))}"`))
    .join('');
