import type { PlannedLevel } from '../../../events/climb.ts';
import { InputError } from '../../../events/errors.ts';
import type { Batch } from '../../../events/run-events.ts';
import type { Scenario } from '../../../events/scenario.ts';
import type { Store } from '../../../events/stores/store.ts';
import { type RunSetup, startRun } from '../../harness/run.ts';
import type { RunLog } from '../../harness/run-log.ts';
import type { World } from '../../harness/world.ts';
import { adaptiveCases } from './deep.ts';
import { type AgentProfile, adversarialPart, type BatchOptions, deepPart } from './generated.ts';
import { earlierRunsOf } from './history.ts';
import { checkLadderOptions, LADDER, ladderPlan } from './ladder.ts';
import { selectionOf } from './selection.ts';
import { familiesOf } from './world-suites.ts';

export type SuiteOptions = BatchOptions & { repeat?: number };

type Suite = {
  /** A suite's name, `files` or `scenarios`, or several of those, as in `canonical + files`. */
  name: string;
  version?: number;
  /** The families that will be played. */
  families: string[];
  /** The id of a scenario that has no brief, if there is one. */
  briefless?: string;
  /** Whether `choose` needs the agent's earlier runs. */
  usesHistory?: boolean;
  choose(profile: AgentProfile): Promise<{ scenarios: readonly Scenario[]; batch?: Batch; levels?: PlannedLevel[] }>;
};

/**
 * Each source is a suite's name, a scenario's id, a file, a folder, or a scenario written as in a file. This checks them
 * and the options, and reads any files, before a server or a store is touched.
 */
export async function suiteOf(
  world: World,
  sources: readonly (string | object)[],
  options: SuiteOptions,
): Promise<Suite> {
  if (sources.includes(LADDER)) {
    checkLadderOptions(world, sources, options);
    return {
      name: LADDER,
      version: world.suites?.version,
      families: [],
      choose: () => ladderPlan(world, options.seed),
    };
  }
  const { names, listed, adversarial, deep } = await selectionOf(world, sources, options.only);
  const name = names.join(' + ');
  const applies = {
    count: names.includes('adversarial') || names.includes('deep'),
    budget: names.includes('deep'),
    repeat: !names.includes('deep'),
  };
  const unfit = (['count', 'budget', 'repeat'] as const).find((each) => options[each] !== undefined && !applies[each]);
  if (unfit) throw new InputError(`--${unfit} does not apply to ${name}. Leave it out.`);

  const parts = [adversarialPart(adversarial, options), deepPart(world, deep, options)].flatMap((part) => part ?? []);
  return {
    name,
    version: name === 'files' ? undefined : (world.suites?.version ?? 1),
    families: [...new Set([...listed.map(({ family }) => family), ...parts.flatMap(({ families }) => families)])],
    briefless: listed.find(({ brief }) => brief === undefined)?.id,
    usesHistory: adversarial.picked.length > 0,
    async choose(profile) {
      const scenarios = new Map(listed.map((scenario) => [scenario.id, scenario]));
      let batch: Batch | undefined;
      for (const part of parts) {
        const generated = await part.choose(profile, batch?.seed);
        for (const scenario of generated.scenarios) scenarios.set(scenario.id, scenario);
        batch = generated.batch;
        // Adaptive cases are added until the whole plan has `count` scenarios, so it must include the other parts.
        if (batch.adaptive) batch.count += scenarios.size - generated.scenarios.length;
      }
      return { scenarios: [...scenarios.values()], batch };
    },
  };
}

/** Whether a run with this suite's name may have played a user's files, alone or beside other suites. */
export const mayHoldFiles = (name: string): boolean => name === 'serve' || name.endsWith('files');

/** As high as `--concurrency` goes, whatever a server says. */
const MAX_CONCURRENCY = 256;

type StartOptions = SuiteOptions & { concurrency?: number; diagnostic?: boolean; context?: number };

export async function startSuite(
  store: Store,
  players: RunSetup,
  { name, version, briefless, usesHistory, choose }: Omit<Suite, 'families'>,
  options: StartOptions,
): Promise<RunLog> {
  const { agent } = players;
  if (briefless && agent.needsBrief)
    throw new InputError(
      `The scripted agent "${agent.name}" works from a brief, and ${briefless} has none, or none for a later message. Name a model with --provider, or use --agent answer-key.`,
    );
  const { settings } = agent;
  const slots = Math.min(agent.slots ?? settings?.baseUrls.length ?? 1, MAX_CONCURRENCY);
  // A ladder plays one episode at a time, so that none is in play when a level is lost.
  const { only, repeat = 1, concurrency = name === LADDER ? 1 : slots, diagnostic } = options;
  const history = usesHistory ? await earlierRunsOf(store, players.agent) : [];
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
  const { batch, version = 1 } = run.settings;
  // A run of an older version finishes what it has planned. Today's scenarios may need tools that it lacks.
  if (!batch?.adaptive || version !== (world.suites?.version ?? 1)) return undefined;
  const earlier = batch.adaptive.earlier
    ? (await earlierRunsOf(log.store, agent)).filter(({ id }) => id !== run.id)
    : [];
  return adaptiveCases(world, await familiesOf(world, 'deep'), run, batch, earlier);
}
