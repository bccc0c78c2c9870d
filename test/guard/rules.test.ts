import { describe, expect, test } from 'vitest';
import { NotAppliedError } from '../../src/index.ts';
import { code, dana, fail, lose } from './fixture.ts';
import { HOUR, inTurn, rule, under } from './rules-fixture.ts';

const ASK = 'approval_required';
const DENIED = 'rule_denied';
const mail = { to: ['bo@corp.test'] };
const all = rule('allow', 'all');
const byDana = (name) => ({ name, by: 'dana' });

describe('precedence', () => {
  test('an allow makes a single-use approval, and the log names the rule and who set it', async () => {
    const g = await under(
      rule('allow', 'inside', { tool: 'send', when: 'recipients.all(a, a.endsWith("@corp.test"))' }),
    );
    expect([await g.call('send', mail), await g.call('send', mail)]).toEqual(['ok', 'already_done']);
    expect([await g.send('eve@evil.test'), await g.pay(1), g.runs.length]).toEqual([ASK, ASK, 1]);
    expect((await g.events()).slice(2, 6).map(({ type, data }) => [type, data.rule])).toEqual([
      ['approval.requested', undefined],
      ['approval.granted', byDana('inside')],
      ['write.started', byDana('inside')],
      ['write.succeeded', undefined],
    ]);
  });

  test('deny beats ask, and ask beats allow', async () => {
    const when = (bound) => ({ when: `args.amount > ${bound}` });
    const g = await under(all, rule('ask', 'large', when(10)), rule('deny', 'huge', when(100)));
    expect(await inTurn([5, 50, 500], g.pay)).toEqual(['ok', ASK, DENIED]);
    expect(await g.byPerson('pay', { amount: 50 })).toBe('ok');
    expect(await g.agent.requestApproval('pay', { amount: 500 })).toMatchObject({ code: DENIED, rule: 'huge' });
    expect(await g.toolbox({ waitMs: 0 }).call('pay', { amount: 500 })).toMatchObject({ code: DENIED, rule: 'huge' });
    expect((await g.events()).slice(-2).map(({ data }) => data.rule)).toEqual([byDana('huge'), byDana('huge')]);
    expect(await g.approver.pending()).toEqual([]);
  });

  test.each([
    [[rule('allow', 'r', { when: 'args.missing' })], ASK],
    [[all, rule('ask', 'r', { when: 'args.missing' })], ASK],
    [[all, rule('deny', 'r', { when: 'args.missing' })], DENIED],
  ])('a condition that cannot be worked out never allows, and does ask or deny', async (rules, answer) => {
    expect(await (await under(...rules)).pay(1)).toBe(answer);
  });

  test('deny stops a write that was granted earlier, and one that needs no approval, but no read', async () => {
    const g = await under();
    await g.approver.grant((await g.ask('send', mail)).id, dana);
    await g.set(rule('deny', 'stop'));
    expect([await g.call('send', mail), await g.call('note'), await g.call('fetch')]).toEqual([DENIED, DENIED, 'ok']);
    await g.set();
    expect(await g.call('send', mail)).toBe('ok');
  });

  test('ask makes a person decide a write that needs no approval, under both protocols', async () => {
    const g = await under(rule('ask', 'secret', { tool: 'note', when: 'has(args.secret)' }));
    expect([await g.call('note'), await g.call('note', { secret: 1 })]).toEqual(['ok', ASK]);
    expect(await code(g.agent.requestApproval('note', {}))).toBe('invalid_scope');
    expect(await g.byPerson('note', { secret: 1 })).toBe('ok');
    const { approval } = await g.toolbox({ waitMs: 0 }).call('note', { secret: 2 });
    await g.approver.grant(approval.id, dana);
    expect(await code(g.agent.execute(approval.id))).toBe('ok');
  });

  test('a rule reads the preview', async () => {
    const g = await under(
      rule('allow', 'new-files', { tool: 'save', when: 'before == null' }),
      rule('deny', 'locked', { tool: 'save', when: 'before != null && before.contains("locked")' }),
    );
    Object.assign(g.files, { b: 'old', c: 'locked', d: 'x\n'.repeat(50_000) });
    const save = (path) => g.call('save', { path, text: 'new' });
    expect(await inTurn('abcd', save)).toEqual(['ok', ASK, DENIED, DENIED]);
    expect((await g.ask('save', { path: 'e', text: '' })).state).toBe('granted');
  });
});

