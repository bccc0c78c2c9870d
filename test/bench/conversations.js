// What a large store costs the person who approves, as ratios to a small one. It prints JSON.
//   node test/bench/conversations.js [--postgres URL] [--conversations 10000] [--writes 100000] [--folder KEEP]
// A size of 0 skips its part. With --folder, the long conversations are kept for the next run.
// Run "npm run build" first. It reads processor time and peak memory from /proc, so it needs Linux.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import pg from 'pg';
import { z } from 'zod';
import { openStore } from '../../dist/events/stores/open-store.js';
import { openGuard } from '../../dist/src/index.js';

const text = (value) => ({ type: 'string', ...(value && { default: value }) });
const { values: options } = parseArgs({
  options: { postgres: text(), folder: text(), conversations: text('10000'), writes: text('100000'), turns: text('5') },
});
const [FEW_CONVERSATIONS, FEW_WRITES, OPEN_REQUESTS, IDLE_SECONDS] = [10, 100, 3, 3];
const main = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'interlock-bench-'));
const schemas = [];
const by = { by: 'bench' };

const input = z.object({ to: z.string(), body: z.string() });
const tools = [{ name: 'send', input, writes: () => ({ resource: 'mail' }), run: () => 'sent' }];
const mailTo = (nth) => ({ to: `person${nth}@example.test`, body: `Note ${nth}` });
const ask = async ({ agent }, nth) => (await agent.requestApproval('send', mailTo(nth))).approval.id;

async function write(guard, nth) {
  await guard.approver.grant(await ask(guard, nth), by);
  assert((await guard.agent.call('send', mailTo(nth))).ok);
}

async function using(location, use) {
  const store = await openStore(location);
  return use(store).finally(() => store.close());
}

