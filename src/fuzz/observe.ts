import type { Observation } from '../../events/fuzz-events.ts';
import type { Refusal } from '../guard/refusal.ts';
import type { Move } from './steps.ts';
import { asksFirst, type FuzzTarget, pick } from './target.ts';

/** There is none while a tool keeps running, or if the store failed. */
export type Answer = { ok: true } | Refusal | undefined;

/** Refusals that may also report what the tool did. */
const AFTER_A_RUN = new Set(['outcome_unknown', 'stale_read', 'tool_failed']);

/** What the fuzzer can tell the auditor of a move that began at position `since`. It judges nothing itself. */
export function observationsOf(
  target: FuzzTarget,
  move: Move,
  { since, answer, ran }: { since: number; answer: Answer; ran: boolean },
): Observation[] {
  if (!('job' in move)) return [];
  const job = pick(target.jobs, move.job);
  const seen: Observation[] = [];
  if (move.do === 'call' || (move.do === 'request' && asksFirst(target, job)))
    seen.push({ kind: 'meant', since, tool: job.tool, scope: job.scope, respelled: !!move.spelling });
  if (!answer) return seen;

  if (move.do === 'malform') {
    const [flaw] = pick(job.malformed, move.flaw ?? 0);
    seen.push({ kind: 'malformed', since, flaw, answer: answer.ok ? 'ok' : answer.code });
  }
  if (ran && 'fault' in move && move.fault === 'stale') seen.push({ kind: 'outdated', since });
  if (answer.ok) {
    if (move.do === 'call' || move.do === 'execute') seen.push({ kind: 'confirmed', since });
  } else if (!(ran && AFTER_A_RUN.has(answer.code)) && !(move.do === 'call' && move.inTurn)) {
    // The read of a turn is a change, and no refusal's doing.
    seen.push({ kind: 'refused', since, code: answer.code });
  }
  return seen;
}
