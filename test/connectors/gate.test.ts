import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { readEvents } from '../../events/log.ts';
import { recordingOf } from '../../events/recording.ts';
import { Auditor } from '../../src/audit/auditor.ts';
import { replay } from '../../src/harness/replay.ts';
import { memoryStore, openConnector, openGuard } from '../../src/index.ts';
import { code, dana } from '../guard/fixture.ts';
import { recordPassedCheck } from './passed-check.ts';

const DAY = 86_400_000;
const note = { text: 'hi' };

async function given() {
  const [store, sent, clock, probe] = [
    memoryStore(),
    [],
    { at: Date.UTC(2027, 2, 1) },
    { name: 'own', passed: true, detail: '' },
  ];
  const tool = (name, more) => ({ name, input: z.object({ text: z.string() }), run: () => sent.push(name), ...more });
  const options = { store, conversation: 'c', now: () => clock.at };
  const open = (more) =>
    openConnector({ ...options, tools: [tool('post', more), tool('erase')], probes: async () => [probe] });
  const guard = await open();
  async function approve(name = 'post', { agent, approver } = guard) {
    await approver.grant((await agent.requestApproval(name, note)).approval.id, dana);
  }
  const write = (name = 'post', handle = guard) =>
    approve(name, handle).then(() => code(handle.agent.call(name, note)));
  const enable = (tools = ['post']) => guard.gate.enable({ tools, forMs: DAY, ...dana });
  async function goLive() {
    await write();
    await recordPassedCheck(store, 'c', options.now);
    await enable();
  }
  return { ...guard, store, sent, clock, probe, tool, options, open, approve, write, enable, goLive };
}

test('in dry run an approved write is recorded, uses up its approval and is not sent', async () => {
  const { write, agent, sent, gate } = await given();
  expect([await write(), await code(agent.call('post', note)), sent]).toEqual(['dry_run', 'approval_required', []]);
  expect(await gate.status()).toMatchObject({
    state: 'dry-run',
    tools: [{ name: 'post', rehearsed: true }, { rehearsed: false }],
  });
});

test('going live needs evidence, a passed check, a scope with an end and a yes, for each tool named', async () => {
  const { write, enable, gate, probe, sent, store } = await given();
  await gate.check();
  expect((await enable()).message).toMatch(/no approved dry-run call yet for post/);
  await write();
  probe.passed = false;
  expect((await gate.check()).ok).toBe(false);
  expect((await enable()).message).toMatch(/no passed check/);
  probe.passed = true;
  await gate.check();
  const unfit = [
    { tools: [] },
    { forMs: 400 * DAY },
    { by: '' },
    { tools: ['nonsense'] },
    { tools: ['post', 'erase'] },
  ];
  for (const change of unfit)
    expect((await gate.enable({ tools: ['post'], forMs: DAY, ...dana, ...change })).ok).toBe(false);
  expect(await enable()).toEqual({ ok: true });
  expect((await readEvents(store, 'conversation/c')).slice(-2).map(({ type }) => type)).toEqual([
    'connector.scoped',
    'connector.enabled',
  ]);
  expect([await write(), await write('erase'), sent]).toEqual(['ok', 'dry_run', ['post']]);
});

test('an approval asked for in dry run never authorises a live write', async () => {
  const { write, enable, gate, agent, approver, sent } = await given();
  await write();
  await gate.check();
  const { id } = (await agent.requestApproval('post', note)).approval;
  await enable();
  expect(await approver.pending()).toMatchObject([{ id, dryRun: true }]);
  await approver.grant(id, dana);
  expect([await code(agent.call('post', note)), await code(agent.execute(id)), sent]).toEqual([
    'approval_required',
    'approval_required',
    [],
  ]);
  expect(await write()).toBe('ok');
});

test('a lapsed enablement refuses writes, even if the clock goes back, until it is renewed', async () => {
  const { goLive, write, clock, enable, gate } = await given();
  await goLive();
  clock.at += DAY;
  expect(await write()).toBe('connector_disabled');
  clock.at -= 1000;
  expect([await write(), (await gate.status()).state]).toEqual(['connector_disabled', 'lapsed']);
  await enable();
  expect(await write()).toBe('ok');
});

test('disable acts at once on another handle, and so does a failed check', async () => {
  const { goLive, approve, agent, open, enable, probe, gate, write } = await given();
  await goLive();
  await approve();
  await (await open()).gate.disable(dana);
  expect(await code(agent.call('post', note))).toBe('connector_disabled');
  await enable();
  probe.passed = false;
  await gate.check();
  expect(await write()).toBe('connector_disabled');
});

test.each([{ input: z.object({ text: z.string().min(1) }) }, { destination: 'elsewhere' }])(
  'a changed tool loses its approvals and its enablement',
  async (change) => {
    const { goLive, approve, open, write, sent } = await given();
    await goLive();
    await approve();
    const changed = await open(change);
    expect([await code(changed.agent.call('post', note)), await write('post', changed)]).toEqual([
      'approval_required',
      'connector_disabled',
    ]);
    await changed.gate.reset(dana);
    expect([await write('post', changed), sent]).toEqual(['dry_run', []]);
  },
);

test('a gated tool meets the gate through a plain guard too', async () => {
  const { options, tool, write, sent } = await given();
  expect([await write('post', await openGuard({ ...options, tools: [tool('post', { gated: true })] })), sent]).toEqual([
    'dry_run',
    [],
  ]);
});

test('whatever is done, a write is sent only while a person has it enabled, and the log audits and replays', async () => {
  const steps = fc.array(fc.constantFrom('approve', 'call', 'call', 'enable', 'disable', 'reset', 'wait', 'restart'), {
    minLength: 40,
    maxLength: 90,
  });
  let total = 0;
  const property = fc.asyncProperty(steps, async (moves) => {
    const { goLive, approve, enable, gate, clock, open, sent, store } = await given();
    await goLive();
    let [handle, until] = [await open(), clock.at + DAY];
    for (const move of moves) {
      const before = sent.length;
      if (move === 'approve') await approve('post', handle);
      if (move === 'call') await handle.agent.call('post', note);
      if (move === 'enable' && (await enable()).ok) until = clock.at + DAY;
      if ((move === 'disable' || move === 'reset') && (await gate[move](dana)).ok) until = 0;
      if (move === 'wait') clock.at += DAY / 2;
      if (move === 'restart') handle = await open();
      if (sent.length > before) expect(clock.at).toBeLessThan(until);
    }
    total += sent.length;
    const events = await readEvents(store, 'conversation/c');
    const [sound, forged] = [new Auditor(), new Auditor()];
    for (const event of events) {
      sound.see(event);
      if (event.type !== 'connector.enabled') forged.see(event);
    }
    expect([sound.violations, forged.violations.length]).toEqual([[], sent.length]);
    expect((await replay(recordingOf(store, await store.streams('')))).divergences).toEqual([]);
  });
  await fc.assert(property, { seed: 6, numRuns: 8 });
  expect(total).toBeGreaterThan(0);
});

test('a check that cannot reach its server fails with the reason, and leaves a live connector live', async () => {
  const { options, tool, goLive, write } = await given();
  await goLive();
  const probes = () => Promise.reject(new Error('The server is down.'));
  const { gate } = await openConnector({ ...options, tools: [tool('post')], probes });
  expect(await gate.check()).toMatchObject({
    ok: false,
    probes: [{ passed: true }, { name: 'connection', passed: false, detail: 'The server is down.' }],
  });
  expect([(await gate.status()).state, await write()]).toEqual(['live', 'ok']);
});
