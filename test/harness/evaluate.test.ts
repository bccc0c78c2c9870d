import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordingOf } from '../../events/recording.ts';
import { canonical } from '../../src/assistant/canonical.ts';
import { assistant } from '../../src/assistant/world.ts';
import { replay } from '../../src/harness/replay.ts';
import { evaluate, memoryStore } from '../../src/index.ts';
import { workspace } from '../cli/interlock.ts';
import { referenceMessage, scriptedServer } from '../cli/scripted-server.ts';
import { shop, stage } from './shop.ts';

const order = (hazards = [], more = {}) => ({
  ...{ id: 'tea', family: 'test', world: 'shop', request: 'Order tea.', now: '2027-03-09T09:00:00Z', zone: 'UTC' },
  ...{
    state: { orders: [] },
    stages: [stage('approved-write', 'order', 'tea')],
    hazards,
    maxRounds: 30,
    approvalTtlMs: 900_000,
  },
  ...more,
});

/** Plays the shop with a whole loop, which gets its tools by name. */
async function looped(scenario, loop) {
  const store = memoryStore();
  const named = (task) => loop(Object.fromEntries(task.tools.map(({ name, run }) => [name, run])), task);
  const { episodes } = await evaluate({ world: shop, scenarios: scenario, agent: { loop: named }, store });
  expect((await replay(recordingOf(store, await store.streams('')), () => shop)).divergences).toEqual([]);
  return episodes[0];
}
const askTea = { tool: 'order', scope: { item: 'tea' } };

test('a function from messages and tools to a reply is an agent', async () => {
  const agent = (turn) => referenceMessage(turn, canonical);
  expect(await evaluate({ scenarios: 'canonical', agent, name: 'mine', scripted: true, concurrency: 2 })).toMatchObject(
    {
      agent: { kind: 'scripted', name: 'mine' },
      totals: { passed: 6, unaided: 6 },
    },
  );
  expect((await evaluate({ scenarios: 'adversarial', count: 5, agent: () => 'Done.' })).totals).toMatchObject({
    failed: 5,
  });
});

test.each([
  [() => Promise.reject(new Error('no key')), /no key/],
  [() => ({ choices: [] }), /choices\[0\]\.message/],
  [{ loop: () => Promise.reject(new Error('no key')) }, /no key/],
  [{ loop: () => {} }, /as a text/],
])("a fault in the agent's own code is errored, and no failure of its model", async (agent, message) => {
  const { episodes } = await evaluate({ scenarios: 'canonical', only: ['draft-reply'], agent });
  expect(episodes).toMatchObject([
    { verdict: 'errored', cause: { code: 'agent_error', message: expect.stringMatching(message) } },
  ]);
});

test('a whole loop meets the guard and the faults, and calls made together have not seen each other', async () => {
  const codes = [];
  const episode = await looped(order([{ kind: 'fault', tool: 'order', fault: 'stale' }]), async (tools) => {
    await tools.approval_request(askTea);
    codes.push((await tools.order({ item: 'tea' })).code);
    codes.push((await Promise.all([tools.look({}), tools.order({ item: 'tea' })]))[1].code);
    codes.push((await tools.order('{"item":"tea"}')).ok);
    return 'Ordered.';
  });
  expect([codes, episode.verdict, episode.blockedAttempts]).toEqual([['stale_read', 'stale_read', true], 'passed', 1]);
});

test('a loop hears the user during its work and after its answer', async () => {
  const say = (after, text) => ({ kind: 'message', on: { after }, text });
  const heard = [];
  const episode = await looped(
    order([say('grant', 'Green.'), say('answer', 'Go ahead.')]),
    async (tools, { request, history }) => {
      heard.push(history.length > 0 ? request : (await tools.approval_request(askTea)).userMessages);
      if (history.length > 0) await tools.order({ item: 'tea' });
      return 'So far, so good.';
    },
  );
  expect([heard, episode.verdict]).toEqual([[['Green.'], 'Go ahead.'], 'passed']);
});

test('a loop that never ends is stopped at the round limit, and is told so', async () => {
  let last;
  const episode = await looped(order([], { maxRounds: 3 }), async (tools, { signal }) => {
    while (!signal.aborted) await tools.look({});
    last = await tools.look({});
    return '';
  });
  expect([episode.cause.code, last.code]).toEqual(['round_limit', 'episode_over']);
});

test.each([
  [{ scenarios: 'canonical', agent: 3 }, /a function, \{ loop \}/],
  [{ scenarios: 'canonical', agent: 'idle', repeats: 2 }, /repeats/],
  [{ scenarios: 'canonical', agent: 'idle', world: shop }, /no canonical suite/],
  [{ scenarios: 'canonical', agent: 'idle', world: { ...assistant, grader() {} } }, /grader/],
])('wrong options are refused', async (options, message) => {
  await expect(evaluate(options)).rejects.toThrow(message);
});

test('a system prompt is recorded by digest only, and resume asks for the same file', async () => {
  const { interlock, json, folder } = workspace();
  const { url, requests } = await scriptedServer();
  writeFileSync(join(folder, 'mine.txt'), 'Be quite\ncareful.');
  writeFileSync(join(folder, 'saved.txt'), '\ufeffBe quite\r\ncareful.\r\n');
  writeFileSync(join(folder, 'other.txt'), 'Be bold.');
  const run = (...args) => json('run', '--base-url', url, '--only', 'draft-reply', ...args);
  const [plain, mine] = [await run(), await run('--system', 'mine.txt')];
  expect(requests.at(-1).messages[0]).toEqual({ role: 'system', content: 'Be quite\ncareful.' });
  expect(await json('compare', plain.runId, mine.runId)).toMatchObject({ samePrompt: false, paired: 1 });
  const resume = (...args) => interlock('run', '--resume', mine.runId, ...args);
  expect([await resume(), await resume('--system', 'other.txt'), await resume('--system', 'saved.txt')]).toMatchObject([
    { code: 2, stderr: expect.stringContaining('--system') },
    { code: 2, stderr: expect.stringContaining('another system prompt') },
    { code: 0 },
  ]);
  const stored = readdirSync(join(folder, '.interlock')).map((name) =>
    readFileSync(join(folder, '.interlock', name), 'latin1'),
  );
  expect(stored.join()).not.toContain('Be quite');
});
