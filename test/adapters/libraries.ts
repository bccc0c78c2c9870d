import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage } from '@langchain/core/messages';
import { tool as langchainTool } from '@langchain/core/tools';
import { convertToOpenAITool } from '@langchain/core/utils/function_calling';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { Agent, tool as agentsTool, OpenAIChatCompletionsModel, Runner, setTracingDisabled } from '@openai/agents';
import { tool as aiTool, generateText, jsonSchema, stepCountIs } from 'ai';
import OpenAI from 'openai';
import * as aiSdk from '../../src/adapters/ai-sdk.ts';
import * as langchain from '../../src/adapters/langchain.ts';
import * as agents from '../../src/adapters/openai-agents.ts';

setTracingDisabled(true);
const isZod = (schema) => '_zod' in schema;

/** LangChain's own client for such servers is a further package. */
class ChatServer extends BaseChatModel {
  constructor(url, tools = []) {
    super({});
    Object.assign(this, { url, tools });
  }
  _llmType() {
    return 'loopback';
  }
  bindTools = (tools) =>
    new ChatServer(
      this.url,
      tools.map((tool) => convertToOpenAITool(tool)),
    );
  async _generate(history) {
    const messages = history.map(({ type, content }) => ({ role: type === 'human' ? 'user' : type, content }));
    const client = new OpenAI({ baseURL: this.url, apiKey: 'none' });
    const { message } = (await client.chat.completions.create({ model: 'script', messages, tools: this.tools }))
      .choices[0];
    const tool_calls = message.tool_calls?.map(({ id, function: call }) => ({
      id,
      name: call.name,
      args: JSON.parse(call.arguments),
    }));
    return { generations: [{ text: '', message: new AIMessage({ content: message.content ?? '', tool_calls }) }] };
  }
}

/**
 * Each library, behind one shape. `guard` takes `{ name, schema, run(args, { user, id, signal }), more }`, and `chat`
 * runs the library's own agent loop with the context `{ user: 'dana' }`.
 */
export const LIBRARIES = {
  'ai-sdk': {
    guard(tools, options) {
      const made = tools.map(({ name, schema, run, more }) => [
        name,
        aiTool({
          inputSchema: isZod(schema) ? schema : jsonSchema(schema),
          execute: (args, call) =>
            run(args, { ...call.experimental_context, id: call.toolCallId, signal: call.abortSignal }),
          ...more,
        }),
      ]);
      return aiSdk.guardTools(Object.fromEntries(made), options);
    },
    chat: (url, tools, abortSignal) =>
      generateText({
        model: createOpenAICompatible({ name: 'local', baseURL: url })('script'),
        prompt: 'Go.',
        tools,
        abortSignal,
        stopWhen: stepCountIs(5),
        experimental_context: { user: 'dana' },
      }),
  },
  langchain: {
    guard: (tools, options) =>
      langchain.guardTools(
        tools.map(({ name, schema, run, more }) =>
          langchainTool((args, { context, toolCall, signal }) => run(args, { ...context, id: toolCall.id, signal }), {
            name,
            schema,
            ...more,
          }),
        ),
        options,
      ),
    chat: (url, tools, signal) =>
      createReactAgent({ llm: new ChatServer(url), tools }).invoke(
        { messages: [{ role: 'user', content: 'Go.' }] },
        { signal, context: { user: 'dana' } },
      ),
  },
  'openai-agents': {
    guard: (tools, options) =>
      agents.guardTools(
        tools.map(({ name, schema, run, more }) =>
          agentsTool({
            name,
            description: name,
            parameters: schema,
            execute: (args, { context }, { toolCall, signal }) =>
              run(args, { ...context, id: toolCall.callId, signal }),
            ...more,
          }),
        ),
        options,
      ),
    chat(url, tools, signal) {
      const model = new OpenAIChatCompletionsModel(new OpenAI({ baseURL: url, apiKey: 'none' }), 'script');
      const agent = new Agent({ name: 'test', model, tools });
      return new Runner({ tracingDisabled: true }).run(agent, 'Go.', { signal, context: { user: 'dana' } });
    },
  },
};
