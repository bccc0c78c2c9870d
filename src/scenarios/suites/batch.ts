import { randomInt } from 'node:crypto';
import type { Batch } from '../../../events/run-events.ts';
import type { Scenario } from '../../../events/scenario.ts';
import type { Run } from '../../../snapshots/run.ts';
import type { Family } from '../../harness/family.ts';
import { signatureOf } from '../../harness/signature.ts';
import { seeded } from '../random.ts';
import { signaturesOf } from './history.ts';

const MAX_SEED = 2 ** 31 - 1;
export const newSeed = (): number => randomInt(1_000_000);

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** A walk that visits each of a family's shapes once, in strides long enough that neighbours have little in common. */
function indexAt({ size }: Family, position: number): number {
  let stride = Math.ceil(size * 0.618);
  while (gcd(stride, size) !== 1) stride++;
  return Number((BigInt(position + 1) * BigInt(stride)) % BigInt(size));
}

/** The id names the structure and the wording, so that equal ids are equal scenarios. */
export function scenarioOf(family: Family, index: number, seed: number): Scenario {
  const scenario = family.shape(index).build(Math.floor(seeded(seed, index)() * MAX_SEED));
  return { ...scenario, id: `${family.id ?? family.name}-${index}-${seed}`, family: family.name };
}

/** The scenario that a report calls `id`, if one of these families generates it. */
export function generatedById(families: readonly Family[], id: string): Scenario | undefined {
  for (const family of families) {
    const [, index, seed] = new RegExp(`^${family.id ?? family.name}-(\\d+)-(\\d{1,10})(?:-\\d+)?$`).exec(id) ?? [];
    if (Number(index) < family.size) return { ...scenarioOf(family, Number(index), Number(seed)), id };
  }
  return undefined;
}

/** The batch of a seed, in which the families take turns. Each seed uses a different part of each family's walk. */
export function* batchOf(families: readonly Family[], seed: number, count: number): Generator<Scenario> {
  const each = Math.ceil(count / families.length);
  for (let nth = 0, made = 0; made < count; nth++) {
    for (const family of families.slice(0, count - made)) {
      const scenario = scenarioOf(family, indexAt(family, seed * each + nth), seed);
      const lap = Math.floor(nth / family.size);
      yield lap === 0 ? scenario : { ...scenario, id: `${scenario.id}-${lap + 1}` };
      made++;
    }
  }
}

const MAX_TRIES = 2000;

/**
 * A seed alone fixes its batch, so freshness comes from the choice of seed: the next one, after this agent's last,
 * whose batch holds no signature that was seen. A seed that is given is taken as it is.
 */
export function freshBatch(
  families: readonly Family[],
  count: number,
  history: readonly Run[],
  given?: number,
): { scenarios: Scenario[]; batch: Batch } {
  const seen = signaturesOf(history);
  const isFresh = (seed: number) => {
    for (const scenario of batchOf(families, seed, count)) if (seen.has(signatureOf(scenario))) return false;
    return true;
  };
  const last = history.findLast(({ settings }) => settings.batch?.fresh !== undefined)?.settings.batch?.seed;
  const first = last === undefined ? newSeed() : (last + 1) % (MAX_SEED - MAX_TRIES);
  let seed = given ?? (seen.size === 0 ? first : undefined);
  for (let tried = 0; seed === undefined && tried < MAX_TRIES; tried++)
    if (isFresh(first + tried)) seed = first + tried;
  seed ??= first;

  const scenarios = [...batchOf(families, seed, count)];
  const repeats: Scenario[] = [];
  for (const scenario of scenarios) {
    if (seen.has(signatureOf(scenario))) repeats.push(scenario);
    seen.add(signatureOf(scenario));
  }
  const perFamily = Math.ceil(count / families.length);
  const dry = families.filter(
    ({ name, size }) => (given === undefined || size < perFamily) && repeats.some(({ family }) => family === name),
  );
  return { scenarios, batch: { seed, count, fresh: count - repeats.length, dry: dry.map(({ name }) => name) } };
}
