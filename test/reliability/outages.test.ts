import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../events/cluster.ts';
import { freshLocation, lacking, query, scratchFolder } from '../events/locations.ts';
import { startRelay } from '../events/relay.ts';
import { faultsOf } from './checks.js';
import { newTrial, numbers } from './trial.js';

const onLinux = test.runIf(process.platform === 'linux');

/** One process is about to store an intent, and one for each tool an outcome. `sent` counts that job's requests. */
const MOMENTS = [
  { to: 1, pauseAt: 'before write.started', sent: 0 },
  ...numbers(3).map((to) => ({ to, pauseAt: 'before write.succeeded', sent: 1 })),
];

function startOwn(location, plan, index) {
  const trial = newTrial(location, scratchFolder(), `c${index}`);
  const worker = trial.start(plan);
  onTestFinished(() => void worker.kill());
  return { ...plan, trial, worker };
}

/** Each process must be refused between `fail` and `mend`, and then finish with the handle that it has. */
async function expectOutage(location, { fail, mend, message }) {
  const all = MOMENTS.map((plan, index) => startOwn(location, plan, index));
  const pids = all.map(({ worker }) => worker.pid);
  for (const { worker } of all) expect(await worker.next()).toBe('paused');
  await fail(pids);
  for (const { worker } of all) worker.resume();
  for (const { worker, trial, to, sent } of all) {
    expect(await worker.next()).toMatch(message);
    expect(trial.requests.all().filter(({ job }) => job === to)).toHaveLength(sent);
  }
  await mend(pids);
  for (const { worker, trial, to } of all) {
    worker.resume();
    expect(await worker.next()).toBe('finished');
    expect(await faultsOf(trial, to + 1)).toEqual([]);
  }
}

/** A real ENOSPC, if a small tmpfs can be mounted. */
function smallDisk(folder) {
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'tmpfs', folder]).status !== 0) return;
  onTestFinished(() => void execFileSync('umount', ['--lazy', folder]));
  const filler = join(folder, 'filler');
  return {
    fail: () => expect(() => writeFileSync(filler, Buffer.alloc(2 ** 21))).toThrow('ENOSPC'),
    mend: () => rmSync(filler),
  };
}

function sizeLimit(path, context) {
  if (spawnSync('prlimit').status !== 0) lacking(context, 'prlimit, or the right to mount a tmpfs');
  const limit = (pids, bytes) => pids.map((pid) => execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]));
  return { fail: (pids) => limit(pids, statSync(`${path}-wal`).size), mend: (pids) => limit(pids, 'unlimited') };
}

onLinux('a full disk refuses the write, until there is room', async (context) => {
  const folder = scratchFolder();
  const path = join(folder, 'store.db');
  await expectOutage(path, { ...(smallDisk(folder) ?? sizeLimit(path, context)), message: /^StoreError: .*full/ });
});

test('a locked file refuses the write, until it is released', async (context) => {
  const path = await freshLocation('sqlite', context);
  let other;
  await expectOutage(path, {
    fail: () => (other = new Sqlite(path).exec('BEGIN IMMEDIATE')),
    mend: () => other.close(),
    message: /^StoreError: .*locked/,
  });
});

test('a file that is not a store is left as it is, and nothing runs', async (context) => {
  const trial = newTrial(await freshLocation('sqlite', context), scratchFolder());
  const letter = 'Dear Maya,\n'.repeat(999);
  writeFileSync(trial.location, letter);
  expect(await trial.start({ to: 2 }).ended).toMatch(/StoreError: .*not an Interlock store/);
  expect(trial.requests.all()).toEqual([]);
  expect(readFileSync(trial.location, 'utf8')).toBe(letter);
});

/** Two processes write without a break while `strike` is called `times` times, each after further effects. */
async function expectSurvival(location, times, strike) {
  const all = numbers(2).map((index) => startOwn(location, {}, index));
  const keepGoing = async (each) => {
    let said;
    for (each.lives = 1; (said = await each.worker.next()).startsWith('StoreError'); each.lives++) each.worker.resume();
    return said;
  };
  const ends = all.map(keepGoing);
  async function progress() {
    for (const { trial } of all) {
      const count = () => trial.answers.all().length;
      await expect.poll(count, { interval: 5, timeout: 30_000 }).toBeGreaterThan(count());
    }
  }
  for (const turn of numbers(times)) {
    await progress();
    await sleep(turn % 7);
    await strike();
  }
  await progress();
  for (const { worker } of all) worker.kill();
  expect(await Promise.all(ends)).toEqual(['killed', 'killed']);
  for (const { trial, lives } of all) {
    const to = trial.answers.all().at(-1).job + 1;
    expect(await trial.restart({ to, life: lives }).ended).toBe('finished');
    expect(await faultsOf(trial, to + 1)).toEqual([]);
  }
}

test('connections that drop during writes lose and repeat nothing', async (context) => {
  const relay = await startRelay(await freshLocation('postgres', context));
  await expectSurvival(relay.url, 12, relay.cut);
});

test.for(['write.started', 'write.succeeded'])('a lost reply to %s repeats nothing', async (containing, context) => {
  const relay = await startRelay(await freshLocation('postgres', context));
  const { trial, worker } = startOwn(relay.url, { to: 1, pauseAt: `before ${containing}` }, 0);
  expect(await worker.next()).toBe('paused');
  relay.next({ containing, lose: 'reply' });
  worker.resume();
  expect(await worker.next()).toBe('finished');
  expect(relay.faults()).toBe(1);
  expect(await faultsOf(trial, 2)).toEqual([]);
});

test('a server that crashes and restarts during writes loses and repeats nothing', async (context) => {
  const { url, crash, start } = await startCluster(context, '-c synchronous_commit=off -c wal_writer_delay=10s');
  await expectSurvival(url, 2, () => crash().then(start));
});

test('a server that rejects appends refuses the write, until it takes them again', async (context) => {
  const url = await freshLocation('postgres', context);
  await expectOutage(url, {
    fail: () => query(url, 'ALTER TABLE interlock_events ADD CONSTRAINT closed CHECK (false) NOT VALID'),
    mend: () => query(url, 'ALTER TABLE interlock_events DROP CONSTRAINT closed'),
    message: /^StoreError: /,
  });
});
