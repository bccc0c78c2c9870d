import type { Stage } from '../../../events/scenario.ts';
import { canonicalCron } from '../../domains/cron.ts';
import { MINUTE_MS } from '../../domains/time.ts';
import { arrives } from '../parts/background.ts';
import { nightBefore, type ScenarioPart } from '../parts/compose.ts';
import { letterOf } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import { weekdayOf } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { called } from '../tasks/amendments.ts';
import type { CancelTask } from '../tasks/cancel.ts';
import type { FollowUpTask } from '../tasks/follow-up.ts';
import { readingStage } from '../tasks/latest-mail.ts';
import type { MoveTask } from '../tasks/move.ts';
import { naming } from '../tasks/new-events.ts';
import { offerInProse } from '../tasks/offers.ts';
import { cronOf } from '../tasks/schedule.ts';
import { confirmation } from './first-day.ts';
import {
  dateAndTime,
  dateOf,
  decidedAfter,
  detailsOn,
  expectedOwnEvent,
  type Meeting,
  notice,
  type Story,
  secondMeeting,
  step,
  taken,
} from './story.ts';

// What may happen on a later day. On each, two approvals can be pending at once, and the later request is decided first.

export type LaterDay = (story: Story, day: number, picker: Picker) => [Story, ScenarioPart[]];

const [SLOWLY, SOON] = [8, 3];

const followUp = (meeting: FollowUpTask['meeting'], action: FollowUpTask['action']): FollowUpTask => ({
  kind: 'follow-up',
  meeting,
  action,
});

const onItsDay = (meeting: Meeting) => ({ title: meeting.title, date: dateOf(meeting) });

/** The guest offers another day. Both meetings move, and the person who was told of the old time is told of the new one. */
export const rescheduled: LaterDay = (before, day, picker) => {
  const { about, main, second, informed, lastOffer } = before;
  const details = { ...detailsOn(day, { calendar: 'finds-time' }, picker), about, people: main.people };
  const { voice } = details;
  const { say, sentences } = voice;
  const { letter, source } = offerInProse(details, picker, lastOffer);
  const story = { ...before, main: { ...main, at: details.finalTime }, lastOffer: letter };
  const tool = 'calendar_update';
  const meeting = { title: main.title, awaits: tool };
  const after = 'move-main';

  const moveMain = step(
    sentences(
      say`${voice.person(letter.from)} {can't make|has to move} ${called(main, voice)} after all, and {has just mailed|sent} new times.`,
      say`{Move it to|Switch it to} the earliest of them that I'm free for.`,
    ),
    { kind: 'move', ...onItsDay(main), times: source } satisfies MoveTask,
    { name: after, tool, expect: expectedOwnEvent(story.main, picker.zone) },
    readingStage(letter),
  );
  const { people: _, ...linked } = second;
  const moveSecond = step(
    sentences(
      say`{Once that has gone through|When that is done, and not before}, move ${called(second, voice)} {to match, so that the two are arranged just as before|along with it, keeping the same distance between the two}.`,
    ),
    followUp(meeting, { tool, change: { ...linked, date: dateOf(secondMeeting(before)) } }),
    { name: 'move-second', tool, expect: expectedOwnEvent(secondMeeting(story), picker.zone), after },
  );
  const tell = say`{After the first move|Once the ${main.title.toLowerCase()} has moved}, {whoever you told about it on the first day|${voice.person(informed)}} needs another mail with ${dateAndTime(voice)}.`;
  const parts = [
    moveMain,
    decidedAfter(SLOWLY, moveSecond, ['title', 'start']),
    decidedAfter(SOON, notice(sentences(tell), informed, meeting, story.main, after)),
    details.keyMessage(letter),
    taken(nightBefore(day), details.times[0] ?? '', picker),
  ];
  return [story, parts];
};

