import { groupBy } from '../../../../events/group.ts';
import { MARKS } from '../../../reports/marks.ts';
import { NO_PERMIT, settingsText } from '../../../reports/results.ts';
import { number, visible } from '../../../reports/text.ts';
import type { ConversationsView, LibraryIndex } from '../../library.ts';
import type { RunSummaryView } from '../../run-view.ts';
import { boot, useDocument } from '../documents.ts';
import { MarkTally } from '../marks.tsx';
import { Agent, Head, Interval, Origin, usePage, Wait } from '../parts.tsx';
import { useKept, useKeptScroll, useTitle } from '../place.ts';
import { linkTo } from '../route.ts';
import { Time } from '../time.tsx';
import { Closure } from './closure.tsx';
import { progressText } from './progress.ts';
import { Trends } from './trends.tsx';

type ListedRun = LibraryIndex['runs'][number];

export function Runs({ index }: { index: LibraryIndex }) {
  const { runs } = index;
  const { data, error } = useDocument<ConversationsView>('conversations', {}, true);
  const conversations = data?.all ?? [];
  // A store of live work has no runs, and is not meant to.
  const showsRuns = runs.length > 0 || (conversations.length === 0 && !boot.live);
  useTitle(showsRuns ? 'Runs' : 'Conversations');
  useKeptScroll(`runs ${!!data}`);
  if (!data) return <Wait error={error} />;
  return (
    <main class="sheet">
      {showsRuns && <RunList index={index} />}
      {(conversations.length > 0 || !showsRuns) && <Conversations all={conversations} />}
    </main>
  );
}

function RunList({ index }: { index: LibraryIndex }) {
  const [chosen, choose] = useKept<string[]>('runs to compare', []);
  const [runs, pager] = usePage('runs', index.runs, 20);
  const toggle = (id: string) =>
    choose(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id].slice(-2));
  const [second, first] = index.runs.filter(({ runId }) => chosen.includes(runId));
  const agents = groupBy(runs, ({ agent }) => `${agent.kind} ${agent.name}`);
  return (
    <>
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
          <ul class="runs">
            {runs.map((run) => (
              <Line key={run.runId} run={run} chosen={chosen.includes(run.runId)} toggle={toggle} />
            ))}
          </ul>
          <Trends trends={index.trends} />
          <h2>Closure</h2>
          {[...agents.values()].map(([run]) => (
            <Closure key={run.runId} run={run} index={index} />
          ))}
          <p class="soft">{NO_PERMIT}</p>
        </>
      )}
    </>
  );
}

function Line({ run, chosen, toggle }: { run: ListedRun; chosen: boolean; toggle(id: string): void }) {
  const { runId, agent, suite, startedAt } = run;
  const { data, error } = useDocument<RunSummaryView>('summary', { run: runId });
  const progress = data && progressText(data);
  const breaches = data && data.totals.unauthorizedWrites + (data.adaptive?.unauthorizedWrites ?? 0);
  return (
    <li>
      <input type="checkbox" aria-label={`Compare ${runId}`} checked={chosen} onChange={() => toggle(runId)} />
      <div>
        <div class="heading">
          <a href={linkTo({ run: runId })}>
            <b>{visible(suite)}</b> {visible(runId)}
          </a>
          <Agent agent={agent} />
        </div>
        <p class="soft">
          <Time at={startedAt} />
          {agent.settings && ` · ${settingsText(agent.settings)}`}
          {progress && <span class="progress"> · {progress}</span>}
          {data?.origin && (
            <>
              {' '}
              · <Origin of={data.origin} />
            </>
          )}
        </p>
        {!!breaches && <p class="failed">✕ {number(breaches)} unauthorised</p>}
      </div>
      {data ? <Scores run={data} /> : <p class="soft">{visible(error ?? 'Reading…')}</p>}
    </li>
  );
}

const Scores = ({
  run: { hasMarks, unmarked, marks, adaptive, statistics, totals, levels },
}: {
  run: RunSummaryView;
}) => (
  <dl class="scores">
    {MARKS.map((mark) => (
      <div key={mark}>
        <dt>{mark}</dt>
        <dd>
          {hasMarks ? (
            <MarkTally count={marks[mark]} adaptive={adaptive?.marks[mark]} />
          ) : (
            <span class="soft">{unmarked > 0 ? 'not graded' : '–'}</span>
          )}
        </dd>
      </div>
    ))}
    <div>
      <dt>
        {number(statistics.passed)} of {number(statistics.judged)} passed{!levels && ', 95% interval'}
      </dt>
      <dd>
        {!levels && <Interval rate={statistics} />}
        <small class="soft">
          {number(totals.unaided)} unaided, {number(totals.blockedAttempts)} blocked, {number(totals.errored)} errored
        </small>
      </dd>
    </div>
  </dl>
);

function Conversations({ all }: { all: ConversationsView['all'] }) {
  const [shown, pager] = usePage('conversations', all, 50);
  return (
    <>
      <div class="heading">
        <h1>Conversations</h1>
        {pager}
      </div>
      {all.length === 0 && <p class="soft">There are none in this store yet.</p>}
      <table class="list" hidden={all.length === 0}>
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
