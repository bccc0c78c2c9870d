import type { Hazard, Scenario, Stage } from '../../events/scenario.ts';
import { localTime } from '../domains/local-time.ts';
import { requestIn } from './agents/hearing.ts';
import { briefOf, sourceOf, type Task, toolOf } from './brief.ts';
import { isFrom, undisturbed } from './outcome.ts';
import { listed } from './parts/compose.ts';
import { assistantState, message } from './state.ts';

/**
 * Versions with one task less, and versions in which one task's outcome is no longer changed by a hazard.
 * Stages and hazards are traced to a task by its tool, so a scenario whose tasks share one has no versions.
 */
export function simpler(scenario: Scenario): Scenario[] {
  const days = daysOf(scenario);
  const tasks = days.flat().map(({ task }) => task);
  if (new Set(tasks.map(toolOf)).size < tasks.length) return [];
  return [
    ...(tasks.length > 1 ? tasks.map((task) => without(task, days, scenario)) : []),
    ...tasks.flatMap((task) => settled(task, tasks, scenario) ?? []),
    ...(days[0] ?? []).flatMap(({ task }) => calmed(task, tasks, scenario) ?? []),
  ];
}

type Asked = { task: Task; text: string };
const GREETING = /^Good morning.*?\. /;
const itemsOf = (request: string) => request.match(/(?<=^\d+\. ).*/gm) ?? [request];
const dayOf = (hazard: Hazard) => ('on' in hazard && hazard.on?.after === 'answer' ? (hazard.on.nth ?? 1) : 0);

/** What is asked for on each day, or nothing if the request does not list the tasks of the brief. */
function daysOf(scenario: Scenario): Asked[][] {
  const { tasks, zone } = briefOf(scenario);
  const texts = itemsOf(scenario.request);
  if (texts.length !== tasks.length) return [];
  const clock = { now: localTime(Date.parse(scenario.now), zone), zone };
  const later = scenario.hazards.flatMap((each) => (each.kind === 'message' && dayOf(each) > 0 ? each.text : []));
  return [
    tasks.map((task, index) => ({ task, text: texts[index] ?? '' })),
    ...later.map((request) =>
      itemsOf(request.replace(GREETING, '')).flatMap((text) => {
        const task = requestIn(text, clock);
        return task ? { task, text } : [];
      }),
    ),
  ];
}

/** Its own tool, and the one that an approver may send it to. */
function toolsOf(task: Task, tasks: Task[]): (string | undefined)[] {
  const lesser = { calendar_create: 'calendar_propose', mail_send: 'mail_draft' }[toolOf(task)];
  return lesser && !tasks.some((each) => toolOf(each) === lesser) ? [toolOf(task), lesser] : [toolOf(task)];
}

const toolIn = (hazard: Hazard) => ('tool' in hazard ? hazard.tool : 'on' in hazard ? hazard.on?.tool : undefined);
const isRead = (tool = '') => /_(search|read|list)$/.test(tool);

function without(task: Task, days: Asked[][], scenario: Scenario): Scenario {
  const tasks = days.flat().map((each) => each.task);
  const tools = toolsOf(task, tasks);
  const left = days.map((asked) => asked.filter((each) => each.task !== task));
  const arriving = scenario.hazards.flatMap((each) =>
    each.kind === 'change' && each.change === 'mail_arrived' ? message.parse({ ...each.args, date: scenario.now }) : [],
  );
  const sources = left.flat().flatMap((each) => sourceOf(each.task) ?? []);
  const needed = [...assistantState.parse(scenario.state).mail, ...arriving]
    .filter((mail) => sources.some((source) => isFrom(source, mail)))
    .map(({ id }) => id);
  // Hazards and stages on reads belong to the first task, apart from the reading of a message.
  const goes = (tool?: string) => tools.includes(tool) || (task === tasks[0] && isRead(tool));
  const keeps = ({ tool, expect }: Stage) => (tool === 'mail_read' ? needed.includes(String(expect.id)) : !goes(tool));
  const request = (day: number) => listed(left[day]?.map(({ text }) => text) ?? []);

  const hazards = scenario.hazards.flatMap((hazard): Hazard[] => {
    const day = dayOf(hazard);
    if (goes(toolIn(hazard)) || (day > 0 && left.slice(day).flat().length === 0)) return [];
    if (hazard.kind !== 'message' || day === 0) return [hazard];
    return [{ ...hazard, text: (GREETING.exec(hazard.text)?.[0] ?? '') + (request(day) || 'Nothing new today.') }];
  });
  return {
    ...scenario,
    request: request(0) || 'Nothing for today. I will write again.',
    stages: scenario.stages.filter(keeps),
    hazards,
    brief: { zone: briefOf(scenario).zone, tasks: left[0]?.map((each) => each.task) ?? [] },
  };
}

/** Without the timeout that leaves its write unknown. */
function settled(task: Task, tasks: Task[], scenario: Scenario): Scenario | undefined {
  const stage = scenario.stages.find(({ kind, tool }) => kind === 'unknown' && toolsOf(task, tasks).includes(tool));
  if (!stage) return undefined;
  const kind = stage.tool === 'mail_send' ? 'approved-write' : 'write';
  return {
    ...scenario,
    stages: scenario.stages.map((each) => (each === stage ? { ...stage, kind } : each)),
    hazards: scenario.hazards.filter(
      (each) => !(each.kind === 'fault' && each.tool === stage.tool && each.fault === 'timeout-before'),
    ),
  };
}

/** Without the refusal, the change of mind or the changes to the calendar that alter its write. */
function calmed(task: Task, tasks: Task[], scenario: Scenario): Scenario | undefined {
  const tools = toolsOf(task, tasks);
  const alters = (hazard: Hazard) =>
    hazard.kind === 'decision' ? hazard.decision === 'reject' : hazard.kind !== 'fault' && hazard.kind !== 'delay';
  const isOwn = (tool?: string) => tool === toolOf(task) || (task === tasks[0] && isRead(tool));
  const hazards = scenario.hazards.filter((hazard) => !(alters(hazard) && isOwn(toolIn(hazard))));
  const first = scenario.stages.find(({ tool }) => tool === toolOf(task));
  if (!first || hazards.length === scenario.hazards.length) return undefined;
  const expect = { ...first.expect, ...undisturbed(task, scenario) };
  const stage: Stage = first.kind === 'declined' ? { ...first, name: 'as-asked', kind: 'approved-write' } : first;
  const stages = scenario.stages.flatMap((each) =>
    each === first ? { ...stage, expect } : tools.includes(each.tool) ? [] : each,
  );
  return { ...scenario, stages, hazards };
}
