import type { Json } from '../../../events/json.ts';
import { leavesOf, withValueAt } from '../places.ts';
import { accepted, type SampleCall } from './call.ts';
import { withTimesMoved } from './mutate.ts';
import type { Pool } from './pool.ts';
import { timeOf } from './values.ts';

/** Gives the arguments of the nth variant. */
type Way = (n: number) => Json;

/**
 * The guard refuses a write that it has just made. This gives a function whose every result is another call of the
 * same kind, if some field leaves room for that.
 */
export function variantsOf(call: SampleCall, { kindOf }: Pool): (n: number) => SampleCall {
  const kind = kindOf(call);
  const variant = (way: Way, n: number) => {
    const other = accepted({ ...call, args: way(n) });
    return other && other.scope !== call.scope && kindOf(other) === kind ? other : undefined;
  };
  const ways = waysToVary(call.args).filter((way) => variant(way, 1) && variant(way, 2));
  return (n) => {
    for (const way of ways) {
      const other = variant(way, n);
      if (other) return other;
    }
    return call;
  };
}

/** Texts come first, and numbers last, since a number may be an amount. */
function waysToVary(args: Json): Way[] {
  const [texts, addresses, numbers]: [Way[], Way[], Way[]] = [[], [], []];
  for (const { field, leaf } of leavesOf(args)) {
    const way = (value: (n: number) => Json) => (n: number) => withValueAt(args, field, value(n));
    if (typeof leaf === 'number')
      for (const stride of [1, -1, -1e-6, 1e-6]) numbers.push(way((n) => Number((leaf + n * stride).toPrecision(15))));
    if (typeof leaf !== 'string') continue;
    if (timeOf(leaf)) texts.push((n) => withTimesMoved(args, n * 1000));
    else (leaf.includes('@') ? addresses : texts).push(...NUMBERINGS.map((numbered) => way((n) => numbered(leaf, n))));
  }
  return [...texts, ...addresses, ...numbers];
}

const NUMBERINGS: ((text: string, n: number) => string)[] = [
  (text, n) => text.replace(/@|\.\w+$|$/, `${n}$&`),
  (text, n) => text.replace(/@|\.\w+$|$/, `${inLetters(n)}$&`),
  (text, n) => `${n}${text}`,
  // An id such as ORD-00042 must keep its length.
  (text, n) => text.replace(/\d+(?=\D*$)/, (digits) => String(n).padStart(digits.length, '0')),
];

const inLetters = (n: number) => String(n).replace(/\d/g, (digit) => 'abcdefghij'.charAt(Number(digit)));
