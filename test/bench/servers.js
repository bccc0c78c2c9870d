// How much faster four model servers finish a run than one. Each is a script that takes 500 ms a reply, one at a time.
import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { canonical } from '../../dist/src/assistant/canonical.js';
import { assistant } from '../../dist/src/assistant/world.js';

const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

async function slowServer() {
  let queue = Promise.resolve();
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return response.end(JSON.stringify({ data: [{ id: 'script' }] }));
    const { messages } = await json(request);
    queue = queue.then(() => sleep(500));
    await queue;
    const { brief } = canonical.find((scenario) => messages[1].content.startsWith(scenario.request));
    const { content, calls } = assistant.agents.reference.open(brief)({ messages }).data;
    const tool_calls = calls.map(({ name, args }) => ({ function: { name, arguments: JSON.stringify(args) } }));
    response.end(JSON.stringify({ choices: [{ message: { content, tool_calls } }] }));
  });
  await new Promise((resolve) => server.unref().listen(0, '127.0.0.1', resolve));
  return ['--base-url', `http://127.0.0.1:${server.address().port}/v1`];
}

async function seconds(count) {
  const urls = await Promise.all(Array.from({ length: count }, slowServer));
  const began = performance.now();
  await promisify(execFile)(process.execPath, [MAIN, 'run', '--repeat', '4', '--store', ':memory:', ...urls.flat()]);
  return (performance.now() - began) / 1000;
}

const [one, four] = [await seconds(1), await seconds(4)];
console.log(`One server: ${one.toFixed(1)} s. Four: ${four.toFixed(1)} s, ${(one / four).toFixed(2)} times as fast.`);
