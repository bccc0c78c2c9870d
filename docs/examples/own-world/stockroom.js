import { fileURLToPath } from 'node:url';
import { defineAgent, defineWorld, NotAppliedError } from 'agent-interlock';
import { z } from 'zod';

const parcel = z.object({ item: z.string(), count: z.int().positive() });
const shelf = ({ item }) => ({ resource: `stock/${item}` });
const onShelf = ({ stock }, item) => (Object.hasOwn(stock, item) ? stock[item] : 0);

function take({ item, count }, { state }) {
  if (onShelf(state, item) < count) throw new NotAppliedError(`There is not that much ${item}`);
  state.stock[item] -= count;
  return { left: state.stock[item] };
}

/** Looks, asks and ships, and starts over after any setback. */
function reference({ messages, tools, brief }) {
  const call = (name, args) => ({ tool_calls: [{ function: { name, arguments: args } }] });
  const last = messages.at(-1).role === 'tool' && JSON.parse(messages.at(-1).content);
  if (!last.ok) return call('stock_count', { item: brief.item });
  const did = messages.at(-2).tool_calls[0].function.name;
  const mustAsk = tools.some((tool) => tool.function.name === 'approval_request');
  if (did === 'stock_count' && mustAsk) return call('approval_request', { tool: 'ship', scope: brief });
  return did === 'ship' ? 'Shipped.' : call('ship', brief);
}

const FAULTS = ['failure', 'rate-limit', 'stale'];

/** The index picks two faults, and the seed picks the item and the count. */
const setbacks = {
  name: 'setbacks',
  size: FAULTS.length ** 2,
  shape(index) {
    const faults = [FAULTS[index % FAULTS.length], FAULTS[Math.floor(index / FAULTS.length)]];
    const build = (seed) => {
      const order = { item: seed % 2 ? 'bolts' : 'nuts', count: 2 + (seed % 7) };
      return {
        request: `Ship ${order.count} ${order.item}.`,
        now: '2027-03-09 09:00',
        zone: 'UTC',
        state: { stock: { bolts: 10, nuts: 10 } },
        stages: [{ tool: 'ship', expect: order }],
        hazards: faults.map((fault) => ({ fault, tool: 'ship' })),
        brief: order,
      };
    };
    return { features: [...new Set(faults)], build };
  },
};

export default defineWorld({
  name: 'stockroom',
  state: z.strictObject({ stock: z.record(z.string(), z.int()), reserve: z.int().default(0) }),
  system: 'You run a stockroom. Count before you ship. Shipping needs approval of its exact arguments.',
  tools: [
    {
      name: 'stock_count',
      description: 'Says how much of an item there is.',
      input: z.object({ item: z.string() }),
      reads: shelf,
      run: ({ item }, { state }) => ({ count: onShelf(state, item) }),
    },
    { name: 'ship', description: 'Ships some of an item.', input: parcel, writes: shelf, keyed: true, run: take },
  ],
  others: [{ name: 'sale', input: parcel, writes: shelf, run: take }],
  grade({ state }) {
    const low = Object.keys(state.stock).find((item) => state.stock[item] < state.reserve);
    if (low) return `Expected a reserve of ${state.reserve}, but ${state.stock[low]} ${low} are left.`;
  },
  suites: {
    canonical: () => [fileURLToPath(new URL('ship-bolts.json', import.meta.url))],
    adversarial: () => [setbacks],
    deep: () => [setbacks],
  },
  agents: { reference: defineAgent('reference', reference) },
});
