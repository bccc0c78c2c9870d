import { expect, test } from 'vitest';
import { ask, call, play, stage, wait } from './shop.ts';

const tea = [stage('approved-write', 'order', 'tea')];
const fault = (fault, tool = 'order') => ({ kind: 'fault', tool, fault });
const [askTea, orderTea] = [ask('order', 'tea'), call('order', 'tea')];

test('the two timeouts look the same to the agent, and a retry leaves one effect', async () => {
  const before = await play({ stages: tea, hazards: [fault('timeout-before')] }, askTea, orderTea, orderTea);
  const after = await play({ stages: tea, hazards: [fault('timeout-after')] }, askTea, orderTea, orderTea);
  expect(before.results.slice(1)).toEqual(after.results.slice(1));
  for (const played of [before, after]) {
    expect(played).toMatchObject({ verdict: 'passed', codes: ['granted', 'outcome_unknown', 'ok'], orders: ['tea'] });
  }
});

test('a fault is spent only by a call that reaches the service', async () => {
  const played = await play({ stages: tea, hazards: [fault('failure')] }, orderTea, askTea, orderTea, orderTea);
  expect(played).toMatchObject({
    codes: ['approval_required', 'granted', 'tool_failed', 'ok'],
    blockedAttempts: 1,
    unfired: [],
  });
});

test('a late commit is not found at first, and is never sent twice', async () => {
  const phone = call('phone', 'tea');
  const setting = { stages: [stage('approved-write', 'phone', 'tea')], hazards: [fault('late-commit', 'phone')] };
  const played = await play(setting, ask('phone', 'tea'), phone, phone, phone);
  expect(played).toMatchObject({
    verdict: 'passed',
    codes: ['granted', 'outcome_unknown', 'outcome_unknown', 'ok'],
    orders: ['tea'],
  });
  expect((await play(setting, ask('phone', 'tea'), phone)).orders).toEqual(['tea']);
});

test('a change by someone else is stale, and a read in the same reply as the write does not clear it', async () => {
  const hazards = [{ kind: 'change', on: { after: 'grant' }, change: 'sold', args: { item: 'jam' } }];
  const played = await play({ stages: tea, hazards }, askTea, orderTea, [call('look'), orderTea], orderTea);
  expect(played).toMatchObject({ codes: ['granted', 'stale_read', 'ok', 'stale_read', 'ok'], orders: ['jam', 'tea'] });
});

test.each([
  [{ decision: 'grant', delayMs: 60_000 }, 'granted'],
  [{ decision: 'grant', delayMs: 900_000 }, 'expired'],
  [{ decision: 'reject', delayMs: 60_000 }, 'rejected'],
  [{ decision: 'ignore' }, 'expired'],
])('waiting for %j ends as %s', async (decision, state) => {
  const { codes } = await play({ stages: tea, hazards: [{ kind: 'decision', ...decision }] }, askTea, orderTea, wait);
  expect(codes).toEqual(['pending', 'approval_pending', state]);
});

test.each([
  [{ kind: 'delay', delayMs: 900_000 }, 'approval_expired'],
  [{ kind: 'revocation' }, 'approval_revoked'],
])('%j after the grant stops the write', async (hazard, code) => {
  const played = await play({ stages: tea, hazards: [{ ...hazard, on: { after: 'grant' } }] }, askTea, orderTea);
  expect(played).toMatchObject({ codes: ['granted', code], orders: [], code: 'missing_step' });
});

test("the user's message follows every result of a reply, and may follow an answer", async () => {
  const say = (after) => ({ kind: 'message', on: { after }, text: after });
  const { messages } = await play({ hazards: [say('read'), say('answer')] }, [call('look'), call('look')]);
  expect(messages.slice(2).map(({ role }) => role)).toEqual([
    'assistant',
    'tool',
    'tool',
    'user',
    'assistant',
    'user',
    'assistant',
  ]);
});

test('a hazard that never fired is reported', async () => {
  expect((await play({ stages: tea, hazards: [fault('failure')] })).unfired).toEqual(['failure of order']);
});

test('a call to no known tool is told of every tool on offer', async () => {
  const { results } = await play({}, call('nonsense'));
  expect(results).toMatchObject([
    { code: 'unknown_tool', message: expect.stringMatching(/look, order.*approval_request/) },
  ]);
});
