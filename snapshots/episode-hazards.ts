import type { JsonObject } from '../events/json.ts';
import type { Hazard } from '../events/scenario.ts';
import { gradedExpectation, unmetFields } from '../machines/evaluation/expectation.ts';
import type { Episode } from './episode.ts';

/** Whether a hazard says how the approver takes this request. One that is `spent` has had its turn. */
export function decides(episode: Episode, hazard: Hazard, spent: boolean, tool: string, scope: JsonObject): boolean {
  if (hazard.kind !== 'decision' || (spent && !hazard.always) || (hazard.tool ?? tool) !== tool) return false;
  const graded = (args: JsonObject) => episode.graded(tool, args);
  return unmetFields(gradedExpectation(hazard.where ?? {}, graded), graded(scope)).length === 0;
}
