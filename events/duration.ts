import { DAY_MS, MINUTE_MS } from './time.ts';

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE_MS, h: 3_600_000, d: DAY_MS };

/** The length of a text such as `90s` or `1h30m`, whose form has been checked. */
export const msOfDuration = (text: string): number =>
  [...text.matchAll(/([\d.]+) ?(ms|\w)/g)].reduce(
    (sum, [, amount, unit = '']) => sum + Math.round(Number(amount) * (UNIT_MS[unit] ?? 0)),
    0,
  );
