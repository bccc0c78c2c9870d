import type { Json } from '../../../events/json.ts';
import { Inputs } from '../../../machines/rules/inputs.ts';
import { parseArguments } from '../../guard/arguments.ts';
import type { CheckedTool } from '../checked-tool.ts';

/** A call, with all that a condition can see around it. `known` are the recipients that a person has written to. */
export type UncheckedCall = { tool: CheckedTool; args: Json; before?: Json; at: number; known: readonly string[] };

/** A draft that its tool accepts. `scope` is its canonical arguments, as text. */
export type SampleCall = UncheckedCall & { scope: string; inputs: Inputs };

export function accepted(draft: UncheckedCall): SampleCall | undefined {
  const { tool, args, before, at, known } = draft;
  const parsed = parseArguments(tool.rules, args);
  if ('problem' in parsed) return undefined;
  const seen = { tool: tool.name, connector: tool.connector, args: parsed.call.args, at, before };
  return { ...draft, scope: parsed.text, inputs: new Inputs(seen, (address) => known.includes(address)) };
}

/** How hard a call is to read in a report. Punctuation counts for more than letters. */
export const clutterOf = ({ scope, before, known }: SampleCall): number =>
  scope.length +
  3 * (scope.match(/[^\w@.]/g)?.length ?? 0) +
  JSON.stringify(before ?? null).length +
  100 * known.length;
