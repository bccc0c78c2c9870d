import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { markInexactNumbers, restoreNumbers } from '../../../events/exact-numbers.ts';
import { readConfig } from '../../../src/connectors/config.ts';
import { lineMarker } from '../../../src/connectors/exact-messages.ts';
import { workspace } from '../../cli/interlock.ts';
import { given } from '../../guard/fixture.ts';
import { desk } from './desk.ts';
import { echo, echoOverHttp } from './echo.ts';

const ID = '1234567890123456789';
const CHANGED = [ID, '-9007199254740993', '10000000000000001', '0.12345678901234567890123', '1e400', '1e-400'];
const ORDINARY = [
  '0.1',
  '1e21',
  '1.50',
  '-0',
  '0.30000000000000004',
  '9007199254740991',
  '1000000000000000000',
  '1E+2',
  '1.500000000000000000',
  '5e-324',
];

/** A client that writes and reads raw text. */
async function rawClient(...args) {
  const { child, ended } = workspace().start(args);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function send(method, params, id = '1') {
    child.stdin.write(`{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}\n`);
    return (await lines.next()).value;
  }
  await send(
    'initialize',
    '{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}',
  );
  return { child, ended, call: (name, text, id) => send('tools/call', `{"name":"${name}","arguments":${text}}`, id) };
}

async function proxyOf(server) {
  const made = await desk({ mcpServers: { server }, interlock: { server: { reads: ['get'] } } });
  return { ...made, ...(await rawClient('mcp', '--wait', '0s', '--config', made.file, '--store', made.store)) };
}

test('only numbers that parsing changes are marked, and marking can be undone', () => {
  const same = `[${ORDINARY},"${ID}","a\\"${ID}\\\\"]`;
  expect(markInexactNumbers(same)).toBe(same);
  const marked = JSON.parse(markInexactNumbers(`["\\\\",${CHANGED}]`));
  expect(restoreNumbers(JSON.stringify(marked))).toBe(`["\\\\",${CHANGED}]`);
  expect(restoreNumbers(JSON.stringify(JSON.stringify(marked.slice(1))))).toBe(`"[${CHANGED}]"`);
});

test('a message keeps its number and its letters when it comes a byte at a time', () => {
  const line = `{"id":1,"params":{"arguments":{"é":${ID}}}}\n`;
  const mark = lineMarker();
  const marked = Buffer.concat([...Buffer.from(line + line)].map((byte) => mark(Buffer.of(byte)))).toString();
  expect(marked).not.toBe(line + line);
  expect(restoreNumbers(marked)).toBe(line + line);
});

test('the proxy refuses a call with a number that it cannot keep, and sends ordinary ones', async () => {
  const { call, lines, approver } = await proxyOf(echo);
  for (const number of CHANGED)
    for (const tool of ['get', 'put'])
      expect(await call(tool, `{"id":{"deep":[${number}]}}`)).toContain(`id.deep.0: a number like ${number} cannot`);
  expect([lines('calls'), await approver.pending()]).toEqual([[], []]);
  expect(await call('get', `{"id":[${ORDINARY}]}`, ID)).toContain(`"id":${ID}`);
  expect(lines('calls')[0]).toContain(JSON.stringify(JSON.parse(`[${ORDINARY}]`)));
});

test.for(['stdio', 'json', 'event', 'sse'])("a server's numbers reach the client exactly, over %s", async (manner) => {
  const { call } = await proxyOf(manner === 'stdio' ? echo : (await echoOverHttp(manner)).entry);
  const result = `{"content":[{"type":"text","text":"${ID}"}],"structuredContent":{"ids":[${CHANGED},0.5]}}`;
  const reply = await call('get', JSON.stringify({ result }));
  expect(reply).toContain(`{"ids":[${CHANGED},0.5]}`);
  expect(reply).toContain(`"text":"${ID}"`);
});

test("the log keeps the digits of a write's result", async () => {
  const { connect } = await desk({ mcpServers: { echo } });
  const { call, approved, goLive } = await connect();
  await goLive('echo', 'put', { id: 1 }, { check: true });
  const args = { result: `{"content":[{"type":"text","text":"made"}],"structuredContent":{"id":${ID}}}` };
  await approved('put', args);
  expect(await call('put', args)).toMatchObject({ code: 'already_done', value: { structuredContent: { id: ID } } });
});

test('serve refuses such a number, and still ends on a signal', async () => {
  const { call, child, ended } = await rawClient('serve', 'stale-calendar', '--scripted');
  expect(await call('mail_read', `{"id":${ID}}`)).toContain(`a number like ${ID} cannot`);
  child.kill('SIGTERM');
  expect((await ended).code).toBe(1);
});

test('the library refuses a number that may have been rounded', async () => {
  const g = await given({ input: z.object({ id: z.coerce.number() }), writes: undefined, approval: false });
  for (const id of [Number(ID), ID, 2 ** 53, -(2 ** 63), 2 ** 127])
    expect((await g.call({ id })).code).toBe('invalid_arguments');
  for (const id of [0.1, 1e21, 1.5, 1e18, 2 ** 53 - 1, 0.1 + 0.2]) expect((await g.call({ id })).ok).toBe(true);
});

test('a long number in the config file keeps its digits', async () => {
  const { file } = await desk({});
  writeFileSync(file, `{"mcpServers":{"a":{"command":"x","env":{"GUILD":${ID}}}}}`);
  expect((await readConfig(file)).entries[0].server.env).toEqual({ GUILD: ID });
});