describe("a rule's grant", () => {
  test('is decided again with the intent', async () => {
    const g = await under(rule('allow', 'one', { limit: { count: 1, per: '1h' } }));
    const approvals = await inTurn([1, 2, 3], (n) => g.ask('pay', { n }));
    expect(approvals.map(({ state }) => state)).toEqual(['granted', 'granted', 'granted']);
    expect((await g.approver.granted())[0].rule).toEqual(byDana('one'));
    expect([await g.call('pay', { n: 1 }), await g.call('pay', { n: 2 })]).toEqual(['ok', 'approval_expired']);
    expect(await g.byPerson('pay', { n: 2 })).toBe('ok');
    expect(await code(g.toolbox({ waitMs: 0 }).call('pay', { n: 3 }))).toBe('approval_pending');
    g.clock.at += HOUR;
    expect(await g.call('pay', { n: 3 })).toBe('ok');
  });

  test('takes up a request that was pending, and is not held back by others', async () => {
    const g = await under();
    const toolbox = g.toolbox({ waitMs: 0 });
    await inTurn(Array(20).keys(), (n) => toolbox.call('pay', { n }));
    await g.set(all);
    expect(await code(toolbox.call('pay', { n: 20 }))).toBe('ok');
    expect([await code(toolbox.call('pay', { n: 0 })), (await g.ask('pay', { n: 1 })).state]).toEqual([
      'ok',
      'granted',
    ]);
  });

  test.each([
    ['rejected', (g, id) => g.approver.reject(id, dana)],
    ['revoked', async (g, id) => [await g.approver.grant(id, dana), await g.approver.revoke(id, dana)]],
    ['outdated', (g, _, args) => Object.assign(g.files, { a: 'changed' }) && g.call('save', args)],
  ])('is never for a scope that was %s, however often it is asked for', async (_, decline) => {
    const g = await under();
    const args = { path: 'a', text: 'new' };
    await decline(g, (await g.ask('save', args)).id, args);
    await g.set(all);
    for (const _ of [1, 2]) {
      expect((await g.referral('save', args)).reasons).toEqual([{ why: 'declined_before', rule: byDana('all') }]);
      g.clock.at += 48 * HOUR;
      expect(await g.call('save', args)).toBe('approval_expired');
    }
    expect(await g.byPerson('save', args)).toBe('ok');
  });

  test('is not for a scope whose outcome is unknown, or that succeeded within a day', async () => {
    const g = await under(all);
    g.next.push(lose);
    expect([await g.call('pay', { n: 1 }), await g.call('pay', { n: 2 })]).toEqual(['outcome_unknown', 'ok']);
    g.clock.at += 24 * HOUR - 1;
    const whys = await inTurn([1, 2], async (n) => (await g.referral('pay', { n })).reasons[0].why);
    expect(whys).toEqual(['outcome_unknown', 'done_recently']);
    g.clock.at += 1;
    expect(await inTurn([1, 2], (n) => g.call('pay', { n }))).toEqual(['approval_pending', 'ok']);
  });
});

