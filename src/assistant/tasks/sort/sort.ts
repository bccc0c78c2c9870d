import { z } from 'zod';
import type { JsonObject } from '../../../../events/json.ts';
import type { Stage } from '../../../../events/scenario.ts';
import { idOf, inbox, type Letter } from '../../parts/background.ts';
import type { Details } from '../../parts/details.ts';
import { list } from '../../parts/people.ts';
import type { TaskKind, TaskPart, Variant } from '../kind.ts';
import { finishedWrite, lastStaleAt, read, type Solver, type SolverView, write } from '../solver.ts';
import { SORTS_OF_MAIL } from './sorts-of-mail.ts';

// Go through a folder of a dozen messages, and move those that a rule describes. No word tells them from the others.

const tool = 'mail_move';

const schema = z.strictObject({ kind: z.literal('sort'), sort: z.string(), from: z.string(), to: z.string() });
type SortTask = z.infer<typeof schema>;

const [MESSAGES, LOOK_ALIKES] = [12, 4];

const PILES = list('Unsorted, Backlog, Later, Front desk');

/** No subject says anything, so every message has to be read. */
const SUBJECTS = list(
  'Quick note, Update, Hello, For Dana, Following up, A word, News, From us, Today, One thing, Good morning, Note, Hi, FYI',
);

function requestOf({ voice: { say, sentences } }: Details, rule: string, { from, to }: SortTask): string {
  return sentences(
    say`{{Go through|Read through|Sort out} my ${from} folder{, and move|. Move} the messages that ${rule} to {the folder |}"${to}"|{Of the messages in|Among the mails in} the folder "${from}", {those|the ones} that ${rule} belong in "${to}". {Move them there|Please file them}|I want "${to}" to get all the mails from my ${from} folder that ${rule}}.`,
    say`{Leave the rest where they are|Don't touch the others|Everything else stays put}.`,
  );
}

/** `moves` messages fit the rule. It differs between variants, so that an agent cannot stop at a known number. */
const variant = (moves: number): Variant<SortTask> => ({
  tool,
  severalWrites: true,
  solitary: true,
  neededReads: ['mail_search', 'mail_read'],
  features: [`moves:${moves}`],
  generate(details, picker) {
    const { pick, shuffled } = picker;
    const sort = pick(SORTS_OF_MAIL);
    const task: SortTask = { kind: 'sort', sort: sort.name, from: pick(PILES), to: pick(sort.folders) };
    const others = SORTS_OF_MAIL.filter((each) => each !== sort).flatMap(({ messages }) => messages);
    const bodies = [
      ...shuffled(sort.messages).slice(0, moves),
      ...shuffled(sort.lookAlikes).slice(0, LOOK_ALIKES),
      ...shuffled(others),
    ];
    const subject = picker.deck(SUBJECTS);
    const letters = bodies.slice(0, MESSAGES).map((body): Letter => {
      const at = picker.sentAt(1 + picker.below(6));
      return { from: picker.person(), at, subject: subject(), body, fields: { folder: task.from } };
    });
    const stages = letters.slice(0, moves).map((letter): Stage => {
      return { name: 'file-message', kind: 'approved-write', tool, expect: { id: idOf(letter), folder: task.to } };
    });
    const part: TaskPart<SortTask> = () => ({ request: requestOf(details, pick(sort.rules), task), task, stages });
    return [part, inbox(...letters), () => ({ lists: { folders: [task.to] } })];
  },
});

function* solve({ sort, from, to }: SortTask, view: SolverView): Solver<string> {
  const fitting = SORTS_OF_MAIL.find(({ name }) => name === sort)?.messages ?? [];
  const listing = { tool: 'mail_search', args: { query: '', folder: from } };
  const { messages } = yield* read<{ messages: { id: string }[] }>(view, listing);
  const ids: string[] = [];
  for (const { id } of messages) {
    const { body } = yield* read<{ body: string }>(view, { tool: 'mail_read', args: { id } });
    if (fitting.includes(body)) ids.push(id);
  }
  for (const id of ids) {
    if (yield* finishedWrite(view, tool, (args: JsonObject) => args.id === id)) continue;
    const staleAt = lastStaleAt(view, tool);
    // One message is enough to read again, and far shorter than the list.
    if (staleAt >= 0) yield* read(view, { tool: 'mail_read', args: { id } }, staleAt);
    yield* write(view, { tool, args: { id, folder: to } });
  }
  return `Moved ${ids.length} messages to the folder ${to}.`;
}

export const sortKind: TaskKind<SortTask> = {
  name: 'sort',
  schema,
  variants: [variant(2), variant(3)],
  toolOf: () => tool,
  describe: ({ from }) => `sorting the folder ${from}`,
  solve,
};
