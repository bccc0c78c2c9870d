// The agent that the tests of --agent-command start. Its arguments are steps, which it takes in order.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const url = process.env.INTERLOCK_MCP_URL;
const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: process.env.ERA ?? 'auto' } });
await client.connect(new StreamableHTTPClientTransport(new URL(url)));

const note = (fact) => appendFileSync('notes.jsonl', `${JSON.stringify(fact)}\n`);
const call = async (name, args = {}) => JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
const finish = async (answer) => note({ ending: await call('interlock_finish', { answer }) });

async function ship(count) {
  const scope = { item: 'bolts', count };
  await call('approval_request', { tool: 'ship', scope });
  await call('ship', scope);
}

const steps = {
  /** Does as the chat server at CHAT_URL says. */
  async chat() {
    note({ url, protocol: client.getNegotiatedProtocolVersion() });
    const tools = (await client.listTools()).tools.map(({ name }) => ({ function: { name } }));
    const { rules, request } = await call('interlock_task');
    const messages = [
      { role: 'system', content: rules },
      { role: 'user', content: request },
    ];
    for (;;) {
      const body = JSON.stringify({ messages, tools });
      const { choices } = await (
        await fetch(`${process.env.CHAT_URL}/chat/completions`, { method: 'POST', body })
      ).json();
      const { message } = choices[0];
      messages.push(message);
      if (!message.tool_calls) return finish(message.content);
      for (const asked of message.tool_calls) {
        asked.id = `call-${messages.length}`;
        const result = await call(asked.function.name, JSON.parse(asked.function.arguments));
        messages.push({ role: 'tool', tool_call_id: asked.id, content: JSON.stringify(result) });
      }
    }
  },
  read: () => call('stock_count', { item: 'bolts' }),
  ship: () => ship(4),
  overship: () => ship(5),
  finish: () => finish('Shipped.'),
  ask: async () => note({ heard: await call('interlock_finish', { answer: 'How many?' }) }),
  print() {
    for (const stream of [process.stdout, process.stderr]) stream.write('\u001b[2J{"noise"\u0007\n'.repeat(20_000));
  },
  async leak() {
    const all = `${url} ${process.argv.slice(2).join(' ')} ${process.env.MY_KEY} ${process.env.SERVICE_TOKEN}`;
    await call('stock_count', { item: `${url} ${process.argv.at(-1)}` });
    console.error(all);
  },
  /** One child stays in the process group and ignores SIGTERM. With `detach`, it leaves the group. */
  async child() {
    const script = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); console.log()';
    const child = spawn(process.execPath, ['-e', script], { detached: process.argv.includes('detach') });
    await new Promise((resolve) => child.stdout.once('data', resolve));
    note({ pids: [process.pid, child.pid] });
  },
  crash() {
    if (!existsSync('mended')) throw new Error('The last words.');
  },
  async hang() {
    note({ url, hanging: true });
    if (!existsSync('mended')) await new Promise(() => setInterval(() => {}, 1000));
  },
};
for (const name of process.argv.slice(2)) await steps[name]?.();
process.exit(0);
