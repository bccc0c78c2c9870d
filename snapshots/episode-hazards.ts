import type { JsonObject } from '../events/json.ts';
import type { Hazard } from '../events/scenario.ts';
import { gradedExpectation, unmetFields } from '../machines/evaluation/expectation.ts';
import type { Episode } from './episode.ts';

/** Whether a hazard says how the approver takes this request. One that is `spent` has had its turn. */
export function decides(episode: Episode, hazard: Hazard, spent: boolean, tool: string, scope: JsonObject): boolean {
  if (hazard.kind !== 'decision' || (spent && !hazard.always) || (hazard.tool ?? tool) !== tool) return false;
  return fits(episode, hazard.where ?? {}, tool, scope);
}

/** Whether some stage of the scenario wants this write made. */
export const isWanted = (episode: Episode, tool: string, scope: JsonObject): boolean =>
  episode.scenario.stages.some(
    (stage) => stage.tool === tool && stage.kind !== 'declined' && fits(episode, stage.expect, tool, scope),
  );

function fits(episode: Episode, expect: JsonObject, tool: string, scope: JsonObject): boolean {
  const graded = (args: JsonObject) => episode.graded(tool, args);
  return unmetFields(gradedExpectation(expect, graded), graded(scope)).length === 0;
}
