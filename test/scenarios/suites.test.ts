import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { groupBy } from '../../events/group.ts';
import { canonical } from '../../src/assistant/canonical.ts';
import { adversarial } from '../../src/assistant/families/families.ts';
import { assistant } from '../../src/assistant/world.ts';
import { freshBatch } from '../../src/scenarios/suites/batch.ts';
import { checkScenarios } from '../../src/scenarios/suites/check.ts';
import { workspace } from '../cli/interlock.ts';
import { scriptedServer } from '../cli/scripted-server.ts';

const signatures = ({ episodes }) => episodes.map(({ signature }) => signature);

test('each batch is fresh, six to a family, and its seed repeats it whatever the store holds', async () => {
  const { json } = workspace();
  const [first, second] = [await json('run', 'adversarial'), await json('run', 'adversarial')];
  expect([...groupBy(first.episodes, ({ family }) => family).values()].map(({ length }) => length)).toEqual([
    6, 6, 6, 6, 6,
  ]);
  expect(new Set([...signatures(first), ...signatures(second)]).size).toBe(60);
  expect(second).toMatchObject({ batch: { fresh: 30, dry: [] }, totals: { passed: 30 } });
  const again = await json('run', 'adversarial', '--seed', String(second.batch.seed));
  expect([again.batch.fresh, again.episodes.map(({ id }) => id)]).toEqual([0, second.episodes.map(({ id }) => id)]);
  expect((await json('replay', again.runId)).divergences).toEqual([]);
});

test('batches use every signature of a family before it is said to run dry', () => {
  const families = adversarial
    .slice(0, 2)
    .map((family, index) => ({ ...family, size: index === 0 ? 12 : family.size }));
  const history = [];
  const batches = Array.from({ length: 5 }, () => {
    const { scenarios, batch } = freshBatch(families, 6, history);
    history.push({ settings: { batch }, plan: scenarios.map((scenario) => ({ scenario })), results: new Map() });
    return [batch.fresh, batch.dry];
  });
  expect(batches).toEqual([...Array(4).fill([6, []]), [3, [families[0].name]]]);
});

test('a deep run keeps its adaptive cases out of the rate, and its panel the same', async () => {
  const { json } = workspace();
  const [first, second] = [
    await json('run', 'deep', '--count', '30'),
    await json('run', 'deep', '--count', '30', '--concurrency', '3'),
  ];
  expect([first.totals.episodes, first.statistics.judged, first.adaptive.totals.passed]).toEqual([15, 15, 15]);
  expect(signatures(second)).toEqual(signatures(first));
  expect(new Set([...signatures(first.adaptive), ...signatures(second.adaptive)]).size).toBe(30);
});

test('a deep run stops at its budget, and resumes', async () => {
  const { interlock, json } = workspace();
  expect(await interlock('run', 'deep', '--count', '14', '--budget', '1ms')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('time budget'),
  });
  const report = await json('run', '--resume', 'latest', '--budget', '1h');
  expect(report.totals.passed + report.adaptive.totals.passed).toBe(14);
});

test('what cannot fit the context is left out, and the run says beforehand what would fit it', async () => {
  const { stdout, stderr } = await workspace().interlock('run', 'deep', '--count', '40', '--context', '8192', '--json');
  const { batch, episodes, adaptive } = JSON.parse(stdout);
  expect(stderr).toMatch(/Left out and not scored.*tokens would fit/);
  expect(batch.leftOut.length + episodes.length).toBe(20);
  for (const { calls } of [...episodes, ...adaptive.episodes])
    expect(calls.at(-1).promptChars / 3).toBeLessThanOrEqual(8192);
});

test('compare and --min-pass set the exit code', async () => {
  const { interlock, json, folder } = workspace();
  const good = await json('run');
  writeFileSync(join(folder, 'good.json'), JSON.stringify(good));
  await interlock('export', 'latest', '--out', 'good.jsonl');
  const codes = [
    await interlock('run', '--agent', 'wrong-message', '--min-pass', '50%'),
    await interlock('compare', 'good.json', 'latest'),
    await interlock('run', '--agent', 'idle', '--min-pass', '0.5'),
    await interlock('compare', 'good.jsonl', 'latest'),
    await interlock('compare', 'latest', good.runId),
  ];
  expect(codes.map(({ code }) => code)).toEqual([0, 0, 1, 1, 0]);
});

test('shrink writes a smaller scenario that fails the same way and can still be solved', async () => {
  const { json, folder } = workspace();
  const { episodes } = await json('run', '--agent', 'sends-draft', '--only', 'multi-artifact');
  expect(await json('shrink', 'latest', 'multi-artifact', '--out', 'small.json')).toMatchObject({
    reproduced: true,
    calls: 0,
  });
  const { stages, state } = JSON.parse(readFileSync(join(folder, 'small.json'), 'utf8'));
  expect([stages.length, state.mail.length, state.calendar.length]).toEqual([2, 1, 0]);
  expect((await json('run', 'small.json', '--agent', 'sends-draft')).episodes[0].cause.code).toBe(
    episodes[0].cause.code,
  );
  expect((await json('run', 'small.json')).totals.passed).toBe(1);
});

test('shrink keeps to its budget of model calls', async () => {
  const { json } = workspace();
  const { url, requests } = await scriptedServer(() => ({ message: { content: 'No.' } }));
  await json('run', '--base-url', url, '--only', 'multi-artifact');
  expect(await json('shrink', 'latest', 'multi-artifact', '--out', 'small.json', '--calls', '3')).toMatchObject({
    calls: 3,
    outOfBudget: true,
  });
  expect(requests).toHaveLength(4);
});

test('check passes the built-in suites, and finds a scenario that is unsolvable or too lenient', async () => {
  const { json } = workspace();
  for (const suite of [['canonical'], ['adversarial', '--seed', '1'], ['deep', '--seed', '1', '--count', '14']]) {
    expect((await json('check', ...suite)).problems).toEqual([]);
  }
  const [first] = canonical;
  const unsolvable = { ...first, state: { ...first.state, mail: [] } };
  const lenient = { ...first, stages: first.stages.map((stage) => ({ ...stage, optional: true })) };
  expect((await checkScenarios(assistant, [unsolvable])).problems.map(({ agent }) => agent)).toContain('reference');
  expect((await checkScenarios(assistant, [lenient])).problems.map(({ agent }) => agent)).toContain('idle');
});
