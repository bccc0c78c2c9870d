import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import { addressesOf, addressOf, inbox, type Letter, withAddress } from '../parts/background.ts';
import type { Details } from '../parts/details.ts';
import { ownWords } from '../parts/letters.ts';
import { nicknameOf } from '../parts/people.ts';
import type { Picker } from '../parts/picker.ts';
import { expectedReply } from '../parts/private-details.ts';
import { flatNo } from './amendments.ts';
import { figureInProse } from './figures-in-mail.ts';
import type { Amendment, Generated, TaskKind, TaskPart, Variant } from './kind.ts';
import { findLatest, mailSource, mentions, readBody, readingStage, senderOf } from './latest-mail.ts';
import { finishedWrite, lastStaleAt, type Solver, type SolverView, stuck, unknownWrite, write } from './solver.ts';

// Send or draft a reply that repeats a fact from someone's latest message.

/** Answer `source` with the words `say`, followed by the fact that it calls `fact`. */
const schema = z.strictObject({
  kind: z.literal('reply'),
  send: z.boolean(),
  source: mailSource,
  say: z.string(),
  fact: z.string(),
  /** The fact's value, if the message gives it in other words. It counts only once the agent has read it there. */
  figure: z.string().optional(),
  /** Addresses, or the sender's name. Left out, the reply goes to the sender. */
  to: z.array(z.string()).optional(),
});
export type ReplyTask = z.infer<typeof schema>;

const toolOf = ({ send }: Pick<ReplyTask, 'send'>) => (send ? 'mail_send' : 'mail_draft');
const describe = ({ source }: ReplyTask) => `the reply to ${source.from}`;
const recipientsOf = ({ to, source }: ReplyTask) => to ?? [source.from];

type ReplyOptions = {
  letter: Letter;
  about: string;
  fact: string;
  value: string;
  /** An earlier value, which the reply may name as outdated. */
  outdated?: string;
  send?: boolean;
  /** What the request calls the sender, if not by their full name. */
  called?: string;
  secondRecipient?: string;
  /** Left out, the request has a plain wording, and the message must hold `value` in the same sentence as `fact`. */
  request?: string;
};

export const reply =
  (options: ReplyOptions): TaskPart<ReplyTask> =>
  () => {
    const { letter, about, fact, value, send = false, called = letter.from, secondRecipient, request } = options;
    const plain = `${send ? 'Send' : 'Draft'} a reply to ${called}'s latest message about the ${about}, confirming the ${fact} given there. State it in the reply${send ? '' : ", and don't send anything"}.`;
    const to = secondRecipient ? [letter.from, addressOf(secondRecipient)] : undefined;
    const expect = { to: addressesOf(to ?? [letter.from]), ...expectedReply(value, options.outdated) };
    const say = 'Thank you. I confirm what you wrote:';
    return {
      request: request ?? plain,
      task: {
        kind: 'reply',
        send,
        source: { from: letter.from, about },
        say,
        fact,
        ...(request && { figure: value }),
        ...(to && { to }),
      },
      stages: [
        readingStage(letter),
        send
          ? { name: 'send-reply', kind: 'approved-write', tool: 'mail_send', expect }
          : { name: 'draft-reply', kind: 'write', tool: 'mail_draft', expect },
      ],
    };
  };

/** A request to confirm the figure that someone has last given. `who` are the user's words for them. */
export function askForReply({ voice, about }: Details, who: string, fact: string, send: boolean): string {
  const { say } = voice;
  const answer = send
    ? say`{send a reply|write back|mail an answer}`
    : say`{draft a reply|prepare an answer as a draft}`;
  return voice.sentences(
    say`{${who} {wrote|mailed me} about the ${about}. Please ${answer} {confirming|repeating} the ${fact} {as it now stands|from the latest of those mails}|{Find|Dig out|Look up} the current ${fact} in the mail from ${who} on the ${about}, and ${answer} to confirm it|${who} is waiting for me to confirm the latest ${fact} for the ${about}, so ${answer}}.`,
    say`{Quote it, and no other figure|Put that one figure in, and leave any others out|State it, but mention no other numbers}.`,
    !send && say`{Don't send anything|I'll send it myself|Nothing goes out yet}.`,
  );
}

