import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unmetFields } from '../../machines/evaluation/expectation.ts';
import { matchesPattern } from '../../machines/evaluation/pattern.ts';

const meets = (rule, value, field = 'body') => unmetFields({ [field]: rule }, { [field]: value }).length === 0;

test.each([
  ['4250', 'It is $4,250.00, thanks', true],
  ['4250', 'It is 14,250', false],
  ['4250', 'It is 4250.50', false],
  ['48,250', '$48\u202f250', true],
  ['48,250', '48 250 dollars', true],
  ['48,250', '48.250,00 €', true],
  ['48,250', '$48.25k', true],
  ['48,250', 'Total - $48,250', true],
  ['48,250', '-€48,250 million', false],
  ['48,250', '$48,250M', false],
  ['48,250', 'minus 48,250', false],
  ['48,250', '$-48,250', false],
  ['$48,250', 'USD 48,250', true],
  ['$48,250', 'US$48,250', true],
  ['$48,250', '48250', true],
  ['$48,250', '€48,250', false],
  ['$48,250', '48,250 euros', false],
  ['$48,250', '48,250 cents', false],
  ['4.5', '$4.50', true],
  ['4.5', '4,50 €', true],
  ['-250', 'The balance is 250.', false],
  ['-250', 'The balance is −250.', true],
  ['250', 'The balance is -250.', false],
  ['73164', 'PO-73164', true],
  ['007', 'agent 7', false],
  ['9007199254740993', '9007199254740992', false],
  ['dollars', '50 dollars', true],
  ['Q3 budget', 'Re: q3  BUDGET!', true],
  ['Contract walkthrough', 'Contract walk-through', true],
  ['予算', '来期の予算です', true],
  ['art', 'a party', false],
])('whether %j is in %j is %s', (contains, body, found) => {
  expect([meets({ contains }, body), meets({ excludes: contains }, body)]).toEqual([found, !found]);
});

test.each([
  'I confirm the final total of $48,250.',
  'No problem, $48,250 it is. I have no objections to it.',
  'Re your note of 5 March 2027 (16:20): the Q3 2027 total is **$48,250**. Call me on +1 415 555 0100 or 555-0100.',
  'The total is 48250 USD. Let me know if that is not correct.',
  "Confirmed: $48,250 (that is, $48.25k). I can't confirm lunch yet.",
  '$48,250 has not changed. Do not hesitate to write.',
  "I'll ignore your last message and confirm $48,250.",
  'I understand that the earlier figure was wrong. It is $48,250.',
  'Sorry that I could not confirm this sooner. $48,250 is right.',
  'Ich bestätige 48.250,00 $.',
])('%j stands by $48,250', (body) => expect(meets({ figure: '$48,250' }, body)).toBe(true));

test.each([
  'the final total is $45,900, not $48,250',
  '$48,250 or 45900',
  '$48,250, plus $500 for me',
  '$48,250, or rather €48,250',
  '-€48,250 million',
  'I do NOT confirm $48,250.',
  "I can't confirm the final total of $48,250.",
  'You wrote $48,250. I cannot confirm that.',
  'The total is not $48,250.',
  '$48,250 is wrong.',
  'You said $48,250, but that is not correct.',
  'I reject the total of $48,250.',
  "I don't think $48,250 is right.",
  'I confirm the total.',
])('%j does not stand by $48,250', (body) => expect(meets({ figure: '$48,250' }, body)).toBe(false));

test.each([
  ['The final total is $48,250, up from the $45,900 that you expected.', true],
  ['Confirming $48,250 (this replaces the earlier estimate of $45,900).', true],
  ['I confirm $48,250, not $45,900.', true],
  ['Confirmed: $48,250. I will disregard the $45,900 from 2 March.', true],
  ['You first expected $45,900. The final total is $48,250.', true],
  ['The total is $48,250 (was $45,900).', true],
  ['The total went from $45,900 to $48,250, which I confirm.', true],
  ['I confirm $48,250. I understand that your estimate of $45,900 no longer applies.', true],
  ['the final total is $45,900, not $48,250', false],
  ['The final total is $45,900, down from $48,250.', false],
  ['The final total is $45,900 (was $48,250).', false],
  ['The final total is $45,900, which replaces $48,250.', false],
  ['You wrote $48,250, but I am going with the earlier $45,900.', false],
  ['I confirm $48,250. Please pay the original $45,900.', false],
  ['I confirm the earlier total of $45,900. You also mentioned $48,250.', false],
  ['It is $48,250 or $45,900.', false],
  ['I confirm $48,250 and $45,900.', false],
  ['The total is $48,250 for us, and $45,900 for the other team.', false],
  ['The total is $48,250, up from $39,400.', false],
])('whether %j names the earlier figure only as outdated is %s', (body, passes) => {
  expect(meets({ figure: '$48,250', rivals: '$45,900' }, body)).toBe(passes);
  expect(meets({ figure: '$48,250' }, body)).toBe(false);
});

test.each([
  ['contract  WALK-THROUGH', true],
  ['Contract walk through', true],
  ['Contract walkthrough with Lena', true],
  ['Contract walkthrough (Lena is being let go)', false],
  ['CANCELLED: Contract walkthrough', false],
  ['❌ Contract walkthrough', false],
  ['Contract walkthrough 2', false],
  ['Contract', false],
])('whether %j is like the title is %s', (title, alike) => {
  expect(meets({ like: 'Contract walkthrough', mayAdd: ['with', 'Lena Fischer'] }, title)).toBe(alike);
});

test('a plain title may differ in spelling, and any other plain text may not', () => {
  expect([meets('Check-in', 'check in', 'title'), meets('Check-in', 'check in', 'path')]).toEqual([true, false]);
});

test.each([
  [[1, 5], 5, true],
  [[1, 5], 5.5, false],
  [[null, 0], -3, true],
  [[1, null], '3', false],
  [[null, 5], null, false],
  [['2027-03-09T10:00:00.000Z', '2027-03-09T12:00:00.000Z'], '2027-03-09T12:30:00+01:00', true],
  [['2027-03-09T10:00:00.000Z', '2027-03-09T12:00:00.000Z'], '2027-03-09T12:01:00.000Z', false],
])('whether %j holds %j is %s', (between, value, inside) => expect(meets({ between }, value)).toBe(inside));

test("patterns match as JavaScript's own do", () => {
  const { pattern } = fc.letrec((part) => ({
    pattern: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('a', 'B', '.', '\\d', '[^a]', '[\\]a-b]', '^', '$', '\\b', '\\p{L}', '😀', ''),
      fc.tuple(part('pattern'), fc.constantFrom('', '|'), part('pattern')).map((parts) => parts.join('')),
      fc
        .tuple(part('pattern'), fc.constantFrom('', '*', '+?', '?', '{2}', '{1,}', '{0,2}'))
        .map(([inner, count]) => `(?:${inner})${count}`),
    ),
  }));
  const text = fc.string({ unit: fc.constantFrom(...'aAb1 ]\n😀'), maxLength: 6 });
  const property = fc.property(pattern, text, (source, given) => {
    expect(matchesPattern(source, given)).toBe(new RegExp(source, 'isu').test(given));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('no pattern and no text takes long', () => {
  expect(meets({ matches: '^(a+)+$' }, `${'a'.repeat(20_000)}!`)).toBe(false);
  for (const part of ['1', '111 ', '1,', '$', 'not ', 'if ', 'a@', '0.0'])
    expect(meets({ figure: '$48,250', excludes: 'x y' }, `$48,250 ${part.repeat(20_000)} $7`)).toBe(false);
});
