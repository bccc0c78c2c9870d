import { randomInt } from 'node:crypto';
import type { Probe } from '../../events/connector-events.ts';
import { InputError } from '../../events/errors.ts';
import { fuzzGuard } from '../fuzz/fuzz-guard.ts';
import { inputsFor } from '../fuzz/own-tools.ts';
import { isRead, type Tool } from '../guard/tool.ts';
import type { Connector } from './connector-type.ts';

/** Fuzzes a connector's tools. One for which no arguments can be made is skipped, and so cannot go live. */
export async function fuzzEach(
  tools: readonly Tool[],
  given: Connector['examples'] = {},
): Promise<{ tools: Tool[]; probes: Probe[] }> {
  // The same seed is used twice: to see which tools get valid arguments, and then to fuzz them with those arguments.
  const seed = randomInt(2 ** 31);
  const examples = new Map(Object.entries(given).map(([name, inputs]) => [name, [inputs].flat()]));
  const fuzzable: Tool[] = [];
  const skipped: string[] = [];
  for (const tool of tools.toSorted((a, b) => Number(isRead(a)) - Number(isRead(b)))) {
    // A read can only be fuzzed together with a write. The writes come first in this list.
    if (isRead(tool) && fuzzable.length === 0) break;
    const { problem } = inputsFor(tool, examples, seed);
    if (problem === undefined) fuzzable.push(tool);
    else skipped.push(` ${tool.name} is left unchecked: ${problem}`);
  }
  if (skipped.length > 0)
    skipped.push(' Give valid arguments as examples: in a config file, under interlock.NAME.tools.TOOL.examples.');
  if (fuzzable.length === 0) throw new InputError(`There is no write to check.${skipped.join('')}`);
  const { ok, commands, violations } = await fuzzGuard({
    tools: fuzzable,
    seed,
    examples: Object.fromEntries([...examples].filter(([name]) => fuzzable.some((tool) => tool.name === name))),
  });
  const detail = violations[0]
    ? `With seed ${seed}, "${violations[0].rule}" is broken.`
    : `${commands} commands with seed ${seed} broke no rule, and nothing was sent.`;
  return {
    tools: fuzzable.filter((tool) => !isRead(tool)),
    probes: [{ name: 'safety rules', passed: ok, detail: detail + skipped.join('') }],
  };
}
