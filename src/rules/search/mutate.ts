import type { ASTNode } from '@marcbachmann/cel-js';
import type { Json } from '../../../events/json.ts';
import { memoOf } from '../../../events/memo.ts';
import { utc } from '../../../events/time.ts';
import { recipientsOf } from '../../../machines/rules/recipients.ts';
import type { Dice } from '../../scenarios/dice.ts';
import { addressPlacesOf } from '../address-fields.ts';
import type { CheckedTool } from '../checked-tool.ts';
import { changedAt, leavesOf, mapLeaves, placesOf, type SchemaField, whatIsAt } from '../places.ts';
import { type ConditionField, calls, fieldsIn, fieldText, ITEM, sourceOf } from '../syntax.ts';
import type { SampleCall, UncheckedCall } from './call.ts';
import type { Constants } from './constants.ts';
import { nearTime } from './near-misses.ts';
import { drawValue, timeOf } from './values.ts';

/** Something about a call that can be changed. */
type Lever = SchemaField | 'now' | 'known';

/** What to change, and the constants to draw its new value from. The search begins at `startMs`. */
export type Mutation = { clause: ASTNode; constants: Constants; startMs: number };

/** Changes one thing about a call that the clause reads. */
export function mutate(call: SampleCall, { clause, constants, startMs }: Mutation, dice: Dice): UncheckedCall {
  const levers = leversOf(call.tool, clause);
  if (levers.length === 0) return call;
  const lever = dice.pick(levers);
  if (lever === 'now') return { ...call, at: Math.max(startMs, nearTime([startMs], constants, dice)) };
  if (lever === 'known') {
    const share = dice.pick([0, 0.5, 1]);
    const { addresses } = recipientsOf([call.inputs.call.args, call.before ?? null]);
    return { ...call, known: addresses.filter(() => dice.chance(share)) };
  }

  const root = lever.field[0] === 'before' ? 'before' : 'args';
  const isAddress = addressPlacesOf(call.tool).some(({ field }) => fieldText(lever.field).startsWith(fieldText(field)));
  // Any list of addresses feeds `recipients`. Nobody means that of a list of files, unless the clause speaks of one.
  const isList = lever.field.includes(ITEM) || lever.shapes.some(({ type }) => type === 'array');
  const barsAddresses = root === 'args' && isList && !isAddress && !sourceOf(clause).includes('@');
  const fits = (value: Json) => !(barsAddresses && String(value).includes('@'));
  const context = {
    root: call.tool.schema,
    constants: { ...constants, texts: constants.texts.filter(fits) },
    isAddress,
    comparesTimes: calls(clause, 'timestamp'),
    others: leavesOf([call.args, call.before ?? null])
      .map(({ leaf }) => leaf)
      .filter(fits),
    at: call.at,
    dice,
  };

  let movedMs = 0;
  const change = (old: Json | undefined) => {
    if (old !== undefined && lever.field.length > 1 && dice.chance(0.08)) return undefined;
    const fresh = drawValue(lever.shapes, old, context);
    movedMs = (timeOf(fresh) ?? Number.NaN) - (timeOf(old) ?? Number.NaN);
    return fresh;
  };
  const changed = changedAt(call[root], lever.field.slice(1), change, (length) => dice.below(length)) ?? null;
  // A start that moves alone would often pass its end.
  if (root === 'args' && movedMs && dice.chance(0.5)) return { ...call, args: withTimesMoved(call.args, movedMs) };
  return { ...call, [root]: changed };
}

export const withTimesMoved = (args: Json, byMs: number): Json =>
  mapLeaves(args, (leaf) => {
    const ms = timeOf(leaf);
    return ms === undefined ? leaf : utc(ms + byMs);
  });

const leversByClause = memoOf((_: CheckedTool) => new Map<ASTNode, Lever[]>());

/** What can change the value of a clause. If there is nothing, every call of this tool gives the same. */
export function leversOf(tool: CheckedTool, clause: ASTNode): Lever[] {
  const known = leversByClause(tool).get(clause);
  if (known) return known;
  const fields = fieldsIn(clause);
  const isPassedThrough = (field: ConditionField) => fields.some((other) => extendsByName(other, field));
  const levers = fields.flatMap((field): Lever[] => {
    if (field[0] === 'now') return ['now'];
    if (field[0] === 'recipients') return addressPlacesOf(tool).flatMap((place) => placesAround(tool, place.field));
    if (field[0] === 'before') return tool.hasPreview ? [placeInPreview(tool, field, fields)] : [];
    if (field[0] !== 'args' || (field.length === 1 && isPassedThrough(field))) return [];
    const found = whatIsAt(tool, field);
    if ('missing' in found) return [];
    return isPassedThrough(field) ? [found] : [found, ...placesAround(tool, field)];
  });
  if (calls(clause, 'known')) levers.push('known', 'known');
  leversByClause(tool).set(clause, levers);
  return levers;
}

const extendsByName = (longer: ConditionField, field: ConditionField) =>
  fieldText(longer).startsWith(`${fieldText(field)}.`);

/** A field, and the fields inside it. */
const placesAround = (tool: CheckedTool, field: ConditionField): SchemaField[] =>
  placesOf(tool).filter((place) => field.every((key, at) => place.field[at] === key));

/** No schema describes a preview. A field of it is taken to be like the argument of that name, or as it is used. */
function placeInPreview(tool: CheckedTool, field: ConditionField, used: ConditionField[]): SchemaField {
  const twin = placesOf(tool).find(
    (place) => field.length > 1 && fieldText(place.field) === fieldText(field.with(0, 'args')),
  );
  if (twin) return { field, shapes: twin.shapes };
  if (used.some((other) => fieldText(other) === fieldText([...field, ITEM])))
    return { field, shapes: [{ type: 'array' }] };
  return { field, shapes: field.length === 1 ? [{ type: 'null' }, { type: 'string' }, { type: 'object' }] : [{}] };
}
