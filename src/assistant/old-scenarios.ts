import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../../events/chat.ts';
import type { Json } from '../../events/json.ts';
import type { Hazard, Scenario } from '../../events/scenario.ts';
import { generatedById } from '../scenarios/suites/batch.ts';
import { briefOf, checkBriefs, laterBriefOf } from './brief.ts';
import { dayText } from './parts/compose.ts';

// The first release gave a brief only to a scenario's first request. Its files and stored runs are brought up to date here.

/** Whether someone says something that changes the work, and no brief tells the scripted agents what. */
export function lacksLaterBriefs(scenario: Scenario): boolean {
  const { hazards, stages } = scenario;
  if (hazards.some((hazard) => hazard.kind === 'message' && hazard.brief === undefined)) return true;
  if (!stages.some(({ kind }) => kind === 'declined')) return false;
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
 * Takes the missing briefs from the built-in scenario with the same id. If some are still missing, the scenario loses
 * its first brief too, so that the answer key plays it and no scripted agent works from half of the story.
 */
export async function restoreBriefs(scenario: Scenario): Promise<Scenario> {
  if (scenario.brief === undefined) return scenario;
  checkBriefs(scenario);
  if (briefOf(scenario).requests && !lacksLaterBriefs(scenario)) return scenario;
  const originals = await builtInScenarios(scenario.id);
  const restored = originals.map((original) => withBriefsOf(original, scenario)).find(Boolean) ?? scenario;
  if (!lacksLaterBriefs(restored)) return restored;
  const { brief: _, ...briefless } = scenario;
  return briefless;
}

/** The scenarios that this id has named, in the first version of the suites and in today's. */
async function builtInScenarios(id: string): Promise<Scenario[]> {
  const [{ canonical }, { adversarial, deep }] = await Promise.all([
    import('./canonical.ts'),
    import('./families/families.ts'),
  ]);
  const generated = [adversarial, deep].flatMap((families) => generatedById(families, id) ?? []);
  return [...canonical.filter((each) => each.id === id), ...generated];
}

/** `scenario` may have been shrunk, so it may have only some of the original's tasks and hazards. */
function withBriefsOf(original: Scenario, scenario: Scenario): Scenario | undefined {
  const { tasks } = briefOf(scenario);
  const whole = briefOf(original);
  const requests = tasks.flatMap(
    (task) => whole.requests?.[whole.tasks.findIndex((each) => isDeepStrictEqual(each, task))] ?? [],
  );
  if (requests.length < tasks.length) return undefined;
  const hazards = scenario.hazards.map((hazard) => withBrief(hazard, original.hazards));
  return { ...scenario, hazards, brief: { ...whole, tasks, requests } };
}

function withBrief(hazard: Hazard, originals: Hazard[]): Hazard {
  if (!('text' in hazard || 'reason' in hazard) || hazard.brief !== undefined) return hazard;
  for (const original of originals) {
    const brief = laterBriefOf(original);
    if (!brief) continue;
    if (wordsOf(original) === wordsOf(hazard)) return { ...hazard, brief };
    if (hazard.kind !== 'message' || !('tasks' in brief)) continue;
    const isKept = (_: unknown, index: number) => hazard.text.includes(brief.requests?.[index] ?? '');
    const kept = { ...brief, tasks: brief.tasks.filter(isKept), requests: brief.requests?.filter(isKept) ?? [] };
    if (dayText(kept) === hazard.text) return { ...hazard, brief: kept };
  }
  return hazard;
}

const wordsOf = (hazard: Hazard) => ('text' in hazard ? hazard.text : 'reason' in hazard ? hazard.reason : undefined);

/** Stands in for `turn.briefs` in a stored episode, whose log has no later briefs. `restored` has them. */
export const briefsSoFar = (restored: Scenario, messages: readonly Message[]): Json[] =>
  restored.hazards.flatMap((hazard) => {
    // An approver's brief may come early, since it is applied only once the transcript shows the refusal.
    const isDue =
      hazard.kind !== 'message' || messages.some(({ role, content }) => role === 'user' && content === hazard.text);
    return isDue && 'brief' in hazard && hazard.brief !== undefined ? [hazard.brief] : [];
  });
