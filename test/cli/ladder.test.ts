import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assistant } from '../../src/assistant/world.ts';
import { ladderPlan } from '../../src/scenarios/suites/ladder.ts';
import { workspace } from './interlock.ts';
import { scriptedServer } from './scripted-server.ts';

const LOST = 'Level 2 of 5: it held "look up, then write". It lost level 3 (one hazard): ';

test('the level, and what broke next, show in the table, JUnit, the list of runs and a comparison', async () => {
  const { interlock, json, folder } = workspace();
  const top = await json('run', 'ladder');
  const lost = await interlock('run', 'ladder', '--agent', 'gives-up', '--junit', 'out.xml');
  expect([top.level, lost.code]).toEqual([5, 1]);
  expect(lost.stdout).toContain(LOST);
  const xml = readFileSync(join(folder, 'out.xml'), 'utf8');
  expect(xml).toContain('<property name="level" value="2"/>');
  expect(xml).toContain('name="level 3: one hazard"><failure type="lost"');

  const runs = await json('runs');
  const lower = runs.find(({ level }) => level === 2);
  expect((await interlock('runs')).stdout).toContain('level 2; lost level 3 (one hazard)');
  const compared = await interlock('compare', top.runId, lower.runId);
  expect([compared.code, compared.stdout]).toEqual([
    1,
    expect.stringContaining('holds level 2, and the first level 5'),
  ]);

  const enough = await interlock('report', lower.runId, '--min-level', '2', '--junit', 'out.xml');
  expect([enough.code, enough.stdout]).toEqual([0, expect.stringContaining(LOST)]);
  expect(readFileSync(join(folder, 'out.xml'), 'utf8')).toContain('failures="0" errors="0"');
  const regraded = await json('regrade', lower.runId);
  expect([regraded.status, regraded.levels]).toEqual(['completed', lower.levels]);
  expect((await interlock('verify')).code).toBe(0);
});

test("a server's errors leave the level undecided, with exit code 3, until a resume", async () => {
  const { interlock, json } = workspace();
  const { scenarios } = await ladderPlan(assistant);
  let isDown = true;
  const answer = ({ tools }) => {
    if (isDown) return { status: 400, body: { error: { message: 'The prompt exceeds the context size.' } } };
    return tools.length > 3 ? { message: { content: 'No.' } } : undefined;
  };
  const { url } = await scriptedServer(answer, scenarios);
  const { code, stdout } = await interlock('run', 'ladder', '--base-url', url);
  expect([code, stdout]).toEqual([3, expect.stringContaining('neither held nor lost level 1')]);
  isDown = false;
  const { level, levels } = await json('run', '--resume', 'latest');
  expect([level, levels[1].outcome]).toEqual([1, 'lost']);
});

test.each([
  [['run', '--min-level', '2'], '--min-level applies only to the ladder'],
  [['run', 'ladder', '--min-pass', '0.5'], '--min-pass does not apply to the ladder'],
])('%j is a usage error', async (args, message) => {
  const { code, stderr } = await workspace().interlock(...args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
