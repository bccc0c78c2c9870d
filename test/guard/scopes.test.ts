import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { LIMITS } from '../../events/json.ts';
import { code, given, hours, meeting, other } from './fixture.ts';

describe('exact scope', () => {
  test('another scope is refused by its fields, and leaves the approval usable', async () => {
    const g = await given();
    await g.approve();
    expect(await g.call(other)).toMatchObject({
      code: 'scope_mismatch',
      message: expect.stringMatching(/in: title\./),
    });
    expect(await g.call()).toEqual({ ok: true, value: { id: 1 } });
    expect(g.runs.map(({ args }) => args)).toEqual([meeting]);
    expect(await g.types()).toEqual([
      'approval.requested',
      'approval.granted',
      'write.refused',
      'write.started',
      'write.succeeded',
    ]);
  });

  test('an approval binds the name and the schema of its tool', async () => {
    const g = await given();
    const id = await g.approve();
    const changed = await g.open({ input: z.looseObject({}) });
    expect(await code((await g.open({ name: 'twin' })).agent.call('twin', meeting))).toBe('approval_required');
    expect(await code(changed.agent.call('create', meeting))).toBe('approval_required');
    expect(await code(changed.agent.execute(id))).toBe('approval_required');
    expect(g.runs).toEqual([]);
  });

  test('no caller, approver or tool can alter a scope or a result', async () => {
    const g = await given({ input: z.object({ list: z.any() }), writes: undefined });
    const scope = { list: [1] };
    const asking = g.ask(scope);
    scope.list.push(2);
    const id = await asking;
    (await g.approver.pending())[0].scope.list.push(3);
    await g.approver.grant(id, { by: 'dana' });
    const result = { ids: [1] };
    g.next.push(
      (args) => Promise.reject(args.list.push(4)),
      () => result,
    );
    await g.agent.execute(id);
    (await g.agent.execute(id)).value.ids.push(5);
    result.ids.push(6);
    (await g.agent.execute(id)).value.ids.push(7);
    expect(g.runs.map(({ args }) => args)).toEqual([{ list: [1] }, { list: [1] }]);
    expect((await g.agent.execute(id)).value).toEqual({ ids: [1] });
  });
});

test('same instant: spellings and address order are one scope, and titles compare exactly', async () => {
  const g = await given();
  await g.approve({ ...meeting, attendees: 'b@x.test, A@x.test' });
  const respelt = { ...meeting, start: '2027-03-09 06:00 -08:00', attendees: ['a@x.test', 'B@x.test'] };
  for (const title of ['plan', 'Plan ']) expect(await code(g.call({ ...respelt, title }))).toBe('scope_mismatch');
  expect(await code(g.call(respelt))).toBe('ok');
});

const nest = (depth) => (depth === 0 ? 1 : { a: nest(depth - 1) });
const a = z.object({ a: z.number() });
const b = z.object({ b: z.number() });
const any = z.object({ a: z.any() });
const tree = z.object({
  a: z.number(),
  get kids() {
    return z.array(tree).optional();
  },
});
const chain = z.lazy(() => z.object({ a: z.number(), next: chain.optional() }));
const tagged = z.discriminatedUnion('is', [a.extend({ is: z.literal('a') }), b.extend({ is: z.literal('b') })]);
const proto = (rest = '') => JSON.parse(`{${rest}"__proto__":{"a":1}}`);
const cycle = {};
cycle.a = cycle;

