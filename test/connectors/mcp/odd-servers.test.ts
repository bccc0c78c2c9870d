import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { jsonSchema } from '../../../src/connectors/mcp/json-schema.ts';
import { MAIN } from '../../cli/interlock.ts';
import { serve } from '../caldav/radicale.ts';
import { desk, notes } from './desk.ts';
import { answer, TOOLS } from './notes-server.js';

const field = (a, more) => ({ type: 'object', properties: { a }, ...more });

test.each([
  ['a draft 4 bound', field({ type: 'integer', minimum: 0, exclusiveMinimum: true }), 5, 0],
  ['a draft 4 bound that is off', field({ maximum: 5, exclusiveMaximum: false }), 5, 6],
  ['a required field with a default', field({ type: 'string', default: 'x' }, { required: ['a'] }), undefined, 1],
  [
    'a default behind a reference',
    field({ $ref: '#/$defs/a' }, { required: ['a'], $defs: { a: { enum: [1], default: 1 } } }),
    undefined,
    2,
  ],
  [
    "draft 3's required",
    field({ required: true }, { $schema: 'http://json-schema.org/draft-03/schema#' }),
    1,
    undefined,
  ],
  ['a nested id', field({ id: 'a', type: 'string' }), 'x', 1],
  ['a nullable choice', field({ nullable: true, anyOf: [{ type: 'string' }] }), null, 1],
  ['a nullable enum', field({ type: 'string', nullable: true, enum: ['x'] }), null, 'y'],
  ['a tuple with no dialect named', field({ items: [{ type: 'string' }], additionalItems: false }), ['x'], ['x', 1]],
  ['an unknown dialect', field({ type: 'string' }, { $schema: 'http://json-schema.org/schema#' }), 'x', 1],
  ['other spellings of types', field({ type: ['STRING', 'int'] }), 1, true],
  ['the type any', field({ type: 'any' }, { required: ['a'] }), [], undefined],
  ['null keywords and quoted numbers', field({ enum: null, minLength: null, maximum: '5' }), 5, 6],
])('%s is understood', (_, schema, good, bad) => {
  const problem = (a) => jsonSchema(schema).problem(a === undefined ? {} : { a });
  expect(problem(good)).toBeUndefined();
  expect(problem(bad)).toEqual(expect.any(String));
});

test('an odd tool works if it can, and never affects another', async () => {
  const text = { type: 'string' };
  const working = {
    choice: {
      inputSchema: { anyOf: [{ properties: { text }, required: ['text'] }, field(text, { required: ['a'] })] },
    },
    referred: { inputSchema: { $ref: '#/$defs/it', $defs: { it: { type: 'object', properties: { text } } } } },
    loose: { inputSchema: { type: ['object', 'null'], properties: { text: true }, required: null }, description: null },
    output: { inputSchema: TOOLS[1].inputSchema, outputSchema: field({ $ref: '#/nowhere' }) },
    look: TOOLS[1],
  };
  const others = {
    bare: {},
    dangling: { inputSchema: field({ $ref: '#/nowhere' }) },
    list: { inputSchema: { type: 'array' } },
  };
  const tools = Object.entries({ ...working, ...others }).map(([name, tool]) => ({ name, ...tool }));
  const { folder, file, store } = await desk({
    mcpServers: { notes },
    interlock: { notes: { reads: tools.map(({ name }) => name), tools: { list: { resource: 'it' } } } },
  });
  writeFileSync(join(folder, 'tools.json'), JSON.stringify([...tools, null, TOOLS[0], TOOLS[0]]));
  // The older SDK is the stricter client.
  const client = new Client({ name: 'old', version: '1' });
  const args = [MAIN, 'mcp', '--config', file, '--store', store];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  const call = async (name, given) => (await client.callTool({ name, arguments: given })).content[0].text;

  const offered = (await client.listTools()).tools.map(({ name }) => name);
  expect(offered).toEqual([...Object.keys(working), 'bare', 'dangling', 'interlock_execute']);
  for (const name of Object.keys(working)) expect(await call(name, { text: 'x' }), name).toBe('fine');
  expect(await call('bare', {})).toBe('fine');
  expect(await call('choice', { text: 'x', more: 1 })).toContain('invalid_arguments');
  expect(await call('dangling', { a: 1 })).toContain('schema cannot be used');
});

test('a server that has forgotten the connection is reconnected, and no write lands twice', async () => {
  const server = { session: 1, status: 404, restartsAt: undefined, failsAfterEffect: false };
  const { origin } = await serve(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = await json(request);
    if (server.restartsAt && message.params?.name === server.restartsAt) {
      server.restartsAt = undefined;
      server.session++;
    }
    const session = request.headers['mcp-session-id'];
    if (session && session !== String(server.session)) return response.writeHead(server.status).end();
    if (message.id === undefined) return response.writeHead(202).end();
    const reply = await answer(folder, message);
    if (server.failsAfterEffect && message.params?.name === 'add') return response.writeHead(400).end();
    response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': server.session });
    response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...reply }));
  });
  const { folder, connect, lines } = await desk({
    mcpServers: { notes: { url: origin } },
    interlock: { notes: { reads: ['look'], tools: { add: { preview: false } } } },
  });
  const { call, approved, goLive } = await connect();
  await goLive('notes', 'add', { text: 'first' }, { check: true });
  const look = async () => (await call('look', {})).content?.[0].text;
  expect(await look()).toBe('fine');
  server.session++;
  expect(await Promise.all([look(), look(), look()])).toEqual(['fine', 'fine', 'fine']);
  server.restartsAt = 'add';
  expect(await approved('add', { text: 'once' })).toHaveProperty('content');
  expect(server.restartsAt).toBeUndefined();

  Object.assign(server, { status: 400, restartsAt: 'look' });
  expect(await look()).toBe('fine');
  server.failsAfterEffect = true;
  expect((await approved('add', { text: 'doubtful' })).code).toBe('outcome_unknown');
  expect(lines('effects')).toEqual(['{"text":"once"}', '{"text":"doubtful"}']);
});
