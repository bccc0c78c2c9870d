// What the proxy, and its check for changes, add to a call of the filesystem server. Run "npm run build" first.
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
const path = join(folder, 'note.txt');
const server = [
  createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js'),
  folder,
];
const open = [];

async function connect(args) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  open.push(client);
  return client;
}

/** A live proxy with these reads. With none, it has nothing to check a write with. */
async function proxy(name, reads) {
  const [config, db] = ['json', 'db'].map((ending) => join(folder, `${name}.${ending}`));
  const mcpServers = { files: { command: process.execPath, args: server } };
  writeFileSync(config, JSON.stringify({ mcpServers, interlock: { files: { reads } } }));
  const where = ['--config', config, '--store', db];
  const store = await sqliteStore(db);
  open.push(store);
  const approver = await openApprover({ store });
  const client = await connect([main, 'mcp', '--wait', '0s', ...where]);
  const grant = (refusal) => approver.grant(JSON.parse(refusal.content[0].text).approval.id, { by: 'bench' });
  await grant(await client.callTool(writeOf('rehearsal')));
  await client.callTool(writeOf('rehearsal'));
  for (const words of ['check files', 'enable files --tools write_file --for 1h --yes'])
    execFileSync(process.execPath, [main, 'connector', ...words.split(' '), ...where]);
  return { client, grant };
}

const writeOf = (content) => ({ name: 'write_file', arguments: { path, content } });
const read = { name: 'read_text_file', arguments: { path } };
const ways = {
  direct: { client: await connect(server) },
  unchecked: await proxy('unchecked', []),
  checked: await proxy('checked', ['read_text_file']),
};

const times = {};
for (let n = -WARM; n < CALLS; n++) {
  for (const [way, { client, grant }] of Object.entries(ways)) {
    async function timed(kind, call) {
      const start = performance.now();
      const result = await client.callTool(call);
      times[`${way} ${kind}`] ??= [];
      if (n >= 0) times[`${way} ${kind}`].push(performance.now() - start);
      if (result.isError && kind !== 'request') throw new Error(result.content[0].text);
      return result;
    }
    const write = writeOf(`${way} ${n}\n`.repeat(50));
    if (way === 'direct') writeFileSync(path, 'milk\n');
    if (way !== 'unchecked') await timed('read', read);
    if (grant) await grant(await timed('request', write));
    await timed('write', write);
  }
}

const median = (name) => times[name].sort((a, b) => a - b)[CALLS / 2];
const ms = (value) => `${value.toFixed(2)} ms`;
const added = (kind, way, to) => ms(median(`${way} ${kind}`) - median(`${to} ${kind}`));
console.log(
  `read: median ${ms(median('direct read'))} direct, and the proxy adds ${added('read', 'checked', 'direct')}`,
);
console.log(
  `write: median ${ms(median('direct write'))} direct, and the proxy adds ${added('write', 'unchecked', 'direct')}`,
);
console.log(`the check adds ${added('request', 'checked', 'unchecked')} to a request, with one repeated read`);
console.log(`the check adds ${added('write', 'checked', 'unchecked')} to a write, with two repeated reads`);
console.log(`load average ${loadavg()[0].toFixed(1)}`);
await Promise.all(open.map((each) => each.close()));
rmSync(folder, { recursive: true });
