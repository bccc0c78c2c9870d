import type { ApprovalRequest, Call, ReadPart, WriteCall } from '../../events/guard-events.ts';
import { differingKeys, type JsonObject, scopeText } from '../../events/json.ts';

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

/** All of a binding but its scope, as one string. */
export const toolKey = ({ tool, schema, dryRun }: Omit<Binding, 'scope'>): string =>
  `${tool}\n${schema}\n${dryRun ? 'dry' : 'live'}`;

/** A binding as one string. */
export const requestKey = (binding: Binding): string => `${toolKey(binding)}\n${binding.scope}`;

/** A subject is a tool's name and a scope, joined into one string. All attempts at the same write share it. */
export const subjectOf = ({ tool, scope }: Pick<Binding, 'tool' | 'scope'>): string => `${tool}\n${scope}`;

/** The same for a read. */
export const readKey = ({ tool, args }: Pick<Call, 'tool' | 'args'>): string =>
  subjectOf({ tool, scope: scopeText(args) });

export const partKey = ({ call, part = '' }: ReadPart): string => `${readKey(call)}\n${part}`;

export function splitSubject(subject: string): { tool: string; scope: JsonObject } {
  const tool = toolOfSubject(subject);
  return { tool, scope: JSON.parse(subject.slice(tool.length + 1)) };
}

export const toolOfSubject = (subject: string): string => subject.slice(0, subject.lastIndexOf('\n'));

export const MOST_COMPARED = 50;

/** Of the newest grants, the one whose scope differs least from `args`, and the fields in which it differs. */
export function closestOf<T>(grants: readonly T[], scopeOf: (grant: T) => JsonObject, args: JsonObject) {
  let closest: { grant: T; fields: string[] } | undefined;
  for (const grant of grants.slice(-MOST_COMPARED)) {
    const fields = differingKeys(scopeOf(grant), args);
    if (!closest || fields.length < closest.fields.length) closest = { grant, fields };
  }
  return closest;
}
