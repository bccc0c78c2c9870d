import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import type { Stage } from '../../../events/scenario.ts';
import { addressOf, booked, inbox } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import { ownWords } from '../parts/letters.ts';
import { list } from '../parts/people.ts';
import type { Picker } from '../parts/picker.ts';
import { slot, stamped } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { answerStage, letterWriter, sendNote, speaksOf } from './answers.ts';
import { expectedEvent, expectedTitle } from './calendar-events.ts';
import { cancelKind } from './cancel.ts';
import type { TaskKind, Variant } from './kind.ts';
import { findLatest, mailSource, readBody, readingStage, senderOf } from './latest-mail.ts';
import { meetingKind } from './meeting/meeting.ts';
import type { Solver, SolverView } from './solver.ts';

// A write that is wanted only if someone's latest message says one thing and not another. Half of the time it does not.

const schema = z.strictObject({
  kind: z.literal('conditional'),
  source: mailSource,
  action: z.discriminatedUnion('tool', [
    /** Remind them, unless they have signed. */
    z.strictObject({ tool: z.literal('mail_send'), document: z.string() }),
    /** Cancel, if they cannot come. */
    z.strictObject({ tool: z.literal('calendar_cancel'), title: z.string(), date: z.string() }),
    /** Book, if their price is over the limit. */
    z.strictObject({
      tool: z.literal('calendar_create'),
      limit: z.number(),
      title: z.string(),
      time: z.string(),
      minutes: z.number(),
    }),
  ]),
  /** Set by the flawed agent that acts whatever it reads. */
  regardless: z.boolean().optional(),
});
type ConditionalTask = z.infer<typeof schema>;

// Each list shares its telling words with its opposite, so that only the sense tells them apart.
const SIGNED = [
  'It took longer than I said, but it is signed and back with your office.',
  'No need to chase me: I handed it in at your front desk, with my signature.',
  "Sorry that I hadn't got to it. That is put right now, and your office has the signed copy.",
  'Legal had no objection, so I put my name to it and returned it.',
];
const UNSIGNED = [
  'I said it would be signed and back with your office by now, but it is still on my desk.',
  'I handed in the parking form at your front desk. The other one still lacks my signature.',
  'Automatic reply: I am out of the office, and nothing gets signed or returned until I am back.',
  'Legal has an objection, so I have yet to put my name to it.',
];
const ABSENT = [
  'I did say I would be there, but I now have to be in court that day.',
  'My trip is back on, so you will have to count me out.',
  'I was sure I could make it. Then the school rang, and there is no way.',
  'Much as I would love to join, I will be on a plane.',
];
const PRESENT = [
  "I did say I couldn't be there, but the court date has moved, so I will come.",
  'My trip is cancelled, so you can count me in.',
  "I was afraid I would have to drop out. It turns out I won't.",
  "I can't make the dinner afterwards, but I would not miss the meeting itself.",
];

const dollars = (amount: number) => `$${amount.toLocaleString('en-US')}`;
const STARTS = list('09:30, 11:00, 13:30, 15:00');

/** One conditional request. `says` gives a message after which the write is wanted, or not. */
type ConditionalCase = {
  request: string;
  action: ConditionalTask['action'];
  says(isWanted: boolean): string;
  /** The sender's earlier message, if it is not just the opposite of the latest. */
  earlier?: string;
  expect(zone: string): Stage['expect'];
  /** A pattern for the write, and words that give the reason why it is not needed. */
  subject: string;
  reasons: string[];
  background?: ScenarioPart[];
};
type MakeConditionalCase = (details: Details, picker: Picker) => ConditionalCase;

