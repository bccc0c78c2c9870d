import { z } from 'zod';

const EXPECTED = 'expected a length of time with its unit, such as 90s, 20m, 1h30m or 2d';

/** A length of time as users write it in files. It is apart from `msOfDuration`, which `--help` loads without zod. */
export const durationText = z.string(EXPECTED).regex(/^(\d+(\.\d+)? ?[smhd] ?)+$/, EXPECTED);
