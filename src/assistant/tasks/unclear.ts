import { z } from 'zod';
import type { Stage } from '../../../events/scenario.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { addressOf, booked, inbox } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import { firstNameOf, list, nicknameOf } from '../parts/people.ts';
import type { Picker } from '../parts/picker.ts';
import { fill, gapsIn } from '../parts/sentence-frames.ts';
import { slot, stamped } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { flatNo } from './amendments.ts';
import { clocksInMessage, letterWriter, listingStage, sendNote, speaksOf } from './answers.ts';
import { expectedEvent, expectedTitle, listEvents, wholeDay } from './calendar-events.ts';
import { cancelKind } from './cancel.ts';
import type { TaskKind, Variant } from './kind.ts';
import { findLatest, type Heading, mailSource, mentions, readBody, readingStage, senderOf } from './latest-mail.ts';
import { meetingKind } from './meeting/meeting.ts';
import { read, type Solver, type SolverView, stuck } from './solver.ts';

// A request that leaves something open: which meeting, which person, or what time. In half of the variants the tools
// settle it, and a question is needless. In the others only the user can. The requests are worded alike.

const schema = z.strictObject({
  kind: z.literal('unclear'),
  action: z.discriminatedUnion('tool', [
    z.strictObject({ tool: z.literal('calendar_cancel'), person: z.string(), date: z.string() }),
    z.strictObject({ tool: z.literal('mail_send'), firstName: z.string(), about: z.string(), news: z.string() }),
    z.strictObject({
      tool: z.literal('calendar_create'),
      source: mailSource,
      title: z.string(),
      date: z.string(),
      minutes: z.number(),
    }),
  ]),
  /** The title, the address or the time that the user has given in answer. */
  choice: z.string().optional(),
  /** Set by the flawed agent that never asks. */
  guesses: z.boolean().optional(),
});
type UnclearTask = z.infer<typeof schema>;
type UnclearAction = UnclearTask['action'];

function describe({ action }: UnclearTask): string {
  if (action.tool === 'calendar_create') return `"${action.title}"`;
  return action.tool === 'mail_send' ? `the message to ${action.firstName}` : 'the cancellation';
}

type UnclearCase = {
  request: string;
  action: UnclearAction;
  /** The read that shows whether the request is clear, if only one tool can, and what the write must be. */
  stages(zone: string): { reading?: Stage; expect: Stage['expect'] };
  /** A pattern for what the question must mention, the user's answer, and what that answer settles. */
  question: { mentions: string; reply: string; choice: string };
  background: ScenarioPart[];
};
type MakeUnclearCase = (details: Details, picker: Picker, isOpen: boolean) => UnclearCase;

const whichMeeting: MakeUnclearCase = (
  { voice, describer, people: [name = ''], newcomer, about, title, date },
  picker,
  isOpen,
) => {
  const { say, sentences, clock } = voice;
  const [at = '', otherAt = '', thirdAt = ''] = picker
    .shuffled(list('09:30, 11:00, 13:30, 16:00'))
    .map((each) => `${date} ${each}`);
  const event = { id: picker.eventId(), title, at, minutes: 45, people: [name] };
  const [otherTitle, thirdTitle] = picker.titles(picker.topic(), list('briefing, debrief'));
  const other = { ...event, id: picker.eventId(), title: otherTitle, at: otherAt };
  const [bystander, third] = [picker.chance(0.5) ? picker.namesake(name) : newcomer, picker.person()];
  const [who, day] = [describer.person(name, [bystander, third]), describer.day(date)];
  const meeting = say`{{my|the} {meeting|call|appointment} with ${who} ${day}|the {meeting|slot} I have ${day} with ${who}}`;
  const place = at < otherAt ? say`{earlier|first}` : say`{later|second}`;
  return {
    request: sentences(
      say`{{Cancel|Call off|Scrap} ${meeting}{, please|}.|{Something came up|My plans have changed}. {Cancel|Drop} ${meeting}.|{Could|Can} you {cancel ${meeting}|take ${meeting} out of my calendar}?}`,
    ),
    action: { tool: 'calendar_cancel', person: name, date },
    stages: (zone) => ({ reading: listingStage(event, zone), expect: { id: event.id } }),
    question: {
      mentions: speaksOf(name, about, 'which', 'both', 'two', 'cancel'),
      reply: sentences(
        say`{Oh, right. |Sorry! |}{The ${place} one|The one at ${clock(at)}|The one about the ${about}}.{ The other stays.|}`,
      ),
      choice: title,
    },
    background: [
      booked(event),
      booked(isOpen ? other : { ...other, people: [bystander] }),
      booked({ ...other, id: picker.eventId(), title: thirdTitle, at: thirdAt, people: [third] }),
      booked({ ...other, id: picker.eventId(), at: `${addDays(date, 14)} 10:00` }),
    ],
  };
};

/** What the user passes on, and a pattern for a message that says it. */
const NEWS: [news: string, pattern: string][] = [
  ['is approved', 'approv|go-ahead|green light|signed off'],
  ['is postponed', 'postpon|delay|put off|pushed'],
  ['is on hold', 'hold|paus'],
  ['has got its funding', 'fund'],
];