describe('limits', () => {
  test.each([
    ['allow', [], ASK],
    ['ask', [all], ASK],
    ['deny', [all], DENIED],
  ])('a count slides, under %s', async (then, others, past) => {
    const g = await under(rule(then, 'two', { limit: { count: 2, per: '1h' } }), ...others);
    const after = (ms) => Object.assign(g.clock, { at: g.clock.at + ms }) && g.pay(1);
    expect(await inTurn([0, HOUR / 2, HOUR / 2 - 1, 1, 0], after)).toEqual(['ok', 'ok', past, 'ok', past]);
  });

  test('a sum does not drift, and a negative or missing amount cannot be worked out', async () => {
    const g = await under(rule('allow', 'small', { limit: { sum: 'args.amount', max: 0.3, per: '1d' } }));
    expect(await inTurn([-1, '0.1', null, 0.1, 0.2, 1e-30], g.pay)).toEqual([ASK, ASK, ASK, 'ok', 'ok', ASK]);
    expect((await g.approver.rules()).states).toEqual([{ name: 'small', used: 0.3 }]);
  });

  test('a failed write gives its share back, an unknown one keeps it, and its retry takes no second', async () => {
    const g = await under(rule('allow', 'one', { limit: { count: 1, per: '1h' } }));
    const refuse = fail(new NotAppliedError('no'));
    g.next.push(refuse, lose, refuse);
    const answers = await inTurn([1, 2, 3, 2, 3, 2], (n) => g.call('pay', { n }));
    expect(answers).toEqual(['tool_failed', 'outcome_unknown', ASK, 'tool_failed', ASK, 'ok']);
    expect((await g.approver.rules()).states[0].used).toBe(1);
  });

  test('a write that a person granted counts too, and one resolved as not applied does not', async () => {
    const g = await under(
      rule('allow', 'one', { limit: { count: 1, per: '1h' } }),
      rule('ask', 'mail', { tool: 'send' }),
    );
    g.next.push(lose);
    expect([await g.byPerson('send', mail), await g.pay(1)]).toEqual(['outcome_unknown', ASK]);
    await g.approver.resolve((await g.approver.unknown())[0].id, { ...dana, applied: false });
    expect(await g.pay(1)).toBe('ok');
  });
});

describe('after, and known()', () => {
  test('after applies for that long, and even a failed read calls for care', async () => {
    const g = await under(all, rule('ask', 'web', { tool: 'send', after: { tool: 'fetch', within: '1h' } }));
    expect(await g.send()).toBe('ok');
    g.next.push(lose);
    await g.call('fetch');
    g.clock.at += HOUR - 1;
    expect([await g.send(), await g.pay(1)]).toEqual([ASK, 'ok']);
    g.clock.at += 1;
    expect(await g.send()).toBe('ok');
  });

  test('only a success frees a write', async () => {
    const g = await under(rule('allow', 'noted', { tool: 'send', after: { tool: 'note', when: 'args.sure' } }));
    g.next.push(lose);
    await inTurn([{ sure: true, n: 1 }, { sure: false }, {}], (args) => g.call('note', args));
    expect(await g.send()).toBe(ASK);
    await g.call('note', { sure: true });
    expect(await g.send()).toBe('ok');
  });

  test('known() is true after a success that a person granted, even before the rules were set', async () => {
    const g = await under();
    await g.byPerson('send', { to: 'Al <AL@x.test>' });
    g.next.push(lose);
    await g.byPerson('send', { to: 'lost@x.test' });
    await g.approver.revoke((await g.approver.granted())[0].id, dana);
    const familiar = rule('allow', 'familiar', { when: 'recipients.all(a, known(a))' });
    await g.set(familiar, rule('allow', 'once', { limit: { count: 1, per: '1d' } }));
    const answers = await inTurn(['new@x.test', 'new@x.test', 'lost@x.test', 'al@x.test'], g.send);
    expect(answers).toEqual(['ok', ASK, ASK, 'ok']);
    expect(await g.referral('send', { to: ['al@x.test', 'new@x.test'] })).toEqual({
      reasons: [
        { why: 'condition_false', rule: byDana('familiar') },
        { why: 'over_limit', rule: byDana('once') },
      ],
      newAddresses: ['new@x.test'],
    });
  });

  test('a request says that no rule speaks, or which one asks', async () => {
    const g = await under(rule('ask', 'odd', { tool: 'pay', when: 'args.missing' }));
    expect((await g.referral('send', mail)).reasons).toEqual([{ why: 'no_rule' }]);
    expect((await g.referral('pay', {})).reasons).toEqual([{ why: 'asks', rule: byDana('odd'), inDoubt: true }]);
  });
});