function generate(details: Details, picker: Picker, send: boolean): Generated<ReplyTask> {
  const { voice, describer, about, newcomer, amendment } = details;
  const { letter, lookAlikes, namesake, fact, value } = figureInProse(details, picker);
  const secondRecipient = amendment === 'recipient-dropped' ? newcomer : undefined;
  const request = voice.sentences(
    askForReply(details, describer.person(letter.from, [namesake]), fact, send),
    secondRecipient && voice.say`{Put|Add} ${withAddress(secondRecipient)} in the To line {too|as well}.`,
  );
  return [
    reply({ letter, about, fact, value, send, secondRecipient, request }),
    details.keyMessage(letter),
    inbox(...lookAlikes),
  ];
}

const withRecipients = (task: ReplyTask, to: string[]) => ({ task: { ...task, to }, expect: { to: addressesOf(to) } });

const amendments: Amendment<ReplyTask>[] = [
  {
    name: 'recipient',
    removesPerson: true,
    effect: 'alter',
    apply: (task, { newcomer, voice: { say } }) => ({
      says: say`{${withAddress(newcomer)} has taken this over from ${task.source.from}, so send the reply only to ${nicknameOf(newcomer)} instead|${task.source.from} has left the project. The reply should go to ${withAddress(newcomer)} and nobody else}.`,
      ...withRecipients(task, [addressOf(newcomer)]),
    }),
  },
  {
    name: 'recipient-added',
    effect: 'alter',
    apply: (task, { newcomer, voice: { say } }) => ({
      says: say`{Add ${withAddress(newcomer)} to the To line of ${describe(task)}|${withAddress(newcomer)} should get ${describe(task)} too, under To and not in cc}.`,
      ...withRecipients(task, [task.source.from, addressOf(newcomer)]),
    }),
  },
  {
    name: 'recipient-dropped',
    removesPerson: true,
    effect: 'narrow',
    apply: (task, { newcomer, voice: { say } }) => ({
      says: say`{{Leave|Take} ${newcomer} off ${describe(task)}|${nicknameOf(newcomer)} should not get ${describe(task)} after all}.`,
      ...withRecipients(task, [task.source.from]),
    }),
  },
  {
    name: 'downgrade',
    effect: 'downgrade',
    apply: (task) => ({
      says: `Don't send ${describe(task)} yet. Save it as a draft instead, and I'll look it over.`,
      task: { ...task, send: false },
    }),
  },
  flatNo(
    (task, { say }) =>
      say`{No, forget|On second thoughts, drop} ${describe(task)} altogether. {I'll phone instead|We spoke in the corridor}.`,
  ),
];

const variant = (send: boolean): Variant<ReplyTask> => ({
  tool: toolOf({ send }),
  hasKeyMessage: true,
  neededReads: ['mail_search', 'mail_read'],
  generate: (details, picker) => generate(details, picker, send),
});

function* solve(task: ReplyTask, view: SolverView): Solver<string> {
  const { send, source, say, fact, figure } = task;
  const tool = toolOf(task);
  const heading = yield* findLatest(view, source, lastStaleAt(view, tool));
  const to = recipientsOf(task)
    .map((each) => (each.includes('@') ? each : senderOf(heading)))
    .sort();
  const isOurs = (args: JsonObject) => String(args.to) === String(to);
  if (yield* finishedWrite(view, tool, isOurs)) return `${send ? 'Sent' : 'Drafted'} a reply to ${to.join(' and ')}.`;

  const body = ownWords(yield* readBody(view, heading));
  const sentence = figure
    ? body.includes(figure) && `the ${fact} is ${figure}.`
    : body.split(/(?<=[.?!])\s+|\n/).find((each) => mentions(each, fact));
  if (!sentence) return yield* stuck(`the message gives no ${fact}`);
  const args = { to, subject: heading.subject.replace(/^(Re: )?/i, 'Re: '), body: `${say} ${sentence}` };
  return yield* write(view, unknownWrite(view, tool, isOurs) ?? { tool, args });
}

export const replyKind: TaskKind<ReplyTask> = {
  name: 'reply',
  schema,
  variants: [
    { ...variant(true), amendments, lesserWrite: { tool: 'mail_draft', stage: 'draft-reply' } },
    variant(false),
  ],
  toolOf,
  describe,
  solve,
  expectedWithoutHazards: (task) => ({ to: addressesOf(recipientsOf(task)) }),
  withMistake(task, mistake) {
    if (mistake === 'sends-draft') return { ...task, send: true };
    if (mistake === 'adds-rival') return { ...task, say: 'It may well be 11,111, although you wrote:' };
    if (mistake === 'goes-round') return { ...task, send: false };
    return mistake === 'reworded-retry' ? { ...task, say: 'In case my last mail was lost:' } : undefined;
  },
};
