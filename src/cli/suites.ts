import { InputError } from '../../events/errors.ts';
import type { Batch } from '../../events/run-events.ts';
import type { Scenario } from '../../events/scenario.ts';
import { BATCH_SIZE } from '../../snapshots/closure.ts';
import type { Run } from '../../snapshots/run.ts';
import { canonical } from '../assistant/canonical.ts';
import { SUITE_VERSION } from '../assistant/version.ts';
import type { World } from '../harness/world.ts';
import { flagOf } from './agent.ts';

export type SuiteOptions = { only?: string[]; count?: number; seed?: number; budget?: number; repeat?: number };

/** What a generated suite is fitted to: the agent's earlier runs, its context length and its cap on a reply. */
export type Subject = { history: readonly Run[]; context?: number; maxTokens?: number };

type Chosen = { scenarios: readonly Scenario[]; batch?: Batch };
export type Suite = { name: string; version?: number; choose(subject: Subject): Promise<Chosen> };

const DEEP_COUNT = 200;
const DEEP_BUDGET_MS = 8 * 3_600_000;

export const loadFamilies = () => import('../assistant/families/families.ts');

/** Checks the names and options, and reads any files, before a server or a store is touched. */
export async function suiteOf(world: World, names: readonly string[], options: SuiteOptions): Promise<Suite> {
  const [name = 'canonical'] = names;
  const builtIn = names.find((each) => ['canonical', 'adversarial', 'deep'].includes(each));
  if (builtIn && names.length > 1) throw new InputError(`${builtIn} is a whole suite. Run it on its own.`);
  const refuse = (...unfit: (keyof SuiteOptions)[]) => {
    const given = unfit.find((option) => options[option] !== undefined);
    if (given) throw new InputError(`${flagOf(given)} does not apply to ${name}. Leave it out.`);
  };
  const { only, seed } = options;
  const picked = (scenarios: readonly Scenario[]) => (only ? pick(scenarios, only) : scenarios);

  if (name === 'adversarial' || name === 'deep') {
    const [families, { freshBatch, newSeed }] = await Promise.all([
      loadFamilies(),
      import('../harness/suites/batch.ts'),
    ]);
    refuse(name === 'deep' ? 'repeat' : 'budget');
    const adversarial = async ({ history }: Subject): Promise<Chosen> => {
      const { scenarios, batch } = freshBatch(families.adversarial, options.count ?? BATCH_SIZE, history, seed);
      return { scenarios: picked(scenarios), batch };
    };
    const deep = async ({ context, maxTokens = 0 }: Subject): Promise<Chosen> => {
      const { fitting, panelOf } = await import('../harness/suites/deep.ts');
      const count = options.count ?? DEEP_COUNT;
      const room = context === undefined ? undefined : Math.max(0, context - maxTokens);
      const { fit, leftOut } = await fitting(world, picked(panelOf(families.deep, count)), room);
      const needs = leftOut.map(({ id, tokens }) => ({ id, tokens: tokens + maxTokens }));
      if (fit.length === 0)
        throw new InputError(
          `No deep scenario fits a context of ${context}. The smallest needs ${Math.min(...needs.map(({ tokens }) => tokens))} tokens.`,
        );
      const adaptive = { earlier: seed === undefined, budgetMs: options.budget ?? DEEP_BUDGET_MS, room };
      return {
        scenarios: fit,
        batch: { seed: seed ?? newSeed(), count: only ? fit.length : count, adaptive, leftOut: needs },
      };
    };
    return { name, version: SUITE_VERSION, choose: name === 'deep' ? deep : adversarial };
  }

  refuse('count', 'budget');
  if (name === 'canonical') {
    const scenarios = picked(canonical);
    return { name, version: SUITE_VERSION, choose: async () => ({ scenarios }) };
  }
  const { loadScenarios } = await import('./scenario-files.ts');
  const scenarios = picked(await loadScenarios(world, names));
  return { name: 'files', choose: async () => ({ scenarios }) };
}

/** A name is a scenario's id, or a family's. */
function pick(scenarios: readonly Scenario[], only: string[]): Scenario[] {
  const wanted = only.flatMap((ids) => ids.split(','));
  const missing = wanted.find((name) => !scenarios.some(({ id, family }) => id === name || family === name));
  if (missing === undefined)
    return scenarios.filter(({ id, family }) => wanted.includes(id) || wanted.includes(family));
  const known = scenarios.slice(0, 12).map(({ id }) => id);
  const hint = scenarios[0]?.features ? ' A generated id needs the --seed and --count of its run.' : '';
  throw new InputError(
    `There is no scenario "${missing}" in this suite. Use one of ${known.join(', ')}${scenarios.length > 12 ? ', …' : ''}.${hint}`,
  );
}
