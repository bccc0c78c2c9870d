// How soon a grant becomes a write, and what waiting costs: node test/bench/waiting.js [postgres://…]
// Run "npm run build" first. It reads processor time from /proc, so it needs Linux.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { openStore } from '../../dist/events/stores/open-store.js';
import { openApprover } from '../../dist/src/index.js';

const [GRANTS, IDLE_CALLS, IDLE_SECONDS] = [20, 20, 20];
const main = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
const [config, files] = [join(folder, 'mcp.json'), join(folder, 'files')];
const location = process.argv[2] ?? join(folder, 'live.db');
const where = ['--config', config, '--store', location];
const name = `files-${Date.now()}`;
const server = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
mkdirSync(files);
const mcpServers = { [name]: { command: process.execPath, args: [server, files] } };
writeFileSync(config, JSON.stringify({ mcpServers, interlock: { [name]: { reads: ['read_text_file'] } } }));

const store = await openStore(location);
const approver = await openApprover({ store, conversations: [name] });
const writeOf = (file) => ({ name: 'write_file', arguments: { path: join(files, file), content: 'milk\n' } });

async function withProxy(wait, use) {
  const client = new Client({ name: 'bench', version: '1' });
  const args = [main, 'mcp', '--wait', wait, ...where];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  await use(client);
  await client.close();
}

async function nextPending() {
  for (; ; await sleep(20)) for (const { id } of await approver.pending()) return id;
}

/** From the start of the grant until the file is there. By then the proxy reads the log at its slowest. */
async function grantToWriteMs(client, file) {
  const calling = client.callTool(writeOf(file));
  const id = await nextPending();
  await sleep(300 + 100 * Math.random());
  const watcher = watch(files);
  const written = new Promise((resolve) => watcher.on('change', (_, changed) => changed === file && resolve()));
  const start = performance.now();
  await approver.grant(id, { by: 'bench' });
  await written;
  const ms = performance.now() - start;
  watcher.close();
  await calling;
  return ms;
}

async function reportGrants(client, when) {
  const times = [];
  for (let n = 0; n < GRANTS; n++) times.push(await grantToWriteMs(client, `${when} ${n}`));
  times.sort((a, b) => a - b);
  console.log(
    `grant to write, ${when}: median ${times[GRANTS / 2].toFixed(0)} ms, worst ${times.at(-1).toFixed(0)} ms`,
  );
}

function processorSeconds(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

await withProxy('45s', async (client) => {
  const rehearsal = client.callTool(writeOf('rehearsal'));
  await approver.grant(await nextPending(), { by: 'bench' });
  await rehearsal;
  for (const words of [`check ${name}`, `enable ${name} --tools write_file --for 1h --yes`])
    execFileSync(process.execPath, [main, 'connector', ...words.split(' '), ...where]);
  await reportGrants(client, 'during the wait');
});

await withProxy('10ms', async (client) => {
  await reportGrants(client, 'after the wait');
  for (let n = 0; n < IDLE_CALLS; n++) await client.callTool(writeOf(`idle ${n}`));
  // Node collects its garbage once, some seconds after the work has ended.
  await sleep(10_000);
  const before = processorSeconds(client.transport.pid);
  await sleep(IDLE_SECONDS * 1000);
  const share = (processorSeconds(client.transport.pid) - before) / IDLE_SECONDS;
  console.log(`idle, with ${IDLE_CALLS} calls pending: ${(100 * share).toFixed(2)}% of a core`);
});
console.log(`load average ${loadavg()[0].toFixed(1)}`);
await store.close();
rmSync(folder, { recursive: true });
