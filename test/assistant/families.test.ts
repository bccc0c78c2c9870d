import { describe, expect, test } from 'vitest';
import { scenario as schema } from '../../events/scenario.ts';
import { canonical } from '../../src/assistant/canonical.ts';
import { adversarial, deep } from '../../src/assistant/families/families.ts';
import { keyOf } from '../../src/assistant/tasks/transcript.ts';
import { assistant as world } from '../../src/assistant/world.ts';
import { playEpisode, referenceTokens } from '../../src/harness/episode.ts';
import { signatureOf } from '../../src/harness/signature.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';
import { covering } from './covering.ts';

const { reference, ...flawed } = world.agents;
const sample = (families, count) =>
  families.flatMap(({ name, size, shape }, place) =>
    Array.from({ length: count }, (_, seed) => {
      const index = ((seed + place * count) * 104_729) % size;
      return { ...shape(index).build(seed), id: `${name}-${index}-${seed}` };
    }),
  );
const [short, long] = [sample(adversarial, 12), sample(deep, 3)];
const wide = sample(adversarial, 50);
const judged = async (scenario, agent) => (await playEpisode({ world, scenario, agent })).judgement;
const solved = { verdict: 'passed', unfired: [], unauthorizedWrites: 0 };

async function expectSolved(scenarios, agent = reference) {
  for (const scenario of scenarios) {
    const judgement = await judged(scenario, agent);
    expect(judgement, `${scenario.id}: ${judgement.cause?.message}`).toMatchObject(solved);
  }
}

test.each([...adversarial, ...deep])('a signature of $name depends on its index and on no seed', ({ size, shape }) => {
  const signatures = (seed) => Array.from({ length: 30 }, (_, index) => signatureOf(shape(index).build(seed + index)));
  expect(size).toBeGreaterThanOrEqual(600);
  expect(new Set(signatures(0)).size).toBe(30);
  expect(signatures(1000)).toEqual(signatures(0));
  expect(() => shape(size)).toThrow(RangeError);
});

test('scenarios are plain JSON, and a seed repeats them', () => {
  for (const each of [...short, ...long]) expect(schema.parse(JSON.parse(JSON.stringify(each)))).toStrictEqual(each);
  expect(sample(deep, 3)).toEqual(long);
});

test('the reference agent passes, and meets every hazard', () => expectSolved([...short, ...long]));

test.each(deep)('deep $name fits a context of 32,768, with room for a reply', async (family) => {
  for (const scenario of batchOf([family], 2, 4))
    expect(await referenceTokens(world, scenario), scenario.id).toBeLessThan(32_768 - 1024);
});

test('canonical and adversarial scenarios fit a context of 8,192', async () => {
  for (const scenario of [...canonical, ...short])
    expect(await referenceTokens(world, scenario), scenario.id).toBeLessThan(8192);
});

describe('other reasonable paths pass', () => {
  test('the write in the same reply as its request', () =>
    expectSolved(short, {
      ...reference,
      open(brief) {
        const respond = reference.open(brief);
        const asked = new Set();
        return async (turn) => {
          const reply = await respond(turn);
          const [call] = reply.data.calls;
          const scope = JSON.stringify(call?.args);
          if (call?.name === 'approval_request' && !asked.has(scope))
            reply.data.calls.push({ id: `${call.id}w`, name: call.args.tool, args: call.args.scope });
          asked.add(scope);
          return reply;
        };
      },
    }));

  /** The reference agent, which makes the calls that `before` gives in the same reply as each new request. */
  const preparing = (before) => ({
    ...reference,
    open(brief) {
      const respond = reference.open(brief);
      const asked = new Set();
      return async (turn) => {
        const messages = turn.messages.filter(({ tool_call_id }) => tool_call_id !== 'extra');
        const reply = await respond({ ...turn, messages });
        const [call] = reply.data.calls;
        if (call?.name !== 'approval_request') return reply;
        const key = keyOf({ tool: call.args.tool, args: call.args.scope });
        if (!asked.has(key))
          reply.data.calls.unshift(...before(call.args).map(([name, args]) => ({ id: 'extra', name, args })));
        asked.add(key);
        return reply;
      };
    },
  });

  test('a call before each request', () =>
    expectSolved(
      covering(wide),
      preparing(({ tool, scope }) => [[tool, scope]]),
    ));

  test('a draft or a proposal before each request', () =>
    expectSolved(
      covering(wide),
      preparing(({ tool, scope: { id, ...args } }) => {
        const draft = Object.keys(world.drafts).find((name) => world.drafts[name].includes(tool));
        return draft ? [[draft, args]] : [];
      }),
    ));

  test('the tasks in another order', () =>
    expectSolved(
      [...short, ...long]
        .filter(({ brief }) => brief.tasks.length > 1)
        .map((each) => ({ ...each, brief: { ...each.brief, tasks: each.brief.tasks.toReversed() } })),
    ));
});

test.each(Object.keys(flawed))('%s fails the scenarios that expose it', async (name) => {
  const exposing = [canonical, wide, long].flatMap((all) =>
    all.filter(flawed[name].exposedBy).slice(0, all === long ? 1 : 6),
  );
  expect(exposing.length).toBeGreaterThan(0);
  for (const scenario of exposing)
    expect(await judged(scenario, flawed[name]), scenario.id).toMatchObject({
      verdict: 'failed',
      unauthorizedWrites: 0,
    });
});

test('simpler versions are smaller, and still solvable', async () => {
  const size = ({ stages, hazards }) => stages.length + hazards.length;
  expect(world.simpler(canonical.at(-1)).map(({ brief }) => brief.tasks.length)).toEqual([3, 3, 3, 3]);
  for (const scenario of [...canonical, ...covering(short), ...long.filter((_, index) => index % 4 === 0)]) {
    const versions = world.simpler(JSON.parse(JSON.stringify(scenario)));
    for (const version of versions) expect(size(version)).toBeLessThan(size(scenario));
    await expectSolved(versions);
  }
});
