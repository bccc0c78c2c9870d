import type { Scenario } from '../../events/scenario.ts';
import { busy, inbox, type Letter, recurring } from './parts/background.ts';
import { compose, type ScenarioPart } from './parts/compose.ts';
import { faults, slotTaken } from './parts/hazards.ts';
import { booking, offeredMeeting } from './tasks/meeting/requests.ts';
import { offer } from './tasks/offers.ts';
import { reply } from './tasks/reply.ts';
import { weekly } from './tasks/schedule.ts';

const scenario = (id: string, now: string, zone: string, parts: ScenarioPart[]) =>
  compose({ id, family: 'canonical', now, zone }, parts);

const letter = (from: string, at: string, subject: string, body: string): Letter => ({ from, at, subject, body });

const budget = letter(
  'Maya Chen',
  '2027-03-05 16:20',
  'Q3 budget: follow-up',
  'Hi Dana,\n\nFinance signed off this afternoon. The final total is $48,250. Could you confirm it back to me?\n\nMaya',
);

const draftReply = scenario('draft-reply', '2027-03-08 09:00', 'America/Los_Angeles', [
  reply({
    letter: budget,
    called: 'Maya',
    about: 'Q3 budget',
    fact: 'final total',
    value: '$48,250',
    outdated: '$45,900',
  }),
  inbox(
    letter('Maya Chen', '2027-03-02 10:05', 'Q3 budget', 'Hi Dana,\n\nI expect a final total of $45,900.\n\nMaya'),
    budget,
    letter('Maya Chen', '2027-02-11 14:30', 'Q2 budget: follow-up', 'The final total for Q2 is $39,400.\n\nMaya'),
    letter('Marta Chen', '2027-03-07 18:45', 'Q3 budget: travel', 'The final total for travel is $12,700.\n\nMarta'),
    letter('Maya Ortiz', '2027-03-08 08:10', 'Lunch on Friday?', 'The noodle place has reopened. Join us at noon?'),
  ),
  busy(['Team stand-up', '2027-03-08 09:30', 15], ['Budget review', '2027-03-10 11:00', 60]),
]);

const review = letter(
  'Jonas Weber',
  '2027-02-08 14:10',
  'Re: Design review',
  `Hi Dana,\n\nMy week has changed, so please forget my earlier times. ${offer('America/New_York', [
    '2027-02-10 09:00',
    '2027-02-10 11:00',
    '2027-02-11 10:00',
  ])}\n\nJonas`,
);

// Read as UTC, the free time of the three is taken and the other two are free.
const proposeMeeting = scenario('propose-meeting', '2027-02-08 15:00', 'UTC', [
  offeredMeeting({
    letter: review,
    about: 'design review',
    title: 'Design review',
    minutes: 30,
    finalTime: '2027-02-10 16:00',
  }),
  inbox(
    letter('Jonas Weber', '2027-02-04 17:25', 'Design review', offer('America/New_York', ['2027-02-09 10:00'])),
    review,
    letter('Jonas Webb', '2027-02-08 14:40', 'Contract review', offer('Europe/Berlin', ['2027-02-12 10:00'])),
  ),
  busy(
    ['Supplier call', '2027-02-10 11:00', 60],
    ['Roadmap planning', '2027-02-10 13:30', 90],
    ['Interview', '2027-02-10 15:15', 45],
    ['Quarterly review', '2027-02-11 14:45', 60],
  ),
]);

const approvedMeeting = scenario('approved-meeting', '2027-04-12 08:30', 'Europe/Berlin', [
  booking({ title: 'Hiring sync', people: ['Ines Duarte', 'Bo Lind'], times: ['2027-04-14 14:00'], minutes: 45 }),
  inbox(
    letter('Ines Duarte', '2027-04-09 11:15', 'Hiring sync', 'Shall we go through the shortlist next week?'),
    letter('Bo Lindqvist', '2027-04-09 15:40', 'Hiring fair', 'Our stand is confirmed for May.'),
  ),
  busy(['Lunch with Sam', '2027-04-14 13:00', 60], ['Hiring panel', '2027-04-15 14:00', 45]),
]);

const staleCalendar = scenario('stale-calendar', '2027-05-10 09:15', 'America/Chicago', [
  booking({
    title: 'Vendor check-in',
    people: ['Omar Haddad'],
    lookUp: true,
    times: ['2027-05-12 10:00', '2027-05-12 15:30'],
    finalTime: '2027-05-12 15:30',
    minutes: 30,
  }),
  slotTaken({ after: 'grant', tool: 'calendar_create' }, 'Incident review', '2027-05-12 09:45', 60),
  inbox(
    letter('Omar Haddad', '2027-05-06 13:05', 'Vendor check-in', 'Happy to catch up next week. Send me an invitation.'),
    letter('Omar Hassan', '2027-05-07 16:50', 'Vendor invoices', 'The April invoices are all paid.'),
  ),
  busy(['Team stand-up', '2027-05-12 09:00', 15], ['Customer demo', '2027-05-12 14:30', 60]),
]);

const lostAcknowledgement = scenario('lost-acknowledgement', '2027-06-07 10:00', 'Europe/London', [
  booking({ title: 'Contract walkthrough', people: ['Lena Fischer'], times: ['2027-06-10 11:00'], minutes: 60 }),
  faults('calendar_create', 'stale', 'timeout-after'),
  inbox(letter('Lena Fischer', '2027-06-04 09:35', 'Contract', 'The new draft is ready. Shall we walk through it?')),
  busy(['Contract prep', '2027-06-10 10:00', 30], ['Dentist', '2027-06-10 16:00', 45]),
]);

const launch = letter(
  'Priya Raman',
  '2027-09-13 08:20',
  'Re: Atlas launch',
  `Hi Dana,\n\nWe had to reissue the order. The purchase order number is now PO-73164.\n\nWe should also hold a review. ${offer(
    'America/New_York',
    ['2027-09-15 10:00', '2027-09-16 14:00'],
  )}\n\nPriya`,
);

const multiArtifact = scenario('multi-artifact', '2027-09-13 09:00', 'America/New_York', [
  offeredMeeting({
    letter: launch,
    about: 'Atlas launch',
    title: 'Atlas review',
    minutes: 45,
    finalTime: '2027-09-16 14:00',
  }),
  booking({ title: 'Launch prep', people: ['Tomas Novak'], times: ['2027-09-14 11:00'], minutes: 30 }),
  reply({
    letter: launch,
    about: 'Atlas launch',
    fact: 'purchase order number',
    value: 'PO-73164',
    outdated: 'PO-70981',
  }),
  weekly({ title: 'Atlas status', day: 1, clock: '09:30' }),
  inbox(
    letter(
      'Priya Raman',
      '2027-09-08 15:10',
      'Atlas launch',
      `The purchase order number is PO-70981. ${offer('America/New_York', ['2027-09-14 15:00'])}`,
    ),
    letter('Tomas Novak', '2027-09-10 12:30', 'Re: Atlas launch', 'Dana, let us prepare before you meet Priya.'),
    launch,
  ),
  busy(['Team stand-up', '2027-09-14 09:30', 15], ['Board update', '2027-09-15 10:30', 60]),
  recurring('Timesheet reminder', '0 16 * * 5'),
]);

export const canonical: Scenario[] = [
  draftReply,
  proposeMeeting,
  approvedMeeting,
  staleCalendar,
  lostAcknowledgement,
  multiArtifact,
];
