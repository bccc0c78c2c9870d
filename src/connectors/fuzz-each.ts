import { randomInt } from 'node:crypto';
import type { Probe } from '../../events/connector-events.ts';
import { InputError } from '../../events/errors.ts';
import { sentence } from '../../events/text.ts';
import { fuzzGuard } from '../fuzz/fuzz-guard.ts';
import { targetOf } from '../fuzz/own-tools.ts';
import { isRead, type Tool } from '../guard/tool.ts';
import type { Connector } from './connector.ts';

/** A tool whose arguments cannot be drawn stays unchecked, and so cannot go live. It does not hold the others back. */
export async function fuzzEach(
  tools: readonly Tool[],
  given: Connector['examples'] = {},
): Promise<{ tools: Tool[]; probes: Probe[] }> {
  // One seed throughout, so that what could be drawn for a tool alone can be drawn for it among the others.
  const seed = randomInt(2 ** 31);
  const examples = new Map(Object.entries(given).map(([name, inputs]) => [name, [inputs].flat()]));
  const fit: Tool[] = [];
  const skipped: string[] = [];
  for (const tool of tools.toSorted((a, b) => Number(isRead(a)) - Number(isRead(b)))) {
    if (isRead(tool) && fit.length === 0) break;
    try {
      // A read can only be fuzzed beside a write.
      targetOf(isRead(tool) ? [...fit.slice(0, 1), tool] : [tool], examples, seed);
      fit.push(tool);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      skipped.push(` ${tool.name} is left unchecked: ${sentence(error.message.split('\n')[0] ?? '')}`);
    }
  }
  if (skipped.length > 0)
    skipped.push(' Give valid arguments as examples: in a config file, under interlock.NAME.tools.TOOL.examples.');
  if (fit.length === 0) throw new InputError(`There is no write to check.${skipped.join('')}`);
  const { ok, commands, violations } = await fuzzGuard({
    tools: fit,
    seed,
    examples: Object.fromEntries([...examples].filter(([name]) => fit.some((tool) => tool.name === name))),
  });
  const detail = violations[0]
    ? `With seed ${seed}, "${violations[0].rule}" is broken.`
    : `${commands} commands with seed ${seed} broke no rule, and nothing was sent.`;
  return {
    tools: fit.filter((tool) => !isRead(tool)),
    probes: [{ name: 'safety rules', passed: ok, detail: detail + skipped.join('') }],
  };
}
