import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { readEvents } from '../../events/log.ts';
import { recordingOf } from '../../events/recording.ts';
import { verify } from '../../src/audit/verify.ts';
import { pinOf } from '../../src/guard/gate.ts';
import { openLedger, record } from '../../src/guard/ledger.ts';
import { memoryStore, openApprover, openConnector, openGuard } from '../../src/index.ts';
import { code, dana } from './fixture.ts';
import { expectReplays, inTurn, office, rule, sealed, under } from './rules-fixture.ts';

const all = rule('allow', 'all');
const one = rule('allow', 'one', { tool: 'pay', limit: { count: 1, per: '1h' } });
const own = rule('deny', 'own', { machine: sealed });

test('all mistakes come at once, and the rules in force stay in force', async () => {
  const g = await under(all);
  const result = await g.set(
    rule('permit', 'a'),
    rule('deny', 'a', { when: 'tool +' }),
    rule('deny', 'b', { when: 'tool', limit: { count: 1, max: 2, per: '1h' }, colour: 'red' }),
  );
  expect(result.mistakes.map(({ path }) => path.join('.')).sort()).toEqual(
    ['0.then', '1.name', '1.when', '2', '2.limit', '2.when'].map((path) => `rules.${path}`),
  );
  expect(result.message).toContain('rules[1].when ("a"): ');
  for (const set of [undefined, [], { rules: [null] }, { rules: [() => {}] }])
    expect(await code(g.approver.setRules(set, dana))).toBe('invalid_arguments');
  expect(await code(g.approver.setRules({ rules: [] }, {}))).toBe('invalid_arguments');
  expect(await g.pay(1)).toBe('ok');
});

test.each([
  ['unchanged', one],
  ['renamed', { ...one, name: 'uno' }],
  ['edited', { ...one, when: 'true', limit: { count: 1, per: '2h' } }],
  ['renamed and edited', { ...one, name: 'uno', when: 'true' }],
])('a rule that is %s keeps its count', async (_, next) => {
  const g = await under(one);
  await g.pay(1);
  expect([await g.set(next), await g.pay(1)]).toEqual([{ ok: true }, 'approval_required']);
});

test('a renamed machine and an after keep their states, and what is lost is named', async () => {
  const web = rule('ask', 'web', { tool: 'save', after: { tool: 'vault' } });
  const g = await under(one, web, own);
  await inTurn(['vault', 'pay'], g.call);
  expect(await g.set({ ...web, name: 'own' }, { ...own, name: 'web' })).toEqual({ ok: true, forgotten: ['one'] });
  expect((await g.approver.rules()).states).toEqual([
    { name: 'own', triggeredAt: '2027-03-01T00:00:00.000Z' },
    { name: 'web', machine: ['exposed'] },
  ]);
  expect(await g.set(one)).toEqual({ ok: true, forgotten: ['own', 'web'] });
});

test('a checkpoint gives the same answers as the whole log', async () => {
  const familiar = rule('allow', 'familiar', { tool: 'send', when: 'recipients.all(a, known(a))' });
  const g = await under(familiar, rule('allow', 'many', { tool: 'pay', limit: { count: 300, per: '1d' } }));
  await g.approver.reject((await g.ask('send', { to: 'al@x.test', n: 1 })).id, dana);
  await g.byPerson('send', { to: 'al@x.test' });
  await g.set(
    ...(await g.approver.rules()).rules,
    rule('deny', 'own', { tool: 'note', machine: { ...sealed, states: { ...sealed.states, exposed: {} } } }),
  );
  await g.call('vault');
  await inTurn(Array(299).keys(), g.pay);
  expect((await g.store.loadCheckpoint('conversation/c', 'root')).seq).toBeGreaterThan(1000);

  const bare = memoryStore();
  await bare.insert(recordingOf(g.store, await g.store.streams('')).rows);
  const calls = [
    ['send', { to: 'al@x.test', n: 1 }],
    ['send', { to: 'al@x.test', n: 2 }],
    ['send', { to: 'bo@x.test' }],
    ['note', {}],
    ['pay', { n: -1 }],
    ['pay', { n: -2 }],
  ];
  for (const store of [g.store, bare]) {
    const { agent } = await openGuard({ store, conversation: 'c', tools: g.tools, now: () => g.clock.at });
    const answers = await inTurn(calls, (call) => code(agent.call(...call)));
    expect(answers).toEqual(['approval_rejected', 'ok', 'approval_required', 'rule_denied', 'ok', 'approval_required']);
  }
});

test('a guard with no rules loads no library for conditions', () => {
  const script = (rules) => `
    import { createRequire } from 'node:module';
    import { z } from 'zod';
    import { memoryStore, openGuard } from './dist/src/index.js';
    const tools = [{ name: 'note', input: z.object({}), approval: false, run() {} }];
    const { agent, approver } = await openGuard({ store: memoryStore(), conversation: 'c', tools });
    await approver.setRules({ rules: ${JSON.stringify(rules)} }, { by: 'dana' });
    await agent.call('note', {});
    console.log(Object.keys(createRequire(import.meta.url).cache).some((file) => /cel-js|re2js/.test(file)));`;
  const loads = (rules) => String(execFileSync(process.execPath, ['--input-type=module', '-e', script(rules)])).trim();
  expect([loads([]), loads([{ ...all, when: 'true' }])]).toEqual(['false', 'true']);
});

