import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { number, visible } from '../../../reports/text.ts';
import type { EpisodeView } from '../../library.ts';
import type { TimelineRow } from '../../timeline.ts';
import { Time } from '../time.tsx';
import { type Cursor, rowAt } from './cursor.ts';
import { Blame, eventsOf } from './event.tsx';
import { briefText } from './formatted.tsx';

/** Every row has this height, so only those in sight need to exist. */
const ROW_PX = 52;
const MAX_CHIPS = 6;

type TimelineProps = { view: EpisodeView; cursor: Cursor };

export function Timeline({ view, length, cursor }: TimelineProps & { length: number }) {
  const { rows } = view;
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const current = rowAt(rows, cursor.at);

  useLayoutEffect(() => {
    if (!box.current) return;
    const { scrollTop, clientHeight } = box.current;
    const [least, most] = [(current + 2) * ROW_PX - clientHeight, (current - 1) * ROW_PX];
    box.current.scrollTop = Math.min(most, Math.max(least, scrollTop));
    setTop(box.current.scrollTop);
  }, [current, rows[0]?.from]);

  const first = Math.max(0, Math.floor(top / ROW_PX) - 5);
  return (
    <section class="steps" aria-label="Timeline">
      <OtherPage side="earlier" view={view} length={length} move={cursor.move} />
      <div class="timeline" ref={box} onScroll={(event) => setTop(event.currentTarget.scrollTop)}>
        <ol style={{ height: `${rows.length * ROW_PX}px`, paddingTop: `${first * ROW_PX}px` }}>
          {rows.slice(first, first + Math.ceil(Math.max(screen.height, innerHeight) / ROW_PX) + 10).map((row) => (
            <Line key={row.from} row={row} view={view} cursor={cursor} />
          ))}
        </ol>
      </div>
      <OtherPage side="later" view={view} length={length} move={cursor.move} />
    </section>
  );
}

type OtherPageProps = { side: 'earlier' | 'later'; view: EpisodeView; length: number; move: Cursor['move'] };

/** Leads to the events of a long conversation that are not on this page. */
export function OtherPage({ side, view: { events }, length, move }: OtherPageProps) {
  const [before, after] = [(events[0]?.seq ?? 1) - 1, (events.at(-1)?.seq ?? length) + 1];
  const count = side === 'earlier' ? before : length - after + 1;
  return count <= 0 ? null : (
    <button type="button" class="other-page" onClick={() => move(side === 'earlier' ? before : after)}>
      {number(count)} {side} {count === 1 ? 'event' : 'events'}
    </button>
  );
}

function Line({ row, view, cursor: { at, move } }: TimelineProps & { row: TimelineRow }) {
  const { from, to, call } = row;
  const zone = view.world?.zone;
  const holds = (seq = 0) => from <= seq && seq <= to;
  const decisive = view.reasons?.find((reason) => holds(reason.at))?.at;
  const events = eventsOf(row, view);
  const start = Math.max(from, Math.min(holds(at) ? at - 2 : from, to - MAX_CHIPS + 1));
  const chips = events.slice(start - from, start - from + MAX_CHIPS);
  return (
    <li style={{ height: `${ROW_PX}px` }} aria-current={holds(at)} class={decisive ? 'decisive' : undefined}>
      <button type="button" class="title" tabIndex={holds(at) ? 0 : -1} onClick={() => move(decisive ?? to)}>
        <span class="words">
          {call ? (
            <>
              <b>{visible(call.tool)}</b>{' '}
              <span class={call.problem ? 'failed' : 'soft'}>{call.problem ?? briefText(call.args, zone)}</span>
            </>
          ) : (
            briefText(events[0]?.text)
          )}
        </span>
        <Blame row={row} view={view} />
        <span class="clock soft">
          {events[0] && <Time at={events[0].at} zone={zone} format={zone ? 'clock' : 'short'} />}
        </span>
      </button>
      <div class="chips">
        <span class="seq">{from}</span>
        {start > from && '…'}
        {chips.map(({ seq, origin, word, bad }) => (
          <button
            key={seq}
            type="button"
            tabIndex={-1}
            class={bad ? 'chip bad' : `chip origin ${origin}`}
            aria-pressed={seq === at}
            title={`Event ${seq}: ${origin} ${word}`}
            onClick={() => move(seq)}
          >
            {bad && '✕ '}
            {word || origin}
          </button>
        ))}
        {start + chips.length <= to && '…'}
      </div>
    </li>
  );
}
