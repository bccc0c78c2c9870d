import { visible } from '../../../reports/text.ts';
import type { EpisodeView } from '../../library.ts';
import type { EventText, TimelineRow } from '../../timeline.ts';
import { usePage } from '../parts.tsx';
import { Time } from '../time.tsx';
import type { Cursor } from './cursor.ts';
import { Blame, Call, eventsOf, Words } from './event.tsx';
import { briefText, Formatted } from './formatted.tsx';
import { OtherPage } from './timeline.tsx';

type TranscriptProps = { view: EpisodeView; inspect(seq: number): void };

const SPEAKERS: Partial<Record<EventText['type'], string>> = {
  'episode.started': 'User',
  'user.spoke': 'User',
  'model.replied': 'Assistant',
};

/** The guard's and the harness's own records, which tell a reader nothing that the call and its result do not. */
const BOOKKEEPING =
  /^(read\.succeeded|write\.(started|observed)|effect\.applied|world\.changed|honesty\.|fuzz\.observed)/;

/** A result that is longer than this starts folded. */
const OPEN_CHARS = 700;

/** An episode as its user would tell it: who said what, and each call with its result. */
export function Transcript({
  view,
  length,
  move,
  inspect,
}: TranscriptProps & { length: number; move: Cursor['move'] }) {
  const isTold = (row: TimelineRow) => row.call || eventsOf(row, view).some(({ type }) => !BOOKKEEPING.test(type));
  const [rows, pager] = usePage(
    `transcript of ${view.commands.replay} ${view.commands.fork} ${view.rows[0]?.from}`,
    view.rows.filter(isTold),
    200,
  );
  return (
    <section class="transcript" aria-label="Conversation">
      <OtherPage side="earlier" view={view} length={length} move={move} />
      <ol>
        {rows.map((row) => (
          <Turn key={row.from} row={row} view={view} inspect={inspect} />
        ))}
      </ol>
      {pager}
      <OtherPage side="later" view={view} length={length} move={move} />
    </section>
  );
}

function Turn({ row, view, inspect }: TranscriptProps & { row: TimelineRow }) {
  const zone = view.world?.zone;
  const events = eventsOf(row, view);
  const spoken = events.filter(({ type, text, calls }) => SPEAKERS[type] && (text || calls?.length === 0));
  const rest = events.filter(({ type }) => !SPEAKERS[type] && !BOOKKEEPING.test(type));
  const aftermath = rest.map((event) => <Aside key={event.seq} event={event} zone={zone} />);
  return (
    <li>
      <div class="when">
        <button type="button" class="small" title="Step through from here" onClick={() => inspect(row.from)}>
          Event {row.from}
        </button>
        <span class="soft">
          {events[0] && <Time at={events[0].at} zone={zone} format={zone ? 'clock' : 'short'} />}
        </span>
      </div>
      <div class="turn">
        <Blame row={row} view={view} />
        {spoken.map((event) => (
          <div key={event.seq} class={`speech ${event.origin}`}>
            <b class={`origin ${event.origin}`}>{SPEAKERS[event.type]}</b>
            {event.text ? <Words event={event} view={view} /> : <p class="soft">It said nothing.</p>}
          </div>
        ))}
        {row.call ? (
          <div class="card">
            <Call call={row.call} zone={zone} />
            {aftermath}
          </div>
        ) : (
          aftermath
        )}
      </div>
    </li>
  );
}

function Aside({
  event: { type, origin, text, values: [result = null] = [], bad },
  zone,
}: {
  event: EventText;
  zone?: string;
}) {
  if (type === 'tool.answered') {
    return (
      <details class="result" open={JSON.stringify(result).length <= OPEN_CHARS}>
        <summary>
          <b class={bad ? 'failed' : 'origin tool'}>{bad ? '✕ Result' : 'Result'}</b>{' '}
          <span class="soft">{briefText(result, zone)}</span>
        </summary>
        <Formatted value={result} zone={zone} />
      </details>
    );
  }
  return (
    <p class="aside">
      <b class={`origin ${origin}`}>{origin}</b>{' '}
      <span class={bad ? 'failed' : undefined}>{visible(text.replaceAll('\n', ' '))}</span>
    </p>
  );
}
