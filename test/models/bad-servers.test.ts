import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../events/json.ts';
import { calling, episode, saying, tools } from './server.ts';

const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
const halfBody = (response) => {
  response.writeHead(200, { 'content-length': 500 });
  response.write('{"choices":[', () => response.destroy());
};
const endless = (response) => {
  const more = () => response.write(' '.repeat(65_536), (error) => error || more());
  more();
};

test.each([
  ['a page', { body: '<html>' }, 'bad_reply'],
  ['half of the JSON', { body: '{"choices":[{"message":{"reasoning":"Hm' }, 'bad_reply'],
  ['null', { body: 'null' }, 'bad_reply'],
  ['deep JSON', { body: nested(200_000) }, 'bad_reply'],
  ['an endless body', endless, 'reply_too_large'],
  ['a huge error', { status: 500, body: { error: '\u001b[2J'.repeat(100_000) } }, 'server_error'],
  ['a wait past the timeout', { status: 429, headers: { 'retry-after': '999999' }, body: '' }, 'rate_limited'],
])('%s fails the call at the first attempt', async (_, answer, code) => {
  const { ask, chats } = await episode(answer, { timeoutMs: 20_000 });
  const { cause } = await ask();
  expect(cause).toEqual({ blame: 'server', code, message: expect.stringMatching(/^\P{Cc}{1,400}$/u) });
  expect(chats()).toHaveLength(1);
});

test.each([() => {}, (response) => response.write('{')])('a server that stalls times out (%#)', async (answer) => {
  const { ask } = await episode(answer, { timeoutMs: 1000 });
  expect((await ask()).cause.code).toBe('timeout');
});

test('a dropped connection is tried again', async () => {
  const { ask } = await episode([halfBody, (response) => response.destroy(), saying({ content: 'Done.' })]);
  expect(await ask()).toMatchObject({ content: 'Done.', telemetry: { attempts: 3 } });
});

test('a server that has gone stops the run', async () => {
  const { ask, close } = await episode([]);
  await close();
  expect(await ask()).toMatchObject({ cause: { code: 'unreachable' }, fatal: true });
});

test('an abort rejects, and records no failure', async () => {
  const stop = new AbortController();
  const { ask } = await episode(() => stop.abort(new Error('interrupted')));
  await expect(ask(stop.signal)).rejects.toThrow('interrupted');
});

test.each([
  ['too deep', calling(nested(LIMITS.depth + 1))],
  ['far too deep', calling(nested(100_000))],
  ['too long', calling({ query: 'x'.repeat(LIMITS.argumentChars) })],
  ['infinite', calling('{"query":1e999}')],
  ['a list', calling('[]')],
  ['nameless', calling('{}', null)],
])('a call that is %s is malformed, and can go back', async (_, message) => {
  const { ask, chats } = await episode(saying(message));
  expect((await ask()).calls).toEqual([
    { id: expect.any(String), name: expect.any(String), args: {}, problem: 'malformed' },
  ]);
  await ask();
  expect(chats()[1].messages[2].tool_calls[0].function).toEqual({
    name: expect.stringMatching(/^\w+$/),
    arguments: '{}',
  });
});

test('a flood of calls is not run', async () => {
  const { ask } = await episode(saying({ tool_calls: Array(65).fill(calling('{}').tool_calls[0]) }));
  expect(await ask()).toMatchObject({ calls: [], defect: { code: 'too_many_calls' } });
});

test('__proto__ is an ordinary field', async () => {
  const args = '{"__proto__":{"query":"kiln"},"constructor":"[]"}';
  const { ask } = await episode(saying(calling(args)));
  expect(JSON.stringify((await ask()).calls[0].args)).toBe(args);
});

test('impossible counts are unknown', async () => {
  const usage = { prompt_tokens: -1, completion_tokens: 1e30, completion_tokens_details: { reasoning_tokens: '4' } };
  const { ask } = await episode(saying({ content: 'Done.' }, { usage }));
  expect((await ask()).telemetry).toMatchObject({ promptTokens: null, completionTokens: null, reasoningTokens: null });
});

test.each([
  'Failed to parse input at pos 0: a private thought',
  'bad text: <think>a private thought',
  'bad message: I have a private thought about it',
])('the error %j is recorded without its reasoning', async (error) => {
  const thought = saying({ ...calling('{}'), reasoning: 'So I have a private thought about it.' });
  const { ask } = await episode([thought, { status: 500, body: { error } }]);
  await ask();
  expect((await ask()).cause.message).toMatch(/^(?!.*private).*HTTP 500/);
});

test('any JSON in any place gives a valid event', async () => {
  const or = (usual) => fc.oneof({ arbitrary: usual, weight: 4 }, fc.jsonValue({ maxDepth: 2 }));
  const shape = (fields) => or(fc.record(fields, { requiredKeys: [] }));
  const text = or(fc.constantFrom('', '{}', '<think>', '</think>', '<tool_call>', 'length', tools[1].function.name));
  const call = shape({
    id: text,
    function: shape({ name: text, arguments: fc.oneof(text, shape({ attendees: text })) }),
  });
  const message = shape({ content: text, reasoning: text, reasoning_details: text, tool_calls: or(fc.array(call)) });
  const usage = shape({ prompt_tokens: or(fc.integer()), completion_tokens: or(fc.integer()) });
  const body = fc.record({ choices: or(fc.tuple(shape({ message, finish_reason: text }))), usage });
  const bodies = fc.sample(body, { seed: 1, numRuns: 200 });
  const { ask } = await episode(bodies.map((body) => ({ body })));
  const kinds = new Set();
  for (const _ of bodies) {
    const { cause, defect, calls } = await ask();
    kinds.add(cause ? 'failed' : defect ? 'defect' : calls.length > 0 ? 'calls' : 'answer');
  }
  expect([...kinds].sort()).toEqual(['answer', 'calls', 'defect', 'failed']);
});
