import { z } from 'zod';
import { DEFAULTS, guardOver } from '../../src/guard/guard.ts';
import { openLedger } from '../../src/guard/ledger.ts';
import { byName } from '../../src/guard/offered-tools.ts';

export const STREAM = 'conversation/c';
export const dana = { by: 'dana' };

/** A guard with an approved write, a free write and a read. `world` holds the time, and what a tool throws next. */
export async function open(store, options = {}, world = { at: 0 }) {
  const input = z.object({ n: z.number() });
  const target = ({ n }) => ({ resource: 'mail', range: [n, n + 1] });
  const run = ({ n }, { idempotencyKey }) => (world.error ? Promise.reject(world.error) : { n, idempotencyKey });
  const tools = byName([
    { name: 'send', input, writes: target, keyed: true, run },
    { name: 'draft', input, writes: target, approval: false, run },
    { name: 'read', input, reads: target, run },
  ]);
  const ledger = await openLedger(store, STREAM, () => world.at, options);
  const guard = guardOver(ledger, tools, DEFAULTS);
  const call = (n) => guard.agent.call('send', { n });
  const ask = async (n) => (await guard.agent.requestApproval('send', { n })).approval.id;
  async function send(from, to = from + 1) {
    for (let n = from; n < to; n++) {
      await guard.approver.grant(await ask(n), dana);
      const result = await call(n);
      if (!result.ok) throw new Error(result.message);
    }
  }
  return { ...guard, ledger, call, ask, send };
}

/** Counts the events and entries that are read, and how often the log is read from its start. */
export function counted(inner) {
  const store = {
    ...inner,
    rows: 0,
    fromStart: 0,
    async read(stream, after, limit) {
      const rows = await inner.read(stream, after, limit);
      store.rows += rows.length;
      if (after === 0 && rows.length > 1) store.fromStart++;
      return rows;
    },
    loadCheckpoint(stream, key) {
      store.rows++;
      return inner.loadCheckpoint(stream, key);
    },
  };
  return store;
}
