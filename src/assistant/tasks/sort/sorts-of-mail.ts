/**
 * One sort of mail that a user may want filed. `rules` each complete "the messages that…". `lookAlikes` use the words
 * of this sort and are not of it. No message is of two sorts, so those of the others can fill a folder.
 */
type SortOfMail = { name: string; folders: string[]; rules: string[]; messages: string[]; lookAlikes: string[] };

export const SORTS_OF_MAIL: SortOfMail[] = [
  {
    name: 'unpaid',
    folders: ['To pay', 'Accounts', 'Friday run'],
    rules: [
      'say we still owe money',
      'are about a bill we have yet to pay',
      'show that a payment from us is outstanding',
    ],
    messages: [
      'Our invoice for the shelving is due at the end of the month.',
      'Your transfer bounced, so the 640 for the cleaning is still open.',
      'Thanks for the first half. We look forward to the rest of our fee.',
      'We did your windows in spring and have not seen a penny yet.',
      'Your card was declined at renewal. Please settle up another way.',
      'I hate to chase, but my 300 for the photos has not reached me.',
      'The catering came to 910. Our bank details are the same as before.',
      'Your cheque was unsigned, so we could not cash it. Please send another.',
    ],
    lookAlikes: [
      'Your invoice is paid in full. Nothing more is due.',
      'Please ignore our overdue notice. Your payment had crossed with it.',
      'We billed you twice, so we owe you 200. A refund is on its way.',
      'Here is the estimate you wanted. There is nothing to pay unless you order.',
      'We have waived the outstanding balance as a goodwill gesture.',
      'As your customer, I have just paid the bill that you sent me.',
    ],
  },
  {
    name: 'complaint',
    folders: ['Escalations', 'For Support', 'Call back'],
    rules: [
      'come from a customer who is unhappy with us',
      'are complaints from our customers',
      'show a customer is still dissatisfied',
    ],
    messages: [
      'The desk you sold us wobbles, and two calls have changed nothing.',
      'Wonderful. That is the third time you have sent us the wrong size.',
      'We have bought from you for years, and never been treated so rudely.',
      'If the next order is like this one, we will buy elsewhere.',
      'Thanks for the replacement, but it is just as scratched as the first.',
      'I expected far better for what you charged me.',
      'Half of the chairs we ordered from you came without screws.',
      'Your helpline left me holding for an hour. Is that how you treat buyers?',
    ],
    lookAlikes: [
      'No complaints at all about our order. It could not have gone better.',
      'I was angry last week, but you fixed it and I am delighted.',
      'Our old supplier was terrible. So glad we switched to you.',
      'The staff course on handling unhappy customers is in room 4.',
      'The only problem with your lamps is that everyone here wants one.',
      'I feared your delivery would be late or broken. It was neither.',
    ],
  },
  {
    name: 'applicant',
    folders: ['Candidates', 'For HR', 'People'],
    rules: [
      'are from someone who wants to work for us',
      'come from people looking for a job here',
      'ask us for employment',
    ],
    messages: [
      'I am applying for the analyst post. My CV is attached.',
      'I graduate in June and would love to join your team.',
      'Do you have room for another driver on your staff? I can start at once.',
      'After ten years at a rival firm, I would like my next desk to be at yours.',
      'You turned me down last year. I have retrained and want to try again.',
      'Would you take me on as a paid apprentice this autumn?',
      'I hear your receptionist is retiring. Please consider me as her successor.',
      'No vacancy is listed, but I would be glad of any shifts in your warehouse.',
    ],
    lookAlikes: [
      'I am withdrawing my application, as I have taken a job elsewhere.',
      'We are hiring! Would you like to come and work for us?',
      'Your application for a parking permit has been accepted.',
      'Could you look over my CV? It is for a post at the city library.',
      'Great job on the interview you gave to the local paper.',
      'Our job board now lets employers list a vacancy in two clicks.',
    ],
  },
  {
    name: 'travel',
    folders: ['Rebook', 'Trips', 'For Sam'],
    rules: [
      'mean a trip of mine will not go as booked',
      'report a change or cancellation to my own travel bookings',
      'upset travel that I have booked',
    ],
    messages: [
      'Your flight to Oslo is cancelled.',
      'Because of a strike, the train you booked will end at Lyon, short of your stop.',
      'A burst pipe means we cannot give you the hotel room that you reserved.',
      'Your ferry now sails three hours before the time on your ticket.',
      'The plane is oversold, and we have put you on the one next morning.',
      'The hire car that you booked will not be there when you land.',
      'Good news: a free lunch! Sadly that is because your flight leaves six hours late.',
      'Your sleeper to Vienna will not run. A coach takes its place.',
    ],
    lookAlikes: [
      'The strike is cancelled, so your train runs as booked.',
      'Many flights are delayed this week, but yours is not affected.',
      'Your hotel room is confirmed. You may cancel or change it until noon.',
      'My own flight was cancelled, so I am working from home today.',
      'The yoga class is cancelled, as the teacher is travelling.',
      'We have changed our airline logo. Your booking stays as it is.',
    ],
  },
  {
    name: 'speaking',
    folders: ['Talks', 'Outreach', 'To consider'],
    rules: ['ask me to speak in front of an audience', 'invite me to give a talk of some kind', 'want me as a speaker'],
    messages: [
      'Would you give the keynote at our spring forum?',
      'Our students would love to hear about your work. Could you take one lecture?',
      'We have one chair left on the panel, and we hope it will be yours.',
      'Could you say a few words from the stage at the awards dinner?',
      'Our presenter has dropped out. Can you step in for twenty minutes?',
      'Two hundred members meet in May. Will you come and tell them your story?',
      'We would like you to open the congress with a short address.',
      'Please do not just attend this year. Take the microphone for a session!',
    ],
    lookAlikes: [
      'You are invited to hear our keynote speaker. Seats are free.',
      'Thank you for the talk you gave last month. The slides are online.',
      'Can we speak for five minutes, just the two of us?',
      'The speaker in the big room crackles. A new one is on order.',
      'We no longer need you on the panel, so enjoy the day as a guest.',
      'I am giving a talk next week. Wish me luck!',
    ],
  },
];
