import type { Event } from '../../events/event.ts';
import { type JsonObject, scopeText } from '../../events/json.ts';
import type { Approval } from '../../machines/guard/approval.ts';
import { bindingOf, closestOf, splitSubject, subjectOf } from '../../machines/guard/binding.ts';
import { approvalFor } from '../../machines/guard/request.ts';
import { writeOf } from '../../machines/guard/write-rule.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { readInstant } from '../guard/instant.ts';
import { type ScopeField, scopeFields } from '../reports/scope.ts';
import { type Slot, slotsOf } from './world-view.ts';

/** What an event is about: an approval, a call of a write, or a call and the approval that it was checked against. */
type Focus = {
  tool: string;
  approval?: Approval;
  call?: { args: JsonObject; needsApproval: boolean; refusal?: string; dryRun?: true };
};

/** A value as it is spelt. If it is a time, `at` lets the page show it in its own zone. */
export type ScopeValue = { text: string; at?: number };

/** A focus, from one event until the next focus. `approval` and `write` are instances of the state lines. */
export type ScopeView = {
  from: number;
  tool: string;
  approval?: number;
  write?: number;
  call?: Omit<NonNullable<Focus['call']>, 'args'>;
  /** `attempted` is left out where it equals `approved`. */
  fields: { path: string; approved?: ScopeValue; attempted?: ScopeValue; differs?: true }[];
  slots?: Slot[];
};

/** Give it the state after the event. */
export function focusOf(event: Event, state: Conversation): Focus | undefined {
  const { type, data } = event;
  if (type === 'write.started' || type === 'write.rehearsed' || type === 'write.refused') {
    const { tool, args, needsApproval, dryRun } = data.call;
    if (type !== 'write.refused')
      return { tool, approval: state.approvals.get(data.approval ?? ''), call: { args, needsApproval, dryRun } };
    const own = state.approvals.get(approvalFor(state, bindingOf(data.call)) ?? '');
    const others = own && data.code !== 'scope_mismatch' ? [] : state.live.granted();
    const closest = closestOf(
      others.filter(({ context }) => context.tool === tool),
      scopeOf,
      args,
    );
    return { tool, approval: closest?.grant ?? own, call: { args, needsApproval, refusal: data.code } };
  }
  if (!('id' in data)) return undefined;
  const subject = type.startsWith('write.') ? state.subjects.get(data.id) : undefined;
  if (subject !== undefined) {
    const { tool, scope } = splitSubject(subject);
    const approval = state.approvals.get(writeOf(state, subject).context.approval ?? '');
    return { tool, approval, call: { args: scope, needsApproval: approval !== undefined } };
  }
  const approval = type.startsWith('approval.') ? state.approvals.get(data.id) : undefined;
  return approval && { tool: approval.context.tool, approval };
}

const scopeOf = ({ context }: Approval): JsonObject => JSON.parse(context.scope);

/** The key of the write that a focus started. A call that was refused or only rehearsed has none. */
export const startedBy = ({ tool, call }: Focus): string | undefined =>
  call && !call.refusal && !call.dryRun ? subjectOf({ tool, scope: scopeText(call.args) }) : undefined;

/** The approved scope and the call's arguments, field by field. With a world's `zone`, also their place in its calendar. */
export function sideBySide({ tool, approval, call }: Focus, zone?: string): Omit<ScopeView, 'from'> {
  const scope = approval && scopeOf(approval);
  const [left, right] = [valuesOf(scope), valuesOf(call?.args)];
  const fields = [...new Set([...left.keys(), ...right.keys()])].map((path) => {
    const [approved, attempted] = [left.get(path), right.get(path)];
    const differs = (approval && call && approved?.text !== attempted?.text) || undefined;
    return { path, approved, attempted: differs || !approved ? attempted : undefined, differs };
  });
  return {
    tool,
    call: call && { needsApproval: call.needsApproval, refusal: call.refusal, dryRun: call.dryRun },
    fields,
    slots: zone === undefined ? undefined : slotsOf(call?.args ?? scope, zone),
  };
}

const valuesOf = (scope?: JsonObject) =>
  new Map(scope && scopeFields(scope).map((field) => [field.path, scopeValueOf(field)]));

function scopeValueOf({ lines, time }: ScopeField): ScopeValue {
  const text = lines.join('\n');
  const at = time && readInstant(JSON.parse(text));
  return { text, at: typeof at === 'number' ? at : undefined };
}
