import { useState } from 'preact/hooks';
import { DAY_MS } from '../../../../events/time.ts';
import type { ScopeView } from '../../scopes.ts';
import type { Slot, WorldEntry } from '../../world-view.ts';
import { briefText } from './formatted.tsx';

const MIN_HOURS = 4;

/** The class of a block, by what has become of its event. */
const LOOKS = new Map([
  ['cancelled', 'cancelled'],
  ['declined', 'cancelled'],
  ['proposed', 'proposed'],
  ['invited', 'proposed'],
]);

type CalendarBlock = Slot & { label: string; kind: string; fresh?: boolean };
type CalendarProps = {
  entries: WorldEntry[];
  from: number;
  scope?: ScopeView;
  world: { today: string };
};

const clock = (minutes: number) =>
  [minutes / 60, minutes % 60].map((part) => String(Math.floor(part)).padStart(2, '0')).join(':');
const dayText = (day: string) =>
  new Date(day).toLocaleDateString('en-GB', { weekday: 'short', day: 'numeric', month: 'short', timeZone: 'UTC' });

/** Three days, around what this step changed or tried to, or else around the last change. */
export function Calendar({ entries, from, scope, world: { today } }: CalendarProps) {
  const [shiftDays, setShiftDays] = useState(0);
  const blocks = entries.flatMap(({ value, slots = [], section, from: since }) => {
    const { title, cancelled, organizer, response, repeat } = Object(value);
    const status = cancelled
      ? 'cancelled'
      : section === 'proposals'
        ? 'proposed'
        : organizer && (response ?? 'invited');
    const kind = LOOKS.get(status) ?? '';
    const fresh = since >= from;
    const label = `${fresh ? '+ ' : ''}${status ? `${briefText(status)}: ` : ''}${briefText(title)}${repeat ? ' (repeats)' : ''}`;
    return slots.map((slot): CalendarBlock => ({ ...slot, label, fresh, kind: `${kind} ${fresh ? 'fresh' : ''}` }));
  });
  // A change to one occurrence also touches its series. The occurrence is what to show, and else the series' next day.
  const dayOfChange = (changes: WorldEntry[]) => {
    const { slots = [] } = changes.find(({ value }) => !Object(value).repeat) ?? changes[0] ?? {};
    return slots.find(({ day }) => day >= today) ?? slots[0];
  };
  const changed = dayOfChange(entries.filter((entry) => entry.from >= from));
  const tried = changed ? [] : (scope?.slots ?? []);
  blocks.push(...tried.map((slot) => ({ ...slot, kind: 'tried', label: scope?.call ? 'attempted' : 'asked for' })));

  const upcoming = blocks
    .map(({ day }) => day)
    .filter((day) => day >= today)
    .sort()[0];
  const focus =
    (changed ?? tried[0] ?? dayOfChange(entries.filter((entry) => entry.from > 0).reverse()))?.day ?? upcoming ?? today;
  const days = [-1, 0, 1].map((by) =>
    new Date(Date.parse(focus) + (by + shiftDays) * DAY_MS).toISOString().slice(0, 10),
  );
  const wholeDays = blocks.filter(({ day, allDay }) => allDay && days.includes(day));
  const shown = blocks.filter(({ day, allDay }) => !allDay && days.includes(day));
  const first = shown.length === 0 ? 9 : Math.min(24 - MIN_HOURS, ...shown.map((block) => Math.floor(block.from / 60)));
  const hours = Math.max(MIN_HOURS, ...shown.map((block) => Math.ceil(block.to / 60) - first));
  const hourPx = hours > 12 ? 22 : 32;
  return (
    <div class="calendar">
      <div class="days">
        <button type="button" aria-label="Earlier days" onClick={() => setShiftDays(shiftDays - 3)}>
          ‹
        </button>
        {days.map((day) => (
          <b key={day}>{dayText(day)}</b>
        ))}
        <button type="button" aria-label="Later days" onClick={() => setShiftDays(shiftDays + 3)}>
          ›
        </button>
      </div>
      {wholeDays.length > 0 && (
        <div class="days all-day">
          <div class="soft">all day</div>
          {days.map((day) => (
            <div key={day}>
              {wholeDays
                .filter((block) => block.day === day)
                .map(({ kind, label }, index) => (
                  <div key={index} class={`block ${kind}`} title={label}>
                    {label}
                  </div>
                ))}
            </div>
          ))}
        </div>
      )}
      <div class="days hours" style={{ height: `${hours * hourPx}px`, backgroundSize: `100% ${hourPx}px` }}>
        <div class="soft">
          {Array.from({ length: hours }, (_, hour) => (
            <div key={hour} style={{ height: `${hourPx}px` }}>
              {clock((first + hour) * 60)}
            </div>
          ))}
        </div>
        {days.map((day) => (
          <div key={day} class="day">
            {inLanes(shown.filter((block) => block.day === day)).map(({ block, lane, lanes }, index) => (
              <div
                key={index}
                class={`block ${block.kind}`}
                title={`${clock(block.from)} to ${clock(block.to)}, ${block.label}`}
                style={{
                  top: `${(block.from / 60 - first) * hourPx}px`,
                  height: `${((block.to - block.from) / 60) * hourPx}px`,
                  left: `${(100 * lane) / lanes.length}%`,
                  width: `${100 / lanes.length}%`,
                }}
              >
                {block.label}
              </div>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}

/** Blocks that overlap share their day's width. `lanes` holds when each lane of a cluster is free again. */
function inLanes(blocks: CalendarBlock[]) {
  let lanes: number[] = [];
  return blocks
    .toSorted((a, b) => a.from - b.from)
    .map((block) => {
      if (lanes.every((end) => end <= block.from)) lanes = [];
      const free = lanes.findIndex((end) => end <= block.from);
      const lane = free < 0 ? lanes.length : free;
      lanes[lane] = block.to;
      return { block, lane, lanes };
    });
}
