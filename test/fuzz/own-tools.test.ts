import { expect, test } from 'vitest';
import { z } from 'zod';
import { promptOf } from '../../src/harness/prompt.ts';
import { addresses, defineTool, fuzzGuard, InputError, instant } from '../../src/index.ts';

const called = [];
const real = () => called.push('a real tool');
const tool = (name, input, more = {}) => defineTool({ name, input, run: real, reconcile: real, ...more });
const fuzz = (tools, more = {}) => fuzzGuard({ tools, commands: 200, seed: 1, ...more });
const calendar = ({ start, end }) => ({ resource: 'calendar', range: [start, end] });
const span = { start: instant(), end: instant() };
const pay = tool('pay', z.object({ iban: z.string().refine((text) => text === 'DE02') }));

test("every write is exercised, and none of the user's tools runs", async () => {
  const report = await fuzz([
    tool('list', z.object(span), { reads: calendar }),
    tool('create', z.object({ title: z.string(), ...span, who: addresses() }), { writes: calendar, keyed: true }),
    tool('note', z.object({ text: z.string().optional() }), { approval: false }),
    tool('flush', z.object({})),
  ]);
  expect(report).toMatchObject({ ok: true, violations: [] });
  expect([Object.keys(report.effects).sort(), called]).toEqual([['create', 'flush', 'note'], []]);
});

test('a gated tool is rehearsed, enabled and written, however few commands there are', async () => {
  const tools = [tool('post', z.object({ text: z.string() }), { gated: true, destination: 'a server' })];
  const { ok, effects, transitions } = await fuzz(tools, { commands: 1 });
  expect([ok, effects.post > 0, called]).toEqual([true, true, []]);
  expect(transitions.missed).not.toContain('connector.live on SEND');
});

test('arguments are drawn for a schema that was made from a JSON Schema', async () => {
  const properties = {
    id: { type: 'string', pattern: '^[A-Z]{3}-\\d{4}$' },
    ...Object.fromEntries(
      ['email', 'uri', 'uuid', 'date-time', 'date'].map((format) => [format, { type: 'string', format }]),
    ),
    long: { type: 'string', minLength: 40, maxLength: 41 },
    count: { type: 'integer', minimum: 1000, maximum: 1010, multipleOf: 5 },
    share: { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 0.1 },
    kind: { enum: ['a', 'b'] },
    either: { anyOf: [{ type: 'null' }, { type: 'boolean' }] },
    tags: { type: 'array', items: { type: 'string' }, minItems: 3 },
    labels: { type: 'object', additionalProperties: { type: 'number' } },
    tree: { $ref: '#/$defs/node' },
  };
  const $defs = {
    node: { type: 'object', properties: { children: { type: 'array', items: { $ref: '#/$defs/node' } } } },
  };
  const input = z.fromJSONSchema({ type: 'object', properties, required: Object.keys(properties), $defs });
  expect(await fuzz([tool('file', input)])).toMatchObject({ ok: true, effects: { file: expect.any(Number) } });
});

test('a tool for which no arguments can be made is named, and examples put that right', async () => {
  await expect(fuzz([pay])).rejects.toThrow(/No valid arguments could be made for pay: iban.*\n.*examples/);
  expect((await fuzz([pay], { examples: { pay: [{ iban: 'DE02' }] } })).effects.pay).toBeGreaterThan(0);
});

test.each([
  ['no tools', [], {}],
  ['only reads', [tool('list', z.object(span), { reads: calendar })], {}],
  ['an example that does not fit', [pay], { examples: { pay: [{ iban: 'DE02' }, {}] } }],
  ['examples for no tool', [pay], { examples: { pay: [{ iban: 'DE02' }], pya: [{}] } }],
  ['no commands', [tool('flush', z.object({}))], { commands: 0 }],
])('it refuses to pass with %s', async (_, tools, more) => {
  await expect(fuzz(tools, more)).rejects.toThrow(InputError);
});

test('a schema that gives one input another scope as time goes on is caught', async () => {
  let parses = 0;
  const stamped = z.object({ text: z.string() }).transform((args) => ({ ...args, batch: Math.floor(parses++ / 50) }));
  const { ok, violations } = await fuzz([tool('post', stamped)]);
  expect([ok, violations.length]).toEqual([false, 1]);
});

test('a model is told that addresses() is required, unless it may be left out', () => {
  const input = z.object({ to: addresses(), cc: addresses().default([]), bcc: addresses().optional(), at: instant() });
  const [{ function: offered }] = promptOf({ system: '', tools: [tool('send', input)] }).tools;
  expect(offered.parameters.required).toEqual(['to', 'at']);
});
