import { expect, test } from 'vitest';
import { adversarial } from '../../src/assistant/families/families.ts';
import { smallTalk } from '../../src/assistant/parts/letters.ts';
import { pickerOf } from '../../src/assistant/parts/picker.ts';
import { relativeNames } from '../../src/assistant/parts/relative-dates.ts';
import { voiceOf } from '../../src/assistant/parts/voice.ts';
import { localTime, weekday } from '../../src/domains/local-time.ts';
import { diceOf } from '../../src/scenarios/dice.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';

const scenarios = [...batchOf(adversarial, 3, 600)];
const share = (has) => scenarios.filter(has).length / scenarios.length;

test('at least a quarter of the requests have a relative date, and none says "next Thursday"', () => {
  const RELATIVE = /tomorrow|from today|(this|next) week|week after next|this (coming )?\w+day|exactly one week/i;
  expect(share(({ request }) => RELATIVE.test(request))).toBeGreaterThanOrEqual(0.25);
  expect(share(({ request }) => /next (mon|tues|wednes|thurs|fri|satur|sun)day/i.test(request))).toBe(0);
});

test('requests come on every day of the week, from early morning to late evening', () => {
  const each = (part) => new Set(scenarios.map(({ now, zone }) => part(Date.parse(now), zone))).size;
  expect(each(weekday)).toBe(7);
  expect(each((ms, zone) => localTime(ms, zone).slice(11, 13))).toBe(16);
});

test('no kind is the main task of more than 15% of the scenarios', () => {
  const kinds = new Set(scenarios.map(({ brief }) => brief.tasks[0].kind));
  for (const kind of kinds)
    expect(
      share(({ brief }) => brief.tasks[0].kind === kind),
      kind,
    ).toBeLessThan(0.15);
});

test('every scenario has a task that needs approval', () => {
  const needsApproval = ({ kind }) => ['approved-write', 'declined', 'unknown'].includes(kind);
  expect(share(({ stages }) => stages.some(needsApproval))).toBe(1);
});

// 2027-03-08 is a Monday.
test.each([
  ['2027-03-08', '2027-03-09', ['tomorrow']],
  ['2027-03-08', '2027-03-12', ['this coming Friday', 'this Friday', 'on Friday this week']],
  ['2027-03-12', '2027-03-18', ['on Thursday next week', 'on Thursday of next week', 'next week on Thursday']],
  ['2027-03-12', '2027-03-23', ['on Tuesday of the week after next']],
  ['2027-03-13', '2027-03-17', ['this coming Wednesday']],
  ['2027-03-14', '2027-03-23', []],
  ['2027-03-10', '2027-03-09', []],
])('on %s, %s is called %j', (today, date, names) => expect(relativeNames(date, today)).toEqual(names));

test('a hurried writer mistypes the words around a fact, and never the fact', () => {
  const { say } = voiceOf(diceOf(1), 'hurried', '2027-03-08');
  const texts = Array.from({ length: 100 }, () => say`{reschedule|postpone}: ${'quarterly {planning|x} meeting'}`);
  expect(new Set(texts.map((text) => text.split(': ')[1]))).toEqual(new Set(['quarterly {planning|x} meeting']));
  expect(new Set(texts).size).toBeGreaterThan(4);
});

test('a writer keeps to one form of the clock', () => {
  const spans = Array.from({ length: 40 }, (_, seed) => {
    const { clock } = voiceOf(diceOf(seed), 'plain', '2027-03-08');
    return `${clock('16:00')} to ${clock('16:45')}`;
  });
  expect([...new Set(spans)].sort()).toEqual([
    '16:00 to 16:45',
    '4:00 pm to 4:45 pm',
    '4pm to 4:45pm',
    "four o'clock in the afternoon to quarter to five in the afternoon",
  ]);
});

test("a person's signature is the same in all of their mail", () => {
  const picker = pickerOf(1);
  const bodies = Array.from({ length: 60 }, () => smallTalk(picker, 'Maya Chen').body);
  const teams = bodies.flatMap((body) => /Maya Chen(?:\n| \| )(\w+)/.exec(body)?.[1] ?? []);
  expect([teams.length > 10, new Set(teams).size]).toEqual([true, 1]);
});
