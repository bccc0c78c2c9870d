// Pays as fast as its rules let it, until it has been refused often enough: node limit-worker.js STORE JOURNAL NAME.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { openStore } from '../../dist/events/stores/open-store.js';
import { NotAppliedError, openGuard } from '../../dist/src/index.js';

const [location, journal, name] = process.argv.slice(2);

async function run(args) {
  if (args.n % 7 === 3) throw new NotAppliedError('The service said no.');
  await sleep(args.n % 3);
  appendFileSync(journal, `${JSON.stringify(args)}\n`);
  await sleep(args.n % 2);
  if (args.n % 11 === 5) throw new Error('The reply was lost.');
}
const input = z.object({ tool: z.string(), name: z.string(), n: z.number(), amount: z.number() });
const tools = [
  { name: 'send', input, run },
  { name: 'pay', input, run },
  { name: 'note', input, approval: false, run },
];
const store = await openStore(location);
const guard = await openGuard({ store, conversation: 'c', tools });
const toolbox = guard.toolbox({ waitMs: 0 });

/** A bare call, a call on call, and a request with its call. */
const WAYS = [
  (args) => guard.agent.call(args.tool, args),
  (args) => toolbox.call(args.tool, args),
  (args) => guard.agent.requestApproval(args.tool, args).then(() => guard.agent.call(args.tool, args)),
];

process.send('ready');
await new Promise((resolve) => process.once('message', resolve));
for (let n = 0, refusedInARow = 0; refusedInARow < 9; n++) {
  const args = { tool: tools[n % 3].name, name, n, amount: 0.1 };
  const { ok, code } = await WAYS[Math.floor(n / 3) % 3](args);
  const ran = ok || code === 'tool_failed' || code === 'outcome_unknown';
  refusedInARow = ran ? 0 : refusedInARow + 1;
  if (ran) process.send('wrote');
}
await store.close();
process.disconnect();
