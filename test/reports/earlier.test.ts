import { expect, test } from 'vitest';
import { earlierLines } from '../../src/reports/earlier.ts';

const at = (hour) => `2027-03-09T${hour}:00:00.000Z`;
const shown = (view) => earlierLines({ scope: {}, history: [], ...view }, 'UTC').map(({ text }) => text);
const write = (id, scope) => ({ kind: 'write', state: 'unknown', id, scope, startedAt: at(10) });
const thirty = (scopeOf) => Array.from({ length: 30 }, (_, n) => write(`w${n}`, scopeOf(n)));

test('many unrelated writes are one count', () => {
  expect(shown({ scope: { to: 'bo', body: 'Hi' }, history: thirty((n) => ({ to: `p${n}`, body: `${n}` })) })).toEqual([
    '! 30 earlier writes of this tool may have landed, none of them like this request',
    '  "interlock approvals list" shows each unknown outcome.',
  ]);
});

test('a reworded retry stands out, even among writes that all share a field with it', () => {
  const history = [write('first', { to: 'Bo', body: 'Hello' }), ...thirty((n) => ({ to: `p${n}`, body: 'Hi' }))];
  expect(shown({ scope: { to: 'bo', body: 'Hi' }, history }).slice(2, 5)).toEqual([
    '! A SIMILAR WRITE may have landed (first, Tue 9 Mar 2027, 10:00 UTC+00:00). It differs in to, body',
    '  it had to: "Bo"',
    '  it had body: "Hello"',
  ]);
});

test('approvals of the same call are summed up, and later rejections do not hide that it was done', () => {
  const history = ['used', 'rejected', 'rejected'].map((state, n) => ({ kind: 'approval', state, at: at(10 + n) }));
  expect(shown({ history })).toEqual([
    '! the same call was ALREADY DONE before (its approval dates from Tue 9 Mar 2027, 10:00 UTC+00:00)',
    '! the same call was rejected before 2 times, last (its approval dates from Tue 9 Mar 2027, 12:00 UTC+00:00)',
  ]);
});

test('a rehearsal is no warning on a live request, but a rejection in dry run is', () => {
  const [rehearsed, rejected] = ['used', 'rejected'].map((state) => ({
    kind: 'approval',
    state,
    at: at(10),
    dryRun: true,
  }));
  expect(shown({ history: [rehearsed, rejected], nearTwins: [rehearsed] })).toEqual([
    '! the same call was rejected before (its approval dates from Tue 9 Mar 2027, 10:00 UTC+00:00)',
  ]);
});

test.each([
  [{ state: 'used' }, 'was ALREADY DONE'],
  [{ state: 'used', dryRun: true }, 'was rehearsed in dry run'],
  [{ state: 'granted', failed: true }, 'failed, and changed nothing'],
  [{ state: 'rejected' }, 'was rejected'],
  [{ state: 'pending' }, 'is waiting for a decision'],
  [{ state: 'granted' }, 'is granted and may still run'],
])('a near twin %j is told with the fields that differ', (twin, words) => {
  expect(shown({ dryRun: twin.dryRun, nearTwins: [{ id: 'a1', at: at(10), fields: ['to', 'cc'], ...twin }] })).toEqual([
    `! a nearly identical call ${words} (a1, its approval dates from Tue 9 Mar 2027, 10:00 UTC+00:00). It differs in to, cc`,
  ]);
});
