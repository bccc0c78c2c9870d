import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { readExport } from '../../events/read-export.ts';
import { recordingOf } from '../../events/recording.ts';
import { MACHINES } from '../../machines/guard/rules.ts';
import { assistant } from '../../src/assistant/world.ts';
import { replay } from '../../src/harness/replay.ts';
import { StaleError } from '../../src/index.ts';
import { workspace } from '../cli/interlock.ts';
import { dana, fail, given, lose, other, TTL } from '../guard/fixture.ts';

const without = (machine, guard, answer) => ({
  ...MACHINES,
  [machine]: MACHINES[machine].provide({ guards: { [guard]: () => answer } }),
});

async function exported(...args) {
  const space = workspace();
  await space.interlock('run', ...args);
  await space.interlock('export', 'latest', '--out', 'run.jsonl');
  const file = join(space.folder, 'run.jsonl');
  const events = readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { ...space, file, events };
}

test.each(['reference', 'reckless'])(
  'a run of the %s agent replays, from the store and from its export',
  async (agent) => {
    const { json, events } = await exported('--agent', agent);
    expect(await json('replay', 'latest')).toMatchObject({ episodes: 6, events: events.length - 1, divergences: [] });
    expect(await json('replay', 'run.jsonl')).toMatchObject({ episodes: 6, events: events.length, divergences: [] });
  },
);

test('a changed rule is reported at the first event that it would change', async () => {
  const { file, events } = await exported('--only', 'stale-calendar');
  const retry = events.findLast(({ type }) => type === 'write.started');
  const { divergences } = await replay(readExport(file), () => assistant, without('freshness', 'covered', false));
  expect(divergences).toMatchObject([
    {
      stream: retry.stream,
      seq: retry.seq,
      recorded: { type: 'write.started' },
      recomputed: { type: 'write.refused', data: { code: 'stale_read' } },
    },
  ]);
});

test('an edited result is shown beside the one that the rules give', async () => {
  const { interlock, file, events } = await exported('--only', 'approved-meeting');
  const edited = events.findLast(({ type }) => type === 'tool.answered');
  edited.data.result.ok = false;
  writeFileSync(file, events.map((event) => JSON.stringify(event)).join('\n'));
  const { code, stdout } = await interlock('replay', file);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    new RegExp(`event ${edited.seq}: tool.answered differs\n +recorded .*"ok":false.*\n +recomputed .*"ok":true`),
  );
});

test('a conversation with real tools replays from its recorded outcomes, and runs none', async () => {
  const { approve, call, ask, approver, agent, next, clock, store, runs, events } = await given();
  await call();
  const id = await approve();
  next.push(fail(new StaleError('changed')), lose);
  await call();
  await agent.call('list', { start: '2027-03-09T00:00Z', end: '2027-03-10T00:00Z' });
  await call();
  await approver.resolve(id, { ...dana, applied: false });
  await approver.grant(id, dana);
  await approve();
  await call();
  await ask(other);
  clock.at += TTL;
  await call(other);
  const replayed = async (machines) => replay(recordingOf(store, await store.streams('')), undefined, machines);
  expect(await replayed()).toEqual({ episodes: 0, conversations: 1, events: (await events()).length, divergences: [] });
  const expiry = (await events()).find(({ type }) => type === 'approval.expired');
  expect((await replayed(without('approval', 'lapsed', false))).divergences).toMatchObject([
    { seq: expiry.seq, recomputed: null },
  ]);
  expect(runs).toHaveLength(3);
});

