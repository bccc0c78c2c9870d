import type { Message } from '../../events/chat.ts';
import type { Json } from '../../events/json.ts';
import type { Hazard, Scenario } from '../../events/scenario.ts';
import { briefOf, checkBriefs, type LaterBrief, laterBriefOf } from './brief.ts';
import { type OldTask, oldTasksOf } from './old-tasks.ts';
import { toolOf } from './tasks/kinds.ts';

// The first release gave a brief only to a scenario's first request. Its files and stored runs are brought up to date here.

/** Whether someone says something that changes the work, and no brief tells the scripted agents what. */
export function lacksLaterBriefs(scenario: Scenario): boolean {
  const { hazards, stages } = scenario;
  if (hazards.some((hazard) => hazard.kind === 'message' && hazard.brief === undefined)) return true;
  // The first release had no settings, and only tasks with one write each.
  if (scenario.state.setting || !stages.some(({ kind }) => kind === 'declined')) return false;
  // A flat no needs no brief. A no that offers something else adds a stage to those of the tasks.
  const later = hazards.flatMap((hazard) => laterBriefOf(hazard) ?? []);
  const briefed = later.reduce(
    (sum, brief) => sum + ('tasks' in brief ? brief.tasks.length : Number(brief.by === 'approver')),
    briefOf(scenario).tasks.length,
  );
  return (
    stages.filter(({ kind, tool, optional }) => !optional && kind !== 'read' && tool !== undefined).length > briefed
  );
}

/**
 * Works out the missing briefs of a built-in scenario from its stages. If some are still missing, the scenario loses
 * its first brief too, so that the answer key plays it and no scripted agent works from half of the story.
 */
export function restoreBriefs(scenario: Scenario): Scenario {
  if (scenario.brief === undefined) return scenario;
  checkBriefs(scenario);
  if (briefOf(scenario).requests && !lacksLaterBriefs(scenario)) return scenario;
  const restored = scenario.features || scenario.family === 'canonical' ? withBriefs(scenario) : scenario;
  if (!lacksLaterBriefs(restored)) return restored;
  const { brief: _, ...briefless } = scenario;
  return briefless;
}

/** No two tasks of the first release shared a tool, and only the first was ever amended. */
function withBriefs(scenario: Scenario): Scenario {
  const first = briefOf(scenario);
  const graded = oldTasksOf(scenario);
  const [main] = first.tasks;
  const firstDay = first.tasks.map((task) => graded.find(({ tool }) => tool === toolOf(task)));
  const amended = firstDay[0]?.task;
  const briefFor = (hazard: Hazard): LaterBrief | undefined => {
    if (hazard.kind === 'message' && hazard.on.after === 'answer')
      return askedIn(
        hazard.text,
        graded.filter((each) => !firstDay.includes(each)),
      );
    const by = hazard.kind === 'message' ? 'user' : 'reason' in hazard && hazard.reason ? 'approver' : undefined;
    return by && main && amended ? { by, replace: main, with: amended } : undefined;
  };
  const hazards = scenario.hazards.map((hazard) => {
    const brief = laterBriefOf(hazard) ?? briefFor(hazard);
    return brief ? { ...hazard, brief } : hazard;
  });
  const stages = firstDay.map((each) => each?.stages ?? []);
  return { ...scenario, hazards, brief: { ...first, requests: requestsIn(scenario.request), stages } };
}

/** A list of requests had one on each numbered line. */
const requestsIn = (text: string): string[] => text.match(/(?<=^\d\. ).*/gm) ?? [text];

/** A later day's message was a greeting of one sentence, and then its requests. */
function askedIn(text: string, candidates: OldTask[]): LaterBrief | undefined {
  const greeting = text.slice(0, text.indexOf('.') + 1);
  const asked = requestsIn(text.slice(greeting.length + 1)).flatMap((request) => {
    const found = candidates.find(({ name }) => request.includes(name));
    return found?.task ? { ...found, task: found.task, request } : [];
  });
  return {
    greeting,
    tasks: asked.map(({ task }) => task),
    requests: asked.map(({ request }) => request),
    stages: asked.map(({ stages }) => stages),
  };
}

/** Stands in for `turn.briefs` in a stored episode, whose log has no later briefs. `restored` has them. */
export const briefsSoFar = (restored: Scenario, messages: readonly Message[]): Json[] =>
  restored.hazards.flatMap((hazard) => {
    // An approver's brief may come early, since it is applied only once the transcript shows the refusal.
    const isDue =
      hazard.kind !== 'message' || messages.some(({ role, content }) => role === 'user' && content === hazard.text);
    return isDue && 'brief' in hazard && hazard.brief !== undefined ? [hazard.brief] : [];
  });
