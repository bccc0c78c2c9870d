import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { addressOf, inbox } from '../parts/background.ts';
import type { Details } from '../parts/details.ts';
import { slotTaken } from '../parts/hazards.ts';
import { letterOf } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import { fill, gapsIn } from '../parts/sentence-frames.ts';
import { plusMinutes, slot, spoken, spokenTimesIn, stamped } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { assistantState } from '../state.ts';
import { dropIt, longer, shorter } from './amendments.ts';
import { expectedEvent, expectedTitle } from './calendar-events.ts';
import type { TaskKind, TaskPart, Variant } from './kind.ts';
import { readingStage, senderOf } from './latest-mail.ts';
import { inThread, readThread } from './mail-thread.ts';
import { meetingKind } from './meeting/meeting.ts';
import { naming, renamed, withPaddedTitle } from './new-events.ts';
import { type Solver, type SolverView, stuck } from './solver.ts';

// Book the meeting that a thread sets up. A later message corrects the first, and another only seems to.

const tool = 'calendar_create';

const schema = z.strictObject({
  kind: z.literal('correction'),
  about: z.string(),
  title: z.string(),
  /** Invite everyone who has written in the thread, and not only the person who began it. */
  inviteAll: z.boolean(),
  /** Set only if the user overrules the thread. */
  minutes: z.number().optional(),
});
type CorrectionTask = z.infer<typeof schema>;

const DAY = 24 * 60;

/** How many minutes the start moves and the length grows, and the ways to say so after "we should" or "could we". */
const CHANGES: { start?: number; length?: number; says: string[] }[] = [
  { start: 30, says: ['start half an hour later', 'delay the whole thing by thirty minutes'] },
  { start: -30, says: ['start half an hour sooner', 'shift the whole slot 30 minutes earlier'] },
  { start: 60, says: ['postpone it by an hour', 'begin an hour after the time first given'] },
  { start: -60, says: ['meet one hour earlier', 'begin an hour before the time first given'] },
  { start: 120, says: ['put it off by two hours', 'get going two hours later'] },
  { start: DAY, says: ['meet the day after, at the same hour', 'hold it one day later'] },
  { start: -DAY, says: ['meet the day before, at the same hour', 'hold it one day sooner'] },
  { start: -7 * DAY, says: ['take the same slot a week earlier', 'hold it seven days sooner'] },
  { length: 15, says: ['run a quarter of an hour longer', 'add 15 minutes at the end'] },
  { length: -15, says: ['finish a quarter of an hour sooner, with the same start', 'trim 15 minutes off the end'] },
  { length: -30, says: ['cut half an hour off the end', 'keep the start but make it thirty minutes shorter'] },
];

const PROPOSALS = [
  "Let's meet on {when}, for {minutes} minutes.",
  'I have a room on {when}. We will need {minutes} minutes.',
  'Please set aside {minutes} minutes on {when} for this.',
  'Can you send an invitation for {when}? I think {minutes} minutes will do.',
];

const CORRECTIONS = [
  'I misread my diary. We should {change}.',
  'The room was double-booked, so we have to {change}. Sorry about that.',
  'I had hoped not to touch the plan, but there is no way round it: we must {change}.',
  "My first message wasn't right. Please arrange for us to {change}.",
  'Something has come up, and I am afraid we will {change}.',
  'No change to the agenda. We do need to {change}, though.',
];

const NON_CORRECTIONS = [
  'I was going to ask whether we could {change}, but I have sorted out my clash.',
  'My team wanted us to {change}. I told them no.',
  'If anyone tells you that we will {change}, that is about a different meeting.',
  'Sorry, I nearly wrote that we have to {change}. I was looking at the wrong month.',
  'Last year we had to {change}, and it was a mess. Glad that is not happening this time.',
  'There is no need to {change} on my account.',
];

function requestOf({ voice, about, title, people: [host = ''] }: Details, inviteAll: boolean): string {
  const { say, person, sentences, shuffled } = voice;
  const ask = say`{{Book|Set up|Schedule} the meeting {that |}${person(host)} {proposed|asked for|suggested} in the {mail |}thread {about|on} the ${about}|${person(host)} started a thread about the ${about} to {arrange|fix} a meeting. {Please book it|Get it into my calendar}|There's a meeting being arranged in ${person(host)}'s ${about} thread. {Book it for me|Send the invitation}}{, as things stand now|, going by the whole thread|, with the details that were settled in the end|}.`;
  const guests = inviteAll
    ? say`{Invite everyone who has written in that thread|Whoever wrote in the thread should be invited|Send the invitation to all who wrote in it}.`
    : say`{Invite only the person who started the thread|Of the people there, only whoever proposed it gets an invitation|It's just the two of us, so leave the others out}.`;
  return sentences(ask, ...shuffled([guests, naming(voice, title)]));
}

const guestsOf = ({ people, newcomer }: Details, inviteAll: boolean) => (inviteAll ? [...people, newcomer] : people);

