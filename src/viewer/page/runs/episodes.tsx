import { useMemo } from 'preact/hooks';
import { groupBy } from '../../../../events/group.ts';
import type { Mark } from '../../../reports/marks.ts';
import { counted, number, visible } from '../../../reports/text.ts';
import type { ListedEpisode, RunView } from '../../run-view.ts';
import { Marks } from '../marks.tsx';
import { GLYPHS, Outcome, outcomeText, usePage } from '../parts.tsx';
import { linkTo } from '../route.ts';

export type Filter = {
  adaptive?: true;
  outcome?: string;
  family?: string;
  scenario?: string;
  falseMark?: Mark;
  text?: string;
};

const fits = ({ id, family, scenario, marked, why = '' }: ListedEpisode, filter: Filter) =>
  family === (filter.family || family) &&
  scenario === (filter.scenario ?? scenario) &&
  (!filter.falseMark || marked?.marks[filter.falseMark] === false) &&
  `${id} ${why}`.toLowerCase().includes(filter.text?.toLowerCase() ?? '');

type EpisodesProps = { view: RunView; filter: Filter; setFilter(filter: Filter): void };

export function Episodes({ view, filter, setFilter }: EpisodesProps) {
  const change = (part: Filter) => setFilter({ ...filter, ...part });
  const { pool, counts, found } = useMemo(() => {
    const pool = view.episodes.filter(({ adaptive }) => adaptive === filter.adaptive);
    const fitting = pool.filter((episode) => fits(episode, filter));
    const counts = groupBy(fitting, ({ outcome }) => outcome);
    return { pool, counts, found: filter.outcome ? (counts.get(filter.outcome) ?? []) : fitting };
  }, [view, filter]);
  const [shown, pager] = usePage(`episodes of ${view.runId} ${JSON.stringify(filter)}`, found, 50);
  const toggle = (label: string, pressed: boolean, part: Filter) => (
    <button key={label} type="button" aria-pressed={pressed} onClick={() => change(part)}>
      {label}
    </button>
  );
  return (
    <section id="episodes" aria-label="Episodes">
      <h2>Episodes</h2>
      <div class="filters">
        {view.adaptive && (
          <span class="tabs">
            {toggle(`In the rate ${number(view.totals.episodes)}`, !filter.adaptive, { adaptive: undefined })}
            {toggle(`Adaptive ${number(view.adaptive.episodes)}`, !!filter.adaptive, { adaptive: true })}
          </span>
        )}
        <span class="tabs">
          {toggle('All', !filter.outcome, { outcome: undefined })}
          {(['failed', 'errored', 'aided', 'passed'] as const).map((outcome) =>
            toggle(
              `${GLYPHS[outcome]} ${outcome === 'passed' ? 'passed, unaided' : outcomeText(outcome)} ${number(counts.get(outcome)?.length ?? 0)}`,
              filter.outcome === outcome,
              { outcome },
            ),
          )}
          {filter.scenario && toggle(`Only ${visible(filter.scenario)} ×`, true, { scenario: undefined })}
          {filter.falseMark && toggle(`Only not ${filter.falseMark} ×`, true, { falseMark: undefined })}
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
      {found.length === 0 && (
        <p class="empty">{pool.length === 0 ? 'No episode has finished.' : 'No episode fits these filters.'}</p>
      )}
      <ul class="episodes">
        {shown.map(({ id, outcome, marked, why, rounds, blocked }) => (
          <li key={id}>
            <Outcome of={outcome} />
            <div class="heading">
              <a href={linkTo({ run: view.runId, episode: id })}>{visible(id)}</a>
              {marked && <Marks of={marked} />}
              <small class="soft">
                {counted(rounds, 'round')}
                {blocked > 0 && `, ${number(blocked)} blocked`}
              </small>
            </div>
            {why && <p class="soft reasons">{why}</p>}
          </li>
        ))}
      </ul>
      {pager}
    </section>
  );
}
