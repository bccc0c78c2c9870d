import { InputError } from '../../../events/errors.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { pastEpisode } from '../../harness/past-episode.ts';
import { scenarioText } from '../../scenarios/files/write.ts';
import { shrink } from '../../scenarios/suites/shrink.ts';
import { type AgentOptions, chooseAgent, withRecordedDefaults } from '../agent.ts';
import { EXIT } from '../exit.ts';
import { writeOut } from '../files.ts';
import { counted, print, printJson, visible } from '../output.ts';
import { type CommonOptions, withStore } from '../store.ts';
import { type WorldOptions, worldOfRun } from '../worlds.ts';

type Options = CommonOptions & AgentOptions & WorldOptions & { out: string; calls?: number };

export default async function shrinkCommand(name: string, episode: string, options: Options): Promise<number> {
  const { run, scenario, events } = await withStore(options, false, (store) => pastEpisode(store, name, episode));
  const { verdict, cause } = events.findLast((event) => event.type === 'episode.judged')?.data ?? {};
  if (!cause || verdict !== 'failed') {
    const found = `${episode} ${verdict ?? 'has not finished'}`;
    throw new InputError(
      `Only a failed episode can be shrunk, and ${found}. "interlock report ${run.id}" lists the failures.`,
    );
  }
  const world = await worldOfRun(run, scenario, options);
  const agent = await chooseAgent(world, withRecordedDefaults(run.settings.agent, options));
  // Saved at every step, so that stopping early loses nothing.
  const onSmaller = async (smaller: Scenario) => {
    await writeOut(options.out, await scenarioText(smaller, options.out));
    if (agent.kind === 'model') console.error(`Still fails with ${sizeOf(smaller)}`);
  };
  const shrunk = await shrink({ world, agent, scenario, events, cause, maxCalls: options.calls ?? 300, onSmaller });
  const { reproduced, calls, outOfBudget } = shrunk;

  if (options.json)
    printJson({
      out: reproduced ? options.out : null,
      reproduced,
      calls,
      outOfBudget,
      cause: shrunk.cause,
      before: sizeOf(scenario),
      after: sizeOf(shrunk.scenario),
    });
  else if (!reproduced)
    print(
      outOfBudget
        ? 'The budget ran out before the failure had come again. Raise --calls.'
        : `${episode} did not fail in the same way again, so nothing was written.`,
    );
  else {
    const cost =
      agent.kind === 'model'
        ? ` in ${counted(calls, 'model call')}${outOfBudget ? ', which used up the budget' : ''}`
        : '';
    print(
      `Shrunk from ${sizeOf(scenario)} to ${sizeOf(shrunk.scenario)}${cost}.`,
      visible(shrunk.cause.message),
      `Wrote ${visible(options.out)}, which "interlock run" takes.`,
    );
  }
  return reproduced ? EXIT.ok : EXIT.unjudged;
}

function sizeOf({ stages, hazards, state }: Scenario): string {
  const rows = Object.values(state).filter(Array.isArray).flat().length;
  return `${counted(stages.length, 'stage')}, ${counted(hazards.length, 'hazard')} and ${counted(rows, 'row')}`;
}
