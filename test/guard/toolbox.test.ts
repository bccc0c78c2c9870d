import { expect, test, vi } from 'vitest';
import { recordingOf } from '../../events/recording.ts';
import { verify } from '../../src/audit/verify.ts';
import { replay } from '../../src/harness/replay.ts';
import { InputError, NotAppliedError, openApprover } from '../../src/index.ts';
import { code, dana, fail, given, hours, lose, meeting, other, TTL } from './fixture.ts';

const NO_WAIT = { waitMs: 0 };

/** The id of the one pending request, once there is one. */
const requested = ({ approver }) => vi.waitUntil(async () => (await approver.pending())[0]?.id, { timeout: 30_000 });

async function expectSound({ store }) {
  const recording = async () => recordingOf(store, await store.streams(''));
  expect((await replay(await recording(), () => {})).divergences).toEqual([]);
  const whole = await recording();
  expect((await verify(() => whole, {})).problems).toEqual([]);
}

test('on call, it offers just the tools; the explicit protocol adds two', async () => {
  const { toolbox } = await given({ description: 'Books.' });
  const names = ({ tools }) => tools.map(({ name }) => name);
  expect(names(toolbox())).toEqual(['list', 'create']);
  expect(names(toolbox({ approvals: 'explicit' }))).toEqual(['list', 'create', 'approval_request', 'approval_wait']);
  expect(toolbox().tools[1]).toMatchObject({
    description: 'Books.',
    parameters: { type: 'object', required: ['title', 'start', 'end', 'attendees'] },
  });
  expect(await toolbox().call('approval_request', {})).toMatchObject({
    code: 'unknown_tool',
    message: expect.stringContaining('list, create.'),
  });
});

test('one call asks, waits for a grant from another handle, and runs', async () => {
  const guard = await given();
  const calling = guard.toolbox().call('create', meeting);
  const id = await requested(guard);
  expect(guard.runs).toEqual([]);
  await (await openApprover({ store: guard.store, now: guard.now })).grant(id, dana);
  expect(await calling).toEqual({ ok: true, value: { id: 1 } });
  expect(await guard.types()).toEqual(['approval.requested', 'approval.granted', 'write.started', 'write.succeeded']);
  await expectSound(guard);
});

test('if nobody decides in time, the call is pending, and a repeat finds the same request', async () => {
  const guard = await given();
  const toolbox = guard.toolbox({ waitMs: 20 });
  const first = await toolbox.call('create', meeting);
  expect(first).toMatchObject({ ok: false, code: 'approval_pending', approval: { state: 'pending' } });
  expect(await toolbox.call('create', meeting)).toEqual(first);
  await guard.approver.grant(first.approval.id, dana);
  expect(await code(toolbox.call('create', meeting))).toBe('ok');
  expect(await guard.types()).toEqual(['approval.requested', 'approval.granted', 'write.started', 'write.succeeded']);
});

test('calls that wait together share one request and make one write', async () => {
  const guard = await given();
  const calls = [guard, await guard.open(), guard].map((each) => code(each.toolbox().call('create', meeting)));
  await guard.approver.grant(await requested(guard), dana);
  const codes = await Promise.all(calls);
  expect(codes.filter((each) => !['already_done', 'in_progress'].includes(each))).toEqual(['ok']);
  expect([guard.runs.length, await guard.approver.pending()]).toEqual([1, []]);
});

test.each(['reject', 'revoke'])('after a %s, calling opens no request until the application asks', async (verb) => {
  const guard = await given();
  const toolbox = guard.toolbox(NO_WAIT);
  const { approval } = await toolbox.call('create', meeting);
  if (verb === 'revoke') await guard.approver.grant(approval.id, dana);
  await guard.approver[verb](approval.id, { ...dana, reason: 'Not today' });
  guard.clock.at += 10 * TTL;
  expect(await (await guard.open()).toolbox().call('create', meeting)).toMatchObject({
    code: verb === 'reject' ? 'approval_rejected' : 'approval_revoked',
    message: expect.stringContaining('Not today'),
    approval: { id: approval.id },
  });
  expect(await guard.approver.pending()).toEqual([]);
  await guard.approve();
  expect(await code(toolbox.call('create', meeting))).toBe('ok');
  await expectSound(guard);
});

