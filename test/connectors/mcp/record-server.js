// A server with one ticket. The file `delay` in its folder slows the ticket's read, and `effects` lists its writes.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'records', version: '1' });
const reply = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }], _meta: { at: Date.now() } });
const byId = { inputSchema: { id: z.number() } };
const ticket = { id: 1, state: 'open' };

server.registerTool('get_ticket', byId, async () => {
  await sleep(existsSync('delay') ? Number(readFileSync('delay')) : 0);
  return reply({ ...ticket, fetched_at: Date.now() });
});
server.registerTool('ticket_age', byId, () => reply(`${Math.floor(process.uptime())} seconds`));
server.registerTool('update_ticket', { inputSchema: { id: z.number(), state: z.string() } }, (args) => {
  appendFileSync('effects', `${JSON.stringify(args)}\n`);
  if (args.state === 'error') throw new Error('Something went wrong');
  return reply(Object.assign(ticket, args));
});
await server.connect(new StdioServerTransport());
