import { expect, test } from 'vitest';
import { LIMITS } from '../../events/json.ts';
import { InputError, memoryStore, StoreError } from '../../src/index.ts';
import { code, dana, given, hours, lose, other } from './fixture.ts';

function watched() {
  const inner = memoryStore();
  const store = {
    ...inner,
    synced: [],
    failOn: '',
    async append(rows, sync) {
      if (rows[0].type === store.failOn) throw new StoreError('The disk is full.');
      if (sync) store.synced.push(...rows.map(({ type }) => type));
      return inner.append(rows, sync);
    },
  };
  return store;
}

test('intent first: the intent is synced before the tool runs, as is all that forbids a write', async () => {
  const store = watched();
  const g = await given({}, { store });
  let before;
  g.next.push(() => {
    before = [...store.synced];
    return lose();
  });
  const id = await g.approve();
  await g.call();
  await g.approver.resolve(id, { ...dana, applied: false });
  await g.approver.reject(await g.ask(other), dana);
  await g.markStale('calendar');
  expect(before).toEqual(['write.started']);
  expect(store.synced).toEqual([
    'write.started',
    'write.resolved',
    'approval.revoked',
    'approval.rejected',
    'resource.staled',
  ]);
});

test.each([
  ['write.started', 0, 'ok'],
  ['write.succeeded', 1, 'outcome_unknown'],
])('a store that cannot keep %s throws, and there is one effect in all', async (failOn, runs, expected) => {
  const g = await given({ keyed: false }, { store: Object.assign(watched(), { failOn }) });
  await g.approve();
  await expect(g.call()).rejects.toThrow(StoreError);
  expect(g.runs).toHaveLength(runs);
  g.store.failOn = '';
  g.clock.at += 60_000;
  expect(await code(g.call())).toBe(expected);
  expect(g.runs).toHaveLength(1);
});

test('what was read is not stored', async () => {
  const g = await given();
  g.nextRead.push(() => 'private');
  expect(await g.agent.call('list', hours(14, 15))).toEqual({ ok: true, value: 'private' });
  expect(JSON.stringify(await g.events())).not.toContain('private');
});

const omitted = { omitted: expect.any(String) };
const cycle = [];
cycle.push(cycle);
test.each([
  ['nothing', undefined, undefined],
  ['a Date and a bigint', [new Date(0), 1n], ['1970-01-01T00:00:00.000Z', '1']],
  ['a cycle', cycle, omitted],
  ['too long', 'x'.repeat(LIMITS.resultChars), omitted],
  ['too deep', JSON.parse('['.repeat(200) + ']'.repeat(200)), omitted],
])('a write whose result is %s has still succeeded', async (_, result, value) => {
  const g = await given({ run: () => result });
  const id = await g.approve();
  expect(await g.call()).toEqual({ ok: true, value });
  expect(await (await g.open()).agent.execute(id)).toMatchObject({ code: 'already_done', value });
});

test.each([
  { approvalTtlMs: Number.NaN },
  { writeTimeoutMs: 0 },
  { conversation: '' },
  { ttl: 1 },
  { store: Promise.resolve() },
])('wrong options are named: %j', (options) => expect(given({}, options)).rejects.toThrow(InputError));

test('two tools cannot share a name', () => expect(given({ name: 'list' })).rejects.toThrow('Two tools'));
