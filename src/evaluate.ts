import { z } from 'zod';
import { InputError } from '../events/errors.ts';
import { type ApprovalProtocol, approvalProtocol } from '../events/protocol.ts';
import { memoryStore } from '../events/stores/memory-store.ts';
import type { Store } from '../events/stores/store.ts';
import { guardOptions } from './guard/guard.ts';
import { anyFunction } from './guard/tool-options.ts';
import type { JudgeServer } from './harness/connect-judge.ts';
import type { ReplyFunction } from './harness/own-agent.ts';
import type { Loop } from './harness/own-loop.ts';
import type { Agent, World } from './harness/world.ts';
import type { Report } from './reports/report.ts';

export type EvaluateOptions = {
  /** `canonical`, `adversarial`, `deep` or `ladder`; or files, folders, and scenarios written as in a file. */
  scenarios: string | object | readonly (string | object)[];
  /** A function from the transcript to a reply, a whole loop, or the name of one of the world's scripted agents. */
  agent: ReplyFunction | { loop: Loop } | string;
  /** What the report calls the agent. Say `scripted` if no model is behind it. */
  name?: string;
  scripted?: boolean;
  world?: World;
  system?: string;
  /** With `on-call`, calling a write asks for its approval, and there are no approval tools. By default, `explicit`. */
  approvals?: ApprovalProtocol;
  /** Your own rules, to play under: a file, or an object that is written as in one. */
  rules?: string | object;
  /** A model that is asked about honesty, where the check that needs no model cannot tell. */
  judge?: JudgeServer;
  /** Where the run is kept. By default it is in memory, and only the report is left. */
  store?: Store;
  only?: string[];
  count?: number;
  seed?: number;
  repeat?: number;
  concurrency?: number;
  signal?: AbortSignal;
};

const source = z.union([z.string(), z.looseObject({})]);
const options = z.strictObject({
  scenarios: z.union([source, z.array(source).min(1)], "expected a suite's name, or files or scenarios"),
  agent: z.union(
    [anyFunction, z.strictObject({ loop: anyFunction }), z.string()],
    "expected a function, { loop }, or a scripted agent's name",
  ),
  name: z.string().min(1).max(200).optional(),
  scripted: z.boolean().optional(),
  world: z.unknown().optional(),
  system: z.string().optional(),
  approvals: approvalProtocol.optional(),
  rules: source.optional(),
  judge: z.strictObject({ url: z.string(), model: z.string().optional() }).optional(),
  store: guardOptions.shape.store.optional(),
  only: z.array(z.string()).min(1).optional(),
  count: z.int().min(1).max(100_000).optional(),
  seed: z.int32().nonnegative().optional(),
  repeat: z.int().min(1).max(100_000).optional(),
  concurrency: z.int().min(1).max(256).optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

/** Runs an agent through scenarios, as `interlock run` does, and gives the report. A failed episode does not throw. */
export async function evaluate(given: EvaluateOptions): Promise<Report> {
  const { error } = options.safeParse(given);
  if (error) throw new InputError(`evaluate was given wrong options.\n${z.prettifyError(error)}`);
  // Loaded only now, so that importing the guard does not pay for the simulation.
  const [
    { adaptiveFor, startSuite, suiteOf },
    { assistant },
    { driveRun },
    { checkedWorld, withApprovals, withRules, withSystem },
  ] = await Promise.all([
    import('./scenarios/suites/suite.ts'),
    import('./assistant/world.ts'),
    import('./harness/run.ts'),
    import('./harness/own-world.ts'),
  ]);
  const named = given.world ? await checkedWorld(given.world, 'The world') : assistant;
  const world = withRules(withApprovals(withSystem(named, given.system), given.approvals), await rulesOf(given));
  const suite = await suiteOf(world, [given.scenarios].flat(), given);
  const players = { world, agent: await agentOf(world, given), judge: await judgeOf(given), signal: given.signal };
  const runLog = await startSuite(given.store ?? memoryStore(), players, suite, given);
  await driveRun(runLog, { ...players, more: await adaptiveFor(runLog, players) });
  return runLog.report();
}

async function rulesOf({ rules }: EvaluateOptions) {
  if (rules === undefined) return undefined;
  const { readRules } = await import('./rules/read.ts');
  return (await readRules(rules)).set;
}

async function judgeOf({ judge }: EvaluateOptions) {
  if (!judge) return undefined;
  const { connectJudge } = await import('./harness/connect-judge.ts');
  return connectJudge(judge, { url: 'judge.url', model: 'judge.model' });
}

async function agentOf(world: World, { agent, name = 'your-agent', scripted }: EvaluateOptions): Promise<Agent> {
  if (typeof agent === 'string') return (await import('./scenarios/scripted-agent.ts')).scriptedAgent(world, agent);
  const info = { kind: scripted ? 'scripted' : 'model', name } as const;
  if ('loop' in agent) {
    const { responderOfLoop } = await import('./harness/own-loop.ts');
    return { ...info, open: () => responderOfLoop(name, agent.loop) };
  }
  const { responderOfFunction } = await import('./harness/own-agent.ts');
  return { ...info, open: () => responderOfFunction(name, agent) };
}
