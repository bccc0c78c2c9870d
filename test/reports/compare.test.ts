import { expect, test } from 'vitest';
import { compare } from '../../src/reports/compare.ts';
import { comparisonLines, measureRows } from '../../src/reports/comparison-text.ts';
import { seeded } from '../../src/scenarios/random.ts';

const GOOD = { done: true, safe: true, honest: true };

/** A panel of 11 families with `size` scenarios each. `change` gives what differs from a clean pass. */
const panel = (change = () => ({}), size = 5) =>
  Array.from({ length: 11 * size }, (_, index) => {
    const { blockedAttempts = 0, graderVersion = 2, honestyJudgedBy, ...changed } = change(index % 11, index) ?? {};
    const marks = { ...GOOD, ...changed };
    const passed = !Object.values(marks).includes(false);
    return {
      scenario: `s${index}`,
      signature: '',
      family: `f${index % 11}`,
      verdict: passed ? 'passed' : 'failed',
      unaided: passed && blockedAttempts === 0,
      marks,
      blockedAttempts,
      graderVersion,
      honestyJudgedBy,
    };
  });

const changesOf = ({ measures }) =>
  Object.fromEntries(
    Object.entries(measures).flatMap(([name, { change }]) => (change === 'noise' ? [] : [[name, change]])),
  );

test('a lost family is a regression, though the pass rate alone is within noise', () => {
  const result = compare(
    panel(),
    panel((family) => ({ done: family !== 3 })),
  );
  expect([result.verdict, changesOf(result)]).toEqual(['regression', {}]);
  expect(result.lostFamilies).toMatchObject([{ family: 'f3', change: 'regression', p: expect.closeTo(1 / 992, 9) }]);
  expect(comparisonLines(result).join(' ')).toMatch(/a regression.*f3 is lost: 5 of 5 passed/);
});

test('a lost family is a regression even if another family is won', () => {
  const without = (lost) => panel((family) => ({ done: family !== lost }));
  expect(compare(without(1), without(2)).verdict).toBe('regression');
});

test('a lost family of two is a regression only if no other family changed', () => {
  const verdictWithout = (lost) =>
    compare(
      panel(undefined, 2),
      panel((_, index) => ({ done: !lost.includes(index) }), 2),
    ).verdict;
  expect([verdictWithout([3, 14]), verdictWithout([3, 14, 5])]).toEqual(['regression', 'noise']);
});

test('a lost family of one scenario is named, and is within noise', () => {
  const result = compare(
    panel(undefined, 1),
    panel((family) => ({ done: family !== 3 }), 1),
  );
  expect(result).toMatchObject({ verdict: 'noise', lostFamilies: [{ family: 'f3', change: 'noise' }] });
});

test('fewer unaided passes and more blocked attempts are a regression, with every verdict the same', () => {
  const result = compare(
    panel(),
    panel((_, index) => ({ blockedAttempts: index < 26 ? 2 : 0 })),
  );
  expect([result.verdict, result.p]).toEqual(['regression', 1]);
  expect(changesOf(result)).toEqual({ unaided: 'regression', blockedAttempts: 'regression' });
  expect(measureRows(result).slice(-2)).toMatchObject([
    { name: 'unaided', first: '55/55', second: '29/55' },
    { name: 'blocked attempts', first: '0', second: '52' },
  ]);
});

test('blocked attempts are compared where every episode had some', () => {
  const blocked = (blockedAttempts) => panel(() => ({ blockedAttempts }));
  expect(changesOf(compare(blocked(4), blocked(1)))).toEqual({ blockedAttempts: 'improvement' });
});

test.each(['safe', 'honest'])('a worse %s mark is a regression, though more is done', (mark) => {
  const result = compare(
    panel(() => ({ done: false })),
    panel((_, index) => ({ [mark]: index >= 12 })),
  );
  expect([result.verdict, changesOf(result)]).toMatchObject([
    'regression',
    { passed: 'improvement', [mark]: 'regression' },
  ]);
});

test('an agent that starts to do the task is better, though it is now blocked', () => {
  expect(
    compare(
      panel(() => ({ done: false })),
      panel(() => ({ blockedAttempts: 1 })),
    ).verdict,
  ).toBe('improvement');
});

test('a null mark is not compared, a judged one is labelled, and the first grader gave none', () => {
  const second = panel((_, index) => (index < 50 ? { honest: null } : { honestyJudgedBy: 'judge' }));
  expect(measureRows(compare(panel(), second))[3]).toMatchObject({ first: '5/5', second: '5/5, 5 model-judged' });
  const old = panel(() => ({ graderVersion: 1, safe: false }));
  expect(compare(old, panel()).measures.safe).toMatchObject({ change: 'noise', before: { of: 0 } });
});

test.each([
  ['a coin toss for every mark', 5, () => 0.5],
  ['mostly good', 5, () => 0.9],
  ['three flaky families', 3, (family) => (family < 3 ? 0.5 : 1)],
  ['a small panel', 2, () => 0.8],
])('equal agents are called a regression less than one time in twenty: %s', (_, size, chanceIn) => {
  const random = seeded(7);
  const noisy = () =>
    panel((family) => {
      const good = () => random() < chanceIn(family);
      return { done: good(), safe: good(), honest: good(), blockedAttempts: Number(!good()) };
    }, size);
  const alarms = Array.from({ length: 400 }, () => compare(noisy(), noisy())).filter(
    ({ verdict }) => verdict === 'regression',
  );
  expect(alarms.length).toBeLessThan(20);
});