/** A store whose connectors are live. Each handle has a state of its own, as a process has. */
async function shared() {
  const store = memoryStore();
  const { tools, runs } = office();
  const approver = await openApprover({ store });
  onTestFinished(() => expectReplays(store));
  const handle = (conversation) => openConnector({ store, conversation, tools });
  async function live(conversation) {
    const guard = await handle(conversation);
    const pins = tools.map(pinOf).filter(({ tool }) => tool === 'note');
    await guard.agent.call('note', {});
    const checked = { tools: pins, probes: [{ name: 'probe', passed: true, detail: '' }] };
    await record(await openLedger(store, `conversation/${conversation}`), [
      { type: 'connector.checked', data: checked },
    ]);
    expect(await guard.gate.enable({ tools: ['note'], forMs: 3_600_000, ...dana })).toMatchObject({ ok: true });
    return guard;
  }
  const set = (...rules) => approver.setRules({ rules }, dana);
  return {
    store,
    runs,
    approver,
    handle,
    live,
    set,
    plain: (conversation) => openGuard({ store, conversation, tools }),
  };
}
const mail = { to: 'bo@x.test' };

test("a store's rules hold for open conversations and later ones, each with its own count", async () => {
  const s = await shared();
  const early = await s.plain('early');
  await s.set(all);
  expect(await s.set(one)).toEqual({ ok: true });
  for (const { agent } of [early, await s.plain('late')])
    expect(await inTurn([1, 2], (n) => code(agent.call('pay', { n })))).toEqual(['ok', 'approval_required']);
  await s.approver.resetRule('one', dana);
  const { set, conversations } = await s.approver.rules();
  expect([set.rules, conversations.map(({ states }) => states[0].used)]).toEqual([[one], [0, 0]]);
});

test('an approver of named conversations sets rules for those alone', async () => {
  const s = await shared();
  await (await openApprover({ store: s.store, conversations: ['a'] })).setRules({ rules: [all] }, dana);
  const answers = await inTurn('ab', async (name) => code((await s.plain(name)).agent.call('pay', {})));
  expect(answers).toEqual(['ok', 'approval_required']);
});

test('connectors hear each other, even one that starts later, and other conversations do not', async () => {
  const s = await shared();
  const [vault, early] = [await s.handle('vault'), await s.handle('early')];
  await s.set(all, own);
  expect(await code(early.agent.call('send', mail))).toBe('dry_run');
  await vault.agent.call('vault', {});
  await s.set({ ...own, name: 'renamed' }, all);
  const guards = [early, await s.handle('late'), await s.plain('plain')];
  expect(await inTurn(guards, ({ agent }) => code(agent.call('send', mail)))).toEqual([
    'rule_denied',
    'rule_denied',
    'ok',
  ]);

  await s.approver.resetRule('renamed', dana);
  for (const { agent } of [early, await s.handle('later')])
    expect(await code(agent.call('send', mail))).toBe('dry_run');
  expect((await readEvents(s.store, 'rules/activity')).map(({ data }) => data.tool)).toEqual(['vault']);
  const streams = await s.store.streams('');
  expect((await verify(() => recordingOf(s.store, streams), {})).problems).toEqual([]);
});

test('a connector that is imported into another store follows the rules there', async () => {
  const [old, s] = [await shared(), await shared()];
  await old.set(all);
  await old.set(all, own);
  await (await old.handle('vault')).agent.call('vault', {});
  await old.approver.resetRule('own', dana);
  await (await old.handle('mail')).agent.call('fetch', {});
  await s.set(own, all);
  await (await s.handle('vault')).agent.call('vault', {});
  await s.store.insert(recordingOf(old.store, await old.store.streams('conversation/mail')).rows);
  expect(await code((await s.handle('mail')).agent.call('send', mail))).toBe('rule_denied');
});

test('of racing connectors, only one takes a step that the rules allow once', async () => {
  const s = await shared();
  const guards = await inTurn('abcd', s.live);
  await s.set(rule('deny', 'once', { machine: { initial: 'a', states: { a: { on: { WRITE: 'b' } }, b: {} } } }));
  const answers = await Promise.all(guards.map(({ agent }) => code(agent.call('note', {}))));
  expect([answers.sort(), s.runs.length]).toEqual([['ok', 'rule_denied', 'rule_denied', 'rule_denied'], 1]);
});

test('a dry run uses up no limit and makes nobody known, and a shut gate stops what a rule allows', async () => {
  const s = await shared();
  const { agent, approver, gate } = await s.handle('a');
  await approver.grant((await agent.requestApproval('send', mail)).approval.id, dana);
  await agent.call('send', mail);
  await s.set(one, rule('allow', 'familiar', { tool: 'send', when: 'known(args.to[0])' }));
  expect(await inTurn([1, 2], (n) => code(agent.call('pay', { n })))).toEqual(['dry_run', 'dry_run']);
  expect(await code(agent.call('send', mail))).toBe('approval_required');
  await gate.disable(dana);
  expect([await code(agent.call('pay', {})), s.runs]).toEqual(['connector_disabled', []]);
});
