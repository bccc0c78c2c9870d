import { Console } from 'node:console';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../../events/errors.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { responderOfLoop } from '../../harness/own-loop.ts';
import { driveRun } from '../../harness/run.ts';
import { serveScenario } from '../../harness/serve.ts';
import type { Agent, World } from '../../harness/world.ts';
import { startSuite, suiteOf } from '../../scenarios/suites/suite.ts';
import { SUITE_NAMES, scenarioById } from '../../scenarios/suites/world-suites.ts';
import { checkName } from '../agent-command.ts';
import { EXIT } from '../exit.ts';
import { quoted, visible } from '../output.ts';
import { exitCodeOf } from '../present.ts';
import { reportText } from '../report/text.ts';
import { absoluteLocation, type CommonOptions, locationOf, storeArgument, withStore } from '../store.ts';
import { loadWorld, type WorldOptions } from '../worlds.ts';

type Options = CommonOptions & WorldOptions & { name: string; scripted?: boolean };

export default async function serve(source: string, options: Options): Promise<number> {
  // Standard output is the protocol's, even if a world logs.
  globalThis.console = new Console(process.stderr);
  const { name, scripted, json } = options;
  if (json) throw new InputError('serve prints only the protocol. Afterwards, use "interlock report latest --json".');
  checkName(name);
  const world = await loadWorld(options);
  const scenario = (await scenarioById(world, source)) ?? (await inFile(world, source));
  const place = quoted(storeArgument(absoluteLocation(locationOf(options))));

  return withStore(options, true, async (store) => {
    console.error(visible(`Serving ${scenario.id}. The run will be kept in --store ${place}`));
    const report = await serveScenario(world, scenario, async (loop) => {
      const agent: Agent = { kind: scripted ? 'scripted' : 'model', name, open: () => responderOfLoop(name, loop) };
      const suite = { name: 'serve', choose: async () => ({ scenarios: [scenario] }) };
      const runLog = await startSuite(store, { world, agent }, suite, { diagnostic: true });
      await driveRun(runLog, { world, agent });
      const played = runLog.report();
      console.error(reportText(played));
      console.error(visible(`See it again: interlock report ${played.runId} --store ${place}`));
      return played;
    });
    if (!report) console.error('The client called none of the tools of the world, so no run was recorded.');
    return report ? exitCodeOf(report) : EXIT.unjudged;
  });
}

async function inFile(world: World, source: string): Promise<Scenario> {
  if (!existsSync(source) || SUITE_NAMES.some((suite) => suite === source)) {
    throw new InputError(
      `There is no scenario "${source}" in the world "${world.name}", and no file ${resolve(source)}. Give one scenario's id, as a report shows it, or a file's full path.`,
    );
  }
  const { scenarios } = await (await suiteOf(world, [source], {})).choose({ history: [] });
  if (scenarios[0] && scenarios.length === 1) return scenarios[0];
  throw new InputError(`${source} holds ${scenarios.length} scenarios, and serve takes one. Name a single file.`);
}
