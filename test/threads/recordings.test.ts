import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../events/errors.ts';
import { exportLines } from '../../events/export.ts';
import { readExport } from '../../events/read-export.ts';
import { recordingOf } from '../../events/recording.ts';
import { memoryStore } from '../../events/stores/memory-store.ts';
import { assistant } from '../../src/assistant/world.ts';
import { checkInParts, recordingOfPart } from '../../src/audit/parts.ts';
import { verify, verifyExport } from '../../src/audit/verify.ts';
import { asRecorded } from '../../src/cli/worlds.ts';
import { replay } from '../../src/harness/replay.ts';
import { driveRun } from '../../src/harness/run.ts';
import { startSuite, suiteOf } from '../../src/scenarios/suites/suite.ts';
import { scratchFolder } from '../events/locations.ts';
import { startedThreads } from './started.ts';

const worldOf = (name) => asRecorded(assistant, name);

async function record(world, options) {
  const store = memoryStore();
  const players = { world, agent: world.agents.reference };
  await driveRun(await startSuite(store, players, await suiteOf(world, ['canonical'], options), options), players);
  return { store, streams: await store.streams('') };
}

async function exportOf({ store, streams }, edit = (lines) => lines) {
  let text = '';
  for await (const lines of exportLines(store, streams)) text += lines;
  const file = join(scratchFolder(), 'run.jsonl');
  writeFileSync(file, edit(text.trimEnd().split('\n')).join('\n'));
  return file;
}

const recorded = await record(assistant, { repeat: 12 });

test('a sound store of several parts verifies and replays in a thread', async () => {
  const { store, streams } = recorded;
  const events = streams.reduce((sum, { version }) => sum + version, 0);
  const head = (await store.read(streams[40].stream, 0, 1))[0].hash;
  const verifying = await startedThreads({ jobs: 'verify', head });
  expect(await verify(() => recordingOf(store, streams), { head, threads: verifying })).toStrictEqual({
    ok: true,
    streams: 73,
    events,
    problems: [],
    moreProblems: 0,
  });
  const replaying = await startedThreads({ jobs: 'replay', variant: {} });
  expect(await replay(recordingOf(store, streams), worldOf, undefined, replaying)).toStrictEqual({
    episodes: 72,
    conversations: 0,
    events,
    divergences: [],
  });
  expect(Math.min(verifying.jobsDone, replaying.jobsDone)).toBeGreaterThanOrEqual(3);
});

test('damage gives the same findings in the same order with threads as without', async () => {
  const { stream, version } = recorded.streams[1];
  const file = await exportOf(recorded, (lines) => {
    const moved = lines.findLastIndex((line) => line.startsWith(`{"stream":"${stream}"`));
    const edited = lines.map((line, at) => (at % 400 === 399 ? line.replace(/"at":\d/, '"at":2') : line));
    return [...edited.toSpliced(moved, 1), lines[moved]];
  });
  const diverged = await replay(readExport(file), worldOf);
  const replaying = await startedThreads({ jobs: 'replay', variant: {} });
  expect(await replay(readExport(file), worldOf, undefined, replaying)).toStrictEqual(diverged);
  expect(diverged.divergences.length).toBeGreaterThan(3);

  writeFileSync(file, `${readFileSync(file, 'utf8')}\n{"torn`);
  const verified = await verifyExport(file);
  const verifying = await startedThreads({ jobs: 'verify' }, { count: 2 });
  expect(await verifyExport(file, undefined, verifying)).toStrictEqual(verified);
  expect(verified.problems[0].message).toContain('is torn');
  // The row that was moved is in another part than its stream, and its hash is still checked against that stream's.
  expect(verified.problems.slice(1).filter((problem) => problem.stream === stream)).toEqual([
    { stream, seq: version, message: 'it is out of order: it stands apart from the rest of its stream' },
  ]);
});

test('a recording of another world is the same usage error in a thread', async () => {
  const { store, streams } = await record({ ...assistant, name: 'other' }, {});
  const threads = await startedThreads({ jobs: 'replay', variant: {} });
  await expect(replay(recordingOf(store, streams), worldOf, undefined, threads)).rejects.toStrictEqual(
    new InputError(`This was recorded in the world "other", not "assistant". Give that world's module with --world.`),
  );
});

test('a long stream is checked as it is read, and the streams after it are not lost', async () => {
  const json = 'x'.repeat(100_000);
  let read = 0;
  async function* rows() {
    for (const [stream, length] of Object.entries({ short: 1, long: 1000, last: 2 }))
      for (let seq = 1; seq <= length; seq++, read++) yield [{ stream, seq, at: 0, type: 'any', json, hash: '' }];
  }
  let checked = 0;
  async function streamsIn(part) {
    const streams = new Set();
    for await (const batch of recordingOfPart(part).rows) {
      expect(read - checked).toBeLessThanOrEqual(21);
      checked += batch.length;
      for (const { stream } of batch) streams.add(stream);
    }
    return [...streams];
  }
  const parts = [];
  for await (const streams of checkInParts({ rows: rows() }, streamsIn)) parts.push(streams);
  expect([parts, checked]).toEqual([[['short', 'long'], ['last']], 1003]);
});