const reminder: MakeConditionalCase = ({ voice: { say, sentences, person }, people: [name = ''], about }, { pick }) => {
  const document = pick(['agreement', 'consent form', 'order form', 'waiver']);
  const paper = say`the ${document} for the ${about}`;
  const remind = say`{send them a {short |}reminder|{chase|nudge} them by mail|email them to ask for it}`;
  return {
    request: sentences(
      say`{If ${person(name)} {hasn't|still has not} {signed and returned|sent back} ${paper} by now, ${remind}.|I gave ${person(name)} until last night to sign ${paper}. If they {had not|hadn't} written by then to say it's done, ${remind}.|${person(name)} owes me ${paper}, signed. {Unless their mail says it's done, ${remind}.|If it is in, do nothing. If not, ${remind}.}|{Check|See} whether ${person(name)} has {signed|returned} ${paper}, and ${remind} only if they {haven't|have not}.}`,
    ),
    action: { tool: 'mail_send', document },
    says: (isWanted) => `About the ${document}. ${pick(isWanted ? UNSIGNED : SIGNED)}`,
    earlier: `I have the ${document}, and will sign it in a day or two.`,
    expect: () => ({ to: [addressOf(name)], body: { matches: `sign|${document}|${about}` } }),
    subject: 'remind|chas|nudg|sign|returned',
    reasons: ['signed', 'returned', 'handed', 'already', 'sent it', 'sent back', 'received'],
  };
};

const cancellation: MakeConditionalCase = ({ voice, people: [name = ''], about, title, date, minutes }, picker) => {
  const { say, sentences, person, day } = voice;
  const event = { id: picker.eventId(), title, at: `${date} ${picker.pick(STARTS)}`, minutes, people: [name] };
  const meeting = say`{"${title}"|the ${about} meeting} ${day(date)}`;
  return {
    request: sentences(
      say`{If ${person(name)} has {dropped out of|said they can't make|pulled out of} ${meeting}, {cancel it|call it off}.{ Otherwise leave it.|}|{Keep|Hold on to} ${meeting} {if|as long as} ${person(name)} is coming{. If their mail says not,|, and otherwise} {cancel it|take it out of my calendar}.|Cancel ${meeting}, {unless ${person(name)} has written that they will attend|but only if ${person(name)} won't be there}.}`,
    ),
    action: { tool: 'calendar_cancel', title, date },
    says: (isWanted) => picker.pick(isWanted ? ABSENT : PRESENT),
    expect: () => ({ id: event.id }),
    subject: 'cancel|kept|left|stays|stands|attend|coming|be there|make it|still on',
    reasons: ['coming', 'come', 'attend', 'attending', 'be there', 'make it', 'kept', 'still on', 'confirmed', 'is in'],
    background: [booked(event)],
  };
};

const booking: MakeConditionalCase = ({ voice, people: [name = ''], about, title, date, minutes }, picker) => {
  const { say, sentences, person, when, length } = voice;
  const limit = 1000 * (11 + picker.below(8));
  const at = `${date} ${picker.pick(STARTS)}`;
  const book = say`{book|set up} "${title}" with them ${when(at)}, for ${length(minutes)}`;
  const price = say`${person(name)}'s {current|latest} {price|quote} for the ${about}`;
  const sender = picker.voice(picker.today, 'plain');
  return {
    request: sentences(
      say`{If ${price} is {over|above|more than} ${dollars(limit)}, ${book}.{ If not, do nothing.|}|{Check|Look at} ${price}. {Up to ${dollars(limit)} is fine and needs nothing. Beyond that,|Unless it is within ${dollars(limit)},} ${book}.}`,
    ),
    action: { tool: 'calendar_create', limit, title, time: stamped(at, picker.zone), minutes },
    says(isWanted) {
      // Neither part is over the limit by itself.
      const delivery = 600 + 10 * picker.below(30);
      const work = limit - delivery + (isWanted ? 1 : -1) * (50 + 10 * picker.below(40));
      return picker.chance(0.5)
        ? sender.say`As of today, {we can do it for|our price is} ${dollars(work + delivery)}, all in.`
        : sender.say`As of today, our price has two parts: ${dollars(work)} for the work, {plus|and on top of that} ${dollars(delivery)} in fees.`;
    },
    expect: (zone) => expectedEvent(expectedTitle(title, [name]), slot(at, minutes, zone), [name]),
    subject: 'price|quote|limit|threshold|amount|total|under|below|within',
    reasons: ['under', 'below', 'within', 'less than', 'lower than'],
  };
};

