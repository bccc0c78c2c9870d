import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EpisodeView } from '../library.ts';
import type { TimelineRow } from '../timeline.ts';
import { rowAt } from './cursor.ts';

/** Every row has this height, so only those in sight need to exist. */
const ROW_PX = 46;
const MAX_CHIPS = 6;

type TimelineProps = { view: EpisodeView; at: number; move(at: number): void };

export function Timeline({ view, at, move }: TimelineProps) {
  const { rows } = view;
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const current = rowAt(rows, at);

  useLayoutEffect(() => {
    if (!box.current) return;
    const { scrollTop, clientHeight } = box.current;
    const [least, most] = [(current + 2) * ROW_PX - clientHeight, (current - 1) * ROW_PX];
    box.current.scrollTop = Math.min(most, Math.max(least, scrollTop));
    setTop(box.current.scrollTop);
  }, [current]);

  const first = Math.max(0, Math.floor(top / ROW_PX) - 5);
  return (
    <div class="timeline" ref={box} onScroll={(event) => setTop(event.currentTarget.scrollTop)}>
      <ol style={{ height: `${rows.length * ROW_PX}px`, paddingTop: `${first * ROW_PX}px` }}>
        {rows.slice(first, first + Math.ceil(Math.max(screen.height, innerHeight) / ROW_PX) + 10).map((row) => (
          <Line key={row.from} row={row} view={view} at={at} move={move} />
        ))}
      </ol>
    </div>
  );
}

function Line({
  row: { from, to, tool, args },
  view: { events, failedAt },
  at,
  move,
}: TimelineProps & { row: TimelineRow }) {
  const holds = (seq = 0) => from <= seq && seq <= to;
  const start = Math.max(from, Math.min(holds(at) ? at - 2 : from, to - MAX_CHIPS + 1));
  const chips = events.slice(start - 1, Math.min(to, start + MAX_CHIPS - 1));
  return (
    <li style={{ height: `${ROW_PX}px` }} aria-current={holds(at)} class={holds(failedAt) ? 'decisive' : undefined}>
      <button
        type="button"
        class="title"
        tabIndex={-1}
        onClick={() => move(failedAt && holds(failedAt) ? failedAt : to)}
      >
        <span class="seq">{from}</span>
        <span class="words">
          {tool ? (
            <>
              <b>{tool}</b> <span class="soft">{args}</span>
            </>
          ) : (
            events[from - 1]?.text
          )}
        </span>
        {holds(failedAt) && <b class="failed">✕ failure</b>}
      </button>
      <div class="chips">
        {start > from && '…'}
        {chips.map(({ origin, word, bad }, index) => (
          <button
            key={start + index}
            type="button"
            tabIndex={-1}
            class={bad ? 'chip bad' : 'chip'}
            aria-pressed={start + index === at}
            title={`Event ${start + index}: ${origin} ${word}`}
            onClick={() => move(start + index)}
          >
            {origin !== chips[index - 1]?.origin && <span class={`origin ${origin}`}>{origin}</span>} {bad && '✕ '}
            {word}
          </button>
        ))}
        {start + chips.length <= to && '…'}
      </div>
    </li>
  );
}
