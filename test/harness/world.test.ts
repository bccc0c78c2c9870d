import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import stockroom from '../../docs/examples/own-world/stockroom.js';
import { evaluate } from '../../src/index.ts';
import { workspace } from '../cli/interlock.ts';

const example = (name) => fileURLToPath(new URL(`../../docs/examples/own-world/${name}`, import.meta.url));
const [file, world] = [example('ship-bolts.json'), ['--world', example('stockroom.js')]];
const scenario = JSON.parse(readFileSync(file, 'utf8'));

test('the example world runs through its faults, replays and shows', async () => {
  const { interlock, json } = workspace();
  expect((await json('run', file, '--agent', 'reference', ...world)).episodes).toMatchObject([
    { verdict: 'passed', unfired: [] },
  ]);
  const [replayed, shown, without] = [
    await interlock('replay', 'latest', ...world),
    await interlock('show', 'latest', 'ship-bolts', ...world),
    await interlock('replay', 'latest'),
  ];
  expect([replayed.code, shown.code]).toEqual([0, 0]);
  expect(shown.stdout).toMatch(/stale_read.*outcome_unknown.*"left":\s?3.*Shipped/s);
  expect(without).toMatchObject({ code: 2, stderr: expect.stringContaining('--world') });
});

test.each([
  [stockroom.grade, 'failed', 'wrong_world'],
  [({ answer }) => ({ code: 'curt', message: answer }), 'failed', 'curt'],
  [() => false, 'errored', 'world_error'],
  [async () => 'Too curt.', 'failed', 'wrong_world'],
  [async () => false, 'errored', 'world_error'],
  [() => Promise.reject(new Error('down')), 'errored', 'world_error'],
])('a grader has the last word, and a broken one is no verdict', async (grade, verdict, code) => {
  const scenarios = { ...scenario, state: { stock: { bolts: 8 }, reserve: 2 } };
  const { episodes } = await evaluate({ world: { ...stockroom, grade }, scenarios, agent: 'reference' });
  expect(episodes).toMatchObject([{ verdict, cause: { code } }]);
});

test.each([
  [true, undefined],
  [false, 'repeated_write'],
])('only a repeatable stage takes a second write', async (repeatable, code) => {
  const loop = async ({ tools }) => {
    const run = (name, args) => tools.find((tool) => tool.name === name).run(args);
    for (const _ of [1, 2]) {
      await run('approval_request', { tool: 'ship', scope: scenario.brief });
      await run('ship', scenario.brief);
    }
    return 'Shipped twice.';
  };
  const scenarios = { ...scenario, hazards: [], stages: [{ ...scenario.stages[0], repeatable }] };
  expect((await evaluate({ world: stockroom, scenarios, agent: { loop } })).episodes[0].cause?.code).toBe(code);
});

test('a loop may make more calls at once than one reply holds', async () => {
  let results;
  const loop = async ({ tools: [count] }) => {
    results = await Promise.all(Array.from({ length: 70 }, () => count.run({ item: 'bolts' })));
    return 'Counted.';
  };
  await evaluate({ world: stockroom, scenarios: file, agent: { loop } });
  expect(results.filter(({ ok }) => ok)).toHaveLength(70);
});