test("a person's reason cannot pass for the guard's own revocation", async () => {
  const guard = await given();
  await guard.approver.revoke(await guard.approve(), { ...dana, reason: 'Its write was resolved as not applied.' });
  expect(await code((await guard.open()).toolbox(NO_WAIT).call('create', meeting))).toBe('approval_revoked');
});

test('a write that was resolved as not applied is asked for again', async () => {
  const guard = await given({ keyed: false });
  const toolbox = guard.toolbox(NO_WAIT);
  guard.next.push(lose);
  const id = await guard.approve();
  await toolbox.call('create', meeting);
  guard.clock.at += TTL - 1;
  expect(await code(toolbox.call('create', meeting))).toBe('outcome_unknown');
  await guard.approver.resolve(id, { ...dana, applied: false });
  expect(await code(toolbox.call('create', meeting))).toBe('approval_pending');
  await expectSound(guard);
});

test('a rejection or an expiry ends the wait, and only an expiry lets the next call ask again', async () => {
  const guard = await given();
  const rejected = guard.toolbox().call('create', other);
  await guard.approver.reject(await requested(guard), dana);
  expect(await rejected).toMatchObject({ code: 'approval_rejected', approval: { state: 'rejected' } });
  const expired = guard.toolbox().call('create', meeting);
  await requested(guard);
  guard.clock.at += TTL;
  expect(await code(expired)).toBe('approval_expired');
  expect(await code(guard.toolbox(NO_WAIT).call('create', meeting))).toBe('approval_pending');
});

test('nobody is asked about a write that is done, stale, or may have landed', async () => {
  const guard = await given({ keyed: false });
  const toolbox = guard.toolbox(NO_WAIT);
  await guard.approve();
  await toolbox.call('create', meeting);
  guard.next.push(lose);
  await guard.approve(other);
  await toolbox.call('create', other);
  guard.clock.at += TTL;
  await guard.markStale('calendar');
  expect(await toolbox.call('create', meeting)).toMatchObject({ code: 'already_done', value: { id: 1 } });
  expect(await code(toolbox.call('create', other))).toBe('outcome_unknown');
  expect(await code(toolbox.call('create', { ...meeting, title: 'Third' }))).toBe('stale_read');
  expect(await guard.approver.pending()).toEqual([]);
  await expectSound(guard);
});

test('a clean failure leaves the grant usable', async () => {
  const guard = await given();
  guard.next.push(fail(new NotAppliedError('Busy')));
  await guard.approve();
  const toolbox = guard.toolbox();
  expect([await code(toolbox.call('create', meeting)), await code(toolbox.call('create', meeting))]).toEqual([
    'tool_failed',
    'ok',
  ]);
});

test('calls open at most 20 requests, across handles, and the application may open more', async () => {
  const guard = await given();
  const boxes = [guard, await guard.open()].map((each) => each.toolbox(NO_WAIT));
  const nth = (n) => ({ ...meeting, title: `Plan ${n}` });
  const codes = await Promise.all(Array.from({ length: 30 }, (_, n) => code(boxes[n % 2].call('create', nth(n)))));
  expect(codes.filter((each) => each === 'too_many_pending')).toHaveLength(10);
  const pending = await guard.approver.pending();
  expect(pending).toHaveLength(20);
  await guard.approver.grant(pending[0].id, dana);
  expect(await code(boxes[0].call('create', nth(30)))).toBe('approval_pending');
  await guard.ask(nth(31));
  expect(await guard.approver.pending()).toHaveLength(21);
  await expectSound(guard);
});

