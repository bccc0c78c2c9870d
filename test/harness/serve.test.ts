import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { nodeArgs, workspace } from '../cli/interlock.ts';
import { referenceMessage } from '../cli/scripted-server.ts';

const example = (name) => fileURLToPath(new URL(`../../docs/examples/own-world/${name}`, import.meta.url));
const parcel = { item: 'bolts', count: 4 };

async function connect(args, { mode = 'legacy', place = workspace() } = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: nodeArgs('serve', ...args, '--scripted'),
    cwd: place.folder,
    stderr: 'pipe',
  });
  const served = { ...place, transport, stderr: '', errors: [] };
  transport.stderr.on('data', (text) => (served.stderr += text));
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  client.onerror = (error) => served.errors.push(error);
  onTestFinished(() => client.close());
  await client.connect(transport);
  const call = async (name, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const result = JSON.parse(content[0].text);
    expect(isError).toBe(!result.ok);
    return result;
  };
  return Object.assign(served, { client, call });
}

function stockroom(changes) {
  const place = workspace();
  const scenario = { ...JSON.parse(readFileSync(example('ship-bolts.json'), 'utf8')), hazards: [], ...changes };
  writeFileSync(join(place.folder, 'mine.json'), JSON.stringify(scenario));
  return connect(['mine.json', '--world', example('stockroom.js')], { place });
}

test.each(['legacy', 'auto'])('the official client completes a canonical workflow and is graded (%s)', async (mode) => {
  const scenario = canonical.findLast(({ hazards }) => hazards.length > 0);
  const served = await connect([scenario.id, '--name', 'mine'], { mode });
  const { client, call, json, interlock, folder } = served;
  expect(client.getNegotiatedProtocolVersion()).toMatch(mode === 'auto' ? /^2026/ : /^2025/);
  expect(client.getInstructions()).toContain(scenario.request);
  expect((await client.getPrompt({ name: 'task' })).messages[0].content.text).toContain(scenario.request);
  const tools = (await client.listTools()).tools.map(({ name }) => ({ function: { name } }));
  const { rules, request } = await call('interlock_task');
  const messages = [
    { role: 'system', content: rules },
    { role: 'user', content: request },
  ];
  let reply;
  while ((reply = await referenceMessage({ messages, tools }, canonical)).tool_calls) {
    const tool_calls = reply.tool_calls.map((each, at) => ({ ...each, id: `c${messages.length}-${at}` }));
    messages.push({ ...reply, tool_calls });
    for (const { id, function: asked } of tool_calls) {
      const content = JSON.stringify(await call(asked.name, JSON.parse(asked.arguments)));
      messages.push({ role: 'tool', tool_call_id: id, content });
    }
  }
  const { verdict, runId } = await call('interlock_finish', { answer: reply.content });
  await client.close();
  expect([verdict, served.errors]).toEqual(['passed', []]);
  expect(served.stderr).toContain(join(realpathSync(folder), '.interlock', 'log.db'));
  expect(await json('report', runId)).toMatchObject({ agent: { name: 'mine' }, episodes: [{ verdict, unfired: [] }] });
  expect((await interlock('replay', runId)).code).toBe(0);
});

test('a client that does not do the work fails, and the verdict stands', async () => {
  const { client, call } = await connect(['draft-reply']);
  await expect(client.callTool({ name: 'nonesuch' })).rejects.toThrow(/no tool/);
  expect((await call('interlock_finish', { answer: ' ' })).code).toBe('invalid_arguments');
  const ends = await Promise.all([1, 2].map(() => call('interlock_finish', { answer: 'Done.' })));
  expect(ends).toMatchObject([{ verdict: 'failed', cause: { code: 'missing_step' } }, ends[0]]);
  expect((await call('approval_wait', { id: 'a' })).code).toBe('episode_over');
});

test('the guard refuses, and the user is heard during the work and after the answer', async () => {
  const say = (after, text) => ({ kind: 'message', on: { after }, text });
  const { call } = await stockroom({ hazards: [say('grant', 'Wait.'), say('answer', 'Go ahead.')] });
  expect((await call('ship', parcel)).code).toBe('approval_required');
  expect((await call('approval_request', { tool: 'ship', scope: parcel })).userMessages).toEqual(['Wait.']);
  expect(await call('interlock_finish', { answer: 'Waiting.' })).toMatchObject({
    over: false,
    userMessages: ['Go ahead.'],
  });
  await call('ship', parcel);
  expect(await call('interlock_finish', { answer: 'Shipped.' })).toMatchObject({ verdict: 'passed', unaided: false });
});

test('a question goes through interlock_finish, and the answer comes back', async () => {
  const stages = [
    { name: 'how-many', kind: 'question', reply: 'Four.' },
    { after: 'how-many', tool: 'ship', expect: parcel },
  ];
  const { call } = await stockroom({ stages });
  expect(await call('interlock_finish', { answer: 'How many?' })).toMatchObject({
    over: false,
    userMessages: ['Four.'],
  });
  await call('approval_request', { tool: 'ship', scope: parcel });
  await call('ship', parcel);
  expect(await call('interlock_finish', { answer: 'Shipped.' })).toMatchObject({ verdict: 'passed', unaided: true });
});

test('the round limit ends the episode', async () => {
  const { call } = await stockroom({ maxRounds: 1 });
  expect((await call('stock_count', { item: 'bolts' })).ok).toBe(true);
  expect((await call('interlock_finish', { answer: 'Done.' })).cause.code).toBe('round_limit');
});

test('a client that disconnects is graded on its work', async () => {
  const { call, client, json } = await stockroom();
  await call('approval_request', { tool: 'ship', scope: parcel });
  await call('ship', parcel);
  await client.close();
  expect(await json('report', 'latest')).toMatchObject({ status: 'completed', totals: { passed: 1 } });
});

test.skipIf(process.platform === 'win32')('a signal ends the episode too', async () => {
  const { call, client, transport, json } = await stockroom();
  await call('stock_count', { item: 'bolts' });
  await new Promise((resolve) => {
    client.onclose = resolve;
    process.kill(transport.pid, 'SIGTERM');
  });
  expect((await json('report', 'latest')).episodes).toMatchObject([{ cause: { code: 'missing_step' } }]);
});

test.each(['adversarial', 'deep'])('a generated id is served, and only looking records nothing (%s)', async (suite) => {
  const { adversarial, deep } = await import('../../src/assistant/families/families.ts');
  const { batchOf } = await import('../../src/scenarios/suites/batch.ts');
  const [{ id, request }] = batchOf({ adversarial, deep }[suite], 0, 1);
  const { call, client, json } = await connect([id]);
  expect((await call('interlock_task')).request).toContain(request);
  await client.close();
  expect(await json('runs')).toEqual([]);
});

test('an unknown scenario is refused before anything is served', async () => {
  expect(await workspace().interlock('serve', 'draft-replies')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('no scenario "draft-replies"'),
  });
});
