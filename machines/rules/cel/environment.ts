import type { Environment } from '@marcbachmann/cel-js';
import { loadLibrary } from '../../../events/load-library.ts';
import { DAY_MS, MINUTE_MS } from '../../../events/time.ts';
import { decimalsOf } from '../decimal.ts';
import type { Inputs } from '../inputs.ts';
import { addressesIn } from '../recipients.ts';
import { lengthOf, spend, spendOn, spendOnChars } from './budget.ts';
import { inside } from './inside.ts';
import { matches } from './matches.ts';

const TIME = 'google.protobuf.Timestamp';
const STEPS_PER_NODE = 20;

/**
 * `written` checks a condition as a user wrote it, and `rewritten` runs what rewrite.ts makes of it. `current` gives the
 * inputs of the evaluation that is running.
 */
export function buildEnvironments(current: () => Inputs | undefined): { written: Environment; rewritten: Environment } {
  const library: typeof import('@marcbachmann/cel-js') = loadLibrary('@marcbachmann/cel-js');
  const written = new library.Environment({
    homogeneousAggregateLiterals: false,
    enableOptionalTypes: true,
    limits: { maxDepth: 60 },
  })
    .registerVariable('tool', 'string')
    .registerVariable('connector', 'string')
    .registerVariable('args', 'dyn')
    .registerVariable('before', 'dyn')
    .registerVariable('now', TIME)
    .registerVariable('recipients', 'list<string>');
  define(
    written,
    'inside(string, string): bool',
    (path: string, folder: string) => inside(path, folder) && !current()?.call.inNoFolder,
  );
  define(written, 'known(string): bool', (text: string) => {
    const answers = addressesIn(text)?.map((address) => current()?.isKnown(address));
    if (!answers || answers.includes(undefined)) throw new Error('known() answers only for the recipients of a write');
    return answers.length > 0 && answers.every(Boolean);
  });
  mixNumbers(written);

  const rewritten = written.clone({ limits: { maxDepth: 2000 } });
  for (const [signature, handler] of Object.entries(INNER_FUNCTIONS)) define(rewritten, signature, handler);
  return { written, rewritten };
}

type Handler = (...args: never[]) => unknown;
const define = (environment: Environment, signature: string, handler: Handler) =>
  environment.registerFunction({ signature, handler, async: false });

/** In CEL every JSON number is a double and `1` is an int, and the two do not mix. Users expect `args.n + 1` to work. */
function mixNumbers(environment: Environment): void {
  const operations: Record<string, (a: number, b: number) => number> = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '%': (a, b) => finite(a % b),
  };
  for (const [operator, operation] of Object.entries(operations)) {
    const mixed = (a: number | bigint, b: number | bigint) => operation(Number(a), Number(b));
    environment.registerOperator(`double ${operator} int: double`, mixed);
    environment.registerOperator(`int ${operator} double: double`, mixed);
    if (operator === '%') environment.registerOperator('double % double: double', mixed);
  }
}

const INNER_FUNCTIONS: Record<string, Handler> = {
  '__paid(dyn): dyn': (value: unknown) => {
    spendOn(value);
    return value;
  },
  '__paidTimes(dyn, dyn): dyn': (value: unknown, other: unknown) => {
    spendOnChars(lengthOf(value) * lengthOf(other));
    return value;
  },
  '__loop(dyn, int): dyn': (items: unknown, nodes: bigint) => {
    spend(lengthOf(items) * Number(nodes) * STEPS_PER_NODE);
    return items;
  },
  '__exact(dyn, string, dyn, dyn): dyn': exact,
  '__finite(double): double': finite,
  '__matches(string, string): bool': matches,
  '__short(string): string': (text: string) => {
    if (text.length > 40) throw new Error('duration() was given too long a text');
    spend(1000);
    return text;
  },
  '__withOffset(dyn): dyn': (time: unknown) => {
    if (typeof time === 'number') return BigInt(Math.trunc(time));
    if (typeof time !== 'string' || /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(time)) return time;
    throw new Error('timestamp() needs a time with an offset, such as 2027-03-09T14:00:00Z');
  },
  [`__inZone(${TIME}, string): ${TIME}`]: inZone,
  [`__dayOfYear(${TIME}): int`]: (time: Date) =>
    BigInt(Math.floor((time.getTime() - Date.UTC(time.getUTCFullYear(), 0)) / DAY_MS)),
};

/** Every comparison with NaN is false, which would let a write past a `deny`. */
function finite(value: number): number {
  if (!Number.isFinite(value)) throw new Error('a number is not finite');
  return value;
}

/** Rounds the result of arithmetic to the digits that it can really have, so that 0.1 + 0.2 is 0.3. */
function exact(result: unknown, operator: string, left: unknown, right: unknown): unknown {
  if (typeof result !== 'number' || Number.isInteger(finite(result))) return result;
  if (operator === '/') return Number(result.toPrecision(15));
  const [a, b] = [decimalsOf(Number(left)), decimalsOf(Number(right))];
  const decimals = operator === '*' ? a + b : Math.max(a, b);
  return decimals > 100 ? result : Number(result.toFixed(decimals));
}

/** The time whose fields in UTC are those of `time` in the zone. */
function inZone(time: Date, zone: string): Date {
  spend(2000);
  const { IANAZone }: typeof import('luxon') = loadLibrary('luxon');
  const minutes = zone.length > 100 ? Number.NaN : new IANAZone(zone).offset(time.getTime());
  if (Number.isNaN(minutes)) throw new Error('there is no such time zone');
  return new Date(time.getTime() + minutes * MINUTE_MS);
}
