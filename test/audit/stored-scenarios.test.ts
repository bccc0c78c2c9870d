import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { exportLines } from '../../events/export.ts';
import { Log, readEvents } from '../../events/log.ts';
import { streamsOf } from '../../events/recording.ts';
import { memoryStore } from '../../events/stores/memory-store.ts';
import { SCENARIO_VERSION } from '../../events/upcast-scenario.ts';
import { assistant } from '../../src/assistant/world.ts';
import { verifyExport } from '../../src/audit/verify.ts';
import { evaluate } from '../../src/index.ts';
import { MAIN, workspace } from '../cli/interlock.ts';
import { scratchFolder } from '../events/locations.ts';

test('a repeated run takes under 11 KB an episode', async () => {
  const { json, folder } = workspace();
  const { totals } = await json('run', '--repeat', '50', '--store', 'log.db');
  expect(statSync(join(folder, 'log.db')).size / totals.episodes).toBeLessThan(11_000);
});

/** The export of three repeats in a world of 300 KB, whose text has characters of several bytes. */
async function largeRun() {
  const store = memoryStore();
  await evaluate({ scenarios: 'canonical', only: ['draft-reply'], agent: 'reference', store });
  const [, { data }] = await readEvents(store, (await store.streams('run/'))[0].stream);
  const [mail] = data.scenario.state.mail;
  const filler = {
    ...mail,
    id: 'filler',
    from: 'news@example.test',
    name: 'News',
    subject: '-',
    body: '日'.repeat(1e5),
  };
  const scenario = { ...data.scenario, state: { ...data.scenario.state, mail: [...data.scenario.state.mail, filler] } };
  const scenarios = [scenario, { ...scenario, id: 'second' }];
  const { runId } = await evaluate({ world: assistant, scenarios, agent: 'reference', repeat: 3, store });
  let text = '';
  for await (const lines of exportLines(store, await streamsOf(store, runId))) text += lines;
  return { store, runId, text };
}

test('a large world is stored once for each scenario, and every episode is read with it', async () => {
  const { store, runId, text } = await largeRun();
  expect(text.split('日'.repeat(1e5))).toHaveLength(3);
  const [, , planned] = await readEvents(store, `run/${runId}`);
  const [started] = await readEvents(store, `episode/${runId}/second.3`);
  expect(started.data.scenario).toEqual(planned.data.scenario);

  const file = join(scratchFolder(), 'run.jsonl');
  writeFileSync(file, `\ufeff${text.replaceAll('\n', '\r\n')}`);
  expect((await verifyExport(file)).problems).toEqual([]);
});

test.skipIf(process.platform === 'win32')('an export verifies through a pipe', async () => {
  const input = (await largeRun()).text;
  const script = 'cat | "$0" "$1" verify /dev/stdin';
  expect(spawnSync('sh', ['-c', script, process.execPath, MAIN], { input }).status).toBe(0);
});

test.each([
  ['was changed', (line) => line.replace('"maxRounds":30', '"maxRounds":31')],
  ['is missing', () => ''],
])('a scenario that %s in an export is damage to its episode', async (problem, damage) => {
  const { json, interlock, folder } = workspace();
  const { runId } = await json('run', '--only', 'draft-reply');
  await interlock('export', 'latest', '--out', 'run.jsonl');
  const lines = readFileSync(join(folder, 'run.jsonl'), 'utf8').split('\n');
  writeFileSync(join(folder, 'run.jsonl'), lines.with(2, damage(lines[2])).join('\n'));

  const message = `its scenario, event 2 of run/${runId}, ${problem}`;
  const expected = { stream: `episode/${runId}/draft-reply`, seq: 1, message };
  expect((await json('verify', 'run.jsonl')).problems.slice(1)).toEqual([expected]);
  expect((await json('replay', 'run.jsonl')).divergences.at(-1)).toMatchObject(expected);
  expect(await interlock('show', 'run.jsonl')).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('a scenario that was changed in a store stops show and fork', async () => {
  const { interlock, folder } = workspace();
  await interlock('run', '--only', 'draft-reply', '--store', 'log.db');
  const db = new Sqlite(join(folder, 'log.db'));
  db.exec(`DROP TRIGGER events_no_update; UPDATE events SET json = json || ' ' WHERE type = 'run.planned'`).close();
  for (const command of ['show', 'fork']) {
    const { stderr } = await interlock(command, 'latest', 'draft-reply', '--at', '3', '--store', 'log.db');
    expect(stderr).toMatch(/its scenario, event 2 of .*, was changed/);
  }
});

test('a scenario of a later version is refused as newer', async () => {
  const store = memoryStore();
  const { runId } = await evaluate({ scenarios: 'canonical', only: ['draft-reply'], agent: 'reference', store });
  const [started, planned] = await readEvents(store, `run/${runId}`);
  const later = { ...planned, data: { ...planned.data, scenarioVersion: SCENARIO_VERSION + 1 } };
  await new Log(store, 'run/later').append([started, later]);
  await expect(readEvents(store, 'run/later')).rejects.toThrow(/newer Interlock/);
});

test('telemetry is read back as it was written, with or without its optional fields', async () => {
  const store = memoryStore();
  const report = await evaluate({ scenarios: 'canonical', only: ['draft-reply'], agent: 'reference', store });
  const replies = [{}, { attempts: 2 }, { notes: ['reasoned_while_off'] }].map((optional) => ({
    at: 0,
    type: 'model.replied',
    data: { content: '', calls: [], telemetry: { ...report.episodes[0].calls[0], ...optional } },
  }));
  await new Log(store, 'replies').append(replies);
  expect((await readEvents(store, 'replies')).map(({ data }) => data)).toEqual(replies.map(({ data }) => data));
});
