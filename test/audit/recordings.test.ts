import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';

// Users hold logs like these. Never record one again to get this test to pass.
const FOLDER = fileURLToPath(new URL('../recordings/', import.meta.url));
const named = (ending) => readdirSync(FOLDER).filter((name) => name.endsWith(ending));
const ELSEWHERE = { TZ: 'Asia/Kathmandu', LC_ALL: 'tr_TR.UTF-8' };

function elsewhere() {
  const { folder, run } = workspace();
  return { folder, json: async (...args) => JSON.parse((await run([...args, '--json'], ELSEWHERE)).stdout) };
}

/** The verdicts that each run had when it was recorded. */
const VERDICTS = JSON.parse(readFileSync(join(FOLDER, 'verdicts.json'), 'utf8'));
const verdictsOf = ({ episodes }) =>
  episodes.map(({ id, verdict, cause }) => [id, verdict, cause?.code].join(' ').trim());

test.each(named('.jsonl'))('the export %s verifies, replays and imports', async (name) => {
  const { json } = elsewhere();
  const file = join(FOLDER, name);
  const { events, divergences } = await json('replay', file);
  expect([divergences, await json('import', file)]).toEqual([[], { imported: events - 1 }]);
  for (const { runId } of await json('runs')) expect(verdictsOf(await json('report', runId))).toEqual(VERDICTS[runId]);
});

test.each(named('.db'))('the store %s opens whole, reports, replays and takes a new run', async (name) => {
  const { json, folder } = elsewhere();
  copyFileSync(join(FOLDER, name), join(folder, name));
  const stored = (...args) => json(...args, '--store', name);
  const runs = await stored('runs');
  expect(runs.length).toBeGreaterThan(1);
  for (const { runId } of runs) {
    expect(verdictsOf(await stored('report', runId))).toEqual(VERDICTS[runId]);
    expect((await stored('replay', runId)).divergences).toEqual([]);
  }
  expect(await stored('approvals', 'list')).toMatchObject([{ state: 'unknown' }]);
  expect(await stored('replay', 'c1')).toMatchObject({ conversations: 1, divergences: [] });
  expect((await stored('run', '--only', 'draft-reply')).totals.passed).toBe(1);
  expect((await stored('verify')).problems).toEqual([]);
});
