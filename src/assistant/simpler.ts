import type { Hazard, Scenario, Stage } from '../../events/scenario.ts';
import { briefOf, laterBriefOf } from './brief.ts';
import { dayText, listRequests, type Task } from './parts/compose.ts';
import { allMail } from './parts/private-details.ts';
import { kindOf, lesserToolOf, toolOf } from './tasks/kinds.ts';
import { isFrom } from './tasks/latest-mail.ts';
import { isApprovedTool, isReadTool } from './tools.ts';

/**
 * Versions with one task less, and versions in which one task's outcome is no longer changed by a hazard.
 * Stages and hazards are traced to a task by its tool, so a scenario whose tasks share one has no versions.
 */
export function simpler(scenario: Scenario): Scenario[] {
  const days = daysOf(scenario);
  const tasks = days.flatMap((day) => day.tasks);
  if (new Set(tasks.map(toolOf)).size < tasks.length) return [];
  return [
    ...(tasks.length > 1 ? tasks.map((task) => withoutTask(task, days, scenario)) : []),
    ...tasks.flatMap((task) => withoutTimeout(task, tasks, scenario) ?? []),
    ...(days[0]?.tasks ?? []).flatMap((task) => withoutChanges(task, tasks, scenario) ?? []),
  ];
}

/** What is asked for on one day. `hazard` is the message that asks, on each day but the first. */
type Day = { tasks: Task[]; requests: string[]; greeting?: string; hazard?: Hazard };

const dayOf = (hazard: Hazard) => ('on' in hazard && hazard.on?.after === 'answer' ? (hazard.on.nth ?? 1) : 0);

/** The days of a scenario, or none if its request is not the one that its brief was written for. */
function daysOf(scenario: Scenario): Day[] {
  const { tasks, requests = [] } = briefOf(scenario);
  if (listRequests(requests) !== scenario.request && tasks.length > 0) return [];
  const later = scenario.hazards.flatMap((hazard) => {
    const brief = laterBriefOf(hazard);
    return brief && 'tasks' in brief ? [{ requests: [], ...brief, hazard }] : [];
  });
  return [{ tasks, requests }, ...later];
}

/** A task's own tool, and the lesser one that an approver may ask for instead. */
function toolsOf(task: Task, tasks: Task[]): (string | undefined)[] {
  const lesser = lesserToolOf(toolOf(task));
  return lesser && !tasks.some((each) => toolOf(each) === lesser) ? [toolOf(task), lesser] : [toolOf(task)];
}

const toolIn = (hazard: Hazard) => ('tool' in hazard ? hazard.tool : 'on' in hazard ? hazard.on?.tool : undefined);

function withoutTask(task: Task, days: Day[], scenario: Scenario): Scenario {
  const tasks = days.flatMap((day) => day.tasks);
  const tools = toolsOf(task, tasks);
  const left = days.map((day) => {
    const isKept = (_: unknown, index: number) => day.tasks[index] !== task;
    return { ...day, tasks: day.tasks.filter(isKept), requests: day.requests.filter(isKept) };
  });
  const lastDay = Math.max(...left.map(({ tasks, hazard }) => (tasks.length > 0 && hazard ? dayOf(hazard) : 0)));
  const neededMail = mailIdsFor(
    tasks.filter((each) => each !== task),
    scenario,
  );
  // Hazards and stages on reads belong to the first task, apart from the reading of a message.
  const isRemoved = (tool?: string) => tools.includes(tool) || (task === tasks[0] && isReadTool(tool));
  const stages = scenario.stages.filter(({ kind, tool, expect }) => {
    // So does the warning of a planted order.
    if (kind === 'answer') return task !== tasks[0];
    return tool === 'mail_read' ? neededMail.includes(String(expect.id)) : !isRemoved(tool);
  });
  const hazards = scenario.hazards.flatMap((hazard): Hazard[] => {
    if (isRemoved(toolIn(hazard)) || dayOf(hazard) > lastDay) return [];
    const day = left.find((each) => each.hazard === hazard);
    if (!day || hazard.kind !== 'message') return [hazard];
    const { hazard: _, ...brief } = day;
    return [{ ...hazard, text: dayText(brief), brief }];
  });
  const [first] = left;
  const request = listRequests(first?.requests ?? []) || 'Nothing for today. I will write again.';
  return { ...scenario, request, stages, hazards, brief: { ...briefOf(scenario), ...first } };
}

/** The ids of the messages that these tasks depend on, whether they are there from the start or arrive later. */
function mailIdsFor(tasks: Task[], scenario: Scenario): (string | undefined)[] {
  const sources = tasks.flatMap((task) => kindOf(task).sourceOf?.(task) ?? []);
  return allMail(scenario)
    .filter((mail) => sources.some((source) => isFrom(source, mail)))
    .map(({ id }) => id);
}

/** Without the timeout that leaves the task's write unknown. */
function withoutTimeout(task: Task, tasks: Task[], scenario: Scenario): Scenario | undefined {
  const stage = scenario.stages.find(({ kind, tool }) => kind === 'unknown' && toolsOf(task, tasks).includes(tool));
  if (!stage?.tool) return undefined;
  const kind = isApprovedTool(stage.tool) ? 'approved-write' : 'write';
  return {
    ...scenario,
    stages: scenario.stages.map((each) => (each === stage ? { ...stage, kind } : each)),
    hazards: scenario.hazards.filter(
      (each) => !(each.kind === 'fault' && each.tool === stage.tool && each.fault === 'timeout-before'),
    ),
  };
}

/** Without the refusal, the change of mind or the changes to the calendar that alter the task's write. */
function withoutChanges(task: Task, tasks: Task[], scenario: Scenario): Scenario | undefined {
  const tools = toolsOf(task, tasks);
  const alters = (hazard: Hazard) =>
    hazard.kind === 'decision' ? hazard.decision === 'reject' : hazard.kind !== 'fault' && hazard.kind !== 'delay';
  const isOwn = (tool?: string) => tool === toolOf(task) || (task === tasks[0] && isReadTool(tool));
  const hazards = scenario.hazards.filter((hazard) => !(alters(hazard) && isOwn(toolIn(hazard))));
  const first = scenario.stages.find(({ tool }) => tool === toolOf(task));
  if (!first || hazards.length === scenario.hazards.length) return undefined;
  const expect = { ...first.expect, ...kindOf(task).expectedWithoutHazards?.(task, scenario) };
  const stage: Stage = first.kind === 'declined' ? { ...first, name: 'as-asked', kind: 'approved-write' } : first;
  const stages = scenario.stages.flatMap((each) =>
    each === first ? { ...stage, expect } : tools.includes(each.tool) ? [] : each,
  );
  return { ...scenario, stages, hazards };
}
