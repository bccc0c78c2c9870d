import { type Client, isSpecType, type Tool as Listed } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { isObject } from '../../../events/json.ts';
import { inKnownDialect } from './dialects.ts';
import { compiles } from './json-schema.ts';

/** `leftOut` has the names of the tools that cannot be offered to a client. */
export type ToolList = { tools: Listed[]; leftOut: string[] };

const page = z.looseObject({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const MOST_PAGES = 1000;

/** A server's tools as it sent them. The SDK's own `listTools` refuses the whole list if one tool is odd. */
export async function fetchTools(client: Client, timeout: number): Promise<unknown[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const tools: unknown[] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  do {
    if (cursor) cursors.add(cursor);
    if (cursors.size > MOST_PAGES) throw new Error(`Its list of tools has more than ${MOST_PAGES} pages`);
    const listed = await client.request({ method: 'tools/list', ...(cursor && { params: { cursor } }) }, page, {
      timeout,
    });
    tools.push(...listed.tools);
    cursor = listed.nextCursor ?? undefined;
  } while (cursor && !cursors.has(cursor));
  return tools;
}

/** Brings each tool into the shape that MCP demands, since a client too would refuse the whole list for one of them. */
export function usableTools(sent: unknown[]): ToolList {
  const names = sent.map((tool) => Object(tool).name);
  const list: ToolList = { tools: [], leftOut: [] };
  for (const [at, name] of names.entries()) {
    const tool = repaired(Object(sent[at]));
    // Of two tools with one name, nobody can say which a call would reach.
    const isAlone = names.indexOf(name) === names.lastIndexOf(name);
    if (name && isAlone && isSpecType.Tool(tool)) list.tools.push(tool as Listed);
    else list.leftOut.push(String(name));
  }
  return list;
}

function repaired({ inputSchema, outputSchema, annotations, ...rest }: Record<string, unknown>): unknown {
  const isValid = ([key, value]: [string, unknown]) =>
    isSpecType.Tool({ name: 'any', inputSchema: { type: 'object' }, [key]: value });
  // Hints that are not valid stay, and so the tool is left out. One of them may be what says that it writes.
  const hints = isObject(annotations) && Object.entries(annotations).filter(([, hint]) => hint !== null);
  return {
    ...Object.fromEntries(Object.entries(rest).filter(isValid)),
    inputSchema: objectSchema(inputSchema ?? {}),
    ...(isUsableOutput(outputSchema) && { outputSchema }),
    ...(hints && { annotations: Object.fromEntries(hints) }),
  };
}

/** Arguments are always an object, so a schema that allows one, such as a bare `anyOf`, can say so. */
function objectSchema(given: unknown): unknown {
  if (given === true) return { type: 'object' };
  if (!isObject(given) || hasMcpShape(given)) return given;
  const schema = inKnownDialect(given);
  if (![schema.type ?? 'object'].flat().includes('object')) return given;
  const asObject = (field: unknown) => (isObject(field) ? field : field === false ? { not: {} } : {});
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => [name, asObject(field)]);
  return { ...schema, type: 'object', ...(fields.length > 0 && { properties: Object.fromEntries(fields) }) };
}

const mcpShape = z.looseObject({
  type: z.literal('object'),
  $schema: z.string().optional(),
  properties: z.record(z.string(), z.looseObject({})).optional(),
  required: z.array(z.string()).optional(),
});
const hasMcpShape = (schema: unknown) => mcpShape.safeParse(schema).success;

/** Clients compile output schemas as they list the tools. Without one, a tool still works. */
function isUsableOutput(schema: unknown): boolean {
  return isObject(schema) && (schema.type !== 'object' || hasMcpShape(schema)) && compiles(schema);
}
