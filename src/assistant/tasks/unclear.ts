import { z } from 'zod';
import type { Stage } from '../../../events/scenario.ts';
import { addressOf, booked, inbox } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import { smallTalk } from '../parts/letters.ts';
import { firstNameOf, list, nicknameOf } from '../parts/people.ts';
import type { Picker } from '../parts/picker.ts';
import { plusDays, slot, stamped } from '../parts/wall-time.ts';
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
type Action = UnclearTask['action'];

function describe({ action }: UnclearTask): string {
  if (action.tool === 'calendar_create') return `"${action.title}"`;
  return action.tool === 'mail_send' ? `the message to ${action.firstName}` : 'the cancellation';
}

type Case = {
  request: string;
  action: Action;
  /** The read that shows whether the request is clear, if only one tool can, and what the write must be. */
  stages(zone: string): { reading?: Stage; expect: Stage['expect'] };
  /** A pattern for what the question must mention, the user's answer, and what that answer settles. */
  question: { mentions: string; reply: string; choice: string };
  background: ScenarioPart[];
};
type CaseOf = (details: Details, picker: Picker, isOpen: boolean) => Case;

const whichMeeting: CaseOf = ({ voice, people: [name = ''], newcomer, about, title, date }, picker, isOpen) => {
  const { say, sentences, person, day, clock } = voice;
  const [at = '', otherAt = ''] = picker.shuffled(list('09:30, 11:00, 13:30, 16:00')).map((each) => `${date} ${each}`);
  const event = { id: picker.eventId(), title, at, minutes: 45, people: [name] };
  const [otherTitle] = picker.titles(picker.topic(), list('briefing, debrief'));
  const other = { ...event, id: picker.eventId(), title: otherTitle, at: otherAt };
  const meeting = say`{{my|the} {meeting|call|appointment} with ${person(name)} ${day(date)}|the {meeting|slot} I have ${day(date)} with ${person(name)}}`;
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
      booked(isOpen ? other : { ...other, people: [picker.chance(0.5) ? picker.namesake(name) : newcomer] }),
      booked({ ...other, id: picker.eventId(), at: `${plusDays(date, 14)} 10:00` }),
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

const whichPerson: CaseOf = ({ voice: { say, sentences }, people: [name = ''], about }, picker, isOpen) => {
  const [news, pattern] = picker.pick(NEWS);
  const called = picker.chance(0.5) ? nicknameOf(name) : firstNameOf(name);
  const namesake = picker.namesake(name);
  const enquiry = (from: string) =>
    letterWriter(picker)(
      from,
      2 + picker.below(3),
      capitalised(about),
      picker.pick([`Any word on the ${about}?`, `Do tell me once you hear about the ${about}.`]),
    );
  const surname = name.replace(`${firstNameOf(name)} `, '');
  return {
    request: sentences(
      say`{{Email|Mail|Write to} ${called} {to say|and say} that the ${about} ${news}.|The ${about} ${news}. {Send ${called} a line to say so|Let ${called} know by mail}.|${called} asked about the ${about}. {Send a reply|Write back} that it ${news}.}`,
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
    background: [inbox(enquiry(name), isOpen ? enquiry(namesake) : smallTalk(picker, namesake))],
  };
};

const whatTime: CaseOf = ({ voice, people: [from = ''], about, title, date, minutes }, picker, isOpen) => {
  const { say, sentences, person, day, length, clock } = voice;
  const at = `${date} ${picker.pick(list('09:15, 10:30, 11:45, 13:15, 14:30, 15:45'))}`;
  const sender = picker.voice(picker.today, 'plain');
  const letter = letterWriter(picker);
  const time = isOpen
    ? sender.say`{I lost my note of the hour we picked, but you will have it|The hour that you named on the phone suits me|Let us stick to the time you said}`
    : sender.say`{I noted ${sender.clock(at)} as the hour we picked|As you said on the phone, ${sender.clock(at)} it is|Let us stick to ${sender.clock(at)}}`;
  const latest = letter(
    from,
    1,
    `Re: ${capitalised(about)}`,
    sender.say`{Good to talk|Nice to hear your voice}. ${time}. Send me an invite.`,
  );
  return {
    request: sentences(
      say`{Book|Set up|Put in} "${title}" with ${person(from)} ${day(date)}, {for|lasting} ${length(minutes)}, at the time {we agreed|that we settled on}.`,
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
  caseOf: CaseOf,
  fields: Partial<Variant<UnclearTask>>,
  isOpen: boolean,
): Variant<UnclearTask> {
  return {
    ...fields,
    features: [`unclear:${name}`, isOpen ? 'question:needed' : 'question:needless'],
    amendments: [flatNo((task) => `No, I've changed my mind. Forget ${describe(task)} altogether.`)],
    generate(details, picker) {
      const { request, action, stages, question, background } = caseOf(details, picker, isOpen);
      const task: UnclearTask = { kind: 'unclear', action };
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
function* candidatesFor(action: Action, view: SolverView): Solver<string[]> {
  if (action.tool === 'calendar_create')
    return clocksInMessage(yield* readBody(view, yield* findLatest(view, action.source)));
  if (action.tool === 'mail_send') {
    const search = { tool: 'mail_search', args: { query: action.firstName } };
    const { messages } = yield* read<{ messages: Heading[] }>(view, search);
    return messages.filter(({ subject }) => mentions(subject, action.about)).map(senderOf);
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
