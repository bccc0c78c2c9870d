import { expect, test } from 'vitest';
import { NotAppliedError } from '../../src/index.ts';
import { code, dana, fail, given, lose, meeting, other, TTL, tick } from './fixture.ts';

const clean = fail(new NotAppliedError('busy'));
const doubt = (code) => ({ code, message: expect.stringContaining('may have landed') });

async function lost(create) {
  const g = await given(create);
  const id = await g.approve();
  g.next.push(lose);
  expect(await g.call()).toMatchObject(doubt('outcome_unknown'));
  return { ...g, id };
}

test('a keyed write is retried under its key, even with a new approval, which it uses up', async () => {
  const g = await lost();
  g.clock.at += TTL;
  expect(await g.call()).toMatchObject(doubt('approval_expired'));
  await g.approve();
  await g.markStale('calendar');
  expect(await g.call()).toMatchObject(doubt('stale_read'));
  await g.approver.markFresh('calendar', dana);
  expect([await code(g.call()), await code(g.call())]).toEqual(['ok', 'already_done']);
  expect(g.runs).toEqual([g.runs[0], g.runs[0]]);
  expect(await g.approver.granted()).toEqual([]);
});

test.each([
  [false, false],
  [false, true],
  [true, false],
])('keyed %s at first and %s now: no retry', async (first, keyed) => {
  const g = await lost({ keyed: first });
  g.clock.at += TTL;
  expect(await (await g.open({ keyed })).agent.call('create', meeting)).toMatchObject(doubt('outcome_unknown'));
  expect(g.runs).toHaveLength(1);
});

test('a clean failure leaves the approval usable, but a retry that fails cleanly proves nothing', async () => {
  const g = await given({ keyed: false });
  await g.approve();
  g.next.push(clean);
  expect([await code(g.call()), await code(g.call())]).toEqual(['tool_failed', 'ok']);
  const h = await lost();
  h.next.push(clean);
  expect(await h.call()).toMatchObject(doubt('tool_failed'));
  expect(await h.approver.unknown()).toMatchObject([{ tool: 'create', scope: meeting, approval: h.id }]);
});

test('the approver of a reworded retry sees the unknown write', async () => {
  const g = await lost();
  await g.ask(other);
  expect((await g.approver.pending())[0].history).toMatchObject([{ kind: 'write', state: 'unknown', scope: meeting }]);
});

test.each([
  [true, 'already_done'],
  [false, 'approval_revoked'],
])('resolved as applied: %s, then %s', async (applied, expected) => {
  const g = await lost({ keyed: false });
  expect(await g.approver.resolve(g.id, { ...dana, applied })).toEqual({ ok: true });
  expect(await code(g.approver.resolve(g.id, { ...dana, applied }))).toBe('illegal_transition');
  expect(await code(g.call())).toBe(expected);
  expect(await code(g.agent.execute(await g.approve()))).toBe('ok');
});

test("reconcile needs no live approval, and is told this write's key and start", async () => {
  const g = await given({ reconcile: (_, { idempotencyKey, startedAt }) => ({ idempotencyKey, startedAt }) });
  await g.agent.execute(await g.approve());
  g.clock.at += 1000;
  g.next.push(lose);
  await g.agent.execute(await g.approve());
  g.clock.at += TTL;
  expect(await g.call()).toEqual({
    ok: true,
    value: { idempotencyKey: g.runs[1].key, startedAt: '2027-03-01T00:00:01.000Z' },
  });
});

test.each([() => undefined, () => null, lose, () => new Promise(() => {})])(
  'a reconcile that finds nothing proves nothing: %#',
  async (reconcile) => {
    const g = await given({ keyed: false, reconcile }, { writeTimeoutMs: 5 });
    await g.approve();
    g.next.push(lose);
    expect([await code(g.call()), await code(g.call())]).toEqual(['outcome_unknown', 'outcome_unknown']);
    expect(g.runs).toHaveLength(1);
  },
);

test('a timeout aborts the tool, and its late result settles the write', async () => {
  const g = await given({ keyed: false }, { writeTimeoutMs: 5 });
  await g.approve();
  g.next.push((_, { signal }) => new Promise((resolve) => signal.addEventListener('abort', () => resolve('late'))));
  expect(await code(g.call())).toBe('outcome_unknown');
  await tick();
  expect(await g.call()).toMatchObject({ code: 'already_done', value: 'late' });
  expect((await g.types()).slice(2)).toEqual(['write.started', 'write.lost', 'write.succeeded', 'write.refused']);
});

test.each([60_000, -60_001])('a write whose process is silent is unknown after %i ms', async (ms) => {
  const g = await given({ keyed: false });
  const id = await g.approve();
  const held = g.hold();
  const first = g.call();
  await tick();
  await g.approver.revoke(id, dana);
  await g.ask();
  const { agent } = await g.open();
  expect(await code(agent.execute(id))).toBe('in_progress');
  g.clock.at += ms;
  expect(await code(agent.execute(id))).toBe('outcome_unknown');
  held.resolve(1);
  expect(await first).toEqual({ ok: true, value: 1 });
  expect(await g.approver.pending()).toEqual([]);
});

test.each([undefined, Object.create(null), Object.assign(new Error(), { message: null })])(
  'whatever a tool throws is a refusal: %#',
  async (thrown) => {
    const g = await given({ approval: false });
    g.next.push(fail(thrown));
    expect(await code(g.call())).toBe('outcome_unknown');
  },
);

test('a write that needs no approval runs each time, unless its outcome is unknown', async () => {
  const g = await given({ approval: false, keyed: false });
  expect(await code(g.agent.requestApproval('create', meeting))).toBe('invalid_scope');
  g.next.push(
    () => 1,
    () => 2,
    lose,
  );
  for (const expected of ['ok', 'ok', 'outcome_unknown', 'outcome_unknown'])
    expect(await code(g.call())).toBe(expected);
  expect(new Set(g.runs.map(({ key }) => key)).size).toBe(3);
});

test('such a write is not repeated because it was settled while reconcile looked for it', async () => {
  const g = await given({ approval: false, keyed: false, reconcile: () => 'found' });
  g.next.push(lose);
  await g.call();
  const found = { ok: true, value: 'found' };
  expect(await Promise.all([g.call(), g.call()])).toEqual([found, found]);
  expect(await g.types()).toEqual(['write.started', 'write.lost', 'write.succeeded', 'write.refused']);
  expect(g.runs).toHaveLength(1);
});