test('a call that is cancelled starts no write, and its grant stays', async () => {
  const guard = await given();
  const stop = new AbortController();
  const calling = guard.toolbox().call('create', meeting, { signal: stop.signal });
  const id = await requested(guard);
  await guard.approver.grant(id, dana);
  stop.abort();
  expect(await code(calling)).toBe('cancelled');
  expect(await code(guard.toolbox().call('create', other, { signal: stop.signal }))).toBe('cancelled');
  expect([guard.runs, await guard.types()]).toEqual([[], ['approval.requested', 'approval.granted']]);
  expect(await code(guard.toolbox().call('create', meeting))).toBe('ok');
});

test.each(['on-call', 'explicit'])(
  '%s: a call that is cancelled before its intent starts no write',
  async (approvals) => {
    const stop = new AbortController();
    const guard = await given({ reconcile: () => stop.abort() });
    const toolbox = guard.toolbox({ approvals });
    guard.next.push(lose);
    await guard.approve();
    await toolbox.call('create', meeting);
    expect(await code(toolbox.call('create', meeting, { signal: stop.signal }))).toBe('cancelled');
    expect(guard.runs).toHaveLength(1);
  },
);

test('null is no signal, and anything else that is not one is refused', async () => {
  const guard = await given();
  await expect(guard.toolbox().call('create', meeting, { signal: new AbortController() })).rejects.toThrow(InputError);
  const calls = [{ signal: null }, null].map((options) => code(guard.toolbox().call('create', meeting, options)));
  await guard.approver.reject(await requested(guard), dana);
  expect(await Promise.all(calls)).toEqual(['approval_rejected', 'approval_rejected']);
});

test('calls that wait together in dry run share one rehearsal', async () => {
  const guard = await given({ gated: true });
  const calls = [1, 2, 3].map(() => code(guard.toolbox().call('create', meeting)));
  await guard.approver.grant(await requested(guard), dana);
  expect(await Promise.all(calls)).toEqual(['dry_run', 'dry_run', 'dry_run']);
  expect(await guard.types()).toEqual(['approval.requested', 'approval.granted', 'write.rehearsed']);
});

test('what runs is what was asked for, even if the caller changes its arguments while it waits', async () => {
  const guard = await given();
  const args = structuredClone(meeting);
  const calling = guard.toolbox().call('create', args);
  const id = await requested(guard);
  args.attendees.push('eve@example.test');
  await guard.approver.grant(id, dana);
  await calling;
  expect(guard.runs.map(({ args }) => args)).toEqual([meeting]);
});

test('a read counts neither in the same turn, nor if it is made while the call waits', async () => {
  const guard = await given();
  const calling = guard.toolbox().call('create', meeting);
  const id = await requested(guard);
  await guard.markStale('calendar');
  const turn = guard.toolbox().turn();
  await turn.call('list', hours(10, 18));
  await guard.approver.grant(id, dana);
  expect([await code(calling), await code(turn.call('create', meeting))]).toEqual(['stale_read', 'stale_read']);
  expect(await code(turn.turn().call('create', meeting))).toBe('ok');
});

test('under the explicit protocol, the model asks, waits and calls', async () => {
  const guard = await given();
  const toolbox = guard.toolbox({ approvals: 'explicit' });
  expect(await code(toolbox.call('create', meeting))).toBe('approval_required');
  const { approval } = await toolbox.call('approval_request', { tool: 'create', scope: meeting });
  expect(approval.state).toBe('pending');
  const waiting = toolbox.call('approval_wait', { id: approval.id });
  await guard.approver.grant(approval.id, dana);
  expect(await waiting).toMatchObject({ ok: true, approval: { state: 'granted' } });
  expect(await code(toolbox.call('create', meeting))).toBe('ok');
  expect(await code(toolbox.call('approval_wait', { id: 'none' }))).toBe('unknown_approval');
  expect(await code(toolbox.call('approval_request', meeting))).toBe('invalid_scope');
});

test.each([{ wait: 5 }, { waitMs: -1 }, { waitMs: '5s' }, { approvals: 'oncall' }])(
  '%j is refused',
  async (options) => {
    const { toolbox } = await given();
    expect(() => toolbox(options)).toThrow(InputError);
    expect(() => toolbox(options)).toThrow(Object.keys(options)[0]);
  },
);
