import type { Event } from '../../events/event.ts';
import { type JsonObject, sameJson } from '../../events/json.ts';
import { closestOf } from '../../machines/guard/binding.ts';
import type { Frame } from '../charts/trace.ts';
import { type ScopeField, scopeFields } from '../reports/scope.ts';
import { visible } from '../reports/text.ts';
import { type Slot, slotsOf } from './world-view.ts';

/** A write, side by side with the approval that it was checked against. A request for approval is shown alone. */
export type AttemptView = {
  seq: number;
  tool: string;
  /** Missing for a request. */
  verdict?: string;
  approval?: { id: string; state: string };
  needsApproval: boolean;
  /** `attempted` is left out where it equals `approved`. */
  fields: { path: string; approved?: ScopeField; attempted?: ScopeField; differs?: true }[];
  slots?: Slot[];
};

type RequestedApproval = {
  id: string;
  tool: string;
  scope: JsonObject;
  state: string;
  fields: Map<string, ScopeField>;
};

export function attemptsOf(events: readonly Event[], frames: readonly Frame[], zone?: string): AttemptView[] {
  const asked = new Map<string, RequestedApproval>();
  const granted = new Set<RequestedApproval>();
  const attempts: AttemptView[] = [];
  for (const { type, data, seq } of events) {
    const frame = frames[seq - 1];
    if (type === 'approval.requested') {
      const approval = { ...data, state: 'pending', fields: fieldsOf(data.scope, zone) };
      asked.set(data.id, approval);
      attempts.push({ seq, needsApproval: true, ...sideBySide(data.tool, approval, undefined, zone) });
    } else if (type === 'write.started' || type === 'write.rehearsed' || type === 'write.refused') {
      const { tool, args, needsApproval } = data.call;
      const named = asked.get((type === 'write.refused' ? frame?.refused?.instance : data.approval) ?? '');
      const lacksOwnApproval = type === 'write.refused' && (!named || data.code === 'scope_mismatch');
      const others = lacksOwnApproval ? [...granted].filter((each) => each.tool === tool) : [];
      const closest = closestOf(others, ({ scope }) => scope, args)?.grant;
      const verdict = type === 'write.refused' ? `refused: ${data.code}` : type.slice('write.'.length);
      attempts.push({ seq, verdict, needsApproval, ...sideBySide(tool, closest ?? named, args, zone) });
    }
    for (const { machine, instance, states } of frame?.steps ?? []) {
      const approval = machine === 'approval' && asked.get(instance);
      if (!approval) continue;
      approval.state = states.join();
      if (approval.state === 'granted') granted.add(approval);
      else granted.delete(approval);
    }
  }
  return attempts;
}

const fieldsOf = (scope?: JsonObject, zone?: string) =>
  new Map(scope && scopeFields(scope, zone).map((field) => [field.path, field]));

function sideBySide(
  tool: string,
  approval: RequestedApproval | undefined,
  args: JsonObject | undefined,
  zone?: string,
) {
  const left = approval?.fields ?? fieldsOf();
  const right = sameJson(approval?.scope, args) ? left : fieldsOf(args, zone);
  const fields = [...new Set([...left.keys(), ...right.keys()])].map((path) => {
    const [approved, attempted] = [left.get(path), right.get(path)];
    const differs = approval && args && approved?.lines.join('\n') !== attempted?.lines.join('\n');
    return { path, approved, attempted: differs || !approved ? attempted : undefined, differs: differs || undefined };
  });
  return {
    tool: visible(tool),
    approval: approval && { id: visible(approval.id), state: approval.state },
    fields,
    slots: zone === undefined ? undefined : slotsOf(args ?? approval?.scope, zone),
  };
}
