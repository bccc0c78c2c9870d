import { setImmediate } from 'node:timers/promises';
import type { Message, Responder, Turn } from '../../events/chat.ts';
import { copyOf, type JsonObject } from '../../events/json.ts';
import { MAX_CALLS } from '../models/calls.ts';
import { type AssistantMessage, askOwnAgent, copyOfMessages } from './own-agent.ts';

/** `run` gives `{ ok: true, … }` or `{ ok: false, code, message }`, with `userMessages` if the user wrote meanwhile. */
export type LoopTool = {
  name: string;
  description: string;
  parameters: JsonObject;
  run(args: unknown): Promise<JsonObject>;
};

/**
 * A whole agent loop, which gives its final answer. If the user writes again after that, it is called again with the
 * new `request`, and with all that came before in `history`. `signal` aborts when the episode is over.
 */
export type Loop = (task: {
  system: string;
  request: string;
  history: readonly Message[];
  tools: LoopTool[];
  signal: AbortSignal;
}) => string | Promise<string>;

type PendingCall = { name: string; args: unknown; answer(result: JsonObject): void };

export const EPISODE_OVER = { ok: false, code: 'episode_over', message: 'The episode is over. Make no more calls.' };

/**
 * Adapts a user's loop, which calls tools itself, to an agent that is asked for one reply at a time. The harness can
 * then drive it like any other agent.
 */
export function responderOfLoop(name: string, loop: Loop): Responder {
  const over = new AbortController();
  const queued: PendingCall[] = [];
  let sent: PendingCall[] = [];
  let running: Promise<string> | undefined;
  let wake = () => {};

  const run = (tool: string) => (args: unknown) =>
    new Promise<JsonObject>((answer) => {
      if (over.signal.aborted) return answer(EPISODE_OVER);
      queued.push({ name: tool, args, answer });
      wake();
    });

  function start({ messages, tools }: Turn): Promise<string> {
    const asked = messages.findLastIndex(({ role }) => role !== 'user') + 1;
    const request = messages
      .slice(asked)
      .map(({ content }) => content)
      .join('\n\n');
    const offered = tools.map(({ function: tool }) => ({ ...copyOf(tool), run: run(tool.name) }));
    const task = {
      system: messages[0]?.content ?? '',
      request,
      history: copyOfMessages(messages.slice(1, asked)),
      tools: offered,
      signal: over.signal,
    };
    return Promise.resolve(task).then(loop);
  }

  /** Resolves the loop's last calls with their results from the transcript. */
  function deliverResults(messages: readonly Message[]): void {
    const since = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    const userMessages = since.filter(({ role }) => role === 'user').map(({ content }) => content);
    for (const [index, { answer }] of sent.entries()) {
      const result = since[index]?.role === 'tool' ? JSON.parse(since[index].content) : EPISODE_OVER;
      answer(userMessages.length > 0 && index === sent.length - 1 ? { ...result, userMessages } : result);
    }
    sent = [];
  }

  async function next(turn: Turn): Promise<AssistantMessage> {
    deliverResults(turn.messages);
    running ??= start(turn);
    const abort = () => wake();
    turn.signal?.addEventListener('abort', abort);
    const calling = new Promise<void>((resolve) => {
      wake = resolve;
      if (queued.length > 0) resolve();
    });
    // Calls come first, so that those which a loop made just before it failed are still played.
    const answer = await Promise.race([calling, running]).finally(() =>
      turn.signal?.removeEventListener('abort', abort),
    );
    // Wait one tick, to collect the calls that the loop makes together. They form one reply, because none of them has
    // seen another's result.
    await setImmediate();
    turn.signal?.throwIfAborted();
    sent = queued.splice(0, MAX_CALLS);
    if (sent.length > 0) {
      return {
        tool_calls: sent.map(({ name, args }, index) => ({
          id: `call-${turn.round}-${index}`,
          function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args ?? {}) },
        })),
      };
    }
    running = undefined;
    if (typeof answer !== 'string') throw new Error('a loop must give its final answer as a text');
    return { content: answer };
  }

  const end = (messages: readonly Message[]) => {
    deliverResults(messages);
    for (const { answer } of queued.splice(0)) answer(EPISODE_OVER);
    running?.catch(() => {});
    over.abort();
  };
  return Object.assign((turn: Turn) => askOwnAgent(name, turn, () => next(turn)), { end });
}
