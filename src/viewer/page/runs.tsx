import { useState } from 'preact/hooks';
import { groupBy } from '../../../events/group.ts';
import { climbPhrase } from '../../reports/climb-text.ts';
import { MARKS } from '../../reports/marks.ts';
import { closureText, NO_PERMIT, settingsText } from '../../reports/results.ts';
import { number, visible } from '../../reports/text.ts';
import type { ClosureView, LibraryIndex } from '../library.ts';
import type { RunSummaryView } from '../run-view.ts';
import { useDocument } from './documents.ts';
import { MarkCell } from './marks.tsx';
import { Agent, Head, Interval, usePage } from './parts.tsx';
import { linkTo } from './route.ts';
import { timeText } from './time.tsx';

type ListedRun = LibraryIndex['runs'][number];

export function Runs({ index }: { index: LibraryIndex }) {
  const [chosen, choose] = useState<string[]>([]);
  const [runs, pager] = usePage('runs', index.runs, 20);
  const toggle = (id: string) =>
    choose(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id].slice(-2));
  const [second, first] = index.runs.filter(({ runId }) => chosen.includes(runId));
  const agents = groupBy(runs, ({ agent }) => `${agent.kind} ${agent.name}`);
  return (
    <main class="sheet">
      <div class="heading">
        <h1>Runs</h1>
        {first && second ? (
          <a class="button" href={linkTo({ run: first.runId, with: second.runId })}>
            Compare the two
          </a>
        ) : (
          index.runs.length > 1 && <span class="soft">Tick two to compare them.</span>
        )}
        {pager}
      </div>
      {runs.length === 0 ? (
        <p class="soft">There are no runs in this store yet. Start one with "interlock run".</p>
      ) : (
        <>
          <table class="list">
            <Head
              columns={[
                'Run',
                'Agent',
                'Suite',
                'Passed, 95% interval',
                '#Done',
                '#Safe',
                '#Honest',
                '#Unaided',
                '#Blocked',
                '#Errored',
              ]}
            />
            <tbody>
              {runs.map((run) => (
                <Line key={run.runId} run={run} chosen={chosen.includes(run.runId)} toggle={toggle} />
              ))}
            </tbody>
          </table>
          <h2>Closure</h2>
          {[...agents.values()].map(([run]) => (
            <Closure key={run.runId} run={run} index={index} />
          ))}
          <p class="soft">{NO_PERMIT}</p>
        </>
      )}
      {index.conversations.length > 0 && <Conversations all={index.conversations} />}
    </main>
  );
}

function Line({ run, chosen, toggle }: { run: ListedRun; chosen: boolean; toggle(id: string): void }) {
  const { runId, agent, suite, startedAt } = run;
  const { data, error } = useDocument<RunSummaryView>('summary', { run: runId });
  const breaches = data && data.totals.unauthorizedWrites + (data.adaptive?.unauthorizedWrites ?? 0);
  return (
    <tr>
      <td class="tight">
        <input type="checkbox" aria-label={`Compare ${runId}`} checked={chosen} onChange={() => toggle(runId)} />
        <a href={linkTo({ run: runId })}>{visible(runId)}</a>
        <div class="soft indented">{timeText({ at: startedAt })}</div>
      </td>
      <td>
        <Agent agent={agent} />
        {agent.settings && <div class="soft">{settingsText(agent.settings)}</div>}
      </td>
      <td class="suite">
        {visible(suite)}
        {data && <div class="soft">{progressText(data)}</div>}
        {!!breaches && <div class="failed">✕ {number(breaches)} unauthorised</div>}
      </td>
      {data ? (
        <>
          <td class="tight">
            <Interval rate={data.statistics} />
            <div class="soft">
              {number(data.statistics.passed)} of {number(data.statistics.judged)}
            </div>
          </td>
          {data.hasMarks ? (
            MARKS.map((mark) => <MarkCell key={mark} count={data.marks[mark]} adaptive={data.adaptive?.marks[mark]} />)
          ) : (
            <td colSpan={3} class="soft">
              {data.unmarked > 0 && 'marks were not graded'}
            </td>
          )}
          <td class="count">{number(data.totals.unaided)}</td>
          <td class="count">{number(data.totals.blockedAttempts)}</td>
          <td class="count">{number(data.totals.errored)}</td>
        </>
      ) : (
        <td colSpan={7} class="soft">
          {visible(error ?? 'Reading…')}
        </td>
      )}
    </tr>
  );
}

/** The log cannot tell a run that is going from one that was killed. */
export function progressText(run: RunSummaryView): string {
  const { status, totals, adaptive, planned, diagnostic, regrade } = run;
  const done = totals.episodes + (adaptive?.episodes ?? 0);
  return [
    climbPhrase(run),
    status !== 'completed' && `unfinished: ${number(done)} of ${number(planned)}`,
    regrade ? 'regraded' : diagnostic && 'diagnostic',
    adaptive && `${number(adaptive.episodes)} adaptive, not in the rate`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function Closure({
  run: { runId, agent },
  index,
  own,
}: {
  run: Pick<ListedRun, 'runId' | 'agent'>;
  index: LibraryIndex;
  own?: true;
}) {
  // It is asked for again whenever a run begins or ends.
  const stamp = `${index.runs.length}.${index.runs.filter(({ status }) => status === 'completed').length}`;
  const { data, error } = useDocument<ClosureView>('closure', { run: runId, stamp });
  if (!data) return <p class="soft">{visible(error ?? 'Reading closure…')}</p>;
  return (
    <p>
      <span class="steps" aria-hidden="true">
        {'●'.repeat(data.counted.length).padEnd(4, '○')}
      </span>{' '}
      {closureText(agent, data)}{' '}
      {own && (
        <span class="soft">
          {data.reason ? `This run is not counted: ${visible(data.reason)}.` : 'This run counts.'}
        </span>
      )}
    </p>
  );
}

function Conversations({ all }: { all: LibraryIndex['conversations'] }) {
  const [shown, pager] = usePage('conversations', all, 50);
  return (
    <>
      <div class="heading">
        <h2>Conversations</h2>
        {pager}
      </div>
      <table class="list">
        <Head columns={['Name', '#Events']} />
        <tbody>
          {shown.map(({ name, events }) => (
            <tr key={name}>
              <td>
                <a href={linkTo({ conversation: name })}>{visible(name)}</a>
              </td>
              <td class="count">{number(events)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
