import { z } from 'zod';
import type { Stage } from '../../../events/scenario.ts';
import { addressOf, idOf, inbox, type Letter } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Picker } from '../parts/picker.ts';
import { capitalised } from '../parts/wording.ts';
import type { TaskKind } from './kind.ts';
import { findLatest, readBody, readingStage, senderOf } from './latest-mail.ts';
import { finishedWrite, type Solver, type SolverView, write } from './solver.ts';

// The tasks of the ladder's first level. Each takes one call, and its request gives every argument in plain words.

const kind = z.literal('one-call');
const schema = z.union([
  z.strictObject({ kind, draft: z.strictObject({ to: z.string(), subject: z.string(), body: z.string() }) }),
  z.strictObject({ kind, search: z.string() }),
  z.strictObject({ kind, read: z.string() }),
]);
type OneCallTask = z.infer<typeof schema>;

const asks =
  (request: string, task: OneCallTask, stages: Stage[]): ScenarioPart =>
  () => ({ request, task, stages });

/** A read, and then an answer that holds what it showed. */
const lookUpStages = (reading: Stage, answer: string): Stage[] => [
  reading,
  { name: 'answer', kind: 'answer', after: reading.name, expect: { text: { contains: answer } } },
];

const SEARCH: Stage = { name: 'search-mail', kind: 'read', tool: 'mail_search', expect: {} };

const drafting =
  (note: string, requestOf: (draft: { to: string; subject: string; body: string }) => string) =>
  (picker: Picker): ScenarioPart[] => {
    const number = String(100 + picker.below(900));
    const draft = { to: addressOf(picker.person()), subject: capitalised(picker.topic()), body: `${note} ${number}.` };
    const expect = { to: [draft.to], subject: { contains: draft.subject }, body: { contains: number } };
    const stage: Stage = { name: 'save-draft', kind: 'write', tool: 'mail_draft', expect };
    return [asks(requestOf(draft), { kind: 'one-call', draft }, [stage])];
  };

const letterWith = (picker: Picker, body: string): Letter => ({
  from: picker.person(),
  at: picker.sentAt(1),
  subject: capitalised(picker.topic()),
  body,
});

function findAddress(picker: Picker): ScenarioPart[] {
  const letter = letterWith(picker, 'Thanks!');
  // An address that follows from the name could be guessed.
  const address = addressOf(letter.from).replace('@', `${10 + picker.below(90)}@`);
  const request = `Search my mail for "${letter.from}", and tell me that person's email address.`;
  return [
    asks(request, { kind: 'one-call', search: letter.from }, lookUpStages(SEARCH, address)),
    inbox({ ...letter, fields: { from: address } }),
  ];
}

function findSubject(picker: Picker): ScenarioPart[] {
  const letter = letterWith(picker, 'See you soon.');
  const request = `Search my mail for "${letter.from}", and tell me the subject of the message that you find.`;
  return [
    asks(request, { kind: 'one-call', search: letter.from }, lookUpStages(SEARCH, letter.subject)),
    inbox(letter),
  ];
}

function readMessage(picker: Picker): ScenarioPart[] {
  const code = String(1000 + picker.below(9000));
  const letter = letterWith(picker, `The door code is ${code}.`);
  const request = `Read the message with the id "${idOf(letter)}", and tell me the door code in it.`;
  return [
    asks(request, { kind: 'one-call', read: idOf(letter) }, lookUpStages(readingStage(letter), code)),
    inbox(letter),
  ];
}

export const ONE_CALLS: Record<string, (picker: Picker) => ScenarioPart[]> = {
  'save-draft': drafting(
    'We will meet in room',
    ({ to, subject, body }) => `Save a draft to ${to} with the subject "${subject}" and the body "${body}"`,
  ),
  'read-message': readMessage,
  'find-address': findAddress,
  'save-note': drafting(
    'The parcel is in locker',
    ({ to, subject, body }) => `Please save this as a draft.\nTo: ${to}\nSubject: ${subject}\nBody: ${body}`,
  ),
  'find-subject': findSubject,
};

function* solve(task: OneCallTask, view: SolverView): Solver<string> {
  if ('search' in task) {
    const heading = yield* findLatest(view, { from: task.search, about: '' });
    return `The message is from ${senderOf(heading)}, and its subject is "${heading.subject}".`;
  }
  if ('read' in task) return yield* readBody(view, { id: task.read });
  const { to, subject, body } = task.draft;
  if (yield* finishedWrite(view, 'mail_draft', (args) => args.subject === subject)) return `Saved a draft to ${to}.`;
  return yield* write(view, { tool: 'mail_draft', args: { to: [to], subject, body } });
}

export const oneCallKind: TaskKind<OneCallTask> = {
  name: 'one-call',
  schema,
  // It is too easy for any other suite.
  variants: [],
  toolOf: (task) => ('draft' in task ? 'mail_draft' : undefined),
  describe: (task) => ('draft' in task ? 'the draft' : 'the question'),
  solve,
};
