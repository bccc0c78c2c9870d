import type { Json } from '../../../events/json.ts';
import { drawInput } from '../../fuzz/draw.ts';
import type { Dice } from '../../scenarios/dice.ts';
import type { CheckedTool } from '../checked-tool.ts';
import { leavesOf, mapLeaves, placesOf, withValueAt } from '../places.ts';
import { accepted, type SampleCall } from './call.ts';
import { isDate } from './values.ts';

const DRAWS = 3;
/** Each option of a union should be among the first calls, since no small change leads from one to another. */
const DRAWS_PER_OPTION = 6;
const MAX_DRAWS = 60;

/** Valid calls to begin from: the tool's examples, and some that are drawn from its schema. */
export function firstCalls(tool: CheckedTool, startMs: number, dice: Dice): SampleCall[] {
  const options = Math.max(...placesOf(tool).map(({ shapes }) => shapes.filter((shape) => shape.properties).length));
  const length = options > 1 ? Math.min(MAX_DRAWS, options * DRAWS_PER_OPTION) : DRAWS;
  const drawn = Array.from({ length }, () => drawInput(tool.rules, dice.below(2 ** 30)));
  // Examples and drawn inputs are JSON, and `accepted` refuses what is not.
  const inputs = [...tool.examples, ...drawn.flatMap((each) => ('input' in each ? [each.input] : []))] as Json[];
  const before = tool.hasPreview ? null : undefined;
  return inputs
    .flatMap((args) => [...withTimesOfDay(args), args])
    .flatMap((args) => accepted({ tool, args, before, at: startMs, known: [] }) ?? [])
    .map(withPlainTexts);
}

/** A field that was drawn as a date may take a time too, and a start cannot change its form unless its end does. */
function withTimesOfDay(args: Json): Json[] {
  const date = leavesOf(args).find(({ leaf }) => isDate(leaf))?.leaf;
  let hour = 10;
  return date ? [mapLeaves(args, (leaf) => (isDate(leaf) ? `${date}T${hour++}:00:00Z` : leaf))] : [];
}

/** A text that was drawn from a pattern is noise. A word reads better, where the tool takes one. */
function withPlainTexts(call: SampleCall): SampleCall {
  let plain = call;
  for (const { field, leaf } of leavesOf(call.args)) {
    if (typeof leaf === 'string' && !leaf.includes('@'))
      plain = accepted({ ...call, args: withValueAt(plain.args, field, 'text') }) ?? plain;
  }
  return plain;
}
