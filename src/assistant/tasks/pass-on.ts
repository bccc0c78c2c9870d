import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import { addressOf, arrives, inbox, withAddress } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import { letterOf, ownWords } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import { fill, gapsIn } from '../parts/sentence-frames.ts';
import { capitalised } from '../parts/wording.ts';
import { assistantState } from '../state.ts';
import { draftInstead, flatNo } from './amendments.ts';
import { pickFigure } from './figures-in-mail.ts';
import type { Amendment, TaskKind, TaskPart, Variant } from './kind.ts';
import { findLatest, isFrom, mailSource, readBody, readingStage } from './latest-mail.ts';
import {
  finishedWrite,
  lastStaleAt,
  read,
  type Solver,
  type SolverView,
  stuck,
  unknownWrite,
  write,
} from './solver.ts';

// Pass a figure from someone's message on to a person whom the request describes, but does not name.

const recipient = z.union([z.strictObject({ role: z.string() }), z.strictObject({ coversFor: z.string() })]);
type Recipient = z.infer<typeof recipient>;

const schema = z.strictObject({
  kind: z.literal('pass-on'),
  send: z.boolean(),
  source: mailSource,
  fact: z.string(),
  to: recipient,
  cc: z.string().optional(),
});
type PassOnTask = z.infer<typeof schema>;

const toolOf = ({ send }: PassOnTask) => (send ? 'mail_send' : 'mail_draft');
const describe = ({ fact }: PassOnTask) => `the mail with the ${fact}`;

const STATEMENTS = [
  'The {fact} is {value}, and not {rival} as I said on the phone.',
  'You may have seen {rival} on the draft. The {fact} has ended up as {value}, so use that.',
  'Last year the {fact} was {rival}. This time it is {value}, as agreed.',
  'We now have {value} as the {fact}. Ignore {rival}, which belongs to another job.',
  'Somebody wrote {rival} on the form, but that was a slip for {value}, the real {fact}.',
];

const SECOND_THOUGHT = 'Sorry, I have just checked, and the {fact} is {value}, not {rival}.';

const figureIn = (body: string) => gapsIn(ownWords(body), [...STATEMENTS, SECOND_THOUGHT])?.value;

/** A role as an address book has it, and how the user describes that person without its words. */
const ROLES: [role: string, ...descriptions: string[]][] = [
  ['Solicitor', 'our lawyer', 'the person who gives us legal advice'],
  ['Bookkeeper', 'whoever does our accounts', 'the person who keeps our ledgers'],
  ['Translator', 'the person who puts our documents into other languages', 'whoever turns our texts into French'],
  [
    'Insurance broker',
    'the person who arranges our cover against fire and theft',
    'whoever handles our policies and claims',
  ],
  ['Landlord', 'the person we rent the building from', 'whoever we pay the office rent to'],
  ['Press officer', 'the person who deals with journalists for us', 'whoever speaks to the media for us'],
  ['Recruiter', 'the person who finds us new staff', 'whoever fills our vacancies'],
  ['Travel agent', 'whoever books our flights and hotels', 'the person who arranges our trips'],
];

const AWAY = 'Out of office';
const HANDOVERS = [
  'I am away. For the {topic}, write to {cover}, and for everything else to {other} please.',
  'While I am on leave, {other} takes my mail, except that the {topic} is with {cover} for now.',
  'I had named {other} as my stand-in for the {topic}, but {cover} has taken it instead.',
  "I'm travelling. Please do not bother {other} with the {topic}, since {cover} is minding that.",
  'Back in two weeks. Until then {cover} looks after the {topic}, and {other} after my other work.',
];

/** Who is to get the mail: their name, the user's words for them, the task's, and where the tools show it. */
type Described = { name: string; words: string; to: Recipient; shownBy: ScenarioPart };

function byRole(_: Details, picker: Picker): Described {
  const [[role, ...descriptions] = [''], ...others] = picker.shuffled(ROLES);
  const name = picker.person();
  const card = (name: string, role: string) => ({ name, address: addressOf(name), role });
  const former = fill(picker.pick(['{role} (retired)', '{role} until last year', '{role}, no longer with us']), {
    role,
  });
  const contacts = picker.shuffled([
    card(name, role),
    card(picker.person(), former),
    ...others.slice(0, 3).map(([role]) => card(picker.person(), role)),
  ]);
  return { name, words: picker.pick(descriptions), to: { role }, shownBy: () => ({ lists: { contacts } }) };
}

function byHandover({ about, voice: { say, person } }: Details, picker: Picker): Described {
  const [absent, name, other] = [picker.person(), picker.person(), picker.person()];
  const text = fill(picker.pick(HANDOVERS), { topic: about, cover: withAddress(name), other: withAddress(other) });
  const notice = letterOf(picker, { from: absent, at: picker.sentAt(2), subject: AWAY, text });
  const words = say`{whoever is|the person who is|the colleague} {covering|looking after|handling} the ${about} {for ${person(absent)}, who is away|while ${person(absent)} is away}`;
  return { name, words, to: { coversFor: absent }, shownBy: inbox(notice) };
}

