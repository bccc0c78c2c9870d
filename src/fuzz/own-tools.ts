import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import { isObject } from '../../events/json.ts';
import { sentence } from '../../events/text.ts';
import { type ParsedCall, parseArguments } from '../guard/arguments.ts';
import { isRead, type Tool, type ToolRules } from '../guard/tool.ts';
import { drawInput } from './draw.ts';
import { type FuzzTarget, neverValid, type TargetWrite } from './target.ts';

type ValidInput = { input: unknown; parsed: ParsedCall };

const DRAWS = 3;

/** A user's tools as a target. Only their rules are copied, so the fuzzer cannot call `run`, `reconcile` or `preview`. */
export function targetOf(given: readonly Tool[], examples: ReadonlyMap<string, unknown[]>, seed: number): FuzzTarget {
  const tools = given.map((tool) => ({
    name: tool.name,
    input: tool.input,
    reads: tool.reads?.bind(tool),
    writes: tool.writes?.bind(tool),
    approval: tool.approval,
    keyed: tool.keyed === true,
    gated: tool.gated,
    destination: tool.destination,
    reconciles: !!tool.reconcile,
    previews: !!tool.preview,
  }));
  const target: FuzzTarget = { tools, writes: [], reads: [] };
  const problems: string[] = [];
  for (const tool of tools) {
    const { valid, problem } = inputsFor(tool, examples, seed);
    if (problem !== undefined) problems.push(problem);
    for (const each of valid) {
      const name = `${tool.name} ${each.parsed.text}`;
      if (isRead(tool)) target.reads.push({ name, tool: tool.name, input: each.input });
      else target.writes.push(targetWrite(tool, name, each));
    }
  }
  if (problems.length > 0)
    throw new InputError(`${problems.join('\n')}\nGive valid arguments as examples: { TOOL: [arguments] }.`);
  if (target.writes.length === 0)
    throw new InputError('None of the tools is a write, so there is nothing to fuzz. Give at least one that is.');
  return target;
}

/** Different valid inputs for a tool: its examples, or else drawn ones. With a `problem`, it cannot be fuzzed. */
export function inputsFor(
  tool: ToolRules,
  examples: ReadonlyMap<string, unknown[]>,
  seed: number,
): { valid: ValidInput[]; problem?: string } {
  const given = examples.get(tool.name);
  const tried = given
    ? given.map((input) => checked(tool, input))
    : Array.from({ length: DRAWS }, (_, n) => drawInput(tool, seed + n * 104_729));
  const accepted = tried.filter((each) => 'parsed' in each);
  const valid = [...new Map(accepted.map((each) => [each.parsed.text, each])).values()];
  const refusal = tried.find((each) => 'problem' in each)?.problem;
  if (given && refusal !== undefined)
    return { valid, problem: `An example does not fit ${tool.name}: ${sentence(refusal)}` };
  if (valid.length === 0)
    return { valid, problem: `No valid arguments could be made for ${tool.name}: ${sentence(refusal ?? '')}` };
  return { valid };
}

function checked(tool: ToolRules, input: unknown): ValidInput | { problem: string } {
  const parsed = parseArguments(tool, input);
  return 'problem' in parsed ? parsed : { input, parsed };
}

/** The user's own schema decides which inputs are malformed. Asking the guard would let it check itself. */
function targetWrite(tool: ToolRules, name: string, { input, parsed: { call } }: ValidInput): TargetWrite {
  const fields = Object.entries(isObject(input) ? input : {});
  const malformed = neverValid(input);
  if (tool.input instanceof z.core.$ZodObject && !tool.input._zod.def.catchall)
    malformed.push(['an unknown field', Object.fromEntries([...fields, ['unknown field', true]])]);
  for (const [at, [field]] of fields.entries()) {
    const without = Object.fromEntries(fields.toSpliced(at, 1));
    if (!tool.input.safeParse(without).success) malformed.push([`no ${field}`, without]);
  }
  const spellings = [input, Object.fromEntries(fields.toReversed())];
  return { name, tool: tool.name, resource: call.resource, scope: call.args, spellings, malformed };
}
