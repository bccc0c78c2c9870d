import { DateTime, FixedOffsetZone, Info } from 'luxon';
import { memo } from '../../events/memo.ts';

const QUARTER_MS = 900_000;
/** From Sunday, as cron counts. */
export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** Asking the host for an offset is slow, and clocks change only on a quarter of an hour. */
const clockOf = memo((zone: string) => {
  const offsetIn = memo((quarter: number) =>
    FixedOffsetZone.instance(Info.normalizeZone(zone).offset(quarter * QUARTER_MS)),
  );
  return memo((ms: number) => {
    const time = DateTime.fromMillis(ms, { zone: offsetIn(Math.floor(ms / QUARTER_MS)), locale: 'en-US' });
    return { text: time.toISO({ suppressMilliseconds: true }) ?? '', weekday: WEEKDAYS[time.weekday % 7] ?? '' };
  });
});

/** As `2027-03-09T14:00:00-08:00`. */
export const localTime = (ms: number, zone: string): string => clockOf(zone)(ms).text;

export const weekday = (ms: number, zone: string): string => clockOf(zone)(ms).weekday;
