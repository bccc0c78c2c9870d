import { z } from 'zod';
import { DAY_MS, MINUTE_MS } from './time.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: MINUTE_MS, h: 3_600_000, d: DAY_MS };
const EXPECTED = 'expected a length of time with its unit, such as 90s, 20m, 1h30m or 2d';

/** A length of time as users write it in files. */
export const durationText = z.string(EXPECTED).regex(/^(\d+(\.\d+)? ?[smhd] ?)+$/, EXPECTED);

export const msOfDuration = (text: string): number =>
  [...text.matchAll(/([\d.]+) ?(\w)/g)].reduce(
    (sum, [, amount, unit = '']) => sum + Math.round(Number(amount) * (UNIT_MS[unit] ?? 0)),
    0,
  );
