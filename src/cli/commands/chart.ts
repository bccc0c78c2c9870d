import { basename, extname } from 'node:path';
import type { AnyStateMachine } from 'xstate';
import { InputError } from '../../../events/errors.ts';
import type { UserRule } from '../../../events/rule-set.ts';
import { MACHINES } from '../../../machines/guard/rules.ts';
import { CHARTS, workflowOf } from '../../charts/catalogue.ts';
import { type ChartState, graphOf } from '../../charts/graph.ts';
import { jsonOf } from '../../charts/json.ts';
import { type ChartMarks, marksOf } from '../../charts/marks.ts';
import { mermaidOf } from '../../charts/mermaid.ts';
import { graphOfRules } from '../../charts/rules.ts';
import { svgOf } from '../../charts/svg.ts';
import { isScenarioFile } from '../../scenarios/files/source.ts';
import { EXIT } from '../exit.ts';
import { writeOut } from '../files.ts';
import { print, printJson, visible } from '../output.ts';
import type { CommonOptions } from '../store.ts';
import type { WorldOptions } from '../worlds.ts';

const FORMATS = { svg: svgOf, mermaid: mermaidOf, json: jsonOf };
type Format = keyof typeof FORMATS;
const EXTENSIONS: Record<string, Format> = { '.svg': 'svg', '.mmd': 'mermaid', '.mermaid': 'mermaid', '.json': 'json' };

type Options = CommonOptions &
  WorldOptions & { format?: Format; out?: string; run?: string; episode?: string; at?: number };
type ChartToDraw = { graph: ChartState; marks?: ChartMarks; title?: string };

const NAMES = [...CHARTS.keys()];

export default async function chart(name: string | undefined, options: Options): Promise<number> {
  const { out, run, episode, at, json } = options;
  if (name === undefined) {
    if ((out ?? run ?? episode ?? at) !== undefined)
      throw new InputError(`Name the machine to draw: ${NAMES.join(', ')}.`);
    if (json) printJson(NAMES);
    else print(...NAMES);
    return EXIT.ok;
  }
  if (run === undefined && (name === 'workflow' || (episode ?? at) !== undefined))
    throw new InputError('"workflow", --episode and --at need --run: a run, an export or a conversation.');

  const format = formatOf(options);
  const {
    graph,
    marks,
    title = name,
  } = await (run === undefined ? plainChart(name, options) : chartOfRun(name, run, options));
  const text = await FORMATS[format]({ ...graph, ...(format !== 'json' && { name: title }) }, marks);
  if (out !== undefined) {
    await writeOut(out, text);
    if (json) printJson({ name, format, out });
    else print(`Wrote ${visible(out)}`);
  } else if (format === 'json') printJson(JSON.parse(text));
  else if (json) printJson({ name, format, text });
  else print(text.trimEnd());
  return EXIT.ok;
}

function formatOf({ format, out, json }: Options): Format {
  const implied = out === undefined ? (json ? 'json' : 'mermaid') : EXTENSIONS[extname(out).toLowerCase()];
  const chosen = format ?? implied;
  if (chosen) return chosen;
  throw new InputError(`Cannot tell a format from "${out}". End it in .svg, .mmd or .json, or give --format.`);
}

async function plainChart(name: string, options: Options): Promise<ChartToDraw> {
  if (!isScenarioFile(name)) return { graph: graphOf(machineNamed(name)) };
  const rules = await rulesIn(name);
  if (rules) return { graph: graphOfRules(rules), title: basename(name) };
  const [{ loadScenarios }, { loadWorld }] = await Promise.all([
    import('../../scenarios/files/load.ts'),
    import('../worlds.ts'),
  ]);
  const [scenario, another] = await loadScenarios(await loadWorld(options), [name]);
  if (!scenario || another) throw new InputError(`${name} is a folder. Name one scenario file.`);
  return { graph: graphOf(workflowOf(scenario)), title: scenario.id };
}

/** The rules in a file, or undefined if it is not a file of rules. Reading it as a scenario then says what is wrong. */
async function rulesIn(name: string): Promise<UserRule[] | undefined> {
  const [{ readSource }, { readRules }] = await Promise.all([
    import('../../files/read-source.ts'),
    import('../../rules/read.ts'),
  ]);
  const data = Object((await readSource(name).catch(() => undefined))?.data);
  if (!('rules' in data || 'never' in data) || 'request' in data) return undefined;
  const { rules } = (await readRules(name)).set;
  if (rules.length === 0) throw new InputError(`${name} has no rule to draw.`);
  return rules;
}

function machineNamed(name: string): AnyStateMachine {
  const machine = CHARTS.get(name);
  if (machine) return machine;
  throw new InputError(
    `There is no machine called "${name}". There are: ${NAMES.join(', ')}, and with --run, workflow. Or name a scenario file or a file of rules.`,
  );
}

async function chartOfRun(name: string, run: string, options: Options): Promise<ChartToDraw> {
  const [{ checkPosition, eventsOf }, { gradingOf }, { trace }, { marksOfRules }] = await Promise.all([
    import('../source.ts'),
    import('../worlds.ts'),
    import('../../charts/trace.ts'),
    import('../../charts/rule-marks.ts'),
  ]);
  const events = await eventsOf(run, options.episode, options);
  const { at = events.length } = options;
  checkPosition(events, at);

  const framesSoFar = async () => [...trace(events.slice(0, at), await gradingOf(events, options))];
  const rules = isScenarioFile(name) ? await rulesIn(name) : undefined;
  if (rules)
    return {
      graph: graphOfRules(rules),
      marks: marksOfRules(rules, events, await framesSoFar()),
      title: basename(name),
    };

  const scenario = events[0]?.type === 'episode.started' ? events[0].data.scenario : undefined;
  const usable = [...Object.keys(MACHINES), ...(scenario ? ['episode', 'workflow'] : [])];
  const own = scenario && (name === 'workflow' || (name === scenario.id && !usable.includes(name)));
  if (!own && !usable.includes(name))
    throw new InputError(`${events[0]?.stream} has no machine called "${name}". It has: ${usable.join(', ')}.`);
  const machine = own ? workflowOf(scenario) : machineNamed(name);
  return { graph: graphOf(machine), marks: marksOf(await framesSoFar(), machine.id) };
}
