import { DateTime, FixedOffsetZone, Info } from 'luxon';

const QUARTER_MS = 900_000;
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const offsets = new Map<string, FixedOffsetZone>();

/** Asking the host for an offset is slow, and clocks change only on a quarter of an hour. */
function inZone(ms: number, zone: string): DateTime {
  const key = `${zone} ${Math.floor(ms / QUARTER_MS)}`;
  let fixed = offsets.get(key);
  if (!fixed) {
    if (offsets.size >= 50_000) offsets.clear();
    fixed = FixedOffsetZone.instance(Info.normalizeZone(zone).offset(ms));
    offsets.set(key, fixed);
  }
  return DateTime.fromMillis(ms, { zone: fixed, locale: 'en-US' });
}

/** As `2027-03-09T14:00:00-08:00`. */
export const localTime = (ms: number, zone: string): string =>
  inZone(ms, zone).toISO({ suppressMilliseconds: true }) ?? '';

export const weekday = (ms: number, zone: string): string => WEEKDAYS[inZone(ms, zone).weekday - 1] ?? '';
