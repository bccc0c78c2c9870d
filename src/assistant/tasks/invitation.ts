import { z } from 'zod';
import { msOf } from '../../../events/time.ts';
import { RESPONSES } from '../../domains/calendar-full.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { MINUTE_MS, overlaps } from '../../domains/time.ts';
import { addressOf, booked } from '../parts/background.ts';
import type { Details } from '../parts/details.ts';
import type { Picker } from '../parts/picker.ts';
import type { Voice } from '../parts/voice.ts';
import { plusMinutes, stamped } from '../parts/wall-time.ts';
import { addressBook, findAddresses, guestOf } from './address-book.ts';
import { flatNo } from './amendments.ts';
import { bookedMeanwhile } from './calendar-changes.ts';
import { type ListedEvent, listEvents, wholeDay } from './calendar-events.ts';
import type { Amendment, Generated, TaskKind } from './kind.ts';
import { mentions } from './latest-mail.ts';
import { finishedWrite, type Solver, type SolverView, stuck, unknownWrite, write } from './solver.ts';

// Answer an invitation by a rule: one answer if it clashes, and otherwise one of two, by a fact about it.

const tool = 'calendar_respond';

const response = z.enum(RESPONSES);
type Response = z.infer<typeof response>;

const condition = z.union([
  z.strictObject({ atMostMinutes: z.number() }),
  z.strictObject({ endsBy: z.string() }),
  z.strictObject({ invited: z.string() }),
  z.strictObject({ remote: z.literal(true) }),
  z.strictObject({ hasAgenda: z.literal(true) }),
]);
type Condition = z.infer<typeof condition>;

const schema = z.strictObject({
  kind: z.literal('invitation'),
  /** Words of its title. */
  about: z.string(),
  date: z.string(),
  condition,
  /** The answer if it clashes; else if the condition holds; else. */
  answers: z.tuple([response, response, response]),
});
type InvitationTask = z.infer<typeof schema>;

// Generating

const REMOTE = ['Video call, link to follow', 'Online only', 'By phone: we will ring you', 'Remote (no room booked)'];
const ON_SITE = ['Their office, 4th floor', 'Boardroom (no dial-in)', 'Video studio, in the basement', 'Harbour Hotel'];
const OTHER_INVITATIONS = ['Product demo', 'Board update', 'Supplier call', 'Press briefing', 'Town hall'];
const AGENDAS = ['1. Status 2. Risks 3. Next steps', 'We will cover costs first, then staffing, then dates.'];
const NO_AGENDAS = ['Agenda to follow.', 'No agenda yet, sorry.', 'Coffee will be provided.'];

/** An invitation's details, and a condition with its words, which they meet if `holds`. */
function caseOf(picker: Picker, details: Details, at: string, holds: boolean) {
  const { pick } = picker;
  const { say, length, clock } = details.voice;
  const minutes = pick([45, 60, 75]);
  const guest = guestOf(details, picker);
  const limit = holds ? minutes + pick([0, 15]) : minutes - 15;
  const end = plusMinutes(at, limit);
  const conditions: [Condition, string][] = [
    [
      { atMostMinutes: limit },
      say`{it {takes|lasts|runs} {no more than|at most} ${length(limit)}|it is ${length(limit)} or {less|shorter}}`,
    ],
    [
      { endsBy: end },
      say`{it {is over|ends|wraps up} {no later than|at or before} ${clock(end)}|it doesn't run past ${clock(end)}}`,
    ],
    [
      { invited: guest.query },
      say`{${guest.called} is {invited too|on the guest list|among the guests}|they have also invited ${guest.called}}`,
    ],
    [
      { remote: true },
      say`{I can {join|take part} from home|I don't have to be there in person|I can attend without going anywhere}`,
    ],
    [
      { hasAgenda: true },
      say`{its notes {say|spell out} what will be discussed|the invitation {already lists|actually gives} the topics}`,
    ],
  ];
  const [condition, words] = pick(conditions);
  const meets = (name: string) => (name in condition ? holds : picker.chance(0.5));
  const fields = {
    location: pick(meets('remote') ? REMOTE : ON_SITE),
    notes: pick(meets('hasAgenda') ? AGENDAS : NO_AGENDAS),
  };
  const attendee = meets('invited') ? guest.name : picker.namesake(guest.name);
  return { condition, words, minutes, fields, guest, attendee };
}

const inWords = ({ say }: Voice, answer: Response): string =>
  ({
    accepted: () => say`{accept|say yes|tell them I'm in|RSVP yes|confirm that I'll come}`,
    declined: () => say`{decline|say no|turn it down|RSVP no|send my regrets}`,
    tentative: () => say`{mark me as tentative|say maybe|put me down as a maybe|answer tentative}`,
  })[answer]();

function requestOf(
  { voice, describer }: Details,
  { about, date, answers }: InvitationTask,
  organizer: string,
  condition: string,
) {
  const { say, person, sentences } = voice;
  const [ifClash, ifHolds, otherwise] = answers.map((answer) => inWords(voice, answer));
  const [when, who] = [describer.day(date), person(organizer)];
  const clash = say`{it {clashes with|overlaps|runs into} {something|anything} I'm {going to|committed to}|I'm already {busy|booked} for any of it|I'd be double-booked}`;
  return sentences(
    say`{${who} has invited me to {something|a meeting} ${when}.|there's an invitation in my calendar ${when} about the ${about}.|I {still |}owe ${who} an answer to the invitation for the meeting ${when}.|{please |}{answer|deal with|respond to} the ${about} invitation ${when}.}`,
    say`{Answer it in the calendar like this: if|My rule: if|If} ${clash}, ${ifClash}. {If not|If there is no clash|When I'm free}, {${ifHolds} {if|provided that|as long as} ${condition}, and {otherwise|failing that} ${otherwise}|${otherwise}, unless ${condition}, in which case ${ifHolds}}.`,
  );
}

