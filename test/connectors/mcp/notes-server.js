// A small server that misbehaves on request. It keeps its files in the folder that it is given.
import { appendFileSync, existsSync, readFileSync, watchFile } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const object = (properties, more) => ({ type: 'object', properties, ...more });
const text = (words, more) => ({ content: [{ type: 'text', text: words }], ...more });

export const TOOLS = [
  { name: 'add', inputSchema: object({ text: { type: 'string' }, pinned: { type: 'boolean', default: true } }) },
  { name: 'look', inputSchema: object({ text: { type: 'string' } }), annotations: { readOnlyHint: true } },
];

/** The reply's `result` or `error`, or nothing for silence. `text` chooses the fault, after the effect. */
export async function answer(folder, { method, params }, listChanged = false) {
  const file = join(folder, 'tools.json');
  if (existsSync(join(folder, 'mute'))) return undefined;
  if (method === 'initialize') {
    const serverInfo = { name: 'notes', version: '1' };
    return { result: { protocolVersion: '2025-06-18', capabilities: { tools: { listChanged } }, serverInfo } };
  }
  if (method === 'tools/list') return { result: { tools: existsSync(file) ? JSON.parse(readFileSync(file)) : TOOLS } };
  if (method !== 'tools/call') return { error: { code: -32601, message: 'Method not found' } };
  if (params.name !== 'look') appendFileSync(join(folder, 'effects'), `${JSON.stringify(params.arguments)}\n`);
  const fault = params.arguments.text ?? '';
  if (fault === 'die') process.exit(1);
  if (fault === 'freeze') for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  if (fault === 'silence') return undefined;
  if (fault === 'late') await new Promise((resolve) => setTimeout(resolve, 1500));
  if (fault === 'nonsense') return { result: { content: 7 } };
  if (fault === 'code') return { error: { code: -32050, message: `No such book for ${process.env.TOKEN}` } };
  if (fault === 'busy') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3500);
  if (fault.startsWith('error')) return { result: text(fault, { isError: true }) };
  const words = { long: 'x'.repeat(2e6), tell: 'very-secret inner-secret flag-secret url-secret' }[fault] ?? 'fine';
  return { result: text(words, { structuredContent: { text: words } }) };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, manner] = process.argv.slice(2);
  const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
  appendFileSync(join(folder, 'pids'), `${process.pid}\n`);
  console.log('A banner that is not JSON');
  process.on('SIGTERM', () => {});
  const announces = manner === 'announces';
  if (manner === 'stays') setTimeout(() => {}, 90_000);
  if (announces)
    watchFile(join(folder, 'tools.json'), { interval: 20, persistent: false }, () =>
      send({ method: 'notifications/tools/list_changed' }),
    );
  createInterface({ input: process.stdin }).on('line', async (line) => {
    const request = JSON.parse(line);
    const reply = request.id === undefined ? undefined : await answer(folder, request, announces);
    if (reply) send({ id: request.id, ...reply });
  });
}
