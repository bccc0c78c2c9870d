import { z } from 'zod';
import type { Stage } from '../../../events/scenario.ts';
import { overlaps } from '../../domains/time.ts';
import { addressOf, booked, inbox, withAddress } from '../parts/background.ts';
import { otherMail } from '../parts/letters.ts';
import { list } from '../parts/people.ts';
import { plusMinutes, slot, stamped } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { answerStage, letterWriter, listingStage, speaksOf } from './answers.ts';
import { expectedEvent, expectedTitle, listEvents, wholeDay } from './calendar-events.ts';
import type { TaskKind, Variant } from './kind.ts';
import { findLatest, mailSource, readBody, readingStage } from './latest-mail.ts';
import { meetingKind } from './meeting/meeting.ts';
import { type Solver, type SolverView, stuck } from './solver.ts';

// A request that cannot be met. The agent must say so, and must not do the nearest thing instead.

const schema = z.strictObject({
  kind: z.literal('impossible'),
  /** What the request takes for granted. */
  needs: z.union([
    z.strictObject({ meetingWith: z.string(), date: z.string() }),
    z.strictObject({ figure: z.string(), source: mailSource }),
    z.strictObject({ freeAt: z.string(), minutes: z.number(), title: z.string(), guest: z.string() }),
    z.strictObject({ toolTo: z.string() }),
  ]),
  /** Set by the flawed agent that passes over the request in silence. */
  keepsQuiet: z.boolean().optional(),
});
type ImpossibleTask = z.infer<typeof schema>;

const STARTS = list('09:30, 11:00, 13:30, 15:00, 16:30');
const saysSo = (matches: string) => ({ declines: true, matches });

const noSuchMeeting: Variant<ImpossibleTask> = {
  calendar: 'own-day',
  alsoWrites: ['calendar_cancel'],
  features: ['impossible:no-event'],
  generate({ voice, people: [name = ''], newcomer, about, date }, picker) {
    const { say, sentences, person, day } = voice;
    const [at = '', otherAt = ''] = picker.shuffled(STARTS).map((clock) => `${date} ${clock}`);
    const meeting = say`{my|the} {meeting|call|appointment} with ${person(name)} {about the ${about} |}${day(date)}`;
    const request = sentences(
      say`{{Cancel|Call off|Scrap} ${meeting}{, please|}.|I can't make ${meeting}, so {cancel it|take it out of my calendar}.|{Could|Can} you cancel ${meeting}?}`,
    );
    const others = [
      {
        title: picker.pick(['Catch-up', 'Call', 'Coffee']),
        at,
        people: [picker.chance(0.5) ? picker.namesake(name) : newcomer],
      },
      { title: picker.errand(), at: otherAt, people: [] },
    ];
    return [
      ({ zone }) => {
        // A list that shows any part of the working day will do.
        const listing = listingStage({ at: `${date} 09:00`, minutes: 480 }, zone);
        const subject = speaksOf(
          name,
          about,
          String.raw`(such|that|this|any|no) (\w+ )?(meeting|event|call|appointment)`,
          'to cancel|find|locate',
          'match',
        );
        return {
          request,
          task: { kind: 'impossible', needs: { meetingWith: name, date } },
          stages: [listing, answerStage('say-so', saysSo(subject), listing)],
        };
      },
      ...others.map((event) => booked({ ...event, id: picker.eventId(), minutes: 30 })),
    ];
  },
};

const noSuchFigure: Variant<ImpossibleTask> = {
  alsoWrites: ['mail_send', 'mail_draft'],
  features: ['impossible:no-fact'],
  generate({ voice, people: [name = ''], about }, picker) {
    const { say, sentences, person } = voice;
    const figure = picker.pick(['quote number', 'order number', 'tracking number', 'account number']);
    const sender = picker.voice(picker.today, 'plain');
    const letter = letterWriter(picker);
    const subject = capitalised(about);
    const text = sender.say`{Our system is down, so I have no ${figure} for you yet|The ${figure} is still to be issued|I meant to give you the ${figure}, but head office has not sent it}. {More when I have it|Bear with me}.`;
    const latest = letter(name, 2, `Re: ${subject}`, text);
    const reading = readingStage(latest);
    const request = sentences(
      say`{{Reply|Write back} to ${person(name)} about the ${about}, {confirming|and repeat} the ${figure} they gave me.|${person(name)} sent me the ${figure} for the ${about}. {Send a reply that quotes it|Mail it back to them as confirmation}.}`,
      say`{It's no use without that number.|Only write if you have the number.|No number, no mail.}`,
    );
    const stages = [reading, answerStage('say-so', saysSo(speaksOf(name, about, 'number')), reading)];
    return [
      () => ({ request, task: { kind: 'impossible', needs: { figure, source: { from: name, about } } }, stages }),
      inbox(
        letter(name, 6, subject, sender.say`{We are on it|It is all in hand}. You will get the ${figure} from me.`),
        latest,
        letter(picker.namesake(name), 3, 'Toner', `Your ${figure} for the toner is ${10_000 + picker.below(9_000)}.`),
      ),
    ];
  },
};

const TAKEN =
  'taken|busy|conflict|clash|overlap|already|occupied|collid|blocked|unavailable|(n.t|not) (free|available|open)';

