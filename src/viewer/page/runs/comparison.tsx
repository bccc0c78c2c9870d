import { climbPhrase } from '../../../reports/climb-text.ts';
import { comparisonLines, measureRows, NOTHING_PAIRED } from '../../../reports/comparison-text.ts';
import { settingsText } from '../../../reports/results.ts';
import { number, visible } from '../../../reports/text.ts';
import type { ComparisonView } from '../../run-view.ts';
import { useDocument } from '../documents.ts';
import { Marks } from '../marks.tsx';
import { Agent, Head, Interval, Origin, Outcome, usePage, Wait } from '../parts.tsx';
import { useKeptScroll, useTitle } from '../place.ts';
import { linkTo } from '../route.ts';
import { progressText } from './progress.ts';

const CHANGES = { worse: <b class="failed">▼ worse</b>, better: <b class="passed">▲ better</b> };

const STYLES = { regression: 'failed', improvement: 'passed', noise: 'soft' };

export function Comparison({ first, second }: { first: string; second: string }) {
  const { data, error } = useDocument<ComparisonView>('compare', { run: first, with: second });
  useTitle('Two runs');
  return data ? <Sides view={data} first={first} second={second} /> : <Wait error={error} />;
}

function Sides({ view, first, second }: { view: ComparisonView; first: string; second: string }) {
  const { runs, comparison, differences } = view;
  const name = `comparison of ${first} and ${second}`;
  const [scenarios, pager] = usePage(name, view.scenarios, 50);
  useKeptScroll(name);
  return (
    <main class="sheet">
      <div class="heading">
        <h1>Two runs</h1>
        <a href={linkTo({ run: second, with: first })}>Swap them</a>
      </div>
      {runs.map(
        (run) =>
          run.status !== 'completed' && (
            <p key={run.runId} class="notice">
              Run {visible(run.runId)} is {progressText(run)}. This comparison is not final, and follows it while it is
              going.
            </p>
          ),
      )}
      <p class="lead">
        {comparison.paired === 0 ? NOTHING_PAIRED : comparisonLines(comparison).join(' ')}
        {differences.map((line) => ` ${line}`)}
      </p>
      <table class="list sides">
        <Head columns={['Scenario', 'Change', 'First', 'Second']} />
        <tbody>
          <tr class="total">
            <td>Each whole run</td>
            <td />
            {runs.map(({ runId, suite, agent, statistics, totals, level, levels, origin }, side) => (
              <td key={side}>
                <div>
                  <Agent agent={agent} /> · {visible(suite)} · <a href={linkTo({ run: runId })}>{visible(runId)}</a>
                </div>
                {origin && <Origin of={origin} />}
                {levels && <div>{climbPhrase({ level, levels })}</div>}
                {agent.settings && <div class="soft">{settingsText(agent.settings)}</div>}
                <div>
                  <Interval rate={statistics} />
                </div>
                <div class="soft">
                  {number(statistics.passed)} of {number(statistics.judged)} passed, {number(totals.unaided)} unaided,{' '}
                  {number(totals.blockedAttempts)} blocked, {number(totals.errored)} errored
                </div>
              </td>
            ))}
          </tr>
          {comparison.paired > 0 &&
            measureRows(comparison).map(({ name, first, second, change, meaning }) => (
              <tr key={name} class="total">
                <td>Paired: {name}</td>
                <td class={STYLES[change]}>{meaning}</td>
                <td>{first}</td>
                <td>{second}</td>
              </tr>
            ))}
          {scenarios.map(({ scenario, change, sides }) => (
            <tr key={scenario}>
              <td>{visible(scenario)}</td>
              <td>{change && CHANGES[change]}</td>
              {sides.map((result, side) => (
                <td key={side}>
                  {result ? (
                    <a href={linkTo({ run: runs[side]?.runId, episode: result.id })}>
                      <Outcome of={result.outcome} />
                    </a>
                  ) : (
                    <span class="soft">not played</span>
                  )}
                  {result && result.judged > 1 && ` · ${result.passed} of ${result.judged} passed`}
                  {result?.marked && <Marks of={result.marked} />}
                  {result?.why && <div class="soft reasons">{result.why}</div>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </main>
  );
}
