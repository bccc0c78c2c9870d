import { digest } from '../../events/chain.ts';
import type { Message, ToolSpec } from '../../events/chat.ts';
import { memoOf } from '../../events/memo.ts';
import type { Scenario } from '../../events/scenario.ts';
import { msOf } from '../../events/time.ts';
import { localTime, weekday } from '../domains/local-time.ts';
import { type OfferedTool, offeredTools } from '../guard/offered-tools.ts';
import { portableParameters } from './portable-schema.ts';
import type { World } from './world.ts';

/** `tools` are the `offered` ones as a server is sent them, and `toolChars` is their length as JSON. */
type Prompt = { offered: OfferedTool[]; tools: ToolSpec[]; toolChars: number; digest: string };

/** What an agent is told in every episode of a world. */
export const promptOf = memoOf((world: World): Prompt => {
  const offered = offeredTools(world.tools, world.approvals ?? 'explicit');
  const tools = offered.map((tool) => ({
    type: 'function' as const,
    function: { ...tool, parameters: portableParameters(tool.parameters) },
  }));
  const text = JSON.stringify(tools);
  return { offered, tools, toolChars: text.length, digest: digest(systemOf(world) + text).slice(0, 16) };
});

const systemOf = ({ system, onCallSystem = system, approvals }: World) =>
  approvals === 'on-call' ? onCallSystem : system;

/**
 * The system prompt and the user's request. The current time is given as local time, because models take a UTC time for
 * their user's own. It comes after the request, so that the system prompt and the tools are the same in every episode
 * and stay in a server's prefix cache.
 */
export function openingMessages(world: World, { request, now, zone }: Scenario): Message[] {
  const ms = msOf(now);
  return [
    { role: 'system', content: systemOf(world) },
    {
      role: 'user',
      content: `${request}\n\n(It is now ${weekday(ms, zone)} ${localTime(ms, zone)} in my zone, ${zone}.)`,
    },
  ];
}
