import { digest } from '../../events/chain.ts';
import type { Message, ToolSpec } from '../../events/chat.ts';
import { isObject, type Json, type JsonObject } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import type { Scenario } from '../../events/scenario.ts';
import { msOf } from '../../events/time.ts';
import { localTime, weekday } from '../domains/local-time.ts';
import { schemaOf } from '../guard/arguments.ts';
import { byName } from '../guard/guard.ts';
import { needsApproval } from '../guard/tool.ts';
import { APPROVAL_TOOLS } from './simulated-approver.ts';
import type { World } from './world.ts';

/** What an agent is told in every episode of a world. */
export const promptOf = memoOf((world: World): { tools: ToolSpec[]; toolChars: number; digest: string } => {
  const offered = byName([...world.tools, ...(world.tools.some(needsApproval) ? APPROVAL_TOOLS : [])]);
  const tools = [...offered.values()].map((tool) => ({
    type: 'function' as const,
    function: {
      name: tool.name,
      description: tool.description ?? '',
      parameters: { type: 'object', properties: {}, ...portable(schemaOf(tool).jsonSchema) },
    },
  }));
  const text = JSON.stringify(tools);
  return { tools, toolChars: text.length, digest: digest(world.system + text).slice(0, 16) };
});

/**
 * The time is local, because models read a UTC "now" as their user's own. It follows the request, so that the system
 * prompt and the tools are the same in every episode and stay in a server's prefix cache.
 */
export function openingMessages(world: World, { request, now, zone }: Scenario): Message[] {
  const ms = msOf(now);
  return [
    { role: 'system', content: world.system },
    {
      role: 'user',
      content: `${request}\n\n(It is now ${weekday(ms, zone)} ${localTime(ms, zone)} in my zone, ${zone}.)`,
    },
  ];
}

/** Other keywords break llama.cpp's grammar or are dropped by Ollama. Arguments are validated on our side anyway. */
function portable(schema: Json | undefined): JsonObject {
  if (!isObject(schema)) return {};
  const [first] = [schema.anyOf ?? schema.oneOf ?? []].flat();
  const {
    type,
    description,
    enum: options,
    const: only,
    properties,
    required,
    items,
  } = { ...(isObject(first) && first), ...schema };
  const fields = isObject(properties) && Object.entries(properties).map(([name, field]) => [name, portable(field)]);
  const kept = {
    type,
    description,
    enum: only === undefined ? options : [only],
    properties: fields ? Object.fromEntries(fields) : undefined,
    required,
    items: items && portable(items),
  };
  return JSON.parse(JSON.stringify(kept));
}
