import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { readEvents } from '../../events/log.ts';
import { recordingOf } from '../../events/recording.ts';
import { Auditor } from '../../src/audit/auditor.ts';
import { checkFact } from '../../src/fuzz/gate-actions.ts';
import { pinOf } from '../../src/guard/gate.ts';
import { openConversation } from '../../src/guard/guard.ts';
import { record } from '../../src/guard/ledger.ts';
import { replay } from '../../src/harness/replay.ts';
import { memoryStore, openApprover, openConnector } from '../../src/index.ts';
import { code, dana } from '../guard/fixture.ts';
import { rule } from '../guard/rules-fixture.ts';

const HOUR = 3_600_000;
const note = { text: 'hi' };
const SLOW = { timeout: 60_000 };

/** A connector whose log says that its tools are checked, so that only the first test pays for a check. */
async function given({ waitMs = 60_000, checked = true } = {}) {
  const [store, sent, clock, file] = [memoryStore(), [], { at: Date.UTC(2027, 2, 1) }, { text: 'old' }];
  const tool = (name) => ({
    name,
    input: z.object({ text: z.string() }),
    preview: ({ text }) => ({ title: name, before: file.text, after: text }),
    run: () => sent.push(name),
  });
  const now = () => clock.at;
  const tools = [tool('post'), tool('erase')];
  if (checked) {
    const { ledger } = await openConversation({ store, conversation: 'c', now, tools });
    await record(ledger, [checkFact(tools.map(pinOf), true)]);
  }
  const guard = await openConnector({ store, conversation: 'c', now, tools });
  const approver = await openApprover({ store, now });
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const toolbox = guard.toolbox({ waitMs, runLateUntil: leaving.signal });

  async function pendingId() {
    await expect.poll(() => approver.pending()).toHaveLength(1);
    return (await approver.pending())[0].id;
  }
  /** Calls a tool, and grants its dry run as a person who stays for the question. */
  async function untilAsked(name = 'post') {
    const answer = toolbox.call(name, note);
    const id = await pendingId();
    if (waitMs < 1000) await answer;
    expect(await approver.stayForQuestion(id)).toBe(true);
    await approver.grant(id, dana);
    await expect
      .poll(() => approver.gateQuestions(), SLOW)
      .toEqual([{ id, tool: name, conversation: 'c', state: 'open', waitingCall: note }]);
    return { id, answer };
  }
  async function goLive(name, forMs) {
    const { id, answer } = await untilAsked(name);
    expect(await approver.goLive(id, { ...dana, forMs, send: true })).toEqual({ ok: true });
    return answer;
  }
  async function violations(change = (event) => event) {
    const auditor = new Auditor();
    for (const event of await readEvents(store, 'conversation/c')) auditor.see(change(event));
    return auditor.violations.map(({ message }) => message);
  }
  async function expectSoundLog() {
    expect(await violations()).toEqual([]);
    expect((await replay(recordingOf(store, await store.streams('')))).divergences).toEqual([]);
  }
  const states = async () => (await guard.gate.status()).tools.map(({ state }) => state);
  return {
    ...guard,
    approver,
    toolbox,
    sent,
    clock,
    file,
    pendingId,
    untilAsked,
    goLive,
    violations,
    expectSoundLog,
    states,
  };
}

test('the check runs by itself, and a yes sends the call that waited', async () => {
  const s = await given({ checked: false });
  expect([await s.goLive('post', HOUR), s.sent]).toEqual([{ ok: true, value: 1 }, ['post']]);
  expect([await s.states(), await s.approver.gateQuestions()]).toEqual([['live', 'dry-run'], []]);
  await s.expectSoundLog();
});

test('each tool goes live, lapses and is reset on its own', async () => {
  const s = await given();
  await s.goLive('post', 5 * HOUR);
  await s.goLive('erase', HOUR);
  expect([await s.states(), s.sent]).toEqual([
    ['live', 'live'],
    ['post', 'erase'],
  ]);
  s.clock.at += HOUR;
  expect([await code(s.toolbox.call('erase', { text: 'more' })), await s.states()]).toEqual([
    'connector_disabled',
    ['live', 'refused'],
  ]);
  expect((await s.gate.resetTools({ ...dana, tools: ['nonsense'] })).message).toContain('has not been live');
  await s.gate.resetTools({ ...dana, tools: ['erase'] });
  expect(await s.states()).toEqual(['live', 'dry-run']);
  await s.expectSoundLog();
});

