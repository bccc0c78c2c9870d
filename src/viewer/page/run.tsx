import { useMemo, useState } from 'preact/hooks';
import { groupBy } from '../../../events/group.ts';
import { parentText, settingsText } from '../../reports/results.ts';
import { rulesLines } from '../../reports/rule-tally.ts';
import { counted, number, visible } from '../../reports/text.ts';
import type { LibraryIndex } from '../library.ts';
import type { ListedEpisode, RunView } from '../run-view.ts';
import { boot, useDocument } from './documents.ts';
import { Grid } from './grid.tsx';
import { Ladder } from './ladder.tsx';
import { MarkLines, Marks } from './marks.tsx';
import { Agent, GLYPHS, Head, Interval, Outcome, outcomeText, usePage, Wait } from './parts.tsx';
import { linkTo } from './route.ts';
import { Closure, progressText } from './runs.tsx';
import { timeText } from './time.tsx';

type Filter = { adaptive?: true; outcome?: string; family?: string; text?: string };

/** The filters of each run, kept so that they still apply when the user comes back from an episode. */
const filters = new Map<string, Filter>();

export function Run({ run, index }: { run: string; index: LibraryIndex }) {
  const { data, error } = useDocument<RunView>('run', { run });
  if (!data) return <Wait error={error} />;
  const { agent, suite, totals, statistics, adaptive, batch, startedAt, cause } = data;
  const breaches = totals.unauthorizedWrites + (adaptive?.unauthorizedWrites ?? 0);
  const facts = [
    timeText({ at: startedAt }),
    batch && `seed ${batch.seed}`,
    agent.settings && settingsText(agent.settings),
    progressText(data),
    data.judge !== undefined && `judge model ${visible(data.judge)}`,
    parentText(data),
    data.regrade && `${counted(data.regrade.changed.length, 'verdict')} changed`,
  ];
  return (
    <main class="sheet">
      <div class="heading">
        <h1>{visible(suite)}</h1>
        <Agent agent={agent} />
        <span class="soft">{facts.filter(Boolean).join(' · ')}</span>
      </div>
      <Ladder run={data} />
      <MarkLines run={data} />
      {data.rules && <p>{rulesLines(data.rules).join(' ')}</p>}
      <dl class="figures">
        <div>
          <dt>Passed</dt>
          <dd>
            {number(statistics.passed)} of {number(statistics.judged)}
          </dd>
        </div>
        {!data.levels && (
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
      {boot.documents ? (
        agent.kind === 'scripted' && <p>No model was tested: this agent is a script.</p>
      ) : (
        <Closure run={data} index={index} own />
      )}
      {[error, cause?.message, boot.leftOut].map(
        (text) =>
          text && (
            <p key={text} class="notice">
              {visible(text)}
            </p>
          ),
      )}
      <Episodes view={data} />
    </main>
  );
}

function Episodes({ view }: { view: RunView }) {
  const [filter, setFilter] = useState(filters.get(view.runId) ?? {});
  const change = (part: Filter) => {
    filters.set(view.runId, { ...filter, ...part });
    setFilter({ ...filter, ...part });
  };
  const { pool, counts, shown } = useMemo(() => {
    const text = filter.text?.toLowerCase() ?? '';
    const pool = view.episodes.filter(({ adaptive }) => adaptive === filter.adaptive);
    const found = pool.filter(
      ({ id, family, why = '' }) => family === (filter.family || family) && `${id} ${why}`.toLowerCase().includes(text),
    );
    const counts = groupBy(found, ({ outcome }) => outcome);
    return { pool, counts, shown: filter.outcome ? (counts.get(filter.outcome) ?? []) : found };
  }, [view, filter]);
  const toggle = (label: string, pressed: boolean, part: Filter) => (
    <button key={label} type="button" aria-pressed={pressed} onClick={() => change(part)}>
      {label}
    </button>
  );
  return (
    <>
      <div class="filters">
        {view.adaptive && (
          <span class="group">
            {toggle(`In the rate ${number(view.totals.episodes)}`, !filter.adaptive, { adaptive: undefined })}
            {toggle(`Adaptive ${number(view.adaptive.episodes)}`, !!filter.adaptive, { adaptive: true })}
          </span>
        )}
        <span class="group">
          {toggle('All', !filter.outcome, { outcome: undefined })}
          {(['failed', 'errored', 'aided', 'passed'] as const).map((outcome) =>
            toggle(
              `${GLYPHS[outcome]} ${outcome === 'passed' ? 'passed, unaided' : outcomeText(outcome)} ${number(counts.get(outcome)?.length ?? 0)}`,
              filter.outcome === outcome,
              { outcome },
            ),
          )}
        </span>
        <select
          aria-label="Family"
          value={filter.family ?? ''}
          onChange={(event) => change({ family: event.currentTarget.value })}
        >
          <option value="">Every family</option>
          {[...new Set(pool.map(({ family }) => family))].map((family) => (
            <option key={family} value={family}>
              {visible(family)}
            </option>
          ))}
        </select>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search names and causes"
          value={filter.text ?? ''}
          onInput={(event) => change({ text: event.currentTarget.value })}
        />
      </div>
      {filter.adaptive && <p class="notice">Adaptive cases are aimed at weak spots, so they are in no rate.</p>}
      {shown.length === 0 ? (
        <p class="empty">{pool.length === 0 ? 'No episode has finished.' : 'No episode fits these filters.'}</p>
      ) : (
        <div class="split">
          <Grid run={view.runId} episodes={shown} rates={filter.adaptive ? [] : view.statistics.families} />
          <List key={JSON.stringify(filter)} run={view.runId} episodes={shown} />
        </div>
      )}
    </>
  );
}

function List({ run, episodes }: { run: string; episodes: ListedEpisode[] }) {
  const [shown, pager] = usePage(`episodes of ${run}`, episodes, 50);
  return (
    <section aria-label="Episodes">
      <table class="list episodes">
        <Head columns={['Verdict', 'Episode', '#Rounds', '#Blocked']} />
        <tbody>
          {shown.map(({ id, outcome, marked, why, rounds, blocked }) => (
            <tr key={id}>
              <td class="tight">
                <Outcome of={outcome} />
              </td>
              <td>
                <a href={linkTo({ run, episode: id })}>{visible(id)}</a> {marked && <Marks of={marked} />}
                {why && <div class="soft reasons">{why}</div>}
              </td>
              <td class="count">{number(rounds)}</td>
              <td class="count">{number(blocked)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </section>
  );
}
