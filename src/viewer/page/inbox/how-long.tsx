import { DAY_MS } from '../../../../events/time.ts';

export const USUAL_LIVE_MS = 7 * DAY_MS;

const LENGTHS: [label: string, ms: number][] = [
  ['1 hour', DAY_MS / 24],
  ['1 day', DAY_MS],
  ['7 days', USUAL_LIVE_MS],
  ['30 days', 30 * DAY_MS],
  ['1 year', 365 * DAY_MS],
];

/** Chooses for how long a tool goes live. */
export const HowLong = ({ label, ms, set }: { label: string; ms: number; set(ms: number): void }) => (
  <select aria-label={label} value={ms} onInput={(event) => set(Number(event.currentTarget.value))}>
    {LENGTHS.map(([length, value]) => (
      <option key={value} value={value}>
        for {length}
      </option>
    ))}
  </select>
);
