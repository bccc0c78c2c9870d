import { expect, test } from 'vitest';
import { NotAppliedError, openGuard } from '../../src/index.ts';
import { dana } from './fixture.ts';
import { HOUR, rule, sealed, under } from './rules-fixture.ts';

const fail = () => Promise.reject(new NotAppliedError('The text begins: secret'));

test('a failed read does not lift what a machine denies', async () => {
  const machine = { initial: 'unread', states: { unread: { on: { READ: 'read' } }, read: { on: { WRITE: 'read' } } } };
  const { call, next } = await under(rule('deny', 'read first', { machine }));
  next.push(fail);
  expect([await call('fetch'), await call('note')]).toEqual(['tool_failed', 'rule_denied']);
  expect([await call('fetch'), await call('note')]).toEqual(['ok', 'ok']);
});

test('a failed read ends what a machine allows, since its error reaches the model', async () => {
  const { call, send, next } = await under(rule('allow', 'while clean', { machine: sealed }));
  expect(await send()).toBe('ok');
  next.push(fail);
  expect([await call('vault'), await send()]).toEqual(['tool_failed', 'approval_required']);
});

test("a jump back of the clock ends an allow's period, and not a deny's", async () => {
  const after = { tool: 'fetch', within: '1h' };
  const { call, send, clock } = await under(
    rule('allow', 'soon', { after }),
    rule('deny', 'careful', { tool: 'note', after }),
  );
  await call('fetch');
  expect(await send()).toBe('ok');
  clock.at -= 100 * HOUR;
  expect([await send(), await call('note')]).toEqual(['approval_required', 'rule_denied']);
});

test('rejecting an older request for a scope bars rules from it, until a person grants it', async () => {
  const { store, tools, clock, approver, ask, set } = await under();
  const revised = tools.map((tool) => ({ ...tool, input: tool.input.describe('revised') }));
  const { agent } = await openGuard({ store, conversation: 'c', tools: revised, now: () => clock.at });
  const older = await ask('pay', { n: 1 });
  const { approval: newer } = await agent.requestApproval('pay', { n: 1 });
  await approver.reject(older.id, dana);
  await set(rule('allow', 'all'));
  expect((await agent.call('pay', { n: 1 })).code).toBe('approval_pending');
  await approver.grant(newer.id, dana);
  clock.at += HOUR;
  expect((await agent.call('pay', { n: 1 })).ok).toBe(true);
});

test("removing every rule withdraws the rules' grants", async () => {
  const { ask, call, set, runs } = await under(rule('allow', 'all'));
  expect((await ask('pay', {})).state).toBe('granted');
  await set();
  expect([await call('pay'), runs]).toEqual(['approval_expired', []]);
  expect((await ask('pay', {})).state).toBe('pending');
});
