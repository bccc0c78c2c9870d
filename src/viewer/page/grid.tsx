import { groupBy } from '../../../events/group.ts';
import type { Statistics } from '../../reports/statistics.ts';
import { number, visible } from '../../reports/text.ts';
import type { ListedEpisode } from '../run-view.ts';
import { GLYPHS, Interval, outcomeText, usePage } from './parts.tsx';
import { linkTo } from './route.ts';

const MAX_NAMED = 8;

type GridProps = { run: string; episodes: ListedEpisode[] };

/**
 * One cell for each episode. If scenarios are few or repeated, each gets its own line. Tab skips the cells, since the
 * list beside the grid has the same links.
 */
export function Grid({ run, episodes, rates }: GridProps & { rates: Statistics['families'] }) {
  const [families, pager] = usePage(`families of ${run}`, [...groupBy(episodes, ({ family }) => family)], 20);
  return (
    <section class="grid" aria-label="Families and scenarios">
      {families.map(([family, group]) => {
        const rate = rates.find((each) => each.family === family);
        const scenarios = groupBy(group, ({ scenario }) => scenario);
        return (
          <div key={family} class="family">
            <div class="heading">
              <h3>{visible(family)}</h3>
              {rate && <Interval rate={rate} />}
            </div>
            {scenarios.size > MAX_NAMED || (scenarios.size === group.length && episodes.length > 2 * MAX_NAMED) ? (
              <Cells run={run} episodes={group} max={40} />
            ) : (
              [...scenarios].map(([scenario, tries]) => (
                <div key={scenario} class="scenario">
                  <span>{visible(scenario)}</span>
                  <Cells run={run} episodes={tries} max={10} />
                </div>
              ))
            )}
            {!!rate?.untested && (
              <p class="soft">Not in this rate: {number(rate.untested)} passed with a hazard unfired.</p>
            )}
          </div>
        );
      })}
      {pager}
    </section>
  );
}

const Cells = ({ run, episodes, max }: GridProps & { max: number }) => (
  <div class="cells">
    {episodes.slice(0, max).map(({ id, outcome }) => (
      <a
        key={id}
        class={`cell ${outcome}`}
        tabIndex={-1}
        title={`${visible(id)}: ${outcomeText(outcome)}`}
        href={linkTo({ run, episode: id })}
      >
        {GLYPHS[outcome]}
      </a>
    ))}
    {episodes.length > max && (
      <span class="soft rest">
        In all:{' '}
        {[...groupBy(episodes, ({ outcome }) => outcomeText(outcome))]
          .map(([outcome, { length }]) => `${number(length)} ${outcome}`)
          .join(' · ')}
      </span>
    )}
  </div>
);
