import fc from 'fast-check';
import { digest } from '../../events/chain.ts';
import { type ParsedCall, parseArguments, schemaOf } from '../guard/arguments.ts';
import type { ToolRules } from '../guard/tool.ts';
import { type SampleSource, sampleOf } from './schema-sample.ts';

const MAX_ATTEMPTS = 300;
const ATTEMPTS_PER_ROUND = 20;
/** An optional field that was refused this often is left out. */
const MAX_OPTIONAL_RETRIES = 12;

/** How often the tool's schema has refused the value at each path, such as `/guests/0`. */
type RefusalCounts = ReadonlyMap<string, number>;

/** Input that the tool accepts, drawn from its JSON Schema; or why the last attempt was refused. */
export function drawInput(tool: ToolRules, seed: number): { input: unknown; parsed: ParsedCall } | { problem: string } {
  const { jsonSchema } = schemaOf(tool);
  const refusals = new Map<string, number>();
  let problem = '';
  // Within a round, only the refused fields are drawn again. A new round draws every field again.
  for (let attempt = 1, round = 0; attempt <= MAX_ATTEMPTS; attempt++) {
    try {
      const input = sampleOf(jsonSchema, randomSource(`${seed} ${round}`, refusals));
      const parsed = parseArguments(tool, input);
      if (!('problem' in parsed)) return { input, parsed };
      problem = parsed.problem;
      const issues = tool.input.safeParse(input).error?.issues ?? [];
      const paths = new Set(issues.map(({ path }) => path.map((key) => `/${String(key)}`).join('')));
      for (const path of paths) refusals.set(path, (refusals.get(path) ?? 0) + 1);
      const refusedAsWhole = paths.size === 0 || paths.has('');
      if (refusedAsWhole || attempt % ATTEMPTS_PER_ROUND === 0) round++;
    } catch (error) {
      return { problem: problem || String(error) };
    }
  }
  return { problem };
}

/** The choice at a path changes only with the seed, or when that value or one that holds it is refused. */
function randomSource(seed: string, refusals: RefusalCounts): SampleSource {
  return {
    choiceAt(path, depth) {
      const counts = [...refusals].filter(([refused]) => `${path}/`.startsWith(`${refused}/`));
      const hash = digest(JSON.stringify([seed, path, depth, counts]));
      const random = (nth: number) => Number.parseInt(hash.slice(6 * nth, 6 * nth + 6), 16);
      // A list may be refused as a whole for one of its items.
      const list = /^(.+)\/\d+$/.exec(path)?.[1];
      const retries = (refusals.get(path) ?? 0) + ((list && refusals.get(list)) || 0);
      const included = retries < MAX_OPTIONAL_RETRIES && random(2) % 4 > 0;
      return { variant: random(0) % 10_000, firstOption: random(1), retries, included };
    },
    text: (variant) => `text${variant}`,
    instant: (variant) => new Date(Date.UTC(2027, 2, 9, variant % 1000)).toISOString(),
    textMatching: (pattern, variant) =>
      fc.sample(fc.noBias(fc.stringMatching(pattern)), { seed: variant, numRuns: 1 })[0] ?? '',
  };
}
