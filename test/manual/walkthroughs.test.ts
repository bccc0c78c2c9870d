import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { scriptedServer } from '../cli/scripted-server.ts';
import { FILESYSTEM, node } from '../connectors/mcp/desk.ts';
import { clone, follow } from './walkthrough.ts';

/** It stands in for a model's server. It solves the canonical tasks, makes the doctor's call, and declines all else. */
async function modelUrl() {
  const { url } = await scriptedServer(({ messages, tools }) => {
    if (canonical.some(({ request }) => messages[1].content.startsWith(request))) return undefined;
    if (tools[0].function.name !== 'door_code') return { message: { content: 'I cannot do that.' } };
    const call = { id: 'a', function: { name: 'door_code', arguments: '{"room":"lab"}' } };
    return { message: messages.length === 2 ? { tool_calls: [call] } : { content: 'OK' } };
  });
  return url;
}

// The pages are written for a POSIX shell.
describe.skipIf(process.platform === 'win32')('a reader can follow', () => {
  test('the README', async () => {
    const home = clone();
    const client = join(home, '.lmstudio/mcp.json');
    for (const folder of ['.lmstudio', 'notes']) mkdirSync(join(home, folder));
    writeFileSync(client, JSON.stringify({ mcpServers: { files: node(FILESYSTEM, join(home, 'notes')) } }));
    expect(await follow('README.md', { home, modelUrl: await modelUrl() })).toEqual([
      'interlock regrade test/recordings/smollm3-on-call.jsonl: 1',
      'interlock run ladder --provider lmstudio: 1',
    ]);
    expect(Object.keys(JSON.parse(readFileSync(client, 'utf8')).mcpServers)).toEqual(['interlock']);
  });

  test('the tutorial on testing a model', async () => {
    expect(await follow('docs/tutorials/test-a-model.md', { modelUrl: await modelUrl() })).toEqual([
      'interlock regrade ../test/recordings/smollm3-on-call.jsonl: 1',
    ]);
  });

  test('the tutorial on guarding tools', async () => {
    expect(await follow('docs/tutorials/guard-your-tools.md')).toEqual([]);
  });

  test('the tutorial on rules', async () => {
    expect(await follow('docs/tutorials/write-a-rule.md')).toEqual([
      'interlock rules check rules.yaml --world assistant --seed 1: 1',
    ]);
  });
});
