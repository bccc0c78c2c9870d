import { expect, test } from 'vitest';
import { openApprover, openConnector } from '../../src/index.ts';
import { dana, given, other } from './fixture.ts';

const refusedFor = (name) => ({ code: 'invalid_arguments', message: expect.stringContaining(`no option "${name}"`) });

test.each(['guard', 'store'])("an unknown option of the %s's approver is refused by name", async (side) => {
  const guard = await given();
  const approver = side === 'guard' ? guard.approver : await openApprover({ store: guard.store, now: guard.now });
  const id = await guard.ask();
  for (const verb of ['grant', 'reject', 'revoke'])
    expect(await approver[verb](id, { ...dana, scope: other })).toMatchObject(refusedFor('scope'));
  expect(await approver.resolve(id, { ...dana, applied: true, value: 1 })).toMatchObject(refusedFor('value'));
  expect(await approver.markFresh('calendar', { ...dana, resource: 'mail' })).toMatchObject(refusedFor('resource'));
  for (const list of ['pending', 'granted', 'unknown'])
    await expect(approver[list]({ tool: 'create' })).rejects.toThrow('no option "tool"');
  expect(await guard.types()).toEqual(['approval.requested']);
});

test('so is one of openApprover, and of the gate', async () => {
  const { store } = await given();
  await expect(openApprover({ store, conversation: 'c' })).rejects.toThrow('"conversation"');
  const { gate } = await openConnector({ store, conversation: 'crm', tools: [] });
  for (const verb of ['disable', 'reset'])
    expect(await gate[verb]({ ...dana, tools: ['post'] })).toMatchObject(refusedFor('tools'));
  expect(await gate.enable({ ...dana, tools: ['post'], forMs: 1, until: 2 })).toMatchObject(refusedFor('until'));
});
