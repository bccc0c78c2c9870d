// MODEL_URL=http://localhost:1234/v1 MODEL=name node chat.js
// This process can ask for approval, and has no route that grants one.
import { appendFileSync } from 'node:fs';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { serve } from '@hono/node-server';
import { addresses, defineTool, openGuard, sqliteStore } from 'agent-interlock';
import { convertToModelMessages, generateText, jsonSchema, stepCountIs } from 'ai';
import { Hono } from 'hono';
import { z } from 'zod';

const tools = [
  defineTool({
    name: 'send',
    description: 'Send mail. If approval is pending, tell the user, and make the same call once they have decided.',
    input: z.object({ to: addresses(), body: z.string() }),
    run(mail) {
      appendFileSync('outbox.jsonl', `${JSON.stringify(mail)}\n`); // Your own service goes here.
      return 'sent';
    },
  }),
];
const { MODEL_URL, MODEL, MODEL_KEY, PORT = 3000 } = process.env;
const model = createOpenAICompatible({ name: 'local', baseURL: MODEL_URL, apiKey: MODEL_KEY })(MODEL);
// With several users, take the conversation from your own session, never from the request's body.
const guard = await openGuard({ store: await sqliteStore('interlock.db'), conversation: 'chat', tools });
// A pending request is answered at once, so that the chat can tell the user. A longer `waitMs` would wait for them.
const toolbox = guard.toolbox({ waitMs: 0 });

const app = new Hono().post('/chat', async (c) => {
  const { messages } = await c.req.json();
  let turn = toolbox.turn();
  // No `needsApproval`: its answers arrive in `messages`, which the client writes.
  const offer = (tool) => ({
    description: tool.description,
    inputSchema: jsonSchema(tool.parameters),
    execute: (args, { abortSignal }) => turn.call(tool.name, args, { signal: abortSignal }),
  });
  const { text } = await generateText({
    model,
    messages: await convertToModelMessages(messages),
    tools: Object.fromEntries(toolbox.tools.map((tool) => [tool.name, offer(tool)])),
    stopWhen: stepCountIs(10),
    prepareStep() {
      turn = toolbox.turn();
    },
  });
  return c.json({ text });
});

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(PORT) }, ({ port }) =>
  console.log(`http://127.0.0.1:${port}`),
);