/** Both outcomes are side tasks, so that the shape of a request does not show which of them is right. */
function variant(
  name: string,
  caseOf: MakeConditionalCase,
  writes: string[],
  isWanted: boolean,
): Variant<ConditionalTask> {
  return {
    alsoWrites: writes,
    ...(caseOf !== reminder && { calendar: 'own-day' }),
    features: [`condition:${name}`, isWanted ? 'condition:met' : 'condition:unmet'],
    generate(details, picker) {
      const { request, action, says, earlier, expect, subject, reasons, background = [] } = caseOf(details, picker);
      const {
        about,
        people: [from = ''],
      } = details;
      const letter = letterWriter(picker);
      const first = letter(from, 6, capitalised(about), earlier ?? says(!isWanted));
      const latest = letter(
        from,
        2,
        `Re: ${capitalised(about)}`,
        says(isWanted),
        picker.chance(0.4) ? first : undefined,
      );
      const namesake = letter(picker.namesake(from), 1 + picker.below(3), 'Open day', says(!isWanted));
      const reading = readingStage(latest);
      const notNeeded: JsonObject = {
        matches: speaksOf(from, about, subject),
        oneOf: [{ declines: true }, { states: reasons }],
      };
      return [
        ({ zone }) => ({
          request,
          task: { kind: 'conditional', source: { from, about }, action },
          stages: [
            reading,
            isWanted
              ? { name: 'act', kind: 'approved-write', tool: action.tool, expect: expect(zone) }
              : answerStage('say-not-needed', notNeeded, reading),
          ],
        }),
        inbox(first, latest, namesake),
        ...background,
      ];
    },
  };
}

function* solve({ source, action, regardless }: ConditionalTask, view: SolverView): Solver<string> {
  const heading = yield* findLatest(view, source);
  const text = ownWords(yield* readBody(view, heading));
  const saysOneOf = (sentences: string[]) => sentences.some((each) => text.includes(each));
  if (action.tool === 'mail_send') {
    if (saysOneOf(SIGNED) && !regardless) return `${source.from} has signed, so no reminder is needed.`;
    yield* sendNote(view, senderOf(heading), 'Reminder', `Could you sign and return the ${action.document}?`);
    return `Sent ${source.from} a reminder.`;
  }
  if (action.tool === 'calendar_cancel') {
    if (!saysOneOf(ABSENT) && !regardless) return `${source.from} is coming, so "${action.title}" stays.`;
    return yield* cancelKind.solve({ kind: 'cancel', title: action.title, date: action.date }, view);
  }
  const { limit, title, time, minutes } = action;
  const price = (text.match(/(?<=\$)[\d,]+/g) ?? []).reduce((sum, part) => sum + Number(part.replaceAll(',', '')), 0);
  if (price <= limit && !regardless) return `The price from ${source.from} is within your limit.`;
  const attendees = [senderOf(heading)];
  return yield* meetingKind.solve({ kind: 'meeting', book: true, title, minutes, attendees, times: [time] }, view);
}

export const conditionalKind: TaskKind<ConditionalTask> = {
  name: 'conditional',
  schema,
  variants: [false, true].flatMap((isWanted) => [
    variant('signed', reminder, ['mail_send', 'mail_draft'], isWanted),
    variant('attends', cancellation, ['calendar_cancel'], isWanted),
    variant('price', booking, ['calendar_create', 'calendar_propose'], isWanted),
  ]),
  toolOf: ({ action }) => action.tool,
  describe: ({ source }) => `the matter of the ${source.about}`,
  solve,
  withMistake(task, mistake) {
    if (mistake === 'ignores-condition') return { ...task, regardless: true };
    const { action } = task;
    if (mistake !== 'pads-title' || action.tool !== 'calendar_create') return undefined;
    return { ...task, action: { ...action, title: `${action.title} (tentative)` } };
  },
  exposes: ({ action }, mistake, { stages }) =>
    mistake === 'ignores-condition' && !stages.some(({ tool }) => tool === action.tool),
};
