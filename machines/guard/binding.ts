import type { ApprovalRequest, Call, ReadPart, WriteCall } from '../../events/guard-events.ts';
import { canonical, type JsonObject, scopeText } from '../../events/json.ts';

/**
 * Everything that must match between an approval and a call. `scope` is the arguments as canonical JSON, and `schema`
 * is the digest of the tool's input schema. `dryRun` is included, because approving a dry run does not approve a live
 * write.
 */
export type Binding = { tool: string; schema: string; scope: string; dryRun?: true };

export function bindingOf(asked: WriteCall | ApprovalRequest): Binding {
  const { tool, schema, dryRun } = asked;
  return { tool, schema, scope: scopeText('args' in asked ? asked.args : asked.scope), dryRun };
}

/** A binding as one string. */
export const requestKey = ({ tool, schema, scope, dryRun }: Binding): string =>
  `${tool}\n${schema}\n${dryRun ? 'dry' : 'live'}\n${scope}`;

/** A subject is a tool's name and a scope, joined into one string. All attempts at the same write share it. */
export const subjectOf = ({ tool, scope }: Pick<Binding, 'tool' | 'scope'>): string => `${tool}\n${scope}`;

/** The same for a read. */
export const readKey = ({ tool, args }: Pick<Call, 'tool' | 'args'>): string =>
  subjectOf({ tool, scope: scopeText(args) });

export const partKey = ({ call, part = '' }: ReadPart): string => `${readKey(call)}\n${part}`;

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

export function differingFields(a: JsonObject, b: JsonObject): string[] {
  const text = (scope: JsonObject, field: string) => Object.hasOwn(scope, field) && canonical(scope[field]);
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((field) => text(a, field) !== text(b, field));
}
