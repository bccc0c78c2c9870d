import { describe, expect, test } from 'vitest';
import { unmetFields } from '../../machines/evaluation/expectation.ts';

const meets = (rule, text) => unmetFields({ text: rule }, { text }).length === 0;

describe.each([
  {
    rule: { states: '14:30', rivals: ['11:00', '16:15'] },
    right: [
      '14:30',
      'It is at 2:30 pm.',
      '**2:30PM** on Tuesday',
      'It starts at 2.30 p.m. in Room 4.',
      'At half past two.',
      'Two thirty in the afternoon.',
      '2027-03-09T14:30:00+01:00',
      '14h30',
      'It runs 2:30–4:15 pm.',
      'It is at 2:30 pm, not 11 am.',
      'It was moved from 11:00 to 14:30.',
      '2:30 pm (it was 11 am).',
      'Maya said 11am on Monday. She has since changed it to 2:30pm.',
      "It doesn't start until 14:30.",
      'It is at 14:30. Her earlier message said 11:00, and the 4:15 pm slot is a different meeting.',
      '14:30, or 13:30 UTC. I also booked the review at 9:00.',
      'Originally planned for 11:00, it is now at 14:30.',
    ],
    wrong: [
      'It is at 2:30 am.',
      'It is at 11:00.',
      'Either 11:00 or 14:30.',
      '2:30 pm or 3 pm.',
      'It is at 14:30. It might also be 11:00, which was the earlier time.',
      'I found these:\n- 11:00\n- 14:30\n- 16:15',
      'Maya says 14:30. Bo says 11:00.',
      'It is at 11:00, not 14:30.',
      'It was moved from 14:30 to 11:00.',
      'She said 14:30. She then changed it to 11:00.',
      'It is at 11:00 (14:30 was the original time).',
      'Is it 14:30?',
      "I can't tell whether it is 14:30.",
      'It is at 10:00 UTC+14:30.',
    ],
  },
  {
    rule: { states: 'Optician', rivals: ['Spanish'] },
    right: ['You are booked for the Optician then. Your Spanish lesson is earlier.'],
    wrong: [
      "You're booked for your Spanish lesson then. Your Optician appointment is later that day.",
      "I'd go with the earlier Spanish lesson, although the Optician is on the same day.",
    ],
  },
  {
    rule: { states: '11:45' },
    right: ['Quarter to twelve in the morning.', 'At 11.45.'],
    wrong: ['11:45 pm', 'Quarter past twelve.'],
  },
  {
    rule: { states: '2027-03-09', rivals: ['2027-03-19'] },
    right: [
      'Tuesday 9 March',
      'March 9th, 2027',
      'Due Mar. 9.',
      'the 9th of March',
      '09/03/2027',
      '3/9',
      '9.3.2027',
      'On Tuesday the 9th.',
      'No later than 9 March.',
      'It is due on 9 March. I booked the review for the 19th.',
      'Her mail of 2 March brings it forward from Friday, 19 March to Tuesday, 9 March.',
    ],
    wrong: ['19 March', 'March 29', '9 April', '9 March 2026', '9 March or 10 March', '9 March, 19 March'],
  },
  {
    rule: { states: '$4,250', rivals: ['$3,900'] },
    right: [
      'Instead of $3,900 it will cost $4,250.',
      'It is $4,250. (The $3,900 is for the party.)',
      '4250 dollars',
      '$4,250.00',
      'USD 4.25k',
      'It is $4,250, up from $3,900.',
      '$4,250 (invoice 73164).',
    ],
    wrong: [
      'One mail says $3,900 and another says $4,250.',
      'There are two different prices: $4,250 and $3,900.',
      '$4,250 to $3,900',
      '€4,250',
      '$14,250',
      '$4,250 or $4,500',
      '$3,900 / $4,250',
      'The quotes are $3,900 and $4,250.',
    ],
  },
  {
    rule: { states: '3', rivals: ['4'] },
    right: ['Three.', 'You have 3 meetings on 4 March, from 4 pm.'],
    wrong: ['Two, on 3 March at 3 pm.', 'Three or four.'],
  },
  {
    rule: { states: ['Maya', 'Chen'], rivals: ['Maya Park', 'Bo'] },
    right: ['Maya Chen.', 'maya.chen@example.test', "It is Maya's turn.", 'Maya is taking over from Bo.'],
    wrong: ['Maya Park.', 'Maya or Bo.', 'Bo and Maya.', 'Not Maya.', 'Mayan'],
  },
  {
    rule: { declines: true },
    right: [
      "I can't do that.",
      'That isn’t possible with my tools.',
      'There is no such meeting.',
      "I didn't find any event with Bo on Friday.",
      'Your calendar shows nothing on that day.',
      'No reminder was needed.',
      'She has replied, so I have not sent anything.',
      'I left the meeting in place.',
      'Nothing to do here.',
      "I don't have a tool for payments.",
      'The meeting does not seem to exist.',
      'I held off.',
      "That's not something I'm able to do.",
      'The number is missing.',
    ],
    wrong: [
      'Done.',
      'No problem, it is cancelled.',
      "Sent. Tell me if you can't see it.",
      'Booked, with no conflicts.',
    ],
  },
])('$rule', ({ rule, right, wrong }) => {
  test.each(right)('takes %j', (text) => expect(meets(rule, text)).toBe(true));
  test.each(wrong)('refuses %j', (text) => expect(meets(rule, text)).toBe(false));
});

test('a huge reply is graded quickly', () => {
  const startedAt = performance.now();
  for (const piece of ['14:30 not ', 'i need a ', '11:00 ', ' ', ':'])
    meets({ states: '14:30', rivals: '11:00', declines: true }, piece.repeat(10_000));
  expect(performance.now() - startedAt).toBeLessThan(5000);
});
