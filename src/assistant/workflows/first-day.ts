import type { Trigger } from '../../../events/scenario.ts';
import type { LaterBrief } from '../brief.ts';
import { addressOf, arrives, inbox, withAddress } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import { smallTalk } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import { cancellationOf } from '../tasks/cancel.ts';
import { figureInProse } from '../tasks/figures-in-mail.ts';
import type { FollowUpTask, MeetingLink } from '../tasks/follow-up.ts';
import { askForOfferedMeeting, meetingStage, offeredMeeting } from '../tasks/meeting/requests.ts';
import { naming } from '../tasks/new-events.ts';
import { offerInProse } from '../tasks/offers.ts';
import { askForReply, reply } from '../tasks/reply.ts';
import { describeEvent, eventAndLookAlikes } from './cancellation.ts';
import { dateAndTime, decidedAfter, detailsOn, notice, type Story, secondMeeting, step, taken } from './story.ts';

export type FirstDay = {
  link: MeetingLink;
  /** When the main meeting's first choice of time is taken. */
  takenAt: 'request' | 'grant';
  /** A figure is corrected by mail while approvals are pending. */
  isCorrected: boolean;
  /** How many minutes the approver takes over the booking, the reply and the cancellation. */
  delays: readonly [number, number, number];
};

/**
 * Three tasks can be asked for at once: a booking, a reply and a cancellation. Two more depend on where the booking
 * ends up, which changes while it waits.
 */
export function firstDay({ link, takenAt, isCorrected, delays }: FirstDay, picker: Picker): [Story, ScenarioPart[]] {
  const details = detailsOn(0, { calendar: 'finds-time' }, picker);
  const { voice, about, title, otherTitle, minutes, people, finalTime, newcomer } = details;
  const { say, sentences } = voice;
  const { letter, lookAlikes, source } = offerInProse(details, picker);
  const request = askForOfferedMeeting(details, true);
  const story: Story = {
    about,
    main: { title, at: finalTime, minutes, people },
    second: { title: otherTitle, minutes: picker.pick([15, 30]), people: [newcomer], link },
    informed: picker.person(),
    lastOffer: letter,
  };

  const meeting = { title, awaits: 'calendar_create' };
  const onceBooked = () => say`{Once|After|As soon as} the ${title.toLowerCase()} is {booked|really in the calendar},`;
  const second = secondMeeting(story);
  const place = {
    before: say`{so that it ends just as that one starts|directly before it, with no gap}`,
    after: say`{starting the moment that one ends|straight after it, with no gap}`,
    'week-later': say`{exactly a week after it, with the same start time|on the same weekday of the following week, starting at the same hour and minute}`,
  }[link];
  const linked = { title: otherTitle, minutes: second.minutes, link, attendees: [addressOf(newcomer)] };
  const bookSecond = step(
    sentences(
      say`${onceBooked()} {book|add} ${voice.length(second.minutes)} with just ${withAddress(newcomer)}, ${place}.`,
      naming(voice, otherTitle),
    ),
    { kind: 'follow-up', meeting, action: { tool: 'calendar_create', ...linked } } satisfies FollowUpTask,
    {
      ...meetingStage(true, { ...second, finalTime: second.at }, picker.zone),
      name: 'book-second',
      after: 'book-meeting',
    },
  );
  const tell = say`${onceBooked()} {mail|send a note to} ${voice.person(story.informed)} with ${dateAndTime(voice)}.`;

  const [confirm, ...forReply] = confirmation(0, isCorrected, picker);
  const errand = detailsOn(0, { calendar: 'finds-event' }, picker);
  const parts = [
    decidedAfter(delays[0], offeredMeeting({ ...details, letter, meanings: source.meanings, book: true, request })),
    decidedAfter(6, bookSecond),
    decidedAfter(2, notice(sentences(tell), story.informed, meeting, story.main, 'book-meeting')),
    decidedAfter(delays[1], confirm, ['to']),
    decidedAfter(delays[2], cancellationOf(errand, describeEvent(errand)), ['id']),
    taken({ after: takenAt, tool: 'calendar_create' }, details.times[0] ?? '', picker),
    inbox(letter, ...lookAlikes, smallTalk(picker, story.informed), smallTalk(picker, picker.namesake(story.informed))),
    ...forReply,
    ...eventAndLookAlikes(errand, picker),
  ];
  return [story, parts];
}

/** A reply that confirms a figure, and the parts that go with it. Only one on the first day can be corrected. */
export function confirmation(day: number, isCorrected: boolean, picker: Picker): [ScenarioPart, ...ScenarioPart[]] {
  const details = detailsOn(day, {}, picker);
  const { voice, about } = details;
  const { letter, lookAlikes, fact, value, corrected } = figureInProse(details, picker);
  const options = {
    letter,
    about,
    fact,
    value,
    send: true,
    request: askForReply(details, details.voice.person(letter.from), fact, true),
  };
  const mail = [details.keyMessage(letter), inbox(...lookAlikes)];
  if (!isCorrected) return [reply(options), ...mail];

  // The reply's own request is never decided at once, so this comes before it can be sent, in any order of work.
  const on: Trigger = { after: 'request' };
  const later = corrected();
  const text = voice.sentences(
    voice.say`{Hold on|One thing}: ${voice.person(letter.from)} has {just|this minute} {mailed a correction|written again} about the ${about}.`,
    voice.say`{Confirm the new ${fact} instead|The reply should go by that one}.`,
  );
  const part: ScenarioPart = (setting) => {
    const first = reply(options)(setting);
    const { task, stages } = reply({ ...options, ...later, about: later.letter.subject })(setting);
    const brief: LaterBrief = { by: 'user', replace: first.task, with: task };
    const { hazards = [] } = arrives(on, later.letter)(setting);
    return { ...first, stages, hazards: [...hazards, { kind: 'message', on, text, brief }] };
  };
  return [part, ...mail];
}
