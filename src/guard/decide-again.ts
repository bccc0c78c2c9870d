import type { Event, Fact } from '../../events/event.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { decideLapses, decideOutcome, decideRequest, decideRuling, decideWrite } from './decide.ts';

const VERBS = { 'approval.granted': 'grant', 'approval.rejected': 'reject', 'approval.revoked': 'revoke' } as const;

/** What the rules decide today, given the input that a recorded event holds. It needs no tool code. */
export function decideAgain(state: Conversation, event: Event): Fact[] {
  const { at } = event;
  // The world's own record, and the fuzzer's, are no decisions of the guard's.
  if (event.type === 'effect.applied' || event.type.startsWith('fuzz.')) return [event];
  const lapses = decideLapses(state, at);
  if (lapses.length > 0) return lapses;
  switch (event.type) {
    case 'approval.expired':
    case 'write.lapsed':
    case 'connector.lapsed':
      return [];
    case 'approval.requested': {
      const { id: _, ...request } = event.data;
      return decideRequest(state, request);
    }
    case 'approval.granted':
    case 'approval.rejected':
    case 'approval.revoked':
      return decideRuling(state, { verb: VERBS[event.type], ...event.data }, at);
    case 'write.resolved':
      return decideRuling(state, { verb: 'resolve', ...event.data }, at);
    case 'decision.refused':
      return decideRuling(state, event.data.ruling, at);
    case 'write.started':
    case 'write.rehearsed':
    case 'write.refused':
      return decideWrite(state, event.data.call, at);
    case 'write.succeeded':
    case 'write.failed':
    case 'write.lost':
      return decideOutcome(state, event);
    case 'connector.enabled':
      return state.gate.can({ type: 'CONFIRM', at }) ? [event] : [];
    default:
      return [event];
  }
}