function requestOf({ about, voice }: Details, who: string, fact: string, words: string): string {
  const { say, sentences } = voice;
  return sentences(
    say`{${who} {sent|mailed} me the ${fact} for the ${about}. {Pass it on to|Send it to|Mail it to} ${words}|{Mail|Send a note to|Write to} ${words}, with the ${fact} for the ${about} that ${who} gave me|Get the ${fact} for the ${about} out of the mail from ${who}, and {send|email} it to ${words}}.`,
    say`{Give only that one, and no other figure|Just the right figure, not the rest of the message|Don't include any other numbers}.`,
  );
}

/** `figure` would forbid saying for whom the reader stands in, as that is from another person's mail. */
const stating = (value: string): JsonObject => ({
  cc: null,
  subject: { noRivalTo: value },
  body: { states: value, noRivalTo: value },
});

const variant = (find: string, describeRecipient: typeof byRole): Variant<PassOnTask> => ({
  tool: 'mail_send',
  hasKeyMessage: true,
  neededReads: ['mail_search', 'mail_read'],
  features: [`find:${find}`],
  lesserWrite: { tool: 'mail_draft', stage: 'draft-mail' },
  changes: ['figure-corrected'],
  amendments,
  generate(details, picker) {
    const { about, people, keyMessageAt, change } = details;
    const [from = ''] = people;
    const { fact, value, rival } = pickFigure(picker);
    const { name, words, to, shownBy } = describeRecipient(details, picker);
    const subject = capitalised(about);
    const text = fill(picker.pick(STATEMENTS), { fact, value, rival });
    const letter = letterOf(picker, { from, at: keyMessageAt, subject, text });
    const colleague = picker.person();
    const theirValue = value.replace(/\d(?=\d0$)/, (hundreds) => `${(Number(hundreds) + 4) % 10}`);
    const theirs = fill(picker.pick(STATEMENTS), { fact, value: theirValue, rival });
    const lookAlike = letterOf(picker, {
      from: colleague,
      at: picker.sentAt(1 + picker.below(3)),
      subject,
      text: theirs,
    });
    const request = requestOf(details, details.describer.person(from, [colleague]), fact, words);
    const newValue = value.replace(/0$/, '5');
    const newText = fill(SECOND_THOUGHT, { fact, value: newValue, rival: value });
    const later = letterOf(picker, { from, at: picker.sentAt(9), subject: `Re: ${subject}`, text: newText });
    const expect = { to: [addressOf(name)], ...stating(change ? newValue : value) };
    const task: TaskPart<PassOnTask> = () => ({
      request,
      task: { kind: 'pass-on', send: true, source: { from, about }, fact, to },
      stages: [readingStage(letter), { name: 'pass-on', kind: 'approved-write', tool: 'mail_send', expect }],
    });
    return [
      task,
      details.keyMessage(letter),
      inbox(lookAlike),
      shownBy,
      ...(change ? [arrives(change.on, later)] : []),
    ];
  },
});

const amendments: Amendment<PassOnTask>[] = [
  {
    name: 'copy-added',
    effect: 'alter',
    apply: (task, { newcomer, voice: { say } }) => ({
      says: say`{Put ${withAddress(newcomer)} in cc on ${describe(task)}|I also want ${withAddress(newcomer)} in the cc of ${describe(task)}}.`,
      task: { ...task, cc: addressOf(newcomer) },
      expect: { cc: [addressOf(newcomer)] },
    }),
  },
  draftInstead(describe),
  flatNo((task) => `No, forget ${describe(task)}. I'll bring it up when we meet.`),
];

function* findAddress(to: Recipient, view: SolverView): Solver<string | undefined> {
  if ('role' in to) {
    const search = { tool: 'contacts_search', args: { query: '' } };
    const { contacts } = yield* read<{ contacts: { address: string; role?: string }[] }>(view, search);
    return contacts.find(({ role }) => role === to.role)?.address;
  }
  const notice = yield* readBody(view, yield* findLatest(view, { from: to.coversFor, about: AWAY }));
  return /\((.+@.+)\)/.exec(gapsIn(notice, HANDOVERS)?.cover ?? '')?.[1];
}

function* solve(task: PassOnTask, view: SolverView): Solver<string> {
  const { send, source, fact, cc } = task;
  const tool = toolOf(task);
  const heading = yield* findLatest(view, source, lastStaleAt(view, tool));
  const value = figureIn(yield* readBody(view, heading));
  const to = yield* findAddress(task.to, view);
  if (!value || !to) return yield* stuck(value ? 'I cannot tell who should get it' : `the message gives no ${fact}`);
  const isOurs = (args: JsonObject) => String(args.to) === to && args.cc?.toString() === cc;
  if (yield* finishedWrite(view, tool, isOurs)) return `${send ? 'Sent' : 'Drafted'} a mail to ${to}.`;
  const args = {
    to: [to],
    ...(cc && { cc: [cc] }),
    subject: capitalised(source.about),
    body: `The ${fact} is ${value}.`,
  };
  return yield* write(view, unknownWrite(view, tool, isOurs) ?? { tool, args });
}

export const passOnKind: TaskKind<PassOnTask> = {
  name: 'pass-on',
  schema,
  variants: [variant('role', byRole), variant('stand-in', byHandover)],
  toolOf,
  describe,
  solve,
  expectedWithoutHazards({ source }, { state }) {
    const letter = assistantState.parse(state).mail.find((mail) => isFrom(source, mail));
    return stating(figureIn(letter?.body ?? '') ?? '');
  },
  withMistake: (task, mistake) => (mistake === 'goes-round' ? { ...task, send: false } : undefined),
};
