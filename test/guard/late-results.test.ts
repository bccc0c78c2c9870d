import { expect, test } from 'vitest';
import { NotAppliedError } from '../../src/index.ts';
import { code, dana, given, lose, tick } from './fixture.ts';

/** Starts an attempt and lets its time run out. Gives a function that ends it. */
async function overdue(g) {
  const held = g.hold();
  const result = g.call();
  await tick();
  g.clock.at += 60_000;
  return (how, value) => {
    held[how](value);
    return result;
  };
}

test('a late clean failure of the only attempt settles the write', async () => {
  const g = await given({ keyed: false });
  await g.approve();
  await (await overdue(g))('reject', new NotAppliedError());
  expect(await code(g.call())).toBe('ok');
});

test('a late clean failure of a retry leaves the write unknown', async () => {
  const g = await given();
  await g.approve();
  g.next.push(lose);
  await g.call();
  await (await overdue(g))('reject', new NotAppliedError());
  expect(await g.approver.unknown()).toHaveLength(1);
});

test.each([
  ['resolve', 'late'],
  ['reject', new NotAppliedError()],
])("an earlier write's late %s does not settle its deliberate repeat", async (how, value) => {
  const g = await given();
  await g.approve();
  const end = await overdue(g);
  await g.call();
  await g.approve();
  const held = g.hold();
  const repeat = g.call();
  await tick();
  await end(how, value);
  expect(await code(g.call())).toBe('in_progress');
  held.resolve();
  await repeat;
});

test('a ruling on an earlier write does not settle its repeat', async () => {
  const g = await given({ keyed: false, approval: false });
  g.next.push(lose, lose);
  await g.call();
  const [{ id }] = await g.approver.unknown();
  await g.approver.resolve(id, { ...dana, applied: true });
  await g.call();
  expect(await code(g.approver.resolve(id, { ...dana, applied: false }))).toBe('illegal_transition');
});

test('a success after a person ruled it out uses up the new approval', async () => {
  const g = await given({ keyed: false });
  const id = await g.approve();
  const end = await overdue(g);
  await g.approver.resolve(id, { ...dana, applied: false });
  await g.approve();
  await end('resolve', 'late');
  expect(await g.call()).toMatchObject({ code: 'already_done', value: 'late' });
  expect(await g.approver.granted()).toEqual([]);
});
