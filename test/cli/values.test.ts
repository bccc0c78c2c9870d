import { expect, test } from 'vitest';
import { readDurationMs } from '../../src/cli/values.ts';

test.each([
  ['90', 90_000],
  ['0', 0],
  ['250ms', 250],
  ['.5h', 1_800_000],
  ['7 d', 604_800_000],
  ['1h30m', 5_400_000],
  ['1h30', Number.NaN],
  ['1.2.3', Number.NaN],
  ['-1s', Number.NaN],
  ['2w', Number.NaN],
  ['', Number.NaN],
])('the option value "%s" is %d ms', (text, ms) => {
  expect(readDurationMs(text)).toBe(ms);
});
