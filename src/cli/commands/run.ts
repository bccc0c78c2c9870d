import { withRules } from '../../harness/own-world.ts';
import { checkGates, checkGatesSuit } from '../../reports/gates.ts';
import { ANSWER_KEY } from '../../scenarios/files/answer-key.ts';
import { LADDER } from '../../scenarios/suites/ladder.ts';
import { type SuiteOptions, startSuite, suiteOf } from '../../scenarios/suites/suite.ts';
import { type AgentOptions, chooseAgent } from '../agent.ts';
import { type CommandOptions, chooseCommand } from '../agent-command.ts';
import { checkJunit } from '../files.ts';
import { chooseJudge, type JudgeOptions } from '../judge.ts';
import { type PlayOptions, play } from '../play.ts';
import { resume } from '../resume.ts';
import { withStore } from '../store.ts';
import { threadsFor } from '../threads.ts';
import { loadWorld, variantOf, type WorldOptions } from '../worlds.ts';

type Options = AgentOptions &
  CommandOptions &
  JudgeOptions &
  PlayOptions &
  SuiteOptions &
  WorldOptions & { resume?: string; rules?: string };

export default async function run(names: string[], options: Options): Promise<number> {
  await checkJunit(options.junit);
  if (options.resume !== undefined) return resume(options.resume, names, options);
  const rules =
    options.rules === undefined ? undefined : await (await import('../../rules/read.ts')).readRules(options.rules);
  const world = withRules(await loadWorld(options), rules?.set);
  const suite = await suiteOf(world, names, options);
  checkGatesSuit(suite.name === LADDER, options);
  checkGates(options, suite.families);
  const reference = world.agents?.reference;
  const hasReference = reference && !(suite.briefless && reference.needsBrief);
  const agent =
    (await chooseCommand(world, options)) ??
    (await chooseAgent(world, options, hasReference ? 'reference' : ANSWER_KEY));
  const judge = await chooseJudge(options);
  const isSelfContained = agent.kind === 'scripted' && !agent.command && !judge;
  const variant = isSelfContained ? variantOf(world, options) : undefined;
  const threads = variant && threadsFor({ jobs: 'episodes', variant, agent: agent.name });
  const players = { world, agent, judge, threads };
  return withStore(options, true, async (store) =>
    play(await startSuite(store, players, suite, options), players, options),
  );
}
