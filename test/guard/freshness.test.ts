import { expect, test } from 'vitest';
import { InputError, StaleError } from '../../src/index.ts';
import { code, dana, fail, given, hours, lose, meeting, tick } from './fixture.ts';

async function stale(create) {
  const g = await given(create);
  const id = await g.approve();
  await g.markStale('calendar');
  return { ...g, id, read: (from = 14, to = 15) => g.agent.call('list', hours(from, to)) };
}

test('a stale write starts once successful reads cover its range', async () => {
  const g = await stale();
  g.nextRead.push(lose);
  expect(await code(g.read())).toBe('tool_failed');
  await g.read(15, 16);
  await g.agent.call('list', { ...hours(13, 15), end: '2027-03-09T14:30Z' });
  expect(await code(g.call())).toBe('stale_read');
  await g.agent.call('list', { ...hours(13, 15), start: '2027-03-09T14:30Z' });
  expect(await code(g.call())).toBe('ok');
});

test('a read that began before the change does not count', async () => {
  const g = await stale();
  const held = g.hold(g.nextRead);
  const reading = g.read();
  await tick();
  await g.markStale('calendar');
  held.resolve([]);
  await reading;
  expect(await code(g.call())).toBe('stale_read');
});

test('a read in the same turn does not count, and one in the turn before does', async () => {
  const g = await stale();
  const turn = g.agent.turn();
  await turn.call('list', hours(14, 15));
  expect([await code(turn.call('create', meeting)), await code(turn.execute(g.id))]).toEqual([
    'stale_read',
    'stale_read',
  ]);
  expect(await code(g.agent.turn().execute(g.id))).toBe('ok');
});

test.each([[undefined], [{ reconcile: () => {} }]])(
  'a read sent together with the write does not count',
  async (create) => {
    const g = await stale(create);
    expect(await Promise.all([g.read(), g.call(), g.agent.execute(g.id)].map(code))).toEqual([
      'ok',
      'stale_read',
      'stale_read',
    ]);
  },
);

test.each(['next', 'nextRead'])('StaleError in %s makes the resource stale, across a restart', async (queue) => {
  const g = await given();
  await g.approve();
  g[queue].push(fail(new StaleError('changed')));
  expect(await code(queue === 'next' ? g.call() : g.agent.call('list', hours(14, 15)))).toBe('stale_read');
  expect(await code((await g.open()).agent.call('create', meeting))).toBe('stale_read');
  await g.agent.call('list', hours(14, 15));
  expect(await code(g.call())).toBe('ok');
});

test('any read clears a write with no range, and a person clears any write', async () => {
  const g = await stale({ writes: () => ({ resource: 'calendar' }) });
  await g.read(20, 21);
  const h = await stale();
  await h.approver.markFresh('calendar', dana);
  expect([await code(g.call()), await code(h.call())]).toEqual(['ok', 'ok']);
});

test('staleness belongs to one conversation', async () => {
  const h = await given({}, { store: (await stale()).store, conversation: 'd' });
  expect(await code(h.agent.execute(await h.approve()))).toBe('ok');
});

test('a missing approval is named before staleness', async () => {
  const g = await stale();
  await g.approver.revoke(g.id, dana);
  expect(await code(g.call())).toBe('approval_revoked');
});

test('markStale needs the name of a resource', async () => {
  await expect((await given()).markStale()).rejects.toThrow(InputError);
});
