// A user's program. check.js compiles it against the installed package, and runs it.
import { tool as langchainTool } from '@langchain/core/tools';
import { Agent, tool as agentsTool, RunContext } from '@openai/agents';
import { guardTools as guardAiSdk } from 'agent-interlock/ai-sdk';
import { guardTools as guardLangchain } from 'agent-interlock/langchain';
import { guardTools as guardAgents } from 'agent-interlock/openai-agents';
import { tool as aiTool, type InferToolInput, type ToolSet } from 'ai';
import { z } from 'zod';

const schema = z.object({ to: z.string() });
const mail = { to: 'bo@example.test' };
const named = { name: 'send', description: 'Send mail.' };
const options = { store: ':memory:', waitMs: 0 };

const own = { send: aiTool({ inputSchema: schema, execute: ({ to }) => to.length }) };
const ai = (await guardAiSdk(own, options)) satisfies ToolSet;
// @ts-expect-error There is no such tool.
await guardAiSdk(own, { ...options, reads: ['sned'] }).catch(() => {});
// @ts-expect-error The input keeps its type.
({ to: 5 }) satisfies InferToolInput<typeof ai.send>;

const [chained] = await guardLangchain([langchainTool(({ to }) => to, { ...named, schema })], options);

const tools = await guardAgents([agentsTool({ ...named, parameters: schema, execute: ({ to }) => to })], options);
const [agents] = new Agent({ name: 'mailer', tools }).tools;

const answers = [
  await ai.send.execute?.(mail, { toolCallId: '1', messages: [] }),
  await chained?.invoke(mail),
  agents?.type === 'function' && (await agents.invoke(new RunContext(), JSON.stringify(mail))),
];
console.log(JSON.stringify(answers.map((answer) => Object(answer).code)));
