// What the proxy adds to a call of the filesystem server. Run "npm run build" first.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { openApprover, sqliteStore } from '../../dist/src/index.js';

const [WARM, CALLS] = [100, 300];
const main = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
const [config, db, path] = ['mcp.json', 'live.db', 'note.txt'].map((name) => join(folder, name));
const server = [
  createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js'),
  folder,
];
const mcpServers = { files: { command: process.execPath, args: server } };
writeFileSync(config, JSON.stringify({ mcpServers, interlock: { files: { reads: ['read_text_file'] } } }));
const where = ['--config', config, '--store', db];

async function connect(args) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  return client;
}
const store = await sqliteStore(db);
const approver = await openApprover({ store });
const clients = [await connect(server), await connect([main, 'mcp', ...where])];
async function approved(content) {
  const call = { name: 'write_file', arguments: { path, content } };
  await approver.grant(JSON.parse((await clients[1].callTool(call)).content[0].text).approval.id, { by: 'bench' });
  return call;
}
await clients[1].callTool(await approved('rehearsal'));
for (const words of ['check files', 'enable files --tools write_file --for 1h --yes'])
  execFileSync(process.execPath, [main, 'connector', ...words.split(' '), ...where]);

const kinds = { write: (n) => approved(`note ${n}`), read: () => ({ name: 'read_text_file', arguments: { path } }) };
for (const [kind, prepare] of Object.entries(kinds)) {
  const times = [[], []];
  for (let n = -WARM; n < CALLS; n++) {
    const call = await prepare(n);
    for (const [at, client] of clients.entries()) {
      const start = performance.now();
      const result = await client.callTool(call);
      if (n >= 0) times[at].push(performance.now() - start);
      if (result.isError) throw new Error(result.content[0].text);
    }
  }
  const [direct, proxied] = times.map((all) => all.sort((a, b) => a - b)[CALLS / 2]);
  console.log(`${kind}: median ${direct.toFixed(2)} ms direct, and the proxy adds ${(proxied - direct).toFixed(2)} ms`);
}
console.log(`load average ${loadavg()[0].toFixed(1)}`);
await Promise.all([...clients, store].map((each) => each.close()));
rmSync(folder, { recursive: true });