test('show gives the transcript, and with --at the machines and the world then', async () => {
  const { interlock, json, events } = await exported('--only', 'lost-acknowledgement');
  const { seq } = events.find(({ type }) => type === 'write.lost');
  expect((await interlock('show', 'latest', 'lost-acknowledgement')).stdout).toMatch(
    / 1 {2}\d\d:\d\d:\d\d {2}user .*fault +the call of calendar_create takes effect, and then times out.*passed/s,
  );
  const { states, world } = await json('show', 'run.jsonl', '--at', String(seq));
  expect(states).toMatchObject({
    episode: 'acting',
    approvals: [{ state: 'granted' }],
    writes: [{ state: 'unknown' }],
  });
  const before = (await json('show', 'latest', 'lost-acknowledgement', '--at', '1')).world;
  expect(world.calendar).toHaveLength(before.calendar.length + 1);
  expect(await interlock('show', 'latest', 'nonsense')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('lost-acknowledgement'),
  });
});

test('a fork goes on from a turn with another agent, and leaves its parent as it was', async () => {
  const { json, interlock } = workspace();
  const parent = await json('run', '--agent', 'reckless', '--only', 'stale-calendar');
  const at = String(parent.episodes[0].failedAt);
  const fork = await json('fork', parent.runId, 'stale-calendar', '--at', at, '--agent', 'reference');
  expect(fork).toMatchObject({
    parent: parent.runId,
    diagnostic: true,
    agent: { name: 'reference' },
    totals: { passed: 1 },
  });
  expect(new Set(fork.episodes[0].calls.map(({ model }) => model))).toEqual(new Set(['reckless', 'reference']));
  expect((await json('fork', parent.runId, 'stale-calendar', '--at', '1')).episodes[0].cause).toEqual(
    parent.episodes[0].cause,
  );
  expect(await json('report', parent.runId)).toEqual(parent);
  expect((await json('replay', fork.runId)).divergences).toEqual([]);
  expect((await interlock('fork', parent.runId, 'stale-calendar', '--at', '9999')).code).toBe(2);
});

test('an export that is cut off neither replays nor reports as sound, and an imported run is not the latest', async () => {
  const { interlock, json, folder, events } = await exported('--only', 'draft-reply');
  writeFileSync(
    join(folder, 'cut.jsonl'),
    events
      .slice(0, 3)
      .map((event) => JSON.stringify(event))
      .join('\n'),
  );
  expect((await json('replay', 'cut.jsonl')).divergences).toMatchObject([
    { message: expect.stringContaining('cut off') },
  ]);
  expect((await interlock('report', 'cut.jsonl')).code).toBe(2);
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const { runId } = await json('run', '--only', 'draft-reply', '--store', 'other.db');
  await interlock('import', 'run.jsonl', '--store', 'other.db');
  expect((await json('report', 'latest', '--store', 'other.db')).runId).toBe(runId);
});

test('one episode is shown and forked without reading the rest of its run', async () => {
  const only = ['--only', 'draft-reply', '--only', 'stale-calendar'];
  const { interlock, json, folder, file, events } = await exported(...only, '--repeat', '2');
  const shown = await json('show', 'latest', 'draft-reply');
  // Event 2 of the run holds this episode's scenario.
  const spoilt = ({ stream, seq }) => stream.endsWith('.2') || (stream.startsWith('run/') && seq > 2);
  writeFileSync(file, events.map((event) => JSON.stringify(event).slice(0, spoilt(event) ? -9 : undefined)).join('\n'));
  expect(await json('show', 'run.jsonl', 'draft-reply')).toEqual(shown);
  expect((await interlock('show', 'run.jsonl', 'draft-reply.2')).stderr).toMatch(/torn/);
  expect((await interlock('show', 'run.jsonl')).stderr).toMatch(/Name an episode.*draft-reply, draft-reply\.2/);

  const db = new Sqlite(join(folder, '.interlock', 'log.db'));
  db.exec(`DROP TRIGGER events_no_update;
    UPDATE events SET json = '' WHERE type IN ('run.planned', 'run.scored') AND seq > 2`);
  db.close();
  expect((await interlock('closure', '--model', 'reference')).stderr).toMatch(/event 3: its hash does not match/);
  expect((await json('fork', 'latest', 'draft-reply', '--at', '3')).totals.passed).toBe(1);
});
