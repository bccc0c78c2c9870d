import { MARKS, type Mark, markCountText } from '../../../reports/marks.ts';
import { counted, percent, visible } from '../../../reports/text.ts';
import type { Trend } from '../../trends.ts';
import { Agent, usePage } from '../parts.tsx';
import { linkTo } from '../route.ts';
import { timeText } from '../time.tsx';

/** For each agent and suite with several runs, how each mark has moved. */
export function Trends({ trends }: { trends: Trend[] }) {
  const [shown, pager] = usePage('trends', trends, 5);
  if (trends.length === 0) return null;
  return (
    <section class="trends" aria-label="Trends">
      <h2>Trends</h2>
      <p class="soft">Each dot is a run, oldest first. To tell a real change from noise, compare two runs.</p>
      {shown.map(({ agent, suite, approvals, underRules, points }) => (
        <div key={points[0]?.runId} class="card">
          <div class="heading">
            <h3>{visible(suite)}</h3>
            <Agent agent={agent} />
            <span class="soft">
              {counted(points.length, 'run')}
              {approvals === 'on-call' && ', approvals on call'}
              {underRules && ', under rules'}
            </span>
          </div>
          <div class="lines">
            {MARKS.map((mark) => (
              <MarkLine key={mark} mark={mark} points={points} />
            ))}
          </div>
        </div>
      ))}
      {pager}
    </section>
  );
}

/** The share of a run's episodes in which a mark is true, from 0 at the bottom to 100% at the top. */
function MarkLine({ mark, points }: { mark: Mark; points: Trend['points'] }) {
  const dots = points.flatMap(({ runId, startedAt, marks: { [mark]: count } }, index) => {
    if (count.good + count.bad === 0) return [];
    const share = count.good / (count.good + count.bad);
    const label = `${timeText({ at: startedAt })}: ${mark} ${markCountText(count)}`;
    return { runId, label, share, x: `${(100 * index) / (points.length - 1)}%`, y: `${100 - 100 * share}%` };
  });
  const ends = [dots[0], dots.at(-1)].flatMap((dot) => (dot ? percent(dot.share) : []));
  return (
    <figure>
      <figcaption>
        <b>{mark}</b> <span class="soft">{ends.join(' → ') || 'unknown'}</span>
      </figcaption>
      <svg aria-label={`The mark "${mark}" in each run`}>
        {dots.slice(1).map(({ runId, x, y }, before) => (
          <line key={runId} x1={dots[before]?.x} y1={dots[before]?.y} x2={x} y2={y} />
        ))}
        {dots.map(({ runId, label, share, x, y }) => (
          <a key={runId} href={linkTo({ run: runId })} aria-label={label}>
            <circle cx={x} cy={y} r={5} class={share < 1 ? 'failed' : 'passed'}>
              <title>{label}</title>
            </circle>
          </a>
        ))}
      </svg>
    </figure>
  );
}
