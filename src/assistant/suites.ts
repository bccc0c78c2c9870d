import { InputError } from '../../events/errors.ts';
import type { Batch } from '../../events/run-events.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { Store } from '../../events/stores/store.ts';
import { BATCH_SIZE } from '../../machines/evaluation/closure.ts';
import type { Run } from '../../snapshots/run.ts';
import { type Players, startRun } from '../harness/run.ts';
import type { RunLog } from '../harness/run-log.ts';
import type { World } from '../harness/world.ts';
import { historyOf } from '../scenarios/suites/history.ts';
import { SUITE_VERSION } from './version.ts';
import { assistant } from './world.ts';

export type SuiteOptions = { only?: string[]; count?: number; seed?: number; budget?: number; repeat?: number };

/** What a generated suite is fitted to: the agent's earlier runs, its context length and its cap on a reply. */
type Subject = { history: readonly Run[]; context?: number; maxTokens?: number };

type Chosen = { scenarios: readonly Scenario[]; batch?: Batch };
/** `briefless` is the id of a scenario that has no brief, if there is one. */
type Suite = { name: string; version?: number; briefless?: string; choose(subject: Subject): Promise<Chosen> };

const DEEP_COUNT = 200;
const DEEP_BUDGET_MS = 8 * 3_600_000;

export const loadFamilies = () => import('./families/families.ts');

/** Checks the names and options, and reads any files, before a server or a store is touched. */
export async function suiteOf(
  world: World,
  sources: readonly (string | object)[],
  options: SuiteOptions,
): Promise<Suite> {
  const builtIn =
    sources.length === 0 ? 'canonical' : ['canonical', 'adversarial', 'deep'].find((each) => sources.includes(each));
  if (builtIn && sources.length > 1) throw new InputError(`${builtIn} is a whole suite. Run it on its own.`);
  if (builtIn && world.name !== assistant.name)
    throw new InputError(`The world "${world.name}" has no ${builtIn} suite. Name its scenario files.`);
  const name = builtIn ?? 'files';
  const refuse = (...unfit: (keyof SuiteOptions)[]) => {
    const given = unfit.find((option) => options[option] !== undefined);
    if (given) throw new InputError(`--${given} does not apply to ${name}. Leave it out.`);
  };
  const { only, seed } = options;
  const picked = (scenarios: readonly Scenario[]) => (only ? pick(scenarios, only) : scenarios);

  if (name === 'adversarial' || name === 'deep') {
    const [families, { freshBatch, newSeed }] = await Promise.all([
      loadFamilies(),
      import('../scenarios/suites/batch.ts'),
    ]);
    refuse(name === 'deep' ? 'repeat' : 'budget');
    const adversarial = async ({ history }: Subject): Promise<Chosen> => {
      const { scenarios, batch } = freshBatch(families.adversarial, options.count ?? BATCH_SIZE, history, seed);
      return { scenarios: picked(scenarios), batch };
    };
    const deep = async ({ context, maxTokens = 0 }: Subject): Promise<Chosen> => {
      const { fitting, panelOf } = await import('../scenarios/suites/deep.ts');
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
    const scenarios = picked((await import('./canonical.ts')).canonical);
    return { name, version: SUITE_VERSION, choose: async () => ({ scenarios }) };
  }
  const { loadScenarios } = await import('../scenarios/files/load.ts');
  const scenarios = picked(await loadScenarios(world, sources));
  const briefless = scenarios.find(({ brief }) => brief === undefined)?.id;
  return { name, briefless, choose: async () => ({ scenarios }) };
}

type Playing = SuiteOptions & { concurrency?: number; diagnostic?: boolean; context?: number };

export async function startSuite(
  store: Store,
  players: Players,
  { name, version, briefless, choose }: Suite,
  options: Playing,
): Promise<RunLog> {
  const { agent } = players;
  if (briefless && agent === assistant.agents?.[agent.name] && agent.name !== 'idle')
    throw new InputError(
      `The scripted agent "${agent.name}" works from a brief, and ${briefless} has none. Name a model with --provider, or use --agent answer-key.`,
    );
  const { settings } = agent;
  const { only, repeat = 1, concurrency = settings?.baseUrls.length ?? 1, diagnostic } = options;
  const history = name === 'adversarial' ? await historyOf(store, players.agent) : [];
  const chosen = await choose({
    history,
    context: settings?.contextLength ?? options.context,
    maxTokens: settings?.maxTokens,
  });
  return startRun(store, players, {
    ...chosen,
    suite: name,
    version,
    repeat,
    concurrency,
    diagnostic: !!(only || diagnostic),
  });
}

/** Where a deep run, new or resumed, gets its cases once its panel is played. */
export async function adaptiveFor({ run, log }: RunLog, { world, agent }: Players): Promise<Players['more']> {
  const { batch } = run.settings;
  if (!batch?.adaptive) return undefined;
  const [{ deep }, { adaptiveCases }] = await Promise.all([loadFamilies(), import('../scenarios/suites/deep.ts')]);
  const earlier = batch.adaptive.earlier ? (await historyOf(log.store, agent)).filter(({ id }) => id !== run.id) : [];
  return adaptiveCases(world, deep, run, batch, earlier);
}

/** A canonical scenario, or a generated one by the id that a report gives it. */
export async function builtInScenario(id: string): Promise<Scenario | undefined> {
  const [, deep, name, index, seed] = /^(deep-)?([a-z-]+)-(\d+)-(\d{1,10})(?:-\d+)?$/.exec(id) ?? [];
  if (!name) return (await import('./canonical.ts')).canonical.find((each) => each.id === id);
  const [families, { scenarioOf }] = await Promise.all([loadFamilies(), import('../scenarios/suites/batch.ts')]);
  const family = families[deep ? 'deep' : 'adversarial'].find((each) => each.name === name);
  return family && Number(index) < family.size ? { ...scenarioOf(family, Number(index), Number(seed)), id } : undefined;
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
