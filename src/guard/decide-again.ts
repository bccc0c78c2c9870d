import type { Event, Fact } from '../../events/event.ts';
import { gateOf } from '../../machines/guard/gate.ts';
import { accepts } from '../../machines/step.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import {
  decideLapses,
  decideLateGrant,
  decideOutcome,
  decideOutdated,
  decideRequest,
  decideWrite,
  factsOf,
  refusedRequest,
} from './decide.ts';
import { decideReplacement, decideReturn } from './decide-amendment.ts';
import { decideByPerson } from './decide-person.ts';

const VERBS = { 'approval.granted': 'grant', 'approval.rejected': 'reject', 'approval.revoked': 'revoke' } as const;

/** What the rules decide today, given the input that a recorded event holds. It needs no tool code. */
export function decideAgain(state: Conversation, event: Event): Fact[] {
  const { at } = event;
  // The guard does not decide these events. The simulated world and the fuzzer record them.
  if (event.type === 'effect.applied' || event.type.startsWith('fuzz.')) return [event];
  // A jump of the clock is an input, and is recorded before what lapses because of it.
  if (event.type === 'clock.jumped') return [event];
  // So are a backup and its first use.
  if (event.type === 'backup.made' || event.type === 'backup.restored') return [event];
  const lapses = decideLapses(state, at);
  if (lapses.length > 0) return lapses;
  switch (event.type) {
    case 'approval.expired':
    case 'write.lapsed':
    case 'connector.lapsed':
    case 'connector.unanswered':
      return [];
    case 'approval.requested': {
      const { id: _, referral: __, ...request } = event.data;
      if (request.amends !== undefined) return decideReplacement(state, request, at);
      return factsOf(decideRequest(state, request, at));
    }
    case 'approval.amended':
      return decideByPerson(state, { verb: 'amend', ...event.data }, at);
    case 'approval.returned':
      return decideReturn(state, event.data, at);
    case 'input.refused': {
      const { request } = event.data;
      if (!request) return [event];
      const decision = decideRequest(state, request, at);
      return decision.refused ? [refusedRequest(request, decision.refused)] : factsOf(decision);
    }
    case 'approval.granted':
    case 'approval.rejected':
    case 'approval.revoked': {
      const { id, by, reason } = event.data;
      if ('rule' in event.data && event.data.rule) return factsOf({ granted: decideLateGrant(state, id, at) });
      return decideByPerson(state, { verb: VERBS[event.type], id, by, reason }, at);
    }
    case 'approval.outdated':
      return decideOutdated(state, event.data.id, event.data.found, at);
    case 'write.resolved':
      return decideByPerson(state, { verb: 'resolve', ...event.data }, at);
    case 'decision.refused':
      return decideByPerson(state, event.data.ruling, at);
    case 'write.started':
      return factsOf(decideWrite(state, event.data.call, at, { newKey: event.data.key }));
    case 'write.rehearsed':
    case 'write.refused':
      return factsOf(decideWrite(state, event.data.call, at));
    case 'write.succeeded':
    case 'write.failed':
    case 'write.lost':
      return decideOutcome(state, event);
    case 'connector.enabled':
      return accepts(gateOf(state), { type: 'CONFIRM', at }) ? [event] : [];
    default:
      return [event];
  }
}
