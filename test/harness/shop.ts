import { z } from 'zod';
import { plainTelemetry } from '../../events/chat.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { defineWorld } from '../../src/harness/world.ts';

const item = z.object({ item: z.string() });
const stock = () => ({ resource: 'stock' });
const order = ({ item }, { state }) => ({ number: state.orders.push(item) });

/** A small world, to show that the harness knows nothing of mail or calendars. */
export const shop = defineWorld({
  name: 'shop',
  state: z.object({ orders: z.array(z.string()) }),
  system: 'Run the shop.',
  tools: [
    { name: 'look', input: z.object({}), reads: stock, run: (_, { state }) => state.orders },
    { name: 'order', input: item, writes: stock, keyed: true, run: order },
    {
      name: 'phone',
      input: item,
      run: order,
      reconcile: ({ item }, { state }) => state.orders.includes(item) || undefined,
    },
    { name: 'note', input: item, approval: false, run: order },
    { name: 'buggy', input: z.object({}), reads: stock, run: () => null.length },
  ],
  others: [{ name: 'sold', input: item, writes: stock, run: order }],
});

export const stage = (kind, tool, item, more = {}) => ({
  name: `${tool}-${item}`,
  kind,
  tool,
  expect: { item },
  ...more,
});
export const ask = (tool, item) => ['approval_request', { tool, scope: { item } }];
export const call = (tool, item) => [tool, item === undefined ? {} : { item }];
export const wait = (results) => ['approval_wait', { id: results.findLast((result) => result.approval).approval.id }];

const resultsOf = (messages) =>
  messages.filter(({ role }) => role === 'tool').map(({ content }) => JSON.parse(content));

/** Gives `steps` in order, one reply each: a call, a list of calls, a function of the results so far, or a text. */
export const stepsAgent = (steps) => ({
  kind: 'scripted',
  name: 'steps',
  open: () => (turn) => {
    const next = steps[turn.round - 1] ?? 'I have nothing to add.';
    const step = typeof next === 'function' ? next(resultsOf(turn.messages)) : next;
    const content = typeof step === 'string' ? step : '';
    const list = content ? [] : Array.isArray(step[0]) ? step : [step];
    const calls = list.map(([name, args], index) => ({ id: `c${turn.round}-${index}`, name, args }));
    return {
      type: 'model.replied',
      data: { content, calls, telemetry: plainTelemetry(turn, 'steps', content, calls.length) },
    };
  },
});

export const scenarioOf = ({ stages = [], hazards = [], maxRounds = 30, request = 'Order.' }) => ({
  ...{ id: 'shop', family: 'test', world: 'shop', request, now: '2027-03-09T09:00:00Z', zone: 'UTC' },
  ...{ state: { orders: [] }, stages, hazards, maxRounds, approvalTtlMs: 900_000 },
});

export const play = ({ world = shop, ...setting }, ...steps) => playSteps(world, scenarioOf(setting), steps);

export async function playSteps(world, scenario, steps) {
  const { judgement, events, state } = await playEpisode({ world, scenario, agent: stepsAgent(steps) });
  const results = resultsOf(state.messages);
  const codes = results.map((result) => result.code ?? result.approval?.state ?? 'ok');
  return {
    ...judgement,
    code: judgement.cause?.code,
    codes,
    results,
    orders: state.world.orders,
    events,
    messages: state.messages,
  };
}