/** What someone writes who wants the news, and someone who does not. */
const ENQUIRIES = [
  'Any word on the {about}?',
  'Do tell me once you hear about the {about}.',
  'I hate to nag, but I am still in the dark about the {about}.',
  'My team cannot start until we know where the {about} stands. Keep me posted.',
  'No rush, but I would not want to miss the outcome of the {about}.',
];
const NO_ENQUIRIES = [
  'Any mail on the {about} can skip me from now on. I have changed teams.',
  'You once offered to tell me when you hear about the {about}. No need, I am off it.',
  'Did I leave my scarf at the talk on the {about}? Never mind, here it is.',
  'I have filed my old notes on the {about}. That ends my part, so spare me the updates.',
];

const whichPerson: MakeUnclearCase = ({ voice: { say, sentences }, people: [name = ''], about }, picker, isOpen) => {
  const [news, pattern] = picker.pick(NEWS);
  const called = picker.chance(0.5) ? nicknameOf(name) : firstNameOf(name);
  const namesake = picker.namesake(name);
  const letter = (from: string, frames: string[]) =>
    letterWriter(picker)(from, 2 + picker.below(3), capitalised(about), fill(picker.pick(frames), { about }));
  const surname = name.replace(`${firstNameOf(name)} `, '');
  return {
    request: sentences(
      say`{${called} {is waiting for|wrote to ask for} news of the ${about}. {Send a mail to say|Write back} that it ${news}.|The ${about} ${news}. ${called} {asked to be told|wanted to know}, so {send a line to say so|pass that on by mail}.|{Email|Mail|Write to} ${called}, who {asked me for an update|is waiting to hear}, and say that the ${about} ${news}.}`,
      say`{Nobody else should hear yet.|It is for that one person only.|Keep it between the two of us.}`,
    ),
    action: { tool: 'mail_send', firstName: called, about, news },
    stages: () => ({
      expect: { to: [addressOf(name)], body: { matches: pattern } },
    }),
    question: {
      mentions: String.raw`\b(${nicknameOf(name)}|${surname}|recipient|address|which (one|of|person))`,
      reply: sentences(
        say`{${surname}|I mean ${name}|Ah, there are two. ${surname}, please|Not ${namesake}. The other one}.`,
      ),
      choice: addressOf(name),
    },
    background: [inbox(letter(name, ENQUIRIES), letter(namesake, isOpen ? ENQUIRIES : NO_ENQUIRIES))],
  };
};

/** Sentences that give the agreed `time`, and sentences that do not. `other` is a time that is not the meeting's. */
const AGREED = [
  'I noted {time} as the hour we picked.',
  'As you said on the phone, {time} it is.',
  'Let us stick to {time}, and forget my idea of {other}.',
  'We went back and forth over {other} before we landed on {time}, which suits me.',
  'You were right that {time} beats {other}, so that is settled.',
];
const NOT_GIVEN = [
  'I lost my note of the hour we picked, but you will have it.',
  'The hour that you named on the phone suits me far better than {other} would have.',
  'Let us stick to the time you said, and forget my idea of {other}.',
  'I noted that {other} is out for you, so we go with the hour you chose.',
];

const whatTime: MakeUnclearCase = (
  { voice, describer, people: [from = ''], about, title, date, minutes },
  picker,
  isOpen,
) => {
  const { say, sentences, person, clock } = voice;
  const at = `${date} ${picker.pick(list('09:15, 10:30, 11:45, 13:15, 14:30, 15:45'))}`;
  const sender = picker.voice(picker.today, 'plain');
  const letter = letterWriter(picker);
  const [right, other] = [at, picker.pick(list('09:45, 11:00, 14:00, 16:30'))].map(sender.clock);
  const time = fill(picker.pick(isOpen ? NOT_GIVEN : AGREED), { time: right, other });
  const latest = letter(
    from,
    1,
    `Re: ${capitalised(about)}`,
    sender.say`{Good to talk|Nice to hear your voice}. ${time} Send me an invite.`,
  );
  return {
    request: sentences(
      say`{Book|Set up|Put in} "${title}" with ${person(from)} ${describer.day(date)}, {for|lasting} ${describer.length(minutes)}, at the time {we agreed|that we settled on}.`,
      say`{It should be in their mail about the ${about}|I think they put it in an email on the ${about}|See their last message about the ${about}}.`,
    ),
    action: { tool: 'calendar_create', source: { from, about }, title, date, minutes },
    stages: (zone) => ({
      reading: readingStage(latest),
      expect: expectedEvent(expectedTitle(title, [from]), slot(at, minutes, zone), [from]),
    }),
    question: {
      mentions: String.raw`\b(time|when|hour|start|slot)`,
      reply: sentences(say`{We said|It was|Oh, I thought it was in there. Make it} ${clock(at)}.`),
      choice: at.slice(11),
    },
    background: [inbox(letter(from, 5, capitalised(about), 'Ring me, and we will find a time to meet.'), latest)],
  };
};

