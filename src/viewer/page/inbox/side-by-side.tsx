import { isObject, type Json, type JsonObject, sameJson } from '../../../../events/json.ts';
import { visible } from '../../../reports/text.ts';
import type { CalendarEvent, Change } from '../../inbox/thing.ts';
import { timeText } from '../time.tsx';
import { Prose, Shown } from './text.tsx';

type Sides = Extract<Change, { kind: 'event' | 'record' }>;
type CardProps<T> = { record: T; other: T | null; side: 'removed' | 'added' };

/** The old and the new record on a card each, with what differs picked out. */
export function SideBySide({ change }: { change: Sides }) {
  const { kind, before, after } = change;
  const card = (side: 'removed' | 'added', heading: string) => {
    const pick = <T,>(old: T, fresh: T) => (side === 'removed' ? [old, fresh] : [fresh, old]);
    const [record, other = null] = pick(before, after);
    if (!record) return null;
    return (
      <section class={`card side ${other ? '' : `only ${side}`}`} aria-label={heading}>
        <h3>{heading}</h3>
        {kind === 'event' ? (
          // Both sides of an event's change are events.
          <EventCard record={record as CalendarEvent} other={other as CalendarEvent | null} side={side} />
        ) : (
          <Compared record={record} other={other} side={side} />
        )}
      </section>
    );
  };
  return (
    <div class="old-and-new">
      {card('removed', after ? 'Before' : kind === 'event' ? 'Event to cancel' : 'To be deleted')}
      {card('added', before ? 'After' : kind === 'event' ? 'Event' : 'New')}
    </div>
  );
}

const isDate = (time: string) => !time.includes('T');

/** An event's day and its hours, in the reader's zone. An all-day event has no zone, and its end is its last day. */
function whenOf({ start, end }: { start: string; end: string }): [day: string, hours: string] {
  const dayOf = (at: string) => timeText({ at, format: 'day', zone: isDate(at) ? 'UTC' : undefined });
  if (isDate(start)) return [start === end ? dayOf(start) : `${dayOf(start)} to ${dayOf(end)}`, 'All day'];
  const endDay = dayOf(start) === dayOf(end) ? '' : `${dayOf(end)}, `;
  const until = endDay + timeText({ at: end, format: 'zoned' });
  return [dayOf(start), `${timeText({ at: start, format: 'clock' })} to ${until}`];
}

/** A preview's `day` names the weekday in the calendar's zone, and the card has its own. Any other `day` is kept. */
function detailsOf({ title, start, end, ...details }: CalendarEvent): JsonObject {
  const { day, ...others } = details;
  return typeof day === 'string' && /^(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day$/.test(day) ? others : details;
}

function EventCard({ record, other, side }: CardProps<CalendarEvent>) {
  const [day, hours] = whenOf(record);
  const [otherDay, otherHours] = other ? whenOf(other) : [day, hours];
  const marked = (differs: boolean) => (differs ? side : undefined);
  return (
    <>
      <p class="event-title">
        <span class={marked(!!other && other.title !== record.title)}>
          <Prose text={record.title} />
        </span>
      </p>
      <p>
        <span class={marked(day !== otherDay)}>{day}</span>
      </p>
      <p>
        <span class={marked(hours !== otherHours)}>{hours}</span>
      </p>
      <Compared record={detailsOf(record)} other={other && detailsOf(other)} side={side} />
    </>
  );
}

const SIGNS = { removed: '− ', added: '+ ' };

function Compared({ record, other, side }: CardProps<JsonObject>) {
  const theirs = new Map(Object.entries(other ?? record));
  // A field that the write clears is listed on both cards, so that its loss is seen.
  const cleared = side === 'added' ? [...theirs.keys()].filter((name) => !Object.hasOwn(record, name)) : [];
  const shown = (value: Json, their: Json | undefined) => {
    if (!Array.isArray(value) || !Array.isArray(their) || value.length === 0 || value.some(isObject)) {
      return (
        <div class={sameJson(value, their) ? undefined : side}>
          <Shown value={value} />
        </div>
      );
    }
    return (
      <ul class="pills">
        {value.map((item, index) => {
          const isShared = their.some((each) => sameJson(each, item));
          return (
            <li key={index} class={isShared ? undefined : side}>
              {!isShared && SIGNS[side]}
              <Shown value={item} />
            </li>
          );
        })}
      </ul>
    );
  };
  return (
    <dl class="fields">
      {[...Object.entries(record), ...cleared.map((name): [string, Json] => [name, ''])].map(([name, value]) => (
        <div key={name} class={name === 'clashes' ? 'notice' : undefined}>
          <dt>{visible(name)}</dt>
          <dd>{shown(value, theirs.get(name))}</dd>
        </div>
      ))}
    </dl>
  );
}