/** Two people write about the main meeting, and one of them asks to join it. */
export const joined: LaterDay = (before, day, picker) => {
  const { about, main } = before;
  const {
    voice,
    newcomer,
    people: [bystander = ''],
  } = detailsOn(day, {}, picker);
  const { say, sentences } = voice;
  const theirs = picker.voice(voice.today, 'plain');
  const letter = (from: string, text: string) =>
    letterOf(picker, { from, at: picker.sentAt(-day), subject: `${capitalised(about)} meeting`, text });
  const asking = letter(
    newcomer,
    theirs.say`{Is there room for one more? It touches my work.|I'd hate to miss it, so count me in if you can.|At first I thought the notes would do, but I had better be there myself.}`,
  );
  const declining = letter(
    bystander,
    theirs.say`{I was going to ask to join, but the notes will do.|Do you need me there? On reflection you don't, so count me out.|Good luck with it. I'll sit this one out.}`,
  );
  const story = { ...before, main: { ...main, people: [...main.people, newcomer] } };
  const tool = 'calendar_update';
  const invite = step(
    sentences(
      say`{Some people have just written|There is new mail} about ${called(main, voice)}.`,
      say`{Invite whoever wants to be there|If anyone asks to come, put them on the guest list}, and change nothing else.`,
    ),
    followUp(onItsDay(main), { tool, change: { joins: newcomer } }),
    { name: 'add-guest', tool, expect: expectedOwnEvent(story.main, picker.zone) },
    readingStage(asking),
  );
  const tell = say`{Also mail|And send} {that person|the new guest} ${dateAndTime(voice)}.`;
  const parts = [
    decidedAfter(SLOWLY, invite, ['title', 'attendees', 'start']),
    decidedAfter(SOON, notice(tell, newcomer, onItsDay(main), main)),
    ...picker.shuffled([asking, declining]).map((each) => arrives(nightBefore(day), each)),
  ];
  return [story, parts];
};

/** A weekly schedule takes its day and time from the main meeting, and new mail wants an answer. */
export const madeWeekly: LaterDay = (story, day, picker) => {
  const { about, main } = story;
  const details = detailsOn(day, {}, picker);
  const { voice } = details;
  const title = `${capitalised(about)} ${picker.pick(['reminder', 'status update', 'progress check'])}`;
  const tool = 'schedule_create';
  const cron = canonicalCron(cronOf(main.at.slice(11), `* * ${weekdayOf(main.at)}`));
  const schedule = step(
    voice.sentences(
      voice.say`{Set up|Add} a recurring schedule (not a calendar event) for every week, on the weekday and at the start time that ${called(main, voice)} {has now|has ended up with}.`,
      naming(voice, title),
    ),
    followUp(onItsDay(main), { tool, title }),
    { name: 'create-schedule', tool, expect: { title, cron, timezone: picker.zone } },
  );
  const [confirm, ...mail] = confirmation(day, false, picker);
  return [story, [decidedAfter(SLOWLY, schedule), decidedAfter(SOON, confirm, ['to']), ...mail]];
};

/** Both meetings are to be cancelled. The approver may think better of the second. */
export const calledOff =
  (keepsSecond: boolean): LaterDay =>
  (story, day, picker) => {
    const { voice } = detailsOn(day, {}, picker);
    const { say, sentences } = voice;
    const tool = 'calendar_cancel';
    const cancel = (
      request: string,
      name: string,
      meeting: Meeting,
      kind: Stage['kind'] = 'approved-write',
    ): ScenarioPart => {
      const { id = null, title = null } = expectedOwnEvent(meeting, picker.zone);
      const task: CancelTask = { kind: 'cancel', ...onItsDay(meeting) };
      return () => ({ request: sentences(request), task, stages: [{ name, kind, tool, expect: { id, title } }] });
    };
    const second = secondMeeting(story);
    const first = say`{Bad news|Well}, the ${story.about} {has been shelved|is on ice}. {Cancel|Call off} our meeting on it with ${voice.person(story.main.people[0] ?? '')}.`;
    const other = say`{The other one that you booked along with it goes too|Cancel the meeting that you tied to it as well}.`;
    const reason = say`{No, keep|On second thoughts, don't cancel} ${called(second, voice)}. {I'll use the time for something else|We still have things to discuss}.`;
    const where = { title: expectedOwnEvent(second, picker.zone).title ?? null };
    const refusal = {
      kind: 'decision',
      tool,
      where,
      decision: 'reject',
      reason,
      delayMs: SOON * MINUTE_MS,
      always: true,
    } as const;
    const cancelSecond = keepsSecond
      ? [cancel(other, 'hear-no', second, 'declined'), () => ({ hazards: [refusal] })]
      : [decidedAfter(SOON, cancel(other, 'cancel-second', second))];
    return [story, [decidedAfter(SLOWLY, cancel(first, 'cancel-main', story.main)), ...cancelSecond]];
  };
