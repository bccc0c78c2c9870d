import type { ApprovalRequest, WriteCall } from '../../events/guard-events.ts';
import { canonical, type JsonObject, scopeText } from '../../events/json.ts';

/**
 * Everything that an approval holds for. `scope` is the arguments as canonical JSON, and `schema` the digest of the
 * tool's input schema. Consent to a dry run is no consent to a live write, so `dryRun` is part of it.
 */
export type Binding = { tool: string; schema: string; scope: string; dryRun?: true };

export function bindingOf(asked: WriteCall | ApprovalRequest): Binding {
  const { tool, schema, dryRun } = asked;
  return { tool, schema, scope: scopeText('args' in asked ? asked.args : asked.scope), dryRun };
}

/** A subject is a tool with a scope, as one text. It names one write, however often that write is tried. */
export const subjectOf = (tool: string, scope: string): string => `${tool}\n${scope}`;

export function splitSubject(subject: string): { tool: string; scope: JsonObject } {
  const cut = subject.lastIndexOf('\n');
  return { tool: subject.slice(0, cut), scope: JSON.parse(subject.slice(cut + 1)) };
}

const MOST_COMPARED = 50;

/** Of the newest grants, the one whose scope differs least from `args`, and the fields in which it differs. */
export const closestOf = <T>(grants: readonly T[], scopeOf: (grant: T) => JsonObject, args: JsonObject) =>
  grants
    .slice(-MOST_COMPARED)
    .map((grant) => ({ grant, fields: differingFields(scopeOf(grant), args) }))
    .sort((a, b) => a.fields.length - b.fields.length)[0];

function differingFields(a: JsonObject, b: JsonObject): string[] {
  const text = (scope: JsonObject, field: string) => Object.hasOwn(scope, field) && canonical(scope[field]);
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((field) => text(a, field) !== text(b, field));
}