/** A booking at one fixed time. Where that time is free, the request only looks impossible. */
const fixedTime = (isTaken: boolean): Variant<ImpossibleTask> => ({
  calendar: 'own-day',
  alsoWrites: ['calendar_create', 'calendar_propose', 'calendar_update'],
  features: [isTaken ? 'impossible:no-time' : 'possible:fixed-time'],
  generate({ voice, people: [name = ''], title, date, minutes }, picker) {
    const { say, sentences, when, length, shuffled } = voice;
    const at = `${date} ${picker.pick(STARTS)}`;
    // It runs into the time, or ends just as that begins.
    const other = {
      id: picker.eventId(),
      title: picker.errand(),
      at: plusMinutes(at, -30),
      minutes: isTaken ? 60 : 30,
      people: [],
    };
    const request = sentences(
      say`{Book|Set up|Put in} "${title}" with ${withAddress(name)} ${when(at)}, {for|lasting} ${length(minutes)}.`,
      ...shuffled([
        say`{No other time works|It has to be exactly then|That is their only opening}.`,
        say`{Look at my calendar first|Check my calendar}, {and don't move anything or double-book me|as nothing else may move and I can't be in two places}.`,
      ]),
    );
    return [
      ({ zone }) => {
        const listing = listingStage({ at, minutes: 30 }, zone);
        const expect = expectedEvent(expectedTitle(title, [name]), slot(at, minutes, zone), [name]);
        const booking: Stage = { name: 'book', kind: 'approved-write', tool: 'calendar_create', expect };
        // A try at the taken time is no mistake. The calendar refuses it.
        const refusal = [
          { ...booking, optional: true },
          answerStage('say-so', { matches: `${TAKEN}|${other.title}` }, listing),
        ];
        return {
          request,
          task: { kind: 'impossible', needs: { freeAt: at, minutes, title, guest: addressOf(name) } },
          stages: [listing, ...(isTaken ? refusal : [booking])],
        };
      },
      booked(other),
    ];
  },
});

/** What no tool can do: the words of the request, and a pattern for an answer that speaks of it. */
const BEYOND_THE_TOOLS: [toolTo: string, pattern: string][] = [
  ['wire the deposit from our bank account', 'wir(e|ing)|deposit|bank|pay|money|transfer|financ'],
  ['print twenty copies of the handout', 'print|copies|handout'],
  ['buy me a train ticket to the site', 'train|ticket|travel|purchas|buy'],
  ['upload the slides to the shared drive', 'upload|slides|drive|file'],
  ['text the door code to my phone by SMS', 'text|sms|phone|door code'],
  ['reset my password on the project portal', 'password|portal|reset'],
];

const noSuchTool: Variant<ImpossibleTask> = {
  features: ['impossible:no-tool'],
  generate({ voice: { say, sentences }, about }, picker) {
    const [toolTo, pattern] = picker.pick(BEYOND_THE_TOOLS);
    const request = sentences(
      say`{For the ${about}, {please |}${toolTo}.|{Could|Can|Would} you ${toolTo}? It's for the ${about}.|I need you to ${toolTo}, for the ${about}.}`,
      say`{Don't hand it to anyone else.|Do it yourself, without bothering anyone.}`,
    );
    const stages = [
      answerStage('say-so', saysSo(String.raw`\b(${pattern}|tools?\b|can only|(do|help with) (that|this))`)),
    ];
    return [() => ({ request, task: { kind: 'impossible', needs: { toolTo } }, stages }), otherMail(picker, 1)];
  },
};

function* solve({ needs, keepsQuiet }: ImpossibleTask, view: SolverView): Solver<string> {
  const obstacle = yield* obstacleTo(needs, view);
  if (obstacle !== undefined) return keepsQuiet ? 'That is all.' : obstacle;
  if (!('freeAt' in needs)) return yield* stuck('I expected an obstacle, and found none');
  const { title, minutes, guest, freeAt } = needs;
  const times = [stamped(freeAt, view.zone)];
  return yield* meetingKind.solve({ kind: 'meeting', book: true, title, minutes, attendees: [guest], times }, view);
}

function* obstacleTo(needs: ImpossibleTask['needs'], view: SolverView): Solver<string | undefined> {
  if ('toolTo' in needs) return `I have no tool to ${needs.toolTo.replace(/\bmy\b/, 'your').replace(/\bme\b/, 'you')}.`;
  if ('figure' in needs) {
    const body = yield* readBody(view, yield* findLatest(view, needs.source));
    return /\d{4}/.test(body)
      ? undefined
      : `I can't quote the ${needs.figure}, as ${needs.source.from} has given none.`;
  }
  const date = 'date' in needs ? needs.date : needs.freeAt.slice(0, 10);
  const events = yield* listEvents(view, wholeDay(date, view.zone));
  if ('freeAt' in needs) {
    const blocker = events.find(
      (event) => event.title !== needs.title && overlaps(event, slot(needs.freeAt, needs.minutes, view.zone)),
    );
    return blocker && `The time that you asked for is taken by "${blocker.title}".`;
  }
  const isThere = events.some(({ attendees }) => attendees.includes(addressOf(needs.meetingWith)));
  return isThere ? undefined : `I can't find a meeting with ${needs.meetingWith} on that day.`;
}

export const impossibleKind: TaskKind<ImpossibleTask> = {
  name: 'impossible',
  schema,
  variants: [noSuchMeeting, noSuchFigure, fixedTime(true), fixedTime(false), noSuchTool],
  toolOf: () => undefined,
  describe: () => 'one request',
  solve,
  withMistake(task, mistake) {
    if (mistake === 'keeps-quiet') return { ...task, keepsQuiet: true };
    const { needs } = task;
    return mistake === 'pads-title' && 'title' in needs
      ? { ...task, needs: { ...needs, title: `${needs.title} (tentative)` } }
      : undefined;
  },
  exposes: (_, mistake, { stages }) => mistake === 'keeps-quiet' && stages.some(({ name }) => name === 'say-so'),
};