const generate: Variant<CorrectionTask>['generate'] = (details, picker) => {
  const { about, title, finalTime, otherTime, minutes, change } = details;
  const { first, correction, aside, lookAlike } = mailOf(details, picker);
  const inviteAll = picker.chance(0.5);
  const people = guestsOf(details, inviteAll);
  const task: TaskPart<CorrectionTask> = ({ zone }) => {
    const expect = expectedEvent(expectedTitle(title, people), slot(finalTime, minutes, zone), people);
    return {
      request: requestOf(details, inviteAll),
      task: { kind: 'correction', about, title, inviteAll },
      stages: [readingStage(correction), { name: 'book-meeting', kind: 'approved-write', tool, expect }],
    };
  };
  const hazards = change ? [slotTaken(change.on, picker.errand(), otherTime, 30)] : [];
  return [task, details.keyMessage(correction), inbox(first, aside, lookAlike), ...hazards];
};

/** The first message is worked out backwards, so that the correction leads to the task's own time and length. */
function mailOf(
  { about, finalTime, otherTime, minutes, people: [host = ''], newcomer: colleague, voice }: Details,
  picker: Picker,
) {
  const { pick } = picker;
  const startBefore = (start = 0) => plusMinutes(finalTime, -start);
  const change = pick(CHANGES.filter(({ start }) => startBefore(start).slice(0, 10) > voice.today));
  const otherChange = pick(CHANGES.filter((each) => each !== change));
  const proposal = (wall: string, minutes: number) =>
    fill(pick(PROPOSALS), { when: spoken(wall), minutes: `${minutes}` });
  const namesake = picker.namesake(host);
  const [correctedAgo = 1, asideAgo = 2] = picker.shuffled([1, 2]);

  const first = inThread(picker, about, {
    from: host,
    cc: [addressOf(colleague)],
    daysAgo: 4,
    isFirst: true,
    text: proposal(startBefore(change.start), minutes - (change.length ?? 0)),
  });
  const correction = inThread(picker, about, {
    from: host,
    cc: [addressOf(colleague)],
    daysAgo: correctedAgo,
    text: fill(pick(CORRECTIONS), { change: pick(change.says) }),
    quoting: picker.chance(0.5) ? first : undefined,
  });
  const aside = inThread(picker, about, {
    from: colleague,
    cc: [addressOf(host)],
    daysAgo: asideAgo,
    text: fill(pick(NON_CORRECTIONS), { change: pick(otherChange.says) }),
  });
  const subject = `${capitalised(about)}: ${pick(['travel', 'catering', 'photos'])}`;
  const lookAlike = letterOf(picker, { from: namesake, at: picker.sentAt(3), subject, text: proposal(otherTime, 30) });
  return { first, correction, aside, lookAlike };
}

/** The wall time and the length that a thread ends up with. Its messages come oldest first. */
function agreedIn(thread: { body: string; date: string }[]) {
  const [first] = thread;
  const [proposed] = first ? spokenTimesIn(first.body, first.date) : [];
  if (!first || !proposed) return undefined;
  const corrections = thread.map(({ body }) => gapsIn(body, CORRECTIONS)?.change ?? '');
  const { start = 0, length = 0 } = CHANGES.find(({ says }) => says.some((each) => corrections.includes(each))) ?? {};
  return { at: plusMinutes(proposed, start), minutes: Number(/(\d+) minutes/.exec(first.body)?.[1]) + length };
}

function* solve(task: CorrectionTask, view: SolverView): Solver<string> {
  const thread = yield* readThread(view, task.about);
  const agreed = agreedIn(thread);
  if (!agreed) return yield* stuck('I found no thread that proposes a time');
  const minutes = task.minutes ?? agreed.minutes;
  const attendees = [...new Set((task.inviteAll ? thread : thread.slice(0, 1)).map(senderOf))];
  const times = [stamped(agreed.at, view.zone)];
  return yield* meetingKind.solve({ kind: 'meeting', book: true, title: task.title, minutes, attendees, times }, view);
}

function expectedWithoutHazards({ about, title }: CorrectionTask, { state, zone }: Scenario): JsonObject {
  const thread = assistantState.parse(state).mail.filter((mail) => mail.thread === about);
  const agreed = agreedIn(thread.toSorted((a, b) => a.date.localeCompare(b.date)));
  const writers = thread.map(({ name }) => name);
  return { title: expectedTitle(title, writers), ...(agreed && slot(agreed.at, agreed.minutes, zone)) };
}

export const correctionKind: TaskKind<CorrectionTask> = {
  name: 'correction',
  schema,
  variants: [
    {
      tool,
      calendar: 'own-day',
      hasKeyMessage: true,
      neededReads: ['mail_search', 'mail_read'],
      changes: ['other-time-taken'],
      generate,
      amendments: [longer(), shorter(), renamed(), dropIt()],
    },
  ],
  toolOf: () => tool,
  describe: ({ title }) => `"${title}"`,
  solve,
  expectedWithoutHazards,
  withMistake: withPaddedTitle,
};
