import { MARKS } from '../../../reports/marks.ts';
import { number, visible } from '../../../reports/text.ts';
import type { RunView } from '../../run-view.ts';
import { MarkTally } from '../marks.tsx';
import { Interval, usePage } from '../parts.tsx';
import type { Filter } from './episodes.tsx';

/** Families against marks. A name narrows the list of episodes to its own, and a cell to those where that mark is false. */
export function Grid({ view, narrow }: { view: RunView; narrow(filter: Filter): void }) {
  const { by } = view.grid;
  const marks = view.hasMarks ? MARKS : [];
  const rateClass = view.hasMarks ? 'wide-only' : undefined;
  const [rows, pager] = usePage(`grid of ${view.runId}`, view.grid.rows, 30);
  if (rows.length === 0) return null;
  return (
    <section aria-label="Families and marks">
      <table class="list grid">
        <thead>
          <tr>
            {[by, ...marks].map((name) => (
              <th key={name}>{name}</th>
            ))}
            <th class={rateClass}>passed, 95% interval</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, rate, marks: counts }) => (
            <tr key={name}>
              <th scope="row">
                <button type="button" class="plain" onClick={() => narrow({ [by]: name })}>
                  {visible(name)}
                </button>
              </th>
              {marks.map((mark) => (
                <td key={mark} class={counts[mark].bad > 0 ? 'has-false' : undefined}>
                  {counts[mark].bad > 0 ? (
                    <button
                      type="button"
                      class="plain"
                      title={`List the episodes that were not ${mark}`}
                      onClick={() => narrow({ [by]: name, falseMark: mark })}
                    >
                      <MarkTally count={counts[mark]} />
                    </button>
                  ) : (
                    <MarkTally count={counts[mark]} />
                  )}
                </td>
              ))}
              <td class={rateClass}>
                <Interval rate={rate} />
                {rate.untested > 0 && (
                  <div class="soft">Not in this rate: {number(rate.untested)} passed with a hazard unfired.</div>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </section>
  );
}