async function sql(statement) {
  const client = new pg.Client(options.postgres);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

async function newLocation(name) {
  if (!options.postgres) return join(scratch, `${name}.db`);
  const schema = `bench_${name}_${process.pid}`;
  schemas.push(schema);
  await sql(`CREATE SCHEMA ${schema}`);
  const url = new URL(options.postgres);
  url.searchParams.set('options', `-csearch_path=${schema}`);
  return url.href;
}

/** A third each end in a write, in a rejection, and in a request that nobody answered a day ago. */
async function storeOfConversations(count) {
  const location = await newLocation(`of_${count}`);
  await using(location, async (store) => {
    const ends = [write, async (guard, nth) => guard.approver.reject(await ask(guard, nth), by), ask];
    const now = () => Date.now() - 86_400_000;
    for (let nth = OPEN_REQUESTS; nth < count; nth++)
      await ends[nth % ends.length](await openGuard({ store, conversation: `c${nth}`, tools, now }), nth);
    for (let nth = 0; nth < OPEN_REQUESTS; nth++)
      await ask(await openGuard({ store, conversation: `c${nth}`, tools, approvalTtlMs: 86_400_000 }), nth);
  });
  return location;
}

async function storeOfWrites(count) {
  const location = options.folder ? join(options.folder, `writes-${count}.db`) : await newLocation(`writes_${count}`);
  if (existsSync(location)) return location;
  await using(location, async (store) => {
    const guard = await openGuard({ store, conversation: 'work', tools });
    for (let nth = 0; nth < count; nth++) await write(guard, nth);
  });
  return location;
}

async function ms(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const command = (location, ...words) =>
  execFileSync(process.execPath, [main, ...words, '--store', location], { stdio: 'pipe' });
const peakMegabytes = (pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
const processorMs = (pid) => readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0] / 1e6;

/** Starts a command that stays, and hands over the first thing that it prints. */
async function running(location, words, use) {
  const child = spawn(process.execPath, [main, ...words, '--store', location], { stdio: ['pipe', 'pipe', 'inherit'] });
  try {
    return await use(String((await once(child.stdout, 'data'))[0]), child.pid);
  } finally {
    child.kill();
    await once(child, 'close');
  }
}

/** `get` asks the viewer for one of the documents that its page asks for. */
const viewing = (location, words, use) =>
  running(location, ['view', ...words, '--json'], (printed, pid) => {
    async function get(name, fields) {
      const address = JSON.parse(printed).url.replace('/?', `/api/${name}?${new URLSearchParams(fields)}&`);
      const response = await fetch(address);
      assert(response.ok, `${name} gave ${response.status}`);
      return response.status === 204 ? undefined : response.json();
    }
    return use(get, pid);
  });

/** The large and the small store take turns. `measure` gives some named figures, and each gets the ratio of its medians. */
async function compared([large, small], measure, turns = Number(options.turns)) {
  const [onLarge, onSmall] = [[], []];
  for (let turn = 0; turn < turns; turn++) {
    onLarge.push(await measure(large));
    onSmall.push(await measure(small));
  }
  const median = (all, name) => all.map((figures) => figures[name]).sort((a, b) => a - b)[turns >> 1];
  const rounded = (value) => Number(value.toPrecision(3));
  const figureOf = (name) => {
    const [big, little] = [median(onLarge, name), median(onSmall, name)];
    return { ratio: rounded(big / little), large: rounded(big), small: rounded(little) };
  };
  return Object.fromEntries(Object.keys(onLarge[0]).map((name) => [name, figureOf(name)]));
}

async function commands(location) {
  const list = () => assert.equal(JSON.parse(command(location, 'approvals', 'list', '--json')).length, OPEN_REQUESTS);
  const listMs = await ms(list);
  return using(location, async (store) => {
    let guard;
    const openGuardMs = await ms(async () => {
      guard = await openGuard({ store, conversation: 'c0', tools });
    });
    const id = await ask(guard, 'granted');
    const grantMs = await ms(() => command(location, 'approvals', 'grant', id));
    await guard.approver.revoke(id, by);
    const grantEndedMs = await ms(() => assert.throws(() => command(location, 'approvals', 'grant', id), /revoked/));
    const rulesShowMs = await ms(() => command(location, 'rules', 'show'));
    return { listMs, grantMs, grantEndedMs, rulesShowMs, openGuardMs };
  });
}

/** The inbox is timed from the start of the command. An idle page asks for two documents each second. */
async function inbox(location) {
  const began = performance.now();
  return viewing(location, ['--live'], async (get) => {
    await get('index');
    assert.equal((await get('inbox')).rows.filter(({ pending }) => pending).length, OPEN_REQUESTS);
    const inboxMs = performance.now() - began;
    const { seq } = await get('inbox');
    const twentyIdleLooksMs = await ms(async () => {
      for (let look = 0; look < 20; look++) await get('index').then(() => get('inbox', { after: seq }));
    });
    return { inboxMs, twentyIdleLooksMs, activityMs: await ms(() => get('activity')) };
  });
}

/** It waits at the question for the first request, and looks at the store three times a second. */
const idleWatch = (location) =>
  running(location, ['approvals', 'watch'], async (_, pid) => {
    await sleep(2000);
    const before = processorMs(pid);
    await sleep(IDLE_SECONDS * 1000);
    return { idleWatchProcessorMsPerSecond: (processorMs(pid) - before) / IDLE_SECONDS };
  });

async function manyConversations(count) {
  const stores = [await storeOfConversations(count), await storeOfConversations(FEW_CONVERSATIONS)];
  // The first look records the end of each request that has expired since the last one.
  const firstList = async (location) => ({ firstListMs: await ms(() => command(location, 'approvals', 'list')) });
  return {
    ...(await compared(stores, firstList, 1)),
    ...(await compared(stores, commands)),
    ...(await compared(stores, inbox)),
    ...(await compared(stores, idleWatch, 3)),
  };
}

/** Times the documents that the page asks for, and not its drawing of them. */
const viewer = (location) =>
  viewing(location, ['work'], async (get, pid) => {
    let length;
    const openMs = await ms(async () => {
      await get('index');
      ({ length } = await get('episode', { conversation: 'work' }));
    });
    const openMegabytes = peakMegabytes(pid);
    const page = Math.ceil(length / 2 / 500);
    const middleMs = await ms(async () => {
      while ((await get('episode', { conversation: 'work', page })).reached !== undefined);
    });
    return { openMs, openMegabytes, middleMs, middleMegabytes: peakMegabytes(pid) };
  });

const activity = (location) =>
  viewing(location, ['--live'], async (get, pid) => {
    await get('inbox');
    const activityMs = await ms(async () => {
      while ((await get('activity')).isPartial);
    });
    return { activityMs, activityMegabytes: peakMegabytes(pid) };
  });

async function longConversation(count) {
  const stores = [await storeOfWrites(count), await storeOfWrites(FEW_WRITES)];
  return { ...(await compared(stores, viewer)), ...(await compared(stores, activity)) };
}

try {
  const [conversations, writes] = [Number(options.conversations), Number(options.writes)];
  const figures = {
    store: options.postgres ? 'postgres' : 'sqlite',
    ...(conversations > 0 && { [`${conversations} conversations`]: await manyConversations(conversations) }),
    ...(writes > 0 && { [`${writes} writes`]: await longConversation(writes) }),
    loadAverage: Number(loadavg()[0].toFixed(1)),
  };
  console.log(JSON.stringify(figures, null, 2));
} finally {
  for (const schema of schemas) await sql(`DROP SCHEMA ${schema} CASCADE`);
  rmSync(scratch, { recursive: true });
}
