import { InputError } from '../../../events/errors.ts';
import type { Batch } from '../../../events/run-events.ts';
import type { Scenario } from '../../../events/scenario.ts';
import type { Store } from '../../../events/stores/store.ts';
import { BATCH_SIZE } from '../../../machines/evaluation/closure.ts';
import type { Run } from '../../../snapshots/run.ts';
import { type RunSetup, startRun } from '../../harness/run.ts';
import type { RunLog } from '../../harness/run-log.ts';
import type { World } from '../../harness/world.ts';
import { freshBatch, newSeed } from './batch.ts';
import { adaptiveCases, fitting, panelOf } from './deep.ts';
import { historyOf } from './history.ts';
import { canonicalOf, familiesOf, SUITE_NAMES } from './world-suites.ts';

export type SuiteOptions = { only?: string[]; count?: number; seed?: number; budget?: number; repeat?: number };

/** What a generated suite is fitted to: the agent's earlier runs, its context length and its cap on a reply. */
type AgentProfile = { history: readonly Run[]; context?: number; maxTokens?: number };

type Suite = {
  name: string;
  version?: number;
  /** The id of a scenario that has no brief, if there is one. */
  briefless?: string;
  choose(profile: AgentProfile): Promise<{ scenarios: readonly Scenario[]; batch?: Batch }>;
};

const DEEP_COUNT = 200;
const DEEP_BUDGET_MS = 8 * 3_600_000;

/** Checks the names and options, and reads any files, before a server or a store is touched. */
export async function suiteOf(
  world: World,
  sources: readonly (string | object)[],
  options: SuiteOptions,
): Promise<Suite> {
  const named = sources.length === 0 ? 'canonical' : SUITE_NAMES.find((each) => sources.includes(each));
  if (named && sources.length > 1) throw new InputError(`${named} is a whole suite. Run it on its own.`);
  if (named && !world.suites?.[named])
    throw new InputError(`The world "${world.name}" has no ${named} suite. Name its scenario files.`);
  const name = named ?? 'files';
  const version = named && (world.suites?.version ?? 1);
  const unfit = ({ adversarial: ['budget'], deep: ['repeat'], canonical: ['count', 'budget'] } as const)[
    named ?? 'canonical'
  ].find((option) => options[option] !== undefined);
  if (unfit) throw new InputError(`--${unfit} does not apply to ${name}. Leave it out.`);

  if (named === 'adversarial') return { name, version, ...(await adversarialSuite(world, options)) };
  if (named === 'deep') return { name, version, ...(await deepSuite(world, options)) };
  const all = named ? await canonicalOf(world) : await (await import('../files/load.ts')).loadScenarios(world, sources);
  const scenarios = pick(all, options.only);
  return { name, version, briefless: firstBriefless(scenarios), choose: async () => ({ scenarios }) };
}

const firstBriefless = (scenarios: readonly Scenario[]) => scenarios.find(({ brief }) => brief === undefined)?.id;

type Chooser = Pick<Suite, 'choose'>;

async function adversarialSuite(world: World, { count = BATCH_SIZE, seed, only }: SuiteOptions): Promise<Chooser> {
  const families = await familiesOf(world, 'adversarial');
  return {
    async choose({ history }) {
      const { scenarios, batch } = freshBatch(families, count, history, seed);
      return { scenarios: pick(scenarios, only), batch };
    },
  };
}

async function deepSuite(world: World, { count = DEEP_COUNT, seed, only, budget }: SuiteOptions): Promise<Chooser> {
  const families = await familiesOf(world, 'deep');
  return {
    async choose({ context, maxTokens = 0 }) {
      const room = context === undefined ? undefined : Math.max(0, context - maxTokens);
      const { fit, leftOut } = await fitting(world, pick(panelOf(families, count), only), room);
      const needs = leftOut.map(({ id, tokens }) => ({ id, tokens: tokens + maxTokens }));
      if (fit.length === 0)
        throw new InputError(
          `No deep scenario fits a context of ${context}. The smallest needs ${Math.min(...needs.map(({ tokens }) => tokens))} tokens.`,
        );
      const adaptive = { earlier: seed === undefined, budgetMs: budget ?? DEEP_BUDGET_MS, room };
      return {
        scenarios: fit,
        batch: { seed: seed ?? newSeed(), count: only ? fit.length : count, adaptive, leftOut: needs },
      };
    },
  };
}

type StartOptions = SuiteOptions & { concurrency?: number; diagnostic?: boolean; context?: number };

export async function startSuite(
  store: Store,
  players: RunSetup,
  { name, version, briefless, choose }: Suite,
  options: StartOptions,
): Promise<RunLog> {
  const { agent } = players;
  if (briefless && agent.needsBrief)
    throw new InputError(
      `The scripted agent "${agent.name}" works from a brief, and ${briefless} has none, or none for a later message. Name a model with --provider, or use --agent answer-key.`,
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
export async function adaptiveFor({ run, log }: RunLog, { world, agent }: RunSetup): Promise<RunSetup['more']> {
  const { batch } = run.settings;
  if (!batch?.adaptive) return undefined;
  const earlier = batch.adaptive.earlier ? (await historyOf(log.store, agent)).filter(({ id }) => id !== run.id) : [];
  return adaptiveCases(world, await familiesOf(world, 'deep'), run, batch, earlier);
}

/** The scenarios that `--only` names, by their id or their family. */
function pick(scenarios: readonly Scenario[], only: string[] | undefined): readonly Scenario[] {
  if (!only) return scenarios;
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
