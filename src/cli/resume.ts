import { InputError, ServerError } from '../../events/errors.ts';
import { familiesIn } from '../../snapshots/run.ts';
import { resumeRun } from '../harness/resume.ts';
import { RunLog } from '../harness/run-log.ts';
import { checkGates, checkGatesSuit } from '../reports/gates.ts';
import { type AgentOptions, chooseAgent, flagOf, withRecordedDefaults } from './agent.ts';
import { type CommandOptions, resumedCommand } from './agent-command.ts';
import { chooseJudge, type JudgeOptions } from './judge.ts';
import { type PlayOptions, play } from './play.ts';
import { withStore } from './store.ts';
import { type WorldOptions, worldOfRun } from './worlds.ts';

/** None of these changes an answer. The URLs are for servers that have moved, and the last three are checked against the run. */
const ALLOWED_ON_RESUME = [
  'resume',
  'store',
  'json',
  'junit',
  'minPass',
  'minUnaided',
  'minLevel',
  'stopEarly',
  'prices',
  'budget',
  'baseUrl',
  'judgeUrl',
  'system',
  'world',
  'agentCommand',
];

export async function resume(
  run: string,
  suites: string[],
  options: AgentOptions & CommandOptions & JudgeOptions & PlayOptions & WorldOptions,
): Promise<number> {
  const fixed = Object.keys(options).find((option) => !ALLOWED_ON_RESUME.includes(option));
  const extra = fixed ? flagOf(fixed) : suites[0];
  if (extra)
    throw new InputError(`A run is resumed with its recorded settings. Leave out ${extra}, or use "interlock fork".`);
  return withStore(options, false, async (store) => {
    const runLog = await RunLog.open(store, run);
    const { settings, plan } = runLog.run;
    if (settings.regrade)
      throw new InputError(
        `Run ${runLog.run.id} is a regrade, which plays nothing. Resume ${settings.parent}, or regrade that again.`,
      );
    if (options.judgeUrl !== undefined && !settings.judge)
      throw new InputError(
        `Run ${runLog.run.id} had no judge. Finish it without one, and give the judge to "interlock regrade".`,
      );
    checkGatesSuit(!!settings.levels, options);
    checkGates(options, familiesIn(runLog.run));
    const world = await worldOfRun(runLog.run, plan[0]?.scenario, options);
    const { baseUrl, judgeUrl } = options;
    const agent =
      (await resumedCommand(world, settings.agent, options)) ??
      (await chooseAgent(world, {
        ...withRecordedDefaults(settings.agent, {}),
        ...(baseUrl && { baseUrl }),
        ...(settings.agent.settings && { toolCalls: settings.agent.settings.toolCalls ?? 'native' }),
      }).catch(adviseOnResume));
    const judge =
      settings.judge &&
      (await chooseJudge({ judgeUrl: judgeUrl ?? settings.judge.url, judgeModel: settings.judge.model }));
    const players = { world, agent, judge, budgetMs: options.budget };
    return play(await resumeRun(runLog, players), players, options);
  });
}

/** The usual advice for a server that parses no calls is an option that a resume refuses. */
async function adviseOnResume(error: unknown): Promise<never> {
  const { NoCallsError } = await import('../models/connect.ts');
  if (!(error instanceof NoCallsError)) throw error;
  throw new ServerError(
    'This run has native tool calls, and its server says that it parses none with this chat template. Start the server with a template that has calls and resume again, or start a new run, which will take calls as text.',
  );
}
