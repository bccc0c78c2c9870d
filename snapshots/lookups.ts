import type { Event } from '../events/event.ts';
import { approvalRule } from '../machines/guard/approval-rule.ts';
import { type Binding, bindingOf, requestKey, subjectOf } from '../machines/guard/binding.ts';
import { approvalFor, requestRule } from '../machines/guard/request.ts';
import { writeOf, writeRule } from '../machines/guard/write-rule.ts';
import { addressesOf } from '../machines/rules/contacts.ts';
import { mayBeDeclined } from '../machines/rules/declined.ts';
import { hasRules } from '../machines/rules/rulebook.ts';
import { earlierIds } from './approvals.ts';
import type { Conversation } from './conversation.ts';
import { storedKey } from './erased-keys.ts';

/**
 * The approvals and writes that a decision or an event refers to. A state that was restored from a checkpoint has only
 * its unsettled instances in memory, so the settled ones named here must be loaded first.
 */
export type Needs = {
  /** An approval's id, and a write's id. */
  approval?: string;
  write?: string;
  binding?: Binding;
  /** Also load what the approver is shown beside each pending or granted approval: earlier and recent ones, and their writes. */
  histories?: true;
};

export type Lookup = [table: string, key: string];

/**
 * The entries to load, by their stored keys. Each must be loaded before the next is asked for, since one may name the
 * next.
 */
export function* lookupsFor(state: Conversation, needs: Needs): Generator<Lookup> {
  for (const [table, key] of entriesNeeded(state, needs)) yield [table, storedKey(state, table, key)];
}

function* entriesNeeded(state: Conversation, { approval, write, binding, histories }: Needs): Generator<Lookup> {
  const approvals = approvalRule.machine.id;
  const subjects = [binding && subjectOf(binding)];
  if (approval !== undefined) {
    yield [approvals, approval];
    const named = state.approvals.get(approval)?.context;
    subjects.push(named && subjectOf(named));
  }
  if (write !== undefined) {
    yield ['subjects', write];
    subjects.push(state.subjects.get(write));
  }
  for (const subject of subjects) {
    if (subject === undefined) continue;
    yield [writeRule.machine.id, subject];
    // A write may be named by its approval. What is then recorded names the write by its own id.
    if (write !== undefined && approval !== undefined) yield ['subjects', writeOf(state, subject).context.id];
    yield ['latest', subject];
    if (!binding && approval === undefined) continue;
    yield [approvals, state.latest.get(subject) ?? ''];
    if (mayBeDeclined(state, subject)) yield ['declined', subject];
    if (hasRules(state)) for (const address of addressesOf(subject)) yield ['contacts', address];
  }
  if (binding) {
    yield [requestRule.machine.id, requestKey(binding)];
    yield [approvals, approvalFor(state, binding) ?? ''];
  }
  if (!histories || state.live.size === 0) return;
  for (const id of state.recentApprovals) yield [approvals, id];
  for (const live of state.live.all()) {
    if (live.value === 'granted') yield [writeRule.machine.id, subjectOf(live.context)];
    for (const id of earlierIds(state, live)) yield [approvals, id];
  }
}

/** What folding an event needs. */
export function needsOf({ type, data }: Event): Needs {
  switch (type) {
    case 'approval.requested':
      return { approval: data.id, binding: bindingOf(data) };
    case 'approval.granted':
    case 'approval.amended':
    case 'approval.returned':
    case 'approval.rejected':
    case 'approval.revoked':
    case 'approval.expired':
    case 'approval.outdated':
      return { approval: data.id };
    case 'write.started':
    case 'write.rehearsed':
      return { approval: data.approval, binding: bindingOf(data.call) };
    case 'write.succeeded':
    case 'write.observed':
    case 'write.failed':
    case 'write.lost':
    case 'write.lapsed':
    case 'write.resolved':
      return { write: data.id };
    default:
      return {};
  }
}
