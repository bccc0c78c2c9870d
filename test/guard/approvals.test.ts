import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { openApprover } from '../../src/index.ts';
import { code, dana, given, lose, meeting, other, TTL, tick } from './fixture.ts';

describe('people decide', () => {
  test('the agent has no way to grant, and silence is no consent', async () => {
    const g = await given({ writes: undefined, keyed: undefined });
    expect(Object.keys(g.agent).sort()).toEqual(['call', 'execute', 'requestApproval', 'turn']);
    expect(await code(g.call())).toBe('approval_required');
    const id = await g.ask();
    expect(await code(g.agent.execute(id))).toBe('approval_pending');
    g.clock.at += TTL;
    expect(await code(g.approver.grant(id, dana))).toBe('illegal_transition');
    expect(await code(g.call())).toBe('approval_expired');
    expect(g.runs).toEqual([]);
  });

  test('a decision lands on the approval that it names, once', async () => {
    const g = await given();
    const [first, second] = await Promise.all([g.ask(), g.ask(other)]);
    expect(await code(g.approver.revoke(first, dana))).toBe('illegal_transition');
    expect(await g.approver.grant(second, dana)).toEqual({ ok: true });
    expect(await code(g.approver.reject(second, dana))).toBe('illegal_transition');
    expect(await code(g.call())).toBe('approval_pending');
    await g.approver.reject(first, { ...dana, reason: 'Too early' });
    expect(await code(g.approver.grant(first, dana))).toBe('illegal_transition');
    expect(await g.call()).toMatchObject({ code: 'approval_rejected', message: expect.stringContaining('Too early') });
    expect(await code(g.approver.grant('nope', dana))).toBe('unknown_approval');
  });

  test('a malformed decision is refused', async () => {
    const g = await given();
    const id = await g.ask();
    for (const result of [g.approver.grant(id), g.approver.resolve(id, dana), g.approver.markFresh(undefined, dana)])
      expect(await code(result)).toBe('invalid_arguments');
    expect(await g.types()).toEqual(['approval.requested']);
  });

  test('asking again gives the live approval, or else a new one with its history', async () => {
    const g = await given();
    const id = await g.ask();
    expect([await g.approve(), await g.ask()]).toEqual([id, id]);
    await g.approver.revoke(id, dana);
    const again = await g.ask();
    expect(await g.approver.pending()).toMatchObject([
      {
        id: again,
        tool: 'create',
        scope: meeting,
        state: 'pending',
        expiresAt: '2027-03-01T00:15:00.000Z',
        history: [{ id, state: 'revoked', by: 'dana' }],
      },
    ]);
  });

  test('openApprover decides across conversations, or the ones named', async () => {
    const g = await given();
    await expect(openApprover({ store: g.store, conversations: 'cd' })).rejects.toThrow('conversations');
    const all = await openApprover({ store: g.store, now: g.now });
    const named = await openApprover({ store: g.store, now: g.now, conversations: ['c'] });
    const h = await given({}, { store: g.store, conversation: 'd' });
    const [, id] = [await g.ask(), await h.ask()];
    expect((await all.pending()).map(({ conversation }) => conversation)).toEqual(['c', 'd']);
    expect(await code(named.grant(id, dana))).toBe('unknown_approval');
    await all.grant(id, dana);
    h.next.push(lose);
    expect([await code(g.call()), await code(h.call())]).toEqual(['approval_pending', 'outcome_unknown']);
    expect(await code(all.resolve((await all.unknown())[0].id, { ...dana, applied: true }))).toBe('ok');
    expect(await code(all.markFresh('calendar', dana))).toBe('invalid_arguments');
    expect(await code(named.markFresh('calendar', dana))).toBe('ok');
  });
});

describe('still valid', () => {
  test.each([
    [TTL - 1, 'ok'],
    [TTL, 'approval_expired'],
    [-60_000, 'ok'],
    [-60_001, 'approval_expired'],
  ])('%i ms after the grant, across a restart: %s', async (ms, expected) => {
    const g = await given();
    const id = await g.ask();
    g.clock.at += TTL - 1;
    await g.approver.grant(id, dana);
    g.clock.at += ms;
    expect(await code((await g.open()).agent.call('create', meeting))).toBe(expected);
  });

  test('what was seen to lapse stays lapsed', async () => {
    const g = await given();
    await g.approve();
    g.clock.at += TTL;
    await g.approver.pending();
    g.clock.at -= TTL;
    expect(await code(g.call())).toBe('approval_expired');
    expect(await g.types()).toEqual(['approval.requested', 'approval.granted', 'approval.expired', 'write.refused']);
  });

  test("another handle's revocation counts", async () => {
    const g = await given();
    await (await g.open()).approver.revoke(await g.approve(), dana);
    expect(await code(g.call())).toBe('approval_revoked');
  });
});

describe('single use', () => {
  test('parallel calls on two handles and a restart yield one effect', async () => {
    const g = await given();
    const id = await g.approve();
    const twin = await g.open();
    const held = g.hold();
    const calls = [g.call(), twin.agent.execute(id), g.call(), twin.agent.call('create', meeting)].map(code);
    await tick();
    held.resolve('first');
    expect((await Promise.all(calls)).sort()).toEqual(['in_progress', 'in_progress', 'in_progress', 'ok']);
    expect(await (await g.open()).agent.execute(id)).toMatchObject({ ok: false, code: 'already_done', value: 'first' });
    expect(g.runs).toHaveLength(1);
  });

  test('a deliberate repeat, and the same write in another store, have keys of their own', async () => {
    const [g, h] = [await given(), await given()];
    for (const each of [g, g, h]) await each.agent.execute(await each.approve());
    const keys = [...g.runs, ...h.runs].map(({ key }) => key);
    expect(new Set(keys).size).toBe(3);
    for (const key of keys) expect(key).toMatch(/^[0-9a-f]{32}$/);
  });
});

describe('two versions of a tool share a conversation', () => {
  const input = z.looseObject({});

  test('asking again finds the live approval, so revoking it stops the write', async () => {
    const g = await given();
    const id = await g.approve();
    await g.ask(meeting, await g.open({ input }));
    expect(await g.ask()).toBe(id);
    await g.approver.revoke(id, dana);
    expect(await code(g.call())).toBe('approval_revoked');
  });

  test('a success uses up every approval of its scope', async () => {
    const g = await given();
    await g.approve();
    const newer = await g.open({ input });
    await newer.agent.execute(await g.approve(meeting, newer));
    expect(await g.approver.granted()).toEqual([]);
  });

  test('resolving as not applied revokes every approval of its scope', async () => {
    const g = await given({ keyed: false });
    const id = await g.approve();
    g.next.push(lose);
    await g.call();
    await g.ask(meeting, await g.open({ input }));
    await g.approver.resolve(id, { ...dana, applied: false });
    expect(await code(g.call())).toBe('approval_revoked');
  });
});
