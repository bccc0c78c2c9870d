// MODEL_URL=http://localhost:1234/v1 MODEL=name node openai-loop.js "Tell bo@example.test that Tuesday suits me"
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { addresses, defineTool, openGuard, sqliteStore } from 'agent-interlock';
import { z } from 'zod';

const tools = [
  defineTool({
    name: 'send',
    description: 'Send mail.',
    input: z.object({ to: addresses(), body: z.string() }),
    run(mail) {
      appendFileSync('outbox.jsonl', `${JSON.stringify(mail)}\n`); // Your own service goes here.
      return 'sent';
    },
  }),
];
const store = await sqliteStore('interlock.db');
const guard = await openGuard({ store, conversation: 'terminal', tools });
// The person answers in this same loop, so a call does not wait for them.
const toolbox = guard.toolbox({ waitMs: 0 });
const terminal = createInterface({ input: process.stdin });
const answers = terminal[Symbol.asyncIterator]();
const visible = (text) => text.replace(/(?!\n)\p{C}/gu, (char) => `\\u{${char.codePointAt(0).toString(16)}}`);

async function complete(messages) {
  const offered = toolbox.tools.map((tool) => ({ type: 'function', function: tool }));
  const response = await fetch(`${process.env.MODEL_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${process.env.MODEL_KEY ?? 'none'}` },
    body: JSON.stringify({ model: process.env.MODEL, messages, tools: offered }),
  });
  if (!response.ok) throw new Error(`The model's server answered with HTTP ${response.status}.`);
  return (await response.json()).choices[0].message;
}

async function call(turn, { name, arguments: text }) {
  let args = text;
  try {
    args = JSON.parse(text);
  } catch {} // The guard refuses it, in words for the model.
  const result = await turn.call(name, args);
  if (result.code !== 'approval_pending') return result;

  // The person is shown what the guard has stored, which is what will run.
  for (const { id, tool, scope } of await guard.approver.pending()) {
    console.log(visible(`Allow ${tool} ${JSON.stringify(scope)}? [y/N]`));
    const decide = (await answers.next()).value === 'y' ? 'grant' : 'reject';
    await guard.approver[decide](id, { by: 'terminal' });
  }
  return turn.call(name, args);
}

const messages = [{ role: 'user', content: process.argv[2] }];
for (let round = 0; round < 10; round++) {
  const reply = await complete(messages);
  messages.push(reply);
  if (reply.content) console.log(visible(reply.content));
  if (!reply.tool_calls?.length) break;
  // One turn for each reply: the model made all of these calls before it saw the result of any.
  const turn = toolbox.turn();
  for (const { id, function: wanted } of reply.tool_calls)
    messages.push({ role: 'tool', tool_call_id: id, content: JSON.stringify(await call(turn, wanted)) });
}
terminal.close();
await store.close();
