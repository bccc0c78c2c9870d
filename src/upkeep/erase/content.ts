import { erasedArguments, erasedName } from '../../../events/erased.ts';
import type { Fact } from '../../../events/event.ts';
import type { ApprovalRequest, Call, Finding, ReadPart, WriteCall } from '../../../events/guard-events.ts';
import type { Json } from '../../../events/json.ts';
import type { StoredPreview } from '../../../events/preview.ts';

// Where a conversation's events hold content, and what takes its place. Ids, digests, times and outcomes stay, so the
// machines take the same steps as before.

const ERASED = '[erased]';

/** Each test says whether a value goes. All the events that hold the same scope, read or resource must agree on it. */
export type Choice = {
  /** The event's own write. If it goes, so does all the content that belongs to it. */
  isWriteErased: boolean;
  /** A read that a request or a write depends on. */
  isCheckErased(value: unknown): boolean;
  /** Anything else. */
  isErased(value: unknown): boolean;
};

/** An event's data without the chosen content. Calls of other connectors and rules are in rule-content.ts. */
export function withoutContent({ type, data }: Fact, choice: Choice): Fact['data'] {
  const { text, call, request, writeCall, finding, readPart, goes } = removersFor(choice);
  const { isErased, isCheckErased } = choice;
  switch (type) {
    case 'approval.requested': {
      const { referral } = data;
      const isEmptied = referral && goes(referral.newAddresses);
      return { ...data, ...request(data), ...(isEmptied && { referral: { ...referral, newAddresses: [] } }) };
    }
    case 'approval.granted':
    case 'approval.rejected':
    case 'approval.revoked':
    case 'write.resolved':
      return { ...data, reason: data.reason && text(data.reason) };
    case 'approval.amended': {
      const scope = isCheckErased(data.scope) ? erasedArguments(data.scope) : data.scope;
      return { ...data, scope, reason: data.reason && text(data.reason) };
    }
    case 'decision.refused': {
      const { reason, scope } = data.ruling;
      const erased = scope && isErased(scope) && { scope: erasedArguments(scope) };
      return { ...data, ruling: { ...data.ruling, reason: reason && text(reason), ...erased } };
    }
    case 'approval.returned':
    case 'write.failed':
    case 'write.lost':
      return { ...data, message: text(data.message) };
    case 'approval.outdated':
      return { ...data, found: finding(data.found) };
    case 'input.refused': {
      const tool = data.code === 'unknown_tool' ? text(data.tool) : data.tool;
      return { ...data, tool, message: text(data.message), request: data.request && request(data.request) };
    }
    case 'read.succeeded':
    case 'read.failed': {
      // A read whose arguments are gone cannot be repeated, so no write can depend on it.
      if (isErased(data.call.args))
        return { ...data, call: call(data.call, true), baseline: undefined, parts: undefined };
      const parts = 'parts' in data && data.parts ? Object.entries(data.parts) : undefined;
      const named = parts?.map(([part, digest]) => [isErased(part) ? erasedName(part) : part, digest]);
      return { ...data, call: call(data.call, false), ...(named && { parts: Object.fromEntries(named) }) };
    }
    case 'resource.staled':
    case 'resource.cleared':
      return isErased(data.resource) ? { ...data, resource: erasedName(data.resource) } : data;
    case 'write.refused':
    case 'write.started':
    case 'write.rehearsed':
      return { ...data, call: writeCall(data.call) };
    case 'write.succeeded':
      return data.value !== undefined && goes(data.value) ? { ...data, value: { omitted: ERASED } } : data;
    case 'write.observed':
      return { ...data, reads: data.reads.map((read) => readPart(read, isErased)) };
    case 'connector.checked':
      return { ...data, probes: data.probes.map((probe) => ({ ...probe, detail: text(probe.detail) })) };
    default:
      return data;
  }
}

function removersFor({ isWriteErased, isCheckErased, isErased }: Choice) {
  const goes = (value: unknown) => isWriteErased || isErased(value);
  const text = (value: string) => (value !== '' && goes(value) ? ERASED : value);
  // That nothing was there is no content, and decides whether an edit counts as a grant.
  const side = (value: Json) => (value === null ? null : ERASED);

  const call = <Given extends Call>(given: Given, losesArguments: boolean): Given => ({
    ...given,
    args: losesArguments ? erasedArguments(given.args) : given.args,
    resource: isErased(given.resource) ? erasedName(given.resource) : given.resource,
  });

  const readPart = <Given extends ReadPart>(given: Given, isChosen: Choice['isErased']): Given => ({
    ...given,
    call: call(given.call, isChosen(given.call.args)),
    part: given.part && isChosen(given.part) ? erasedName(given.part) : given.part,
  });

  const finding = (found: Finding): Finding => ({
    ...found,
    reads: found.reads.map((read) => readPart(read, isCheckErased)),
  });

  const preview = (given: StoredPreview): StoredPreview =>
    goes([given.title, given.before, given.after, given.notifies])
      ? { title: ERASED, before: side(given.before) }
      : given;

  const request = (given: ApprovalRequest): ApprovalRequest => ({
    ...given,
    scope: isWriteErased ? erasedArguments(given.scope) : given.scope,
    preview: given.preview && preview(given.preview),
    found: given.found && finding(given.found),
  });

  const writeCall = (given: WriteCall): WriteCall => ({
    ...call(given, isWriteErased),
    found: given.found && finding(given.found),
    before: given.before !== undefined && goes(given.before) ? side(given.before) : given.before,
  });

  return { goes, text, call, readPart, finding, request, writeCall };
}