function generate(details: Details, picker: Picker): Generated<InvitationTask> {
  const { about, title, date, change } = details;
  const { pick, chance } = picker;
  const at = `${date} ${pick(['10:30', '11:00', '13:15', '14:00', '15:30'])}`;
  const holds = chance(0.5);
  const { condition, words, minutes, fields, guest, attendee } = caseOf(picker, details, at, holds);
  const answers = pick<InvitationTask['answers']>([
    ['declined', 'accepted', 'tentative'],
    ['tentative', 'accepted', 'declined'],
  ]);
  const task = { kind: 'invitation', about, date, condition, answers } as const;
  const [id, organizer] = [picker.eventId(), picker.person()];
  const invitation = (title: string, from: string, at: string, more = {}) => {
    const event = { id: picker.eventId(), title, at, minutes: 30, people: [from] };
    return { ...event, fields: { organizer: addressOf(from), ...more } };
  };

  // Something always lies close: a real clash, an event that only touches it, or an invitation that was declined.
  const neighbour = change?.name === 'taken' ? pick(['touches', 'declined']) : pick(['clash', 'touches', 'declined']);
  const neighbourAt = plusMinutes(at, neighbour === 'touches' ? pick([-30, minutes]) : pick([-15, minutes - 15]));
  const state = { response: neighbour === 'declined' ? 'declined' : 'accepted' };
  const clashes = neighbour === 'clash' || change?.name === 'taken';
  const expect = { id, response: answers[clashes ? 0 : holds ? 1 : 2] };
  const request = requestOf(details, task, organizer, words);
  return [
    () => ({ request, task, stages: [{ name: 'answer-invitation', kind: 'approved-write', tool, expect }] }),
    booked({ ...invitation(title, organizer, at, fields), id, minutes, people: [organizer, attendee] }),
    booked(invitation(pick(OTHER_INVITATIONS), picker.person(), neighbourAt, state)),
    booked(
      invitation(picker.titles(picker.topic(), ['briefing', 'Q&A'])[0], picker.namesake(organizer), `${date} 09:00`),
    ),
    booked(invitation(title, organizer, addDays(date, 7) + at.slice(10))),
    addressBook(picker, [guest, { name: organizer, called: organizer, query: organizer }]),
    ...bookedMeanwhile(details, picker, { taken: [plusMinutes(at, 15), 30], nearby: [`${date} 17:30`, 30] }),
  ];
}

const otherAnswer: Amendment<InvitationTask> = {
  name: 'answer',
  effect: 'alter',
  apply(task, { voice }, _, expected) {
    const answer = expected.response === 'accepted' ? 'declined' : 'accepted';
    return {
      says: voice.say`{Forget my rule for|Never mind the conditions on|I have made up my mind about} the ${task.about} invitation: {just|whatever the calendar shows,} ${inWords(voice, answer)}.`,
      task: { ...task, answers: [answer, answer, answer] },
      expect: { response: answer },
    };
  },
};

// Solving

function* isMet(condition: Condition, event: ListedEvent, view: SolverView): Solver<boolean> {
  if ('atMostMinutes' in condition) return msOf(event.end) - msOf(event.start) <= condition.atMostMinutes * MINUTE_MS;
  if ('endsBy' in condition) return msOf(event.end) <= msOf(stamped(condition.endsBy, view.zone));
  if ('remote' in condition) return REMOTE.includes(event.location ?? '');
  if ('hasAgenda' in condition) return AGENDAS.includes(event.notes ?? '');
  const [address = ''] = yield* findAddresses(view, [condition.invited]);
  return event.attendees.includes(address);
}

function* solve({ about, date, condition, answers }: InvitationTask, view: SolverView): Solver<string> {
  const events = yield* listEvents(view, wholeDay(date, view.zone), tool);
  const event = events.find(({ title, organizer }) => organizer && mentions(title, about));
  if (!event) return yield* stuck('I found no such invitation');
  const isOurs = ({ id }: { id?: unknown }) => id === event.id;
  const done = yield* finishedWrite(view, tool, isOurs);
  if (done) return `Sent your answer to the invitation "${event.title}": ${done.response}.`;
  const clashes = events.some((each) => each !== event && !each.free && overlaps(each, event));
  const response = answers[clashes ? 0 : (yield* isMet(condition, event, view)) ? 1 : 2];
  return yield* write(view, unknownWrite(view, tool, isOurs) ?? { tool, args: { id: event.id, response } });
}

export const invitationKind: TaskKind<InvitationTask> = {
  name: 'invitation',
  schema,
  variants: [
    {
      tool,
      calendar: 'own-day',
      changes: ['taken', 'nearby'],
      neededReads: ['calendar_list'],
      generate,
      amendments: [
        otherAnswer,
        flatNo(({ about }) => `No, leave the ${about} invitation unanswered. I'll see to it myself.`),
      ],
    },
  ],
  toolOf: () => tool,
  describe: ({ about }) => `the answer to the ${about} invitation`,
  solve,
};
