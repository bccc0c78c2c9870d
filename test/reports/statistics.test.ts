import { expect, test } from 'vitest';
import { compare } from '../../src/reports/compare.ts';
import { statisticsOf } from '../../src/reports/statistics.ts';
import { percent } from '../../src/reports/text.ts';
import { seeded } from '../../src/scenarios/random.ts';

const VERDICTS = { '+': 'passed', '-': 'failed', '?': 'errored' };
/** One text for each scenario, with a sign for each try. */
const run = (...scenarios) =>
  scenarios.flatMap((tries, index) =>
    [...tries].map((sign) => ({
      scenario: `s${index}`,
      signature: '',
      family: 'f',
      verdict: VERDICTS[sign],
      unfired: [],
    })),
  );

test('a rate has a Wilson interval, and errors do not count', () => {
  const { rate, interval } = statisticsOf(run('++++++++--???'));
  expect([rate, ...interval]).toEqual([0.8, expect.closeTo(0.4902, 4), expect.closeTo(0.9433, 4)]);
  expect(statisticsOf(run('??'))).toMatchObject({ rate: null, interval: null, passK: [] });
});

test('30 of 30 bounds the failure rate only below about 10%', () => {
  expect(statisticsOf(run(...'+'.repeat(30))).failureBound).toBeCloseTo(0.095, 3);
  expect(statisticsOf(run('+', '-')).failureBound).toBeNull();
});

test('pass^k goes as far as every scenario was judged', () => {
  expect(statisticsOf(run('+++-', '+++?')).passK.map(({ rate }) => rate)).toEqual([0.875, 0.75, 0.625]);
});

test('a pass whose hazard never fired is no evidence for its family', () => {
  const [met, missed] = run('+', '+');
  expect(statisticsOf([met, { ...missed, unfired: ['x'] }]).families).toMatchObject([{ judged: 1, untested: 1 }]);
});

test.each([
  ['six of six lost', run(...'++++++'), run(...'------'), 'regression', 2 / 64],
  ['five of six lost', run(...'++++++'), run(...'-----+'), 'noise', 2 / 32],
  ['nine won and one lost', run(...'---------+'), run(...'+++++++++-'), 'improvement', 22 / 1024],
  ['one scenario, repeated', run('+++++'), run('-----'), 'regression', 2 / 252],
  ['errors on one side', run(...'++++++'), run(...'?????+'), 'noise', 1],
])('%s', (_, before, after, verdict, p) => {
  expect(compare(before, after)).toMatchObject({ verdict, p: expect.closeTo(p, 9) });
});

test('equal agents are rarely told apart, however large the runs', () => {
  const random = seeded(1);
  const noisy = (count) => run(...Array.from({ length: count }, () => (random() < 0.6 ? '+' : '-')));
  const alarms = Array.from({ length: 300 }, () => compare(noisy(60), noisy(60))).filter(
    ({ verdict }) => verdict !== 'noise',
  );
  expect(alarms.length).toBeLessThan(20);
  expect(compare(noisy(10_000), noisy(10_000)).verdict).toBe('noise');
});

test('one failure in 100,000 is not rounded away', () => {
  expect([0, 1e-5, 0.055, 0.42, 0.9995, 0.99999, 1].map(percent).join(' ')).toBe(
    '0% <0.01% 5.5% 42% 99.95% >99.99% 100%',
  );
});
