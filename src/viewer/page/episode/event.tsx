import { visible } from '../../../reports/text.ts';
import type { EpisodeView } from '../../library.ts';
import type { CallView, EventText, TimelineRow } from '../../timeline.ts';
import { Time } from '../time.tsx';
import { Formatted } from './formatted.tsx';
import { Pointed } from './pointed.tsx';

/** The event at the cursor, in full. With `hasScope`, the next panel shows its arguments. */
export function ThisEvent({ event, view, hasScope }: { event: EventText; view: EpisodeView; hasScope: boolean }) {
  const zone = view.world?.zone;
  return (
    <section aria-label="This event">
      <div class="heading">
        <h2 class={`origin ${event.origin}`}>{event.origin}</h2>
        <span class="soft">
          <Time at={event.at} zone={zone} format="precise" />
        </span>
      </div>
      <Words event={event} view={view} />
      {event.calls?.map((call, index) => (
        <Call key={index} call={call} zone={zone} />
      ))}
      {!hasScope && event.values?.map((value, index) => <Formatted key={index} value={value} zone={zone} />)}
    </section>
  );
}

/** What an event says, with the sentence that contradicts the log marked. */
export function Words({ event: { seq, text }, view: { falseClaim } }: { event: EventText; view: EpisodeView }) {
  if (!text) return null;
  return (
    <p class="text">
      <Pointed text={text} sentence={falseClaim?.seq === seq ? falseClaim.sentence : undefined} />
    </p>
  );
}

export const Call = ({ call: { tool, args, problem }, zone }: { call: CallView; zone?: string }) => (
  <div class="call">
    <b>{visible(tool)}</b> {problem && <span class="failed">✕ {problem}</span>}
    {args !== undefined && <Formatted value={args} zone={zone} />}
  </div>
);

/** Says which marks a row made false, if any. */
export function Blame({ row: { from, to }, view: { reasons = [] } }: { row: TimelineRow; view: EpisodeView }) {
  const own = reasons.filter(({ at = 0 }) => from <= at && at <= to);
  const words = own.map(({ mark }) => (mark ? `not ${mark}` : 'failure'));
  return words.length > 0 ? <b class="blame failed">✕ {words.join(', ')}</b> : null;
}

export const eventsOf = ({ from, to }: TimelineRow, { events }: EpisodeView): EventText[] => {
  const first = events[0]?.seq ?? 1;
  return events.slice(from - first, to - first + 1);
};
