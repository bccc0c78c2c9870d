import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { isPostgres, openStore } from '../../events/stores/open-store.ts';
import { addresses, openApprover, openGuard } from '../../src/index.ts';
import { erase, erasuresHead } from '../../src/upkeep/erase/erase.ts';
import { planErasure } from '../../src/upkeep/erase/plan.ts';
import { WantedText } from '../../src/upkeep/erase/wanted-text.ts';
import { query } from '../events/locations.ts';
import { dana } from '../guard/fixture.ts';

/** All that a store holds, in lower case: the bytes of its files, or every row of its tables and of their statistics. */
export async function contentsOf(location) {
  if (!isPostgres(location)) {
    const files = readdirSync(dirname(location)).filter((name) => name.startsWith(basename(location)));
    return files.map((name) => readFileSync(join(dirname(location), name), 'utf8').toLowerCase()).join('\n');
  }
  const tables = await query(location, 'SELECT tablename FROM pg_tables WHERE schemaname = current_schema()');
  const sources = [...tables.map(({ tablename }) => tablename), 'pg_stats t WHERE schemaname = current_schema() --'];
  const rows = await Promise.all(sources.map((source) => query(location, `SELECT t::text FROM ${source} t`)));
  return JSON.stringify(rows).toLowerCase();
}

export async function using(location, use) {
  const store = await openStore(location);
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}

/** Erases as the command does, in this process and at the time `now`. */
export async function eraseIn(location, { matching, ...rest }) {
  const given = await using(location, async (store) => {
    const recorded = await erasuresHead(store);
    const selection = { ...rest, text: matching && new WantedText(matching, recorded.seq + 1) };
    return [selection, await planErasure(store, selection), recorded];
  });
  return erase(location, ...given);
}

/** A guard with a tool that sends, on a store that stays open until `close`. `next` scripts the coming runs. */
export async function mailer(location, { conversation = 'c', now } = {}) {
  const store = await openStore(location);
  onTestFinished(() => store.close());
  const [sent, next] = [[], []];
  const send = {
    name: 'send',
    input: z.object({ to: addresses(), body: z.string() }),
    writes: ({ to }) => ({ resource: `mailbox/${to}` }),
    preview: ({ to, body }) => ({ title: `To ${to}`, before: null, after: body }),
    run(args, { idempotencyKey }) {
      sent.push({ ...args, key: idempotencyKey });
      return next.length > 0 ? next.shift()() : `sent: ${args.body}`;
    },
  };
  const guard = await openGuard({ store, conversation, tools: [send], now });
  const ask = async (mail) => (await guard.agent.requestApproval('send', mail)).approval.id;
  const call = async (mail) => (await guard.agent.call('send', mail)).code ?? 'ok';
  return {
    ...{ ...guard, store, sent, next, ask, call, everywhere: await openApprover({ store, now }) },
    onCall: async (mail) => (await guard.toolbox({ waitMs: 0 }).call('send', mail)).code ?? 'ok',
    async send(mail) {
      await guard.approver.grant(await ask(mail), dana);
      return call(mail);
    },
    close: () => store.close(),
  };
}

export const mailTo = (to, body = 'Hello') => ({ to, body });
