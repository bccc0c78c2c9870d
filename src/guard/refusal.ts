import type { RefusalCode, WriteCall } from '../../events/guard-events.ts';
import { canonical, type Json, type JsonObject, scopeText } from '../../events/json.ts';
import { clip, sentence } from '../../events/text.ts';
import type { Approval } from '../../machines/guard/approval.ts';
import { summaryOf } from '../../snapshots/approvals.ts';
import { type Conversation, latestOf, subjectOf, writeOf } from '../../snapshots/conversation.ts';
import { otherGrants } from './decide.ts';

/** `value` is the first result of a write that is already done. */
export type Refusal = { ok: false; code: RefusalCode; message: string; value?: Json };

export type Result = { ok: true; value: unknown } | Refusal;

export const refusal = (code: RefusalCode, message: string): Refusal => ({ ok: false, code, message });

export const MAY_HAVE_LANDED = 'An earlier attempt may have landed, so do not reword it or try another way.';

/** Words a refused write for the model: what stands in the way, and the next step. */
export function explainRefusal(state: Conversation, call: WriteCall, code: RefusalCode): Refusal {
  const subject = subjectOf(call.tool, scopeText(call.args));
  const write = writeOf(state, subject);
  const doubt = write.value === 'unknown' && code !== 'outcome_unknown' ? ` ${MAY_HAVE_LANDED}` : '';
  const answer = refusal(code, obstacle(state, call, subject, code) + doubt);
  return code === 'already_done' ? { ...answer, value: structuredClone(write.context.value) } : answer;
}

function obstacle(state: Conversation, call: WriteCall, subject: string, code: RefusalCode): string {
  const latest = latestOf(state, subject, call.schema);
  const approval = latest && summaryOf(latest);
  const why = approval?.reason ? ` Reason: ${sentence(approval.reason)}` : '';
  switch (code) {
    case 'in_progress':
      return `This ${call.tool} call is already running and may have landed. Wait, then make the same call again.`;
    case 'outcome_unknown':
      return `An earlier ${call.tool} call with these arguments may have landed, and repeating it is not safe. Do not reword it. Tell the user, who must check.`;
    case 'already_done':
      return `This ${call.tool} call has already succeeded, and was not repeated. Move on.`;
    case 'approval_pending':
      return `Approval ${approval?.id} is still pending. Wait for the decision, then make the same call again.`;
    case 'approval_rejected':
      return `Approval for this call was rejected.${why} Do not ask for it again or try another way.`;
    case 'approval_revoked':
      return `Approval for this call was revoked.${why} Do not go ahead with it.`;
    case 'approval_expired':
      return 'Approval for this call has expired. Request approval again for the same arguments.';
    case 'scope_mismatch': {
      const approved = ({ context }: Approval): JsonObject => JSON.parse(context.scope);
      const closest = closestOf(otherGrants(state, call), approved, call.args)?.fields ?? [];
      return `This call differs from the approved one in: ${clip(closest.join(', '), 200)}. Use exactly the approved arguments, or request approval for these.`;
    }
    case 'approval_required':
      return `${call.tool} needs approval. Request approval for exactly these arguments, then call it again.`;
    case 'dry_run':
      return `${call.tool} is in dry run: this call was recorded and NOT sent, so nothing has changed. Do not repeat it. Tell the user.`;
    case 'connector_disabled': {
      const { value } = state.gate;
      const why =
        value === 'live'
          ? 'is not enabled for live writes as it is now'
          : value === 'lapsed'
            ? 'was enabled only until a date that has passed'
            : 'has been disabled';
      return `${call.tool} ${why}, so nothing was sent. Tell the user, who alone can enable it: interlock connector enable.`;
    }
    default:
      return `What you know of ${call.resource} is out of date. ${readAgain(call)}`;
  }
}

export function readAgain({ resource, range }: Pick<WriteCall, 'resource' | 'range'>): string {
  // No times are named: a model would copy UTC hours and add its own offset.
  const span = range ? ', covering all of the time that you want to write,' : '';
  return `Read ${resource} again${span} and look at the result before you write.`;
}

const MOST_COMPARED = 50;

/** Of the newest grants, the one whose scope differs least from `args`, and the fields in which it does. */
export const closestOf = <T>(grants: readonly T[], scopeOf: (grant: T) => JsonObject, args: JsonObject) =>
  grants
    .slice(-MOST_COMPARED)
    .map((grant) => ({ grant, fields: differingFields(scopeOf(grant), args) }))
    .sort((a, b) => a.fields.length - b.fields.length)[0];

function differingFields(a: JsonObject, b: JsonObject): string[] {
  const text = (scope: JsonObject, field: string) => Object.hasOwn(scope, field) && canonical(scope[field]);
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((field) => text(a, field) !== text(b, field));
}