test('after a no the call is told of its dry run, and nobody is asked again', async () => {
  const s = await given();
  const { id, answer } = await s.untilAsked();
  await s.approver.stayInDryRun(id, dana);
  expect([await code(answer), await code(s.approver.goLive(id, { ...dana, forMs: HOUR }))]).toEqual([
    'dry_run',
    'illegal_transition',
  ]);
  const again = s.toolbox.call('post', { text: 'again' });
  const next = await s.pendingId();
  expect(await s.approver.stayForQuestion(next)).toBe(false);
  await s.approver.grant(next, dana);
  expect([await code(again), await s.approver.gateQuestions(), s.sent]).toEqual(['dry_run', [], []]);
  await s.expectSoundLog();
});

test.each(['without agreeing to send', 'too late'])('going live %s sends nothing', async (how) => {
  const s = await given();
  const { id, answer } = await s.untilAsked();
  if (how === 'too late') s.clock.at += HOUR;
  await s.approver.goLive(id, { ...dana, forMs: HOUR, send: how === 'too late' });
  expect([await code(answer), s.sent, await s.approver.granted(), await s.states()]).toEqual([
    'dry_run',
    [],
    [],
    ['live', 'dry-run'],
  ]);
  await s.expectSoundLog();
});

test('the call is not sent if what the person was shown has changed', async () => {
  const s = await given();
  const { id, answer } = await s.untilAsked();
  s.file.text = 'changed by someone else';
  await s.approver.goLive(id, { ...dana, forMs: HOUR, send: true });
  expect([await code(answer), s.sent]).toEqual(['approval_outdated', []]);
});

test('a yes after the wait still sends the call once, and a repeat gets its result', async () => {
  const s = await given({ waitMs: 20 });
  const { id } = await s.untilAsked();
  expect(await s.toolbox.call('post', note)).toMatchObject({ code: 'approval_pending', waitsToGoLive: true });
  expect(await s.approver.pending()).toEqual([]);
  await s.approver.goLive(id, { ...dana, forMs: HOUR, send: true });
  await expect.poll(() => s.sent).toEqual(['post']);
  expect([await s.toolbox.call('post', note), s.sent]).toEqual([{ ok: true, value: 1 }, ['post']]);
});

test('disabling closes the question, and ends the wait', async () => {
  const s = await given();
  const { id, answer } = await s.untilAsked();
  await s.gate.disable(dana);
  expect([await code(answer), await code(s.approver.goLive(id, { ...dana, forMs: HOUR })), await s.states()]).toEqual([
    'dry_run',
    'illegal_transition',
    ['refused', 'refused'],
  ]);
});

test("a rule's grant is no rehearsal, so a call that can wait goes to a person", async () => {
  const s = await given();
  await s.approver.setRules({ rules: [rule('allow', 'all', { tool: 'post' })] }, dana);
  expect([await code(s.agent.call('post', { text: 'bare' })), await s.approver.gateQuestions()]).toEqual([
    'dry_run',
    [],
  ]);
  expect((await s.gate.enable({ tools: ['post'], forMs: HOUR, ...dana })).message).toContain('no approved dry-run');
  const ask = async () => (await s.agent.requestApproval('post', { text: 'asked' })).approval;
  expect([(await ask()).state, (await ask()).state]).toEqual(['pending', 'pending']);
  await s.approver.reject((await ask()).id, dana);
  await s.goLive('post', HOUR);
  expect([await code(s.toolbox.call('post', { text: 'by the rule' })), s.sent]).toEqual(['ok', ['post', 'post']]);
  await s.expectSoundLog();
  const byRule = (event) =>
    event.type === 'write.rehearsed' ? { ...event, data: { ...event.data, rule: { name: 'all', ...dana } } } : event;
  expect(await s.violations(byRule)).toContain('post was enabled without a rehearsal');
});