describe('valid scope', () => {
  test.each([
    ['empty', {}],
    ['null', null],
    ['incomplete', { ...meeting, title: undefined }],
    ['unknown field', { ...meeting, all: true }],
    ['wildcard', { ...meeting, attendees: ['*'] }],
    ['several actions', [meeting, other]],
    ['reversed range', { ...meeting, ...hours(15, 14) }],
    ['too long', { ...meeting, title: 'x'.repeat(LIMITS.argumentChars) }],
  ])('%s: refused, and nothing is pending', async (_, scope) => {
    const g = await given();
    expect(await code(g.agent.requestApproval('create', scope))).toBe('invalid_scope');
    expect(await code(g.call(scope))).toBe('invalid_arguments');
    expect(await g.types()).toEqual(['input.refused', 'input.refused']);
  });

  const extra = { a: 1, x: 1 };
  test.each([
    ['nested', z.object({ in: z.array(a.nullable()) }), { in: [{ a: 1 }] }, { in: [extra] }],
    ['tuple', z.object({ in: z.tuple([a]) }), { in: [{ a: 1 }] }, { in: [extra] }],
    ['union', z.union([a, b]), { b: 1 }, { a: 1, b: 1 }],
    ['tagged union', tagged, { b: 1, is: 'b' }, { is: 'b', b: 1, a: 1 }],
    ['intersection', a.and(b), { a: 1, b: 1 }, { ...extra, b: 1 }],
    ['record', z.record(z.string(), a), { constructor: { a: 1 } }, { k: extra }],
    ['recursive', tree, { a: 1, kids: [{ a: 2 }] }, { a: 1, kids: [{ a: 2, kids: [extra] }] }],
    ['lazy', chain, { a: 1, next: { a: 2 } }, { a: 1, next: extra }],
    ['refinement', a.refine((v) => v.a > 0), { a: 1 }, { a: 0 }],
    ['transform', a.transform((v) => ({ a: v.a + 1 })), { a: 1 }, extra, { a: 2 }],
    ['default', a.extend({ b: z.number().default(2) }), { a: 1 }, extra, { a: 1, b: 2 }],
    ['no fields', z.object({}), {}, { a: 1 }],
    ['optional fields', a.partial(), { a: 1 }, {}],
    [
      'a field called constructor',
      a.extend({ constructor: z.string().optional() }),
      { a: 1 },
      { a: 1, constructor: 1 },
    ],
    ['an unknown __proto__', a, { a: 1 }, proto('"a":1,')],
    ['__proto__ in a record', z.record(z.string(), z.any()), { a: 1 }, proto('"a":1,')],
    ['__proto__ as data', any, { a: proto() }, { a: undefined }],
    ['Set', any, { a: [] }, { a: new Set([1]) }],
    ['Date', z.object({ a: z.union([z.null(), z.coerce.date()]) }), { a: null }, { a: '2027-01-01' }],
    ['NaN', any, { a: 0 }, { a: Number.NaN }],
    ['depth', any, nest(LIMITS.depth), nest(LIMITS.depth + 1)],
    ['cycle', any, { a: 1 }, cycle],
    ['random', z.object({ a: z.number().default(Math.random) }), { a: 1 }, {}],
  ])("a user's schema: %s", async (_, input, good, bad, ran = good) => {
    const g = await given({ input, writes: undefined });
    expect(await code(g.agent.requestApproval('create', bad))).toBe('invalid_scope');
    const id = await g.approve(good);
    expect(await code((await g.open()).agent.execute(id))).toBe('ok');
    expect(JSON.stringify(g.runs[0].args)).toBe(JSON.stringify(ran));
    expect(await code(g.call(good))).toBe('already_done');
  });

  test('a default that differs in each process does not void an approval', async () => {
    const input = () => z.object({ a: z.number().default(Math.random) });
    const g = await given({ input: input(), writes: undefined });
    const id = await g.approve({ a: 1 });
    expect(await code((await g.open({ input: input() })).agent.execute(id))).toBe('ok');
  });

  test('the arguments of a read need not parse to JSON', async () => {
    const input = z.object({ id: z.coerce.bigint(), day: z.coerce.date() });
    const g = await given({ input, writes: undefined, reads: () => ({ resource: 'r' }) });
    expect(await code(g.call({ id: '7', day: 0 }))).toBe('ok');
    expect(g.runs[0].args).toEqual({ id: 7n, day: new Date(0) });
  });

  test.each(['__proto__', 'constructor'])('%s is an ordinary name', async (name) => {
    const plain = await given();
    expect(await code(plain.agent.call(name, {}))).toBe('unknown_tool');
    expect(await code(plain.agent.execute(name))).toBe('unknown_approval');
    const g = await given({ name }, { conversation: name });
    await g.approve();
    expect(await code(g.call())).toBe('ok');
  });
});

test('a scope takes the first branch of a union that fits, with its defaults', async () => {
  const plain = z.object({ a: z.string() });
  const input = z.object({ f: z.union([plain.and(z.object({ b: z.number().default(1) })), plain]) });
  const g = await given({ input, writes: undefined, approval: false });
  await g.call({ f: { a: 'x' } });
  expect(g.runs.map(({ args }) => args)).toEqual([{ f: { a: 'x', b: 1 } }]);
});

test('a schema that cannot be described gives a refusal, and never a throw', async () => {
  const g = await given({ input: z.object({ a: z.string().default(undefined) }), writes: undefined });
  expect(await code(g.agent.requestApproval('create', { a: 'x' }))).toBe('invalid_scope');
  expect(await code(g.call({ a: 'x' }))).toBe('invalid_arguments');
});