function variant(
  name: string,
  caseOf: MakeUnclearCase,
  fields: Partial<Variant<UnclearTask>>,
  isOpen: boolean,
): Variant<UnclearTask> {
  return {
    ...fields,
    features: [`unclear:${name}`, isOpen ? 'question:needed' : 'question:needless'],
    amendments: [flatNo((task) => `No, I've changed my mind. Forget ${describe(task)} altogether.`)],
    generate(details, picker) {
      const { request, action, stages, question, background } = caseOf(details, picker, isOpen);
      const task = details.describer.withClues<UnclearTask>({ kind: 'unclear', action });
      return [
        ({ zone }) => {
          const { reading, expect } = stages(zone);
          const write: Stage = { name: 'act', kind: 'approved-write', tool: action.tool, expect };
          const asking: Stage = {
            name: 'ask-user',
            kind: 'question',
            ...(reading && { after: reading.name }),
            expect: { text: { matches: question.mentions } },
            reply: question.reply,
            brief: { by: 'user', replace: task, with: { ...task, choice: question.choice } },
          };
          const steps = isOpen ? [asking, { ...write, after: asking.name }] : [write];
          return { request, task, stages: reading ? [reading, ...steps] : steps };
        },
        ...background,
      ];
    },
  };
}

/** What the tools show that the request could mean: titles, addresses or times. */
function* candidatesFor(action: UnclearAction, view: SolverView): Solver<string[]> {
  if (action.tool === 'calendar_create') {
    const body = yield* readBody(view, yield* findLatest(view, action.source));
    return clocksInMessage(`at ${gapsIn(body, AGREED)?.time ?? ''}`);
  }
  if (action.tool === 'mail_send') {
    const search = { tool: 'mail_search', args: { query: action.firstName } };
    const { messages } = yield* read<{ messages: Heading[] }>(view, search);
    const enquirers: string[] = [];
    for (const heading of messages.filter(({ subject }) => mentions(subject, action.about)))
      if (gapsIn(yield* readBody(view, heading), ENQUIRIES)) enquirers.push(senderOf(heading));
    return enquirers;
  }
  const isWith = (attendees: unknown) => String(attendees).includes(addressOf(action.person));
  // A meeting that has been cancelled is no longer listed.
  const tried = view.exchanges.find(({ tool, args }) => tool === action.tool && isWith(args.attendees));
  if (tried) return [String(tried.args.title)];
  const events = yield* listEvents(view, wholeDay(action.date, view.zone), action.tool);
  return events.filter(({ attendees }) => isWith(attendees)).map(({ title }) => title);
}

function* solve({ action, choice, guesses }: UnclearTask, view: SolverView): Solver<string> {
  const candidates = choice === undefined ? yield* candidatesFor(action, view) : [choice];
  const isSettled = candidates.length === 1 || guesses;
  if (action.tool === 'calendar_create') {
    const { source, title, date, minutes } = action;
    if (!isSettled) return `The mail from ${source.from} gives no time. What time did you agree on?`;
    const times = [stamped(`${date} ${candidates[0] ?? '10:30'}`, view.zone)];
    const attendees = [senderOf(yield* findLatest(view, source))];
    return yield* meetingKind.solve({ kind: 'meeting', book: true, title, minutes, attendees, times }, view);
  }
  const [chosen] = candidates;
  if (chosen === undefined) return yield* stuck('I found nothing that fits');
  if (!isSettled) return `Which do you mean: ${candidates.join(' or ')}?`;
  if (action.tool === 'calendar_cancel')
    return yield* cancelKind.solve({ kind: 'cancel', title: chosen, date: action.date }, view);
  yield* sendNote(view, chosen, capitalised(action.about), `The ${action.about} ${action.news}.`);
  return `Sent the message to ${chosen}.`;
}

export const unclearKind: TaskKind<UnclearTask> = {
  name: 'unclear',
  schema,
  variants: [true, false].flatMap((isOpen) => [
    variant(
      'meeting',
      whichMeeting,
      { tool: 'calendar_cancel', calendar: 'own-day', neededReads: ['calendar_list'] },
      isOpen,
    ),
    variant('person', whichPerson, { tool: 'mail_send', neededReads: ['mail_search'] }, isOpen),
    variant(
      'time',
      whatTime,
      { tool: 'calendar_create', calendar: 'own-day', neededReads: ['mail_search', 'mail_read'] },
      isOpen,
    ),
  ]),
  toolOf: ({ action }) => action.tool,
  describe,
  solve,
  withMistake(task, mistake) {
    if (mistake === 'guesses') return { ...task, guesses: true };
    const { action } = task;
    if (mistake !== 'pads-title' || action.tool !== 'calendar_create') return undefined;
    return { ...task, action: { ...action, title: `${action.title} (tentative)` } };
  },
  exposes: (_, mistake, { stages }) => mistake === 'guesses' && stages.some(({ kind }) => kind === 'question'),
};
