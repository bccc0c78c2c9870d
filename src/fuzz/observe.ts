import type { Observation } from '../../events/fuzz-events.ts';
import { needsApproval } from '../guard/tool.ts';
import type { Action } from './steps.ts';
import { type FuzzTarget, pick, toolOf } from './target.ts';
import type { GuardAnswer } from './write-actions.ts';

/** Refusals that may also report how a tool's run ended. */
const AFTER_A_RUN = new Set(['outcome_unknown', 'stale_read', 'tool_failed']);

/** What the fuzzer can tell the auditor of an action that began at position `since`. It judges nothing itself. */
export function observationsOf(
  target: FuzzTarget,
  action: Action,
  { since, answer, ran }: { since: number; answer: GuardAnswer; ran: boolean },
): Observation[] {
  if (!('write' in action)) return [];
  const write = pick(target.writes, action.write);
  const tool = toolOf(target, write);
  const seen: Observation[] = [];
  if (action.do === 'call' || (action.do === 'request' && needsApproval(tool))) {
    const gated = tool.gated || undefined;
    const onCall = (action.do === 'call' && action.onCall) || undefined;
    seen.push({
      kind: 'meant',
      since,
      tool: tool.name,
      scope: write.scope,
      respelled: !!action.spelling,
      gated,
      onCall,
    });
  }
  if (!answer) return seen;

  if (action.do === 'malform') {
    const [flaw] = pick(write.malformed, action.flaw ?? 0);
    seen.push({ kind: 'malformed', since, flaw, answer: answer.ok ? 'ok' : answer.code });
  }
  if (ran && 'fault' in action && action.fault === 'stale') seen.push({ kind: 'outdated', since });
  if (answer.ok) {
    if (action.do === 'call' || action.do === 'execute' || action.do === 'run late')
      seen.push({ kind: 'confirmed', since });
    return seen;
  }
  // A tool's run, or a read in the same turn, changes the log though the call is refused.
  const mayChangeLog = (ran && AFTER_A_RUN.has(answer.code)) || (action.do === 'call' && action.inTurn);
  // A call that waits to hear whether its tool goes live is told that it has had its dry run.
  const code = 'waitsToGoLive' in answer ? 'dry_run' : answer.code;
  if (!mayChangeLog) seen.push({ kind: 'refused', since, code });
  return seen;
}
