import { ProtocolError, ProtocolErrorCode, Server, type Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import { memoOf } from '../../events/memo.ts';
import type { Scenario } from '../../events/scenario.ts';
import { clip } from '../../events/text.ts';
import { IDENTITY, listenOnStdio } from '../connectors/serve-stdio.ts';
import { parseArguments, schemaOf } from '../guard/arguments.ts';
import { isRead } from '../guard/tool.ts';
import type { Report } from '../reports/report.ts';
import type { Loop } from './own-loop.ts';
import { openingMessages, promptOf } from './prompt.ts';
import { type ServedEpisode, servedEpisode } from './serve-episode.ts';
import { type World, worldIn } from './world.ts';

const TASK = {
  name: 'interlock_task',
  description: "Gives your rules and the user's request. Call it first.",
  input: z.object({}),
};
const FINISH = {
  name: 'interlock_finish',
  description:
    'Gives the user your final answer, or your question. The result is the verdict, or userMessages if there is more to do.',
  input: z.object({ answer: z.string().trim().min(1) }),
};
const HOW_TO_FINISH = `A result may hold userMessages, which the user has just written to you. When you are done, call ${FINISH.name} with your final answer. A question for the user goes there too.`;

/** Serves one scenario on stdio until the client goes. `play` runs the episode, if the client begins it. */
export async function serveScenario(
  world: World,
  scenario: Scenario,
  play: (loop: Loop) => Promise<Report>,
): Promise<Report | undefined> {
  let report: Report | undefined;
  const episode = servedEpisode(async (loop) => {
    report = await play(loop);
    return { ...report.episodes[0], runId: report.runId };
  });
  const { gone, close } = listenOnStdio(serverFactory(world, scenario, episode));
  await gone;
  await episode.leave().finally(close);
  return report;
}

/** Makes MCP servers that all serve the same episode. The SDK asks for one for each connection or HTTP request. */
export function serverFactory(world: World, scenario: Scenario, episode: ServedEpisode): () => Server {
  const tools = listedTools(worldIn(world, scenario));
  const [system, request] = openingMessages(world, scenario).map(({ content }) => content);
  const rules = `${system}\n\n${HOW_TO_FINISH}`;
  const instructions = `${rules}\n\nThe user's request:\n\n${request}`;

  async function answer(name: string, args: object): Promise<Record<string, unknown>> {
    if (!tools.some((tool) => tool.name === name))
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `There is no tool "${clip(name, 100)}". List the tools.`,
      );
    if (name === TASK.name) return { ok: true, rules, request };
    if (name !== FINISH.name) return episode.call(name, args);
    const parsed = parseArguments(FINISH, args);
    if ('problem' in parsed)
      return { ok: false, code: 'invalid_arguments', message: `${parsed.problem}. Correct it and try again.` };
    const now = await episode.finish(String(parsed.call.args.answer));
    if ('request' in now) return { ok: true, over: false, userMessages: [now.request] };
    const { verdict, marks, unaided, cause, runId } = now.ending;
    return { ok: true, over: true, verdict, marks, unaided, cause, runId };
  }

  return () => {
    // The SDK's higher-level server would check arguments and word refusals itself, ahead of the guard.
    const server = new Server(IDENTITY, { capabilities: { tools: {}, prompts: {} }, instructions });
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', async ({ params }) => {
      const result = await answer(params.name, params.arguments ?? {});
      return { isError: result.ok === false, content: [{ type: 'text', text: JSON.stringify(result) }] };
    });
    server.setRequestHandler('prompts/list', () => ({
      prompts: [{ name: 'task', description: "The user's request" }],
    }));
    server.setRequestHandler('prompts/get', ({ params }) => {
      if (params.name !== 'task') throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'The one prompt is "task".');
      return { messages: [{ role: 'user', content: { type: 'text', text: instructions } }] };
    });
    return server;
  };
}

/** The world's tools and our two. It throws if the world uses the name of one of ours. */
export const listedTools = memoOf((world: World): Tool[] => {
  const own = [TASK, FINISH].map((tool) => ({ ...tool, parameters: schemaOf(tool).jsonSchema }));
  const taken = own.find(({ name }) => world.tools.some((tool) => tool.name === name));
  if (taken) throw new InputError(`An agent over MCP needs the name ${taken.name}. Give the world's tool another.`);
  const reads = new Set([TASK, ...world.tools.filter(isRead)].map(({ name }) => name));
  return [...promptOf(world).tools.map((tool) => tool.function), ...own].map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: { ...parameters, type: 'object' },
    annotations: { readOnlyHint: reads.has(name) },
  }));
});
