import { createRequire } from 'node:module';
import { msOfDuration } from '../../events/duration.ts';
import type { MinPass } from '../reports/gates.ts';
import type { Prices } from '../reports/usage.ts';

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

const DURATION = /^((\d+|\d*\.\d+) ?(ms|[smhd]) ?)+$/;

/** A bare number is in seconds. It gives NaN for a text that is no length of time. */
export function readDurationMs(text: string): number {
  const withUnit = /^[\d.]+ ?$/.test(text) ? `${text}s` : text;
  return DURATION.test(withUnit) ? msOfDuration(withUnit) : Number.NaN;
}

export function durationMs(text: string): number {
  const ms = readDurationMs(text);
  if (ms > 0) return ms;
  throw new InvalidArgumentError('Give a length of time, such as 90s, 10m, 2h or 7d.');
}

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** As 0.9 or 90%. */
export function share(text: string): number {
  const [, digits, percent] = /^(\d*\.?\d+)(%?)$/.exec(text) ?? [];
  // Dividing by 100 could round, and put a rate that is exactly at the gate below it.
  const value = Number(`${digits}${percent ? 'e-2' : ''}`);
  if (value <= 1) return value;
  throw new InvalidArgumentError('Give a rate from 0 to 1, such as 0.9, or a percentage, such as 90%.');
}

/** As 0.9, or as scope-drift=90%. A later rate for the same family, or for the whole run, replaces an earlier one. */
export function minPass(text: string, earlier: MinPass[] = []): MinPass[] {
  const at = text.lastIndexOf('=');
  if (at === 0) throw new InvalidArgumentError('Name a family before "=", as in scope-drift=0.9.');
  const family = at < 0 ? undefined : text.slice(0, at);
  return [...earlier.filter((each) => each.family !== family), { family, rate: share(text.slice(at + 1)) }];
}

/** As in=3,cached=0.3,out=15, in any order. `cached` may be left out. */
export function prices(text: string): Prices {
  const parts = text.split(',').map((part) => /^(in|cached|out)=(\d*\.?\d+)$/.exec(part.trim()));
  const given = new Map(parts.flatMap((part) => (part ? [[part[1], Number(part[2])]] : [])));
  const [priceIn, out] = [given.get('in'), given.get('out')];
  if (given.size === parts.length && priceIn !== undefined && out !== undefined)
    return { in: priceIn, cached: given.get('cached'), out };
  throw new InvalidArgumentError('Give the prices of a million tokens, as in=3,out=15 or in=3,cached=0.3,out=15.');
}
