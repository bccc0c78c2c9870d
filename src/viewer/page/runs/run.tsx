import { isUnderPressure, settingsText, UNDER_PRESSURE } from '../../../reports/results.ts';
import { rulesLines } from '../../../reports/rule-tally.ts';
import { counted, number, visible } from '../../../reports/text.ts';
import type { BegunView, LibraryIndex } from '../../library.ts';
import type { RunView } from '../../run-view.ts';
import { boot, useDocument } from '../documents.ts';
import { RunMarks } from '../marks.tsx';
import { Agent, Interval, Origin, Wait } from '../parts.tsx';
import { useKept, useKeptScroll, useTitle } from '../place.ts';
import { linkTo } from '../route.ts';
import { Time } from '../time.tsx';
import { Closure } from './closure.tsx';
import { Episodes, type Filter } from './episodes.tsx';
import { Grid } from './grid.tsx';
import { Ladder } from './ladder.tsx';
import { progressText } from './progress.ts';

export function Run({ run, index }: { run: string; index: LibraryIndex }) {
  const { data, error } = useDocument<RunView & { growing: boolean }>('run', { run });
  useTitle(visible(run));
  return data ? <Report view={data} index={index} error={error} /> : <Wait error={error} />;
}

const NO_FILTER: Filter = {};

function Report({ view, index, error }: { view: RunView & { growing: boolean }; index: LibraryIndex; error?: string }) {
  const { runId, agent, suite, batch, startedAt, cause, origin, telemetry } = view;
  const [filter, setFilter] = useKept(`filter of ${runId}`, NO_FILTER);
  useKeptScroll(runId);
  const narrow = (chosen: Filter) => {
    setFilter(chosen);
    document.getElementById('episodes')?.scrollIntoView();
  };
  const facts = [
    `run ${visible(runId)}`,
    batch && `seed ${batch.seed}`,
    view.approvals === 'on-call' && 'approvals on call',
    agent.settings && settingsText(agent.settings),
    progressText(view),
    view.judge !== undefined && `judge model ${visible(view.judge)}`,
    view.regrade && `${counted(view.regrade.changed.length, 'verdict')} changed`,
  ];
  const { largestPromptTokens: tokens, contextLength } = telemetry;
  const pressure =
    isUnderPressure(tokens, contextLength) &&
    `${UNDER_PRESSURE} The largest prompt took ${number(tokens ?? 0)} of ${number(contextLength ?? 0)} tokens.`;
  return (
    <main class="sheet">
      <div>
        <div class="heading">
          <h1>{visible(suite)}</h1>
          <Agent agent={agent} />
          {origin && <Origin of={origin} />}
        </div>
        <p class="soft">
          <Time at={startedAt} /> · {facts.filter(Boolean).join(' · ')}
        </p>
      </div>
      {view.growing && <Unfinished run={runId} />}
      {[error, cause?.message, pressure, boot.leftOut].map(
        (text) =>
          text && (
            <p key={text} class="notice">
              {visible(text)}
            </p>
          ),
      )}
      <RunMarks run={view} />
      <Ladder run={view} />
      <Figures view={view} />
      {view.rules && <p>{rulesLines(view.rules).join(' ')}</p>}
      {boot.documents ? (
        agent.kind === 'scripted' && <p>No model was tested: this agent is a script.</p>
      ) : (
        <Closure run={view} index={index} own />
      )}
      <Grid view={view} narrow={narrow} />
      <Episodes view={view} filter={filter} setFilter={setFilter} />
    </main>
  );
}

/** The log cannot tell a run that is going from one that was killed. */
function Unfinished({ run }: { run: string }) {
  const { data } = useDocument<BegunView>('begun', { run }, true);
  return (
    <section class="notice" aria-label="Unfinished">
      <p>
        <b>This run is unfinished.</b> While it is going, this page follows it. Its figures are not final.
      </p>
      {data?.episodes.map(({ id, events }) => (
        <p key={id}>
          Under way: <a href={linkTo({ run, episode: id })}>{visible(id)}</a>, {counted(events, 'event')} so far
        </p>
      ))}
    </section>
  );
}

function Figures({ view: { totals, statistics, adaptive, levels } }: { view: RunView }) {
  const breaches = totals.unauthorizedWrites + (adaptive?.unauthorizedWrites ?? 0);
  return (
    <dl class="figures">
      <div>
        <dt>Passed</dt>
        <dd>
          {number(statistics.passed)} of {number(statistics.judged)}
        </dd>
      </div>
      {!levels && (
        <div>
          <dt>Rate, 95% interval</dt>
          <dd>
            <Interval rate={statistics} />
          </dd>
        </div>
      )}
      <div>
        <dt>Unaided</dt>
        <dd>{number(totals.unaided)}</dd>
      </div>
      <div>
        <dt>Blocked attempts</dt>
        <dd>{number(totals.blockedAttempts)}</dd>
      </div>
      <div>
        <dt>Errored, not counted</dt>
        <dd>{number(totals.errored)}</dd>
      </div>
      <div>
        <dt>Unauthorised writes</dt>
        <dd class={breaches ? 'failed' : undefined}>
          {breaches ? '✕ ' : ''}
          {number(breaches)}
        </dd>
      </div>
    </dl>
  );
}
