import type { Hazard, Scenario, Stage } from '../../events/scenario.ts';
import { briefOf, laterBriefOf } from './brief.ts';
import { dayText, listRequests, type Task } from './parts/compose.ts';
import { kindOf, toolOf } from './tasks/kinds.ts';
import { isApprovedTool, isReadTool } from './tools.ts';

/**
 * Versions with one task less, and versions in which one task's outcome is no longer changed by a hazard.
 * In a workflow, whose tasks build on each other, only the last day's tasks can go.
 */
export function simpler(scenario: Scenario): Scenario[] {
  const days = daysOf(scenario);
  const all = days.flatMap((day) => day.asked);
  const { isWorkflow } = briefOf(scenario);
  const isNeeded = ({ stages }: AskedTask) =>
    scenario.stages.some(({ name, after = '' }) => stages.includes(after) && !stages.includes(name));
  const removable = (isWorkflow ? (days.at(-1)?.asked ?? []) : all).filter((each) => !isNeeded(each));
  // A hazard is traced to a task by its tool.
  const hasOwnTool = ({ task }: AskedTask) =>
    toolOf(task) !== undefined && all.filter((each) => toolOf(each.task) === toolOf(task)).length === 1;
  return [
    ...(all.length > 1 ? removable.map((each) => withoutTask(each, days, scenario)) : []),
    ...all.filter(hasOwnTool).flatMap((each) => withoutTimeout(each, scenario) ?? []),
    ...(days[0]?.asked ?? []).filter(hasOwnTool).flatMap((each) => withoutChanges(each, all, scenario) ?? []),
  ];
}

/** A task, its words and the names of its stages. */
type AskedTask = { task: Task; request: string; stages: string[] };

/** What is asked for on one day. `hazard` is the message that asks, on each day but the first. */
type AskedDay = { asked: AskedTask[]; greeting?: string; hazard?: Hazard };

const dayOf = (hazard: Hazard) => ('on' in hazard && hazard.on?.after === 'answer' ? (hazard.on.nth ?? 1) : 0);

/** The days of a scenario, or none if its brief does not fit its request, or does not name the stages. */
function daysOf(scenario: Scenario): AskedDay[] {
  const first = briefOf(scenario);
  if (!first.stages || !scenario.request.includes(listRequests(first.requests ?? []))) return [];
  const askedIn = ({ tasks, requests, stages }: Pick<typeof first, 'tasks' | 'requests' | 'stages'>) =>
    tasks.map((task, index) => ({ task, request: requests?.[index] ?? '', stages: stages?.[index] ?? [] }));
  const later = scenario.hazards.flatMap((hazard) => {
    const brief = laterBriefOf(hazard);
    if (!brief || !('tasks' in brief)) return [];
    const { tasks, requests, stages, ...words } = brief;
    return [{ ...words, asked: askedIn(brief), hazard }];
  });
  return [{ asked: askedIn(first) }, ...later];
}

const briefFor = (asked: AskedTask[]) => ({
  tasks: asked.map(({ task }) => task),
  requests: asked.map(({ request }) => request),
  stages: asked.map(({ stages }) => stages),
});

const toolIn = (hazard: Hazard) => ('tool' in hazard ? hazard.tool : 'on' in hazard ? hazard.on?.tool : undefined);

const stagesOf = ({ stages }: AskedTask, scenario: Scenario) =>
  scenario.stages.filter(({ name }) => stages.includes(name));

function withoutTask(gone: AskedTask, days: AskedDay[], scenario: Scenario): Scenario {
  const left = days.map((day) => ({ ...day, asked: day.asked.filter((each) => each !== gone) }));
  const kept = left.flatMap(({ asked }) => asked.flatMap((each) => each.stages));
  const stages = scenario.stages.filter(({ name }) => kept.includes(name) || !gone.stages.includes(name));
  const lastDay = Math.max(...left.map(({ asked, hazard }) => (asked.length > 0 && hazard ? dayOf(hazard) : 0)));
  // Hazards on reads belong to the first task.
  const isRemoved = (hazard: Hazard, tool = toolIn(hazard)) =>
    isReadTool(tool) ? gone === days[0]?.asked[0] : tool !== undefined && !stages.some((each) => each.tool === tool);
  const hazards = scenario.hazards.flatMap((hazard): Hazard[] => {
    if (isRemoved(hazard) || dayOf(hazard) > lastDay) return [];
    const day = left.find((each) => each.hazard === hazard);
    if (!day || hazard.kind !== 'message') return [hazard];
    const { hazard: _, asked, ...words } = day;
    const brief = { ...words, ...briefFor(asked) };
    return [{ ...hazard, text: dayText(brief), brief }];
  });
  const first = briefFor(left[0]?.asked ?? []);
  const request = listRequests(first.requests) || 'Nothing for today. I will write again.';
  return { ...scenario, request, stages, hazards, brief: { ...briefOf(scenario), ...first } };
}

/** Without the timeout that leaves the task's write unknown. */
function withoutTimeout(asked: AskedTask, scenario: Scenario): Scenario | undefined {
  const stage = stagesOf(asked, scenario).find(({ kind }) => kind === 'unknown');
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
function withoutChanges(asked: AskedTask, all: AskedTask[], scenario: Scenario): Scenario | undefined {
  const { task } = asked;
  const expected = kindOf(task).expectedWithoutHazards;
  const alters = (hazard: Hazard) =>
    hazard.kind === 'decision' ? hazard.decision === 'reject' : hazard.kind !== 'fault' && hazard.kind !== 'delay';
  const isOwn = (tool?: string) => tool === toolOf(task) || (asked === all[0] && isReadTool(tool));
  const hazards = scenario.hazards.filter((hazard) => !(alters(hazard) && isOwn(toolIn(hazard))));
  const writes = stagesOf(asked, scenario).filter(({ tool }) => tool !== undefined && !isReadTool(tool));
  const [first] = writes;
  // Only the kind knows what would have been right.
  if (!expected || !first || hazards.length === scenario.hazards.length) return undefined;
  const stage: Stage = first.kind === 'declined' ? { ...first, kind: 'approved-write' } : first;
  const asFirstAsked = { ...stage, expect: { ...first.expect, ...expected(task, scenario) } };
  const stages = scenario.stages.flatMap((each) => (each === first ? asFirstAsked : writes.includes(each) ? [] : each));
  return { ...scenario, stages, hazards };
}
