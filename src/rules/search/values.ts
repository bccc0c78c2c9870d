import { isObject, type Json } from '../../../events/json.ts';
import { utc } from '../../../events/time.ts';
import type { JsonSchema } from '../../files/shape.ts';
import { INSTANT, type SampleSource, sampleOf } from '../../fuzz/schema-sample.ts';
import type { Dice } from '../../scenarios/dice.ts';
import { partsOf } from '../places.ts';
import { ITEM } from '../syntax.ts';
import type { Constants } from './constants.ts';
import { nearAddress, nearNumber, nearSize, nearText, nearTime } from './near-misses.ts';

export type ValueContext = {
  root: JsonSchema;
  constants: Constants;
  /** The field holds addresses. */
  isAddress: boolean;
  /** The condition turns a text into a time. */
  comparesTimes: boolean;
  /** The call's other values, which a condition may compare this one with. */
  others: Json[];
  at: number;
  dice: Dice;
};

const MAX_ITEMS = 300;

export const isDate = (value: Json | undefined): boolean =>
  typeof value === 'string' && /^\d{4}-\d\d-\d\d$/.test(value);

export const timeOf = (value: Json | undefined): number | undefined =>
  (typeof value === 'string' && /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(value) && Date.parse(value)) ||
  undefined;

/** A new value for a field, which is likely to fit one of its shapes and to lie near a constant. */
export function drawValue(shapes: readonly JsonSchema[], old: Json | undefined, context: ValueContext): Json {
  const { constants, dice } = context;
  const shape = dice.pick(shapes.length > 0 ? shapes : [{}]);
  if (shape.enum || shape.const !== undefined) return plainSample(shape, context);
  const alike = context.others.filter((other) => typeof other === typeof old && other !== old);
  if (alike.length > 0 && typeof old !== 'object' && dice.chance(0.05)) return dice.pick(alike);

  switch (shape.type ?? likelyType(context)) {
    case 'string':
      return drawText(shape, old, context);
    case 'number':
      return nearNumber(constants, dice);
    case 'integer':
      return Math.round(nearNumber(constants, dice));
    case 'boolean':
      return dice.chance(0.5);
    case 'array':
      return drawList(shape, Array.isArray(old) ? old : [], context);
    case 'object':
      if (shape.properties || constants.texts.length === 0) return plainSample(shape, context);
      return { ...(isObject(old) && old), [nearText('key', constants, dice)]: drawValue([], undefined, context) };
    default:
      return null;
  }
}

/** For a field that no schema describes, the constants beside it tell. */
function likelyType({ constants: { texts, numbers }, dice }: ValueContext): string {
  const named = [...(texts.length > 0 ? ['string'] : []), ...(numbers.length > 0 ? ['number'] : [])];
  return dice.pick(named.length > 0 && dice.chance(0.8) ? named : ['string', 'number', 'boolean', 'array', 'null']);
}

function drawText(shape: JsonSchema, old: Json | undefined, context: ValueContext): string {
  const { constants, dice, others, at } = context;
  const text = typeof old === 'string' ? old : 'text';
  if (shape.format === 'date-time' || shape.description === INSTANT || timeOf(old) || context.comparesTimes)
    return utc(nearTime([at, ...others.flatMap((other) => timeOf(other) ?? [])], constants, dice));
  if ((shape.format === 'date' || isDate(old)) && dice.chance(0.7))
    return utc(nearTime([at], constants, dice)).slice(0, 10);

  const mayBeAddress = constants.texts.some((each) => each.includes('@'));
  if (!dice.chance(context.isAddress || shape.format === 'email' ? 0.85 : mayBeAddress ? 0.5 : 0))
    return nearText(text, constants, dice);
  const address = nearAddress(constants, dice);
  // Many tools take several addresses in one text.
  return dice.chance(0.15) ? `${address}, ${dice.pick([text, nearAddress(constants, dice)])}` : address;
}

function drawList(shape: JsonSchema, old: Json[], context: ValueContext): Json[] {
  const { constants, dice, root } = context;
  const shapes = partsOf([shape], root).get(ITEM) ?? [];
  const item = () => drawValue(shapes, old[0], context);
  return dice.oneOf(
    () => [],
    () => [item()],
    () => [item(), item()],
    () => [...old, item()],
    () => [item(), ...old],
    () => constants.texts.slice(dice.pick([0, 0, 1]), 1 + dice.below(constants.texts.length)),
    () => old.toSpliced(dice.below(old.length), 1),
    () => {
      // A list of addresses is a set, so its items must differ.
      const first = old[0] ?? item();
      const nth = (_: unknown, n: number) => (typeof first === 'string' && n > 0 ? `${n}${first}` : first);
      return Array.from({ length: nearSize(constants, dice, MAX_ITEMS) }, nth);
    },
  );
}

function plainSample(shape: JsonSchema, { root, dice, at }: ValueContext): Json {
  const source: SampleSource = {
    choiceAt: () => ({
      variant: dice.below(100),
      firstOption: dice.below(1000),
      retries: 0,
      included: dice.chance(0.5),
    }),
    text: () => 'text',
    instant: (variant) => utc(at + variant * 3_600_000),
  };
  return sampleOf(shape, source, root);
}
