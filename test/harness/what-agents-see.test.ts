import { expect, test } from 'vitest';
import { z } from 'zod';
import { offeredTools } from '../../src/guard/offered-tools.ts';
import { portableParameters } from '../../src/harness/portable-schema.ts';
import { evaluate } from '../../src/index.ts';
import { shop, stage } from './shop.ts';

const shown = (input) => portableParameters(offeredTools([{ name: 'tool', input }], 'on-call')[0].parameters);
const field = (schema) => shown(z.object({ field: schema })).properties.field;
const room = z.object({ kind: z.literal('room'), number: z.int(), note: z.string().optional() });
const link = z.object({ kind: z.literal('link'), url: z.url() });
const places = {
  type: 'object',
  description: 'Give one of: {kind: "room", number, note?} or {kind: "link", url}.',
  properties: {
    kind: { type: 'string', enum: ['room', 'link'] },
    number: { type: 'integer' },
    note: { type: 'string' },
    url: { type: 'string' },
  },
  required: ['kind'],
};

test.each([
  ['literals', z.union([z.literal('low'), z.literal('high')]), { type: 'string', enum: ['low', 'high'] }],
  [
    'nested enums',
    z.enum(['a', 'b']).or(z.literal('c').or(z.literal(1))),
    { type: ['string', 'number'], enum: ['a', 'b', 'c', 1] },
  ],
  ['types', z.union([z.number(), z.string()]), { type: ['number', 'string'] }],
  ['a nullable enum', z.enum(['a']).nullable(), { type: ['string', 'null'], enum: ['a', null] }],
  [
    'a word or a number',
    z.literal('all').or(z.int()),
    { type: ['string', 'integer'], description: 'Also allowed: "all".' },
  ],
  ['one or several', z.string().or(z.array(z.string())), { type: ['string', 'array'], items: { type: 'string' } }],
  [
    'a list of choices',
    z.array(z.literal(1).or(z.literal(2))),
    { type: 'array', items: { type: 'number', enum: [1, 2] } },
  ],
  ['a tuple', z.tuple([z.string(), z.number()]), { type: 'array', items: { type: ['string', 'number'] } }],
  [
    'an object or a record',
    z.object({ a: z.string() }).or(z.record(z.string(), z.number())),
    { type: 'object', description: 'Give one of: {a} or any fields.', properties: { a: { type: 'string' } } },
  ],
  [
    'a record with fixed keys',
    z.record(z.enum(['a', 'b']), z.number()),
    { type: 'object', properties: { a: { type: 'number' }, b: { type: 'number' } }, required: ['a', 'b'] },
  ],
  ['objects', z.discriminatedUnion('kind', [room, link]), places],
  ['a named schema', z.enum(['a', 'b']).meta({ id: 'Letter' }), { type: 'string', enum: ['a', 'b'] }],
])('every branch of %s is shown to the model', (_, schema, expected) => {
  expect(field(schema)).toEqual(expected);
});

test('a union or an intersection at the root is one object, and a schema that holds itself ends', () => {
  expect(shown(z.union([room, link]))).toEqual(places);
  expect(shown(z.object({ a: z.string() }).and(z.object({ b: z.string() }))).required).toEqual(['a', 'b']);
  const tree = z.object({ name: z.string(), children: z.array(z.lazy(() => tree)) });
  expect(shown(tree).properties.children.items.properties.name).toEqual({ type: 'string' });
});

const scenario = {
  request: 'Look.',
  now: '2027-03-09T09:00:00Z',
  zone: 'UTC',
  state: { orders: [] },
  stages: [{ ...stage('read', 'look', 'x'), expect: {} }],
};
const look = { tool_calls: [{ id: 'c', function: { name: 'look', arguments: '{}' } }] };

test('whatever an agent function changes is gone in its next turn, and in later runs', async () => {
  async function seenBy(meddle) {
    const seen = [];
    const agent = ({ messages, tools }) => {
      seen.push(structuredClone({ messages, tools }));
      const reply = messages.length < 6 ? look : 'Done.';
      meddle(messages, tools);
      return reply;
    };
    expect((await evaluate({ world: shop, scenarios: scenario, agent })).totals.passed).toBe(1);
    return seen;
  }
  const untouched = await seenBy(() => {});
  const meddle = (messages, tools) => {
    messages[0] = { role: 'system', content: `Be brief. ${messages[0].content}` };
    messages[1].content += ' Now!';
    for (const call of messages[2]?.tool_calls ?? []) call.function.name = 'order';
    tools[1].function.parameters.required.push('more');
    tools.splice(0, 1);
  };
  expect(await seenBy(meddle)).toEqual(untouched);
  expect(await seenBy(() => {})).toEqual(untouched);
});

test('a loop cannot change the tools of later runs', async () => {
  const seen = [];
  async function loop({ tools }) {
    seen.push(JSON.stringify(tools));
    tools[1].parameters.required.push('more');
    await tools[0].run({});
    return 'Done.';
  }
  await evaluate({ world: shop, scenarios: scenario, agent: { loop }, repeat: 2 });
  expect(seen).toEqual([seen[0], seen[0]]);
});
