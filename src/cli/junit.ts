import { type Report, type ReportedEpisode, totalsOf } from '../reports/report.ts';
import { visible } from './output.ts';

const xml = (text: string) =>
  visible(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

const secondsOf = ({ calls }: ReportedEpisode) => calls.reduce((sum, call) => sum + call.latencyMs, 0) / 1000;

export function junitOf({ suite, agent, runId, status, planned, episodes: headline, adaptive }: Report): string {
  const episodes = [...headline, ...(adaptive?.episodes ?? [])];
  const totals = totalsOf(episodes);
  const cases = episodes.map((episode) => {
    const { id, family, verdict, cause } = episode;
    const problem =
      cause &&
      `<${verdict === 'failed' ? 'failure' : 'error'} type="${xml(`${cause.blame}/${cause.code}`)}" message="${xml(cause.message)}"/>`;
    return `<testcase classname="${episode.adaptive ? 'adaptive.' : ''}${xml(family)}" name="${xml(id)}" time="${secondsOf(episode)}">${problem ?? ''}</testcase>`;
  });
  // An unfinished run must not look green.
  const unfinished = Number(status !== 'completed');
  if (unfinished) {
    const message = `The run stopped after ${totals.episodes} of ${planned} episodes.`;
    cases.push(
      `<testcase classname="run" name="completes"><error type="interrupted" message="${message}"/></testcase>`,
    );
  }
  const name = xml(`${suite}: ${agent.name}${agent.kind === 'scripted' ? ' (scripted)' : ''}`);
  const counts = `tests="${cases.length}" failures="${totals.failed}" errors="${totals.errored + unfinished}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    `  <testsuite name="${name}" id="${xml(runId)}" ${counts}>`,
    ...cases.map((line) => `    ${line}`),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
