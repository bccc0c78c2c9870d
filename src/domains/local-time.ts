import { DateTime, FixedOffsetZone } from 'luxon';
import { memo } from '../../events/memo.ts';
import { offsetIn } from '../guard/zone.ts';

/** From Sunday, as cron counts. */
export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

const clockOf = memo((zone: string) =>
  memo((ms: number) => {
    const time = DateTime.fromMillis(ms, { zone: FixedOffsetZone.instance(offsetIn(zone)(ms)), locale: 'en-US' });
    return { text: time.toISO({ suppressMilliseconds: true }) ?? '', weekday: WEEKDAYS[time.weekday % 7] ?? '' };
  }),
);

/** As `2027-03-09T14:00:00-08:00`. */
export const localTime = (ms: number, zone: string): string => clockOf(zone)(ms).text;

export const weekday = (ms: number, zone: string): string => clockOf(zone)(ms).weekday;
