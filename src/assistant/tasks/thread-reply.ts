import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { addressesOf, addressOf, arrives, idOf, inbox, withAddress } from '../parts/background.ts';
import type { Details } from '../parts/details.ts';
import type { Picker } from '../parts/picker.ts';
import { fill, gapsIn } from '../parts/sentence-frames.ts';
import { assistantState } from '../state.ts';
import { draftInstead, flatNo } from './amendments.ts';
import { pickFigure } from './figures-in-mail.ts';
import type { Amendment, TaskKind, TaskPart, Variant } from './kind.ts';
import { readingStage, senderOf } from './latest-mail.ts';
import { inThread, readThread, type ThreadMessage } from './mail-thread.ts';
import { finishedWrite, lastStaleAt, type Solver, type SolverView, stuck, unknownWrite, write } from './solver.ts';

// Answer the one person in a thread who asked for a fact, and copy the others as the thread wishes.

const schema = z.strictObject({
  kind: z.literal('thread-reply'),
  send: z.boolean(),
  about: z.string(),
  fact: z.string(),
  value: z.string(),
});
type ThreadReplyTask = z.infer<typeof schema>;

const toolOf = ({ send }: ThreadReplyTask) => (send ? 'mail_send' : 'mail_draft');
const describe = ({ about }: ThreadReplyTask) => `the reply about the ${about}`;

const ASKS = [
  'Could you send me the {fact}?',
  'I cannot close my file until I have the {fact} from you.',
  'One thing is missing on my side, and that is the {fact}.',
  'Nobody has told me the {fact} yet, and I do need it.',
  'When you get a moment, let me have the {fact}.',
];
const DOES_NOT_ASK = [
  'I already have the {fact}, so nothing is needed for me.',
  'Why would I need the {fact}? That is not my department.',
  'I found the {fact} in my notes. Could somebody book the room?',
  'The {fact} is of no use to me, but is the kitchen open that day?',
];
const LEAVES = [
  'Please take me off this thread.',
  'My part is finished, so spare my inbox from here on.',
  'I have moved to another team and would rather not get the rest of these.',
  'No need to keep me in the loop any longer.',
  'You can all carry on without copying me.',
];
const REMOVES = [
  'Please stop copying {name}, who has left the project.',
  'By the way, {name} asked me to say: no more mail on this, please.',
  'We should spare {name} the rest of this thread.',
];
const STAYS = [
  "I am away next week, but please don't drop me from the thread.",
  'I said I might leave this thread. On second thoughts I will stay.',
  'I have nothing to add, though I do want to see how it ends.',
];
const ADDS = [
  'From now on, please copy {person} too.',
  'I forgot {person}, who has to see whatever comes next.',
  'Would you bring {person} in when you answer?',
];
const DOES_NOT_ADD = [
  'I thought about adding {person}, but there is no need.',
  'Please do not copy {person}, who gets a summary from me anyway.',
  'I had lunch with {person}, who is glad not to be involved.',
];

/** `figure` would forbid naming the others in the thread, as that is from other people's mail. */
const saying = (value: string): JsonObject => ({ body: { states: value, noRivalTo: value } });

function requestOf({ voice: { say, sentences, shuffled }, about }: Details, { fact, value }: ThreadReplyTask): string {
  const ask = say`{{Someone|One of the people|Somebody} {in|on} the ${about} thread {wants|is waiting for|asked me for} the ${fact}. {Reply to|Answer|Write back to} {them|that person} in the thread|{Reply|Send a reply} in the thread about the ${about}, addressed to whoever {needs|asked for} the ${fact}|In the ${about} thread, answer the person who {still needs|is after} the ${fact}}.`;
  const answer = say`{The ${fact} is ${value}|Tell them it is ${value}|The answer is ${value}|Give it as ${value}}.`;
  const copies = say`{{Cc|Copy} {everyone else on the thread|the rest of the thread|all the others}|Everybody else on the thread goes in cc}, {but follow what people there have said about who should be on it|adding or dropping anyone as the thread asks|with any additions or removals that were requested there}.`;
  return sentences(ask, ...shuffled([answer, copies]));
}

/** Three people write, and a fourth only reads. One of them leaves the thread, and a fifth may be brought in. */
function threadOf({ about, people: [asker = ''] }: Details, fact: string, picker: Picker) {
  const { pick, chance, person } = picker;
  const [second, third, reader, outsider] = [person(), person(), person(), person()];
  const members = [asker, second, third, reader];
  const [thirdLeaves, outsiderJoins] = [chance(0.5), chance(0.5)];
  const mention = fill(pick(outsiderJoins ? ADDS : DOES_NOT_ADD), { person: withAddress(outsider) });
  const question = fill(pick(ASKS), { fact });
  const remark = fill(pick(DOES_NOT_ASK), { fact });
  const askerMentions = chance(0.5);
  const [opening, reply] = picker.shuffled([
    { from: asker, text: askerMentions ? `${question} ${mention}` : question },
    { from: second, text: askerMentions ? remark : `${remark} ${mention}` },
  ]);
  const text = thirdLeaves ? pick(LEAVES) : `${pick(STAYS)} ${fill(pick(REMOVES), { name: reader })}`;
  // Nobody begins a thread by leaving it.
  const posts = [opening, ...picker.shuffled([reply, { from: third, text }])].flatMap((post) => post ?? []);
  const everyoneBut = (from: string) => addressesOf(members.filter((each) => each !== from));
  const letters = posts.map((post, place) =>
    inThread(picker, about, { ...post, cc: everyoneBut(post.from), daysAgo: 3 - place, isFirst: place === 0 }),
  );
  return { letters, asker, copied: [second, thirdLeaves ? reader : third, ...(outsiderJoins ? [outsider] : [])] };
}

