// One measurement in a process of its own: node measure.js NAME [ARGUMENT]. Prints JSON.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { approvedWrite, longHorizon } from './peers/workload.js';

const folder = mkdtempSync(join(tmpdir(), 'interlock-bench-'));
const file = join(folder, 'state.db');
const adapter = (name) => import(name === 'guard' ? './guard.js' : `./peers/${name}.js`);
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

async function ms(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

async function medianOf(count, measure) {
  const values = [];
  while (values.length < count) values.push(await measure());
  return median(values);
}

/** Makes `count` more turns in a conversation: reads, or distinct approved writes. */
async function conversation(kind, name) {
  const [{ openGuard, sqliteStore }, { tools }] = [await import('../../dist/src/index.js'), await adapter('guard')];
  const store = await sqliteStore(file);
  const { agent, approver } = await openGuard({ store, conversation: name, tools });
  let made = 0;
  async function turns(count) {
    for (const end = made + count; made < end; made++) {
      const { name, args } = kind === 'reads' ? approvedWrite(made % 3) : approvedWrite(3);
      const own = kind === 'reads' ? args : { ...args, title: `Review ${made}` };
      if (kind === 'writes')
        await approver.grant((await agent.requestApproval(name, own)).approval.id, { by: 'bench' });
      assert((await agent.call(name, own)).ok);
    }
  }
  return { turns, close: () => store.close() };
}

const MEASURES = {
  /** The cost of a turn in a conversation of 10,000, over its cost in one of 100. */
  async growth(kind) {
    if (kind === 'evaluate') {
      const { play } = await import('./evaluate.js');
      await play(100, 100);
      return {
        ratio: await medianOf(3, async () => (await ms(() => play(1, 10_000))) / (await ms(() => play(100, 100)))),
      };
    }
    // Long and short take turns, so that a disk's moods fall on both.
    const long = await conversation(kind, 'long');
    const spent = { long: 0, short: 0 };
    for (let nth = 0; nth < 100; nth++) {
      const took = await ms(() => long.turns(100));
      if (nth < 80) continue;
      const short = await conversation(kind, `short-${nth}`);
      spent.long += took;
      spent.short += await ms(() => short.turns(100));
      await short.close();
    }
    await long.close();
    return { ratio: spent.long / spent.short };
  },

  /** Opening the file and one conversation of 1,000 turns in it. */
  async reopen(kind) {
    const { create } = await adapter(kind === 'langgraph' ? kind : 'guard');
    const first = kind === 'langgraph' ? create(longHorizon(1000), file) : await conversation(kind, 't0');
    await (kind === 'langgraph' ? first.start() : first.turns(1000));
    await first.close();
    const once = async () => {
      let runtime;
      const took = await ms(async () => {
        runtime = await create(approvedWrite, file);
        await runtime.reopen('t0');
      });
      await runtime.close();
      return took;
    };
    return { ms: await medianOf(15, once) };
  },
};

const [name, argument] = process.argv.slice(2);
console.log(JSON.stringify(await MEASURES[name](argument)));
rmSync(folder, { recursive: true });
