import { createRequire } from 'node:module';

// Parsers for the values of options. commander is loaded with `require`, which starts faster than `import`.
const { InvalidArgumentError }: typeof import('commander') = createRequire(import.meta.url)('commander');

export const whole =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

export function decimal(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number, such as 0.7.');
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** A bare number is in seconds. */
export function durationMs(text: string): number {
  const [, amount, unit = 's'] = /^(\d*\.?\d+) ?(ms|s|m|h|d)?$/.exec(text) ?? [];
  const ms = Math.round(Number(amount) * (UNIT_MS[unit] ?? 0));
  if (ms > 0) return ms;
  throw new InvalidArgumentError('Give a length of time, such as 90s, 10m, 2h or 7d.');
}

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** As 0.9 or 90%. */
export function share(text: string): number {
  const value = text.endsWith('%') ? decimal(text.slice(0, -1)) / 100 : decimal(text);
  if (value <= 1) return value;
  throw new InvalidArgumentError('Give a rate from 0 to 1, such as 0.9, or a percentage, such as 90%.');
}