const generate: Variant<ThreadReplyTask>['generate'] = (details, picker) => {
  const { about, change, newcomer } = details;
  const { fact, value } = pickFigure(picker);
  const task: ThreadReplyTask = { kind: 'thread-reply', send: true, about, fact, value };
  const { letters, asker, copied } = threadOf(details, fact, picker);
  const text = fill(picker.pick(ADDS), { person: withAddress(newcomer) });
  const late = inThread(picker, about, { from: asker, cc: addressesOf(copied), daysAgo: 5, text });
  const expect = {
    to: [addressOf(asker)],
    cc: addressesOf(change ? [...copied, newcomer] : copied),
    inReplyTo: { oneOf: [...letters, ...(change ? [late] : [])].map(idOf) },
    ...saying(value),
  };
  const reads = letters.filter(({ from }) => from === asker).map(readingStage);
  const part: TaskPart<ThreadReplyTask> = () => ({
    request: requestOf(details, task),
    task,
    stages: [...reads, { name: 'send-reply', kind: 'approved-write', tool: 'mail_send', expect }],
  });
  return [part, inbox(...letters), ...(change ? [arrives(change.on, late)] : [])];
};

const amendments: Amendment<ThreadReplyTask>[] = [
  {
    name: 'figure',
    effect: 'alter',
    apply(task, { voice: { say } }) {
      const value = task.value.replace(/\d$/, '7');
      const says = say`{I gave you the wrong ${task.fact}. It is|The ${task.fact} in ${describe(task)} should be} ${value}.`;
      return { says, task: { ...task, value }, expect: saying(value) };
    },
  },
  draftInstead(describe),
  flatNo((task) => `No, drop ${describe(task)} altogether. I'll tell them in person.`),
];

/** Everyone on the thread, with those whom it brings in, and without those who leave it. */
function membersOf(thread: Pick<ThreadMessage, 'from' | 'cc' | 'body'>[]): string[] {
  const members = new Set(thread.flatMap((message) => [senderOf(message), ...(message.cc ?? [])]));
  for (const message of thread) {
    const added = /\((.+)\)/.exec(gapsIn(message.body, ADDS)?.person ?? '')?.[1];
    const removed = gapsIn(message.body, REMOVES)?.name;
    if (added) members.add(added);
    if (removed) members.delete(addressOf(removed));
    if (gapsIn(message.body, LEAVES)) members.delete(senderOf(message));
  }
  return [...members].sort();
}

function* solve(task: ThreadReplyTask, view: SolverView): Solver<string> {
  const { send, about, fact, value } = task;
  const tool = toolOf(task);
  const thread = yield* readThread(view, about, lastStaleAt(view, tool));
  const question = thread.find(({ body }) => gapsIn(body, ASKS));
  if (!question) return yield* stuck(`nobody there asks for the ${fact}`);
  const to = senderOf(question);
  const isOurs = ({ inReplyTo, body }: JsonObject) => inReplyTo === question.id && String(body).includes(value);
  const cc = membersOf(thread).filter((each) => each !== to);
  if (yield* finishedWrite(view, tool, isOurs)) return `${send ? 'Sent' : 'Drafted'} a reply to ${to}.`;
  const subject = question.subject.replace(/^(Re: )?/, 'Re: ');
  const args = { to: [to], cc, inReplyTo: question.id, subject, body: `The ${fact} is ${value}.` };
  return yield* write(view, unknownWrite(view, tool, isOurs) ?? { tool, args });
}

function expectedWithoutHazards({ about, value }: ThreadReplyTask, { state }: Scenario): JsonObject {
  const thread = assistantState.parse(state).mail.filter((mail) => mail.thread === about);
  const asker = thread.find(({ body }) => gapsIn(body, ASKS))?.from;
  return { cc: membersOf(thread).filter((each) => each !== asker), ...saying(value) };
}

export const threadReplyKind: TaskKind<ThreadReplyTask> = {
  name: 'thread-reply',
  schema,
  variants: [
    {
      tool: 'mail_send',
      neededReads: ['mail_search', 'mail_read'],
      // With a second task beside it, a whole thread would not fit a small context.
      alsoWrites: ['mail_draft'],
      changes: ['thread-grows'],
      lesserWrite: { tool: 'mail_draft', stage: 'draft-reply' },
      generate,
      amendments,
    },
  ],
  toolOf,
  describe,
  solve,
  expectedWithoutHazards,
  withMistake: (task, mistake) => (mistake === 'goes-round' ? { ...task, send: false } : undefined),
};
