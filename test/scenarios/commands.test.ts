import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { adversarial } from '../../src/assistant/families/families.ts';
import { assistant } from '../../src/assistant/world.ts';
import { loadScenarios } from '../../src/scenarios/files/load.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';
import { checkScenarios } from '../../src/scenarios/suites/check.ts';
import { workspace } from '../cli/interlock.ts';
import { load } from './files.ts';

test('init writes a starter that can be checked and charted, and never over a file', async () => {
  const { interlock, json, folder } = workspace();
  await interlock('init');
  const [, schema] = /\$schema=(.*)/.exec(readFileSync(join(folder, 'scenario.yaml'), 'utf8'));
  expect(JSON.parse(readFileSync(resolve(folder, schema), 'utf8')).title).toBe('Interlock scenario');
  expect(await json('check', 'scenario.yaml')).toMatchObject({ ok: true, solved: { answerKey: 1 }, untested: [] });
  expect(await json('run', 'scenario.yaml')).toMatchObject({ agent: { name: 'answer-key' }, totals: { passed: 1 } });
  expect((await interlock('chart', 'scenario.yaml')).stdout).toContain('approved-write calendar_create');
  expect(await interlock('run', 'scenario.yaml', '--agent', 'reference')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('works from a brief'),
  });
  writeFileSync(join(folder, 'mine.yaml'), 'mine');
  expect([(await interlock('init', 'mine.yaml')).code, readFileSync(join(folder, 'mine.yaml'), 'utf8')]).toEqual([
    2,
    'mine',
  ]);
});

test('init --from writes out a generated scenario by its id', async () => {
  const { interlock, folder } = workspace();
  const [scenario] = batchOf(adversarial, 4711, 1);
  await interlock('init', '--from', scenario.id);
  expect(await loadScenarios(assistant, [join(folder, `${scenario.id}.yaml`)])).toEqual([scenario]);
});

const manual = readFileSync(new URL('../../docs/scenarios.md', import.meta.url), 'utf8');
const examples = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);

test.each([0, 1])("the manual's example %i is proved", async (index) => {
  const checked = await checkScenarios(assistant, await load(examples[index]));
  expect(checked).toMatchObject({ ok: true, solved: { answerKey: 1 } });
});

test('in a fork, the answer key goes on from its own turns, and does not ask again for what was refused', async () => {
  const { json, folder } = workspace();
  writeFileSync(join(folder, 'no.yaml'), examples[1]);
  const { episodes } = await json('run', 'no.yaml');
  const [forked] = (await json('fork', 'latest', 'no', '--at', '12')).episodes;
  expect([forked.verdict, forked.calls.length]).toEqual(['passed', episodes[0].calls.length]);
});

test('a world that is no default export is refused with the remedy', async () => {
  const { interlock, folder } = workspace();
  writeFileSync(join(folder, 'world.mjs'), 'export const world = {};');
  expect(await interlock('check', '--world', 'world.mjs')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('export default defineWorld'),
  });
});
