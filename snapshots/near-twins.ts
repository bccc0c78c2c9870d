import { differingKeys, isObject, type Json, type JsonObject } from '../events/json.ts';
import { memoOf } from '../events/memo.ts';
import { utc } from '../events/time.ts';
import type { Approval, ApprovalState } from '../machines/guard/approval.ts';
import type { Conversation } from './conversation.ts';
import { hasFailed } from './failed-grant.ts';

/** A recent approval whose scope is nearly the same. `fields` are those in which the two differ. */
export type NearTwin = { id: string; state: ApprovalState; at: string; fields: string[]; dryRun?: true; failed?: true };

/** The recent approvals of the same tool that differ only in case, spacing, order, or fields that one leaves out. */
export function nearTwinsOf(state: Conversation, { context }: Approval): NearTwin[] {
  return state.recentApprovals.flatMap((id) => {
    const other = state.approvals.get(id);
    if (other?.context.tool !== context.tool || other.context.scope === context.scope) return [];
    if (!nearlyEqual(looseScope(context), looseScope(other.context))) return [];
    const { scope, since, dryRun } = other.context;
    const fields = differingKeys(JSON.parse(scope), JSON.parse(context.scope));
    const failed = hasFailed(state, other);
    return { id, state: other.value, at: utc(since), fields, ...(dryRun && { dryRun }), ...(failed && { failed }) };
  });
}

const looseScope = memoOf(({ scope }: Approval['context']): Json => loose(JSON.parse(scope)));

/** A value without the differences that a reader would hardly notice. A list of one is the same as its item. */
function loose(value: Json): Json {
  if (Array.isArray(value)) {
    const items = value.map(loose).sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
    return items.length === 1 ? (items[0] ?? null) : items;
  }
  if (!isObject(value)) return String(value).normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, loose(field)]));
}

/** A field that only one side has may be a default that was spelt out, so it is not compared. */
function nearlyEqual(a: Json | undefined, b: Json | undefined): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, at) => nearlyEqual(item, b[at]));
  if (!isObject(a) || !isObject(b)) return a === b;
  const shared = sharedKeys(a, b);
  const most = Math.max(Object.keys(a).length, Object.keys(b).length);
  return (shared.length > 0 || most === 0) && shared.every((key) => nearlyEqual(a[key], b[key]));
}

const sharedKeys = (a: JsonObject, b: JsonObject) => Object.keys(a).filter((key) => Object.hasOwn(b, key));
