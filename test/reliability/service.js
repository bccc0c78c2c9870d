import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { defineTool } from '../../dist/src/index.js';

/** A job is one approved write. Its number picks the tool. */
export const TOOLS = ['keyed', 'unkeyed', 'reconcilable'];
export const toolOf = (job) => TOOLS[job % TOOLS.length];

/** Every request takes effect, except that the keyed service ignores a key that it has seen. */
export function effectsOf(requests) {
  const seen = new Set();
  return requests.filter(({ tool, key }) => tool !== 'keyed' || (!seen.has(key) && seen.add(key)));
}

/** `witness` is a second connection to the store, through which each tool looks for its own intent. */
export function serviceTools({ requests, witness, stream, pass }) {
  const intents = [];
  let position = 0;

  /** Each request needs an intent of its own, so a retry cannot rely on the first attempt's. */
  async function intentOf(job, key) {
    for (const { seq, type, json } of await witness.read(stream, position, 1e9)) {
      if (type === 'write.started') intents.push({ seq, ...JSON.parse(json) });
      position = seq;
    }
    const stored = intents.filter((intent) => intent.key === key && intent.call.args.job === job);
    const sent = requests.all().filter((request) => request.key === key);
    return stored.length > sent.length ? stored.at(-1).seq : 0;
  }

  const reconcile = (_, { idempotencyKey }) => requests.all().find(({ key }) => key === idempotencyKey);

  return TOOLS.map((tool) =>
    defineTool({
      name: tool,
      input: z.object({ job: z.number() }),
      keyed: tool === 'keyed',
      reconcile: tool === 'reconcilable' ? reconcile : undefined,
      async run({ job }, { idempotencyKey: key }) {
        await pass('before effect');
        const intent = await intentOf(job, key);
        await sleep(1);
        requests.add({ tool, job, key, intent });
        await pass('during effect');
        await sleep(1);
        await pass('after effect');
        return { job };
      },
    }),
  );
}
