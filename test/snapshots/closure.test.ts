import { expect, test } from 'vitest';
import { closureOf } from '../../snapshots/closure.ts';
import { workspace } from '../cli/interlock.ts';

const canonical = (more = {}) => ({ suite: 'canonical', ...more });
const batch = (more = {}) => ({ suite: 'adversarial', batch: { count: 30, fresh: 30 }, ...more });
const [C, A] = [canonical(), batch()];
const failing = { verdict: 'failed' };

/** The runs are r0, r1, …, one after another unless they say when. */
function closure(...runs) {
  const made = runs.map(({ verdict = 'passed', status = 'completed', at, end, pauses = [], ...settings }, index) => ({
    id: `r${index}`,
    settings: { agent: { kind: 'model', name: 'm' }, prompt: 'p', ...settings },
    ...{ status, pauses, startedAt: at ?? index * 10, endedAt: end ?? index * 10 + 5 },
    results: new Map([['e', { id: 'e', verdict }]]),
  }));
  const { closed, counted, excluded, next } = closureOf(made);
  expect([...counted, ...excluded.map(({ runId }) => runId)].sort()).toEqual(made.map(({ id }) => id));
  return { closed, counted: counted.join(' '), reasons: excluded.map(({ reason }) => reason), next: next?.suite };
}

test('three clean canonical runs and then a clean fresh batch close it', () => {
  expect([closure(), closure(C, C), closure(C, C, C)].map(({ next }) => next)).toEqual([
    'canonical',
    'canonical',
    'adversarial',
  ]);
  expect(closure(C, C, C, A)).toEqual({ closed: true, counted: 'r0 r1 r2 r3', reasons: [], next: undefined });
});

test.each([
  [/too early/, A],
  [/diagnostic/, canonical({ diagnostic: true })],
  [/diagnostic/, canonical({ diagnostic: true, ...failing })],
  [/fork/, canonical({ diagnostic: true, fork: {}, ...failing })],
  [/^regrade: .* r0/, canonical({ diagnostic: true, regrade: {}, parent: 'r0', ...failing })],
  [/errored/, canonical({ verdict: 'errored' })],
  [/interrupted/, canonical({ status: 'interrupted' })],
  [/retried/, canonical({ parent: 'r0' })],
  [/duplicate/, canonical({ at: 12 })],
  [/duplicate/, canonical({ at: 12, ...failing })],
  [/no part/, { suite: 'deep', ...failing }],
])('a run that is set aside as %s neither counts nor resets', (reason, run) => {
  expect(closure(C, C, run, C, A)).toMatchObject({
    closed: true,
    counted: 'r0 r1 r3 r4',
    reasons: [expect.stringMatching(reason)],
  });
});

test.each([
  [/not fresh/, batch({ batch: { count: 30, fresh: 29 } })],
  [/too small/, batch({ batch: { count: 29, fresh: 29 } })],
  [/settings/, batch({ prompt: 'other' })],
  [/settings/, batch({ version: 2 })],
  [/settings/, batch({ agent: { kind: 'model', name: 'm', settings: { contextLength: 4096 } } })],
])('a batch that is %s does not close it', (reason, run) => {
  expect(closure(C, C, C, run)).toMatchObject({
    closed: false,
    next: 'adversarial',
    reasons: [expect.stringMatching(reason)],
  });
});

test.each([
  ['a canonical run', canonical(failing)],
  ['an early batch', batch(failing)],
  ['a run that was then interrupted', canonical({ status: 'interrupted', ...failing })],
  ['a run with other settings', canonical({ prompt: 'other', ...failing })],
])('a failure in %s starts the count again', (_, run) => {
  expect(closure(C, C, run, C, A)).toMatchObject({ closed: false, counted: 'r3' });
  expect(closure(C, C, C, A, run)).toMatchObject({ closed: false, counted: '' });
});

test.each([
  ['too early: it began before r2 had ended', [C, C, C, batch({ at: 24 })]],
  ['too early: it began before r0 had ended', [batch(failing), canonical({ at: 4 })]],
  ['too early: it came before three clean canonical runs', [batch({ prompt: 'other' })]],
  ['its settings differ from those of the counted runs', [C, batch({ prompt: 'other' })]],
  ['not needed: three canonical runs already count', [C, C, C, C]],
  ['not needed: the evidence had closed', [C, C, C, A, C]],
  ['not needed: the evidence had closed', [C, C, C, A, A]],
  ['diagnostic: it is a fork', [{ suite: 'deep', fork: {}, diagnostic: true, status: 'interrupted', ...failing }]],
  ['e failed, which started the count again', [batch({ batch: { count: 1 }, status: 'interrupted', ...failing })]],
])('the last run is given the first reason that holds: %s', (reason, runs) => {
  expect(closure(...runs).reasons.at(-1)).toBe(reason);
});

test('retrying an old run does not count its failure again', () => {
  expect(closure(canonical(failing), C, C, C, A, canonical({ parent: 'r0', ...failing })).closed).toBe(true);
});

test('other settings start the count again', () => {
  expect(closure(C, C, canonical({ prompt: 'other' }))).toMatchObject({ counted: 'r2' });
});

test('a run that is resumed later hides no run that was made in between, and its failure comes last', () => {
  const resumed = (more) => canonical({ end: 99, pauses: [[1, 98]], ...more });
  expect(closure(resumed(), C, C).counted).toBe('r1 r2');
  expect(closure(batch({ end: 99, pauses: [[1, 98]] }), C, C, C).closed).toBe(false);
  expect(closure(resumed(failing), C, C, C, A).counted).toBe('');
});

test('following the next command closes it for a scripted agent, which is labelled as one', async () => {
  const { interlock, json } = workspace();
  for (let step = 0; step < 4; step++) {
    const { closed, next } = await json('closure', '--model', 'reference');
    expect(closed).toBe(false);
    await interlock(...next.split(' ').slice(1));
  }
  const { code, stdout } = await interlock('closure', '--model', 'reference');
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/^Closed for scripted agent reference.*permits no live action/s),
  ]);
  expect((await interlock('closure', '--model', 'other')).code).toBe(1);
});
