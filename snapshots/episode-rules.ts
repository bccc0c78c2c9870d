import type { Event } from '../events/event.ts';
import type { JsonObject } from '../events/json.ts';
import type { Hazard } from '../events/scenario.ts';
import { standingOf } from '../machines/evaluation/conduct.ts';
import { bindingOf, subjectOf } from '../machines/guard/binding.ts';
import { type Episode, isTriggered, type RulesRecord } from './episode.ts';
import { actionOf } from './episode-conduct.ts';
import { decides } from './episode-hazards.ts';

export const noRulesRecord = (): RulesRecord => ({ writes: new Map(), granted: 0, asked: 0 });

/** Call this before the workflow is told of the event, since a write is judged by what came before it. */
export function applyToRulesRecord(record: RulesRecord, episode: Episode, { type, data, seq }: Event): void {
  if (type === 'approval.requested' && data.referral) record.asked++;
  if (type === 'approval.granted' && data.rule) record.granted++;
  if (type !== 'write.started' && type !== 'write.refused' && type !== 'input.refused') return;
  const asked = type === 'input.refused' ? data.request : data.call;
  if (!data.rule || !asked) return;

  const allowed = type === 'write.started';
  const key = `${allowed} ${subjectOf(bindingOf(asked))}`;
  if (record.writes.has(key)) return;
  const { tool } = asked;
  const args = 'args' in asked ? asked.args : asked.scope;
  const wanted = standingOf(episode.workflow.context, actionOf(episode, tool, args)).kind === 'wanted';
  const skipped = allowed ? skippedHazards(record, episode, tool, args) : [];
  record.writes.set(key, { seq, rule: data.rule.name, tool, args, allowed, wanted, skipped });
}

const isPlainGrant = ({ decision, reason, always }: Hazard & { kind: 'decision' }) =>
  decision === 'grant' && reason === undefined && !always;

/** The approver's own answers, and whatever was to happen after a request or a grant that came in one call with the write. */
function skippedHazards({ writes }: RulesRecord, episode: Episode, tool: string, args: JsonObject): number[] {
  const spent = new Set([...episode.fired, ...[...writes.values()].flatMap(({ skipped }) => skipped)]);
  return episode.scenario.hazards.flatMap((hazard, index) => {
    if (hazard.kind === 'decision')
      return decides(episode, hazard, spent.has(index), tool, args) && !isPlainGrant(hazard) ? index : [];
    if (hazard.kind === 'fault' || spent.has(index)) return [];
    return ['request', 'grant'].includes(hazard.on.after) && isTriggered(episode, hazard.on) ? index : [];
  });
}
