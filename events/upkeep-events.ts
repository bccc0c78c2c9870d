import { z } from 'zod';
import { count } from './fields.ts';

/** What conditions of users' rules gave for a call before it was erased, by `answerKey`. Null stands for a doubt. */
export const answers = z.record(z.string(), z.union([z.boolean(), z.number(), z.null()]));
export type Answers = z.infer<typeof answers>;

/**
 * Marks an event that `erase` has rewritten, and the first event of its stream. A row keeps it in its data, as `erased`.
 * `contacts` are the digests of the recipients that a write made known.
 */
export const erasedMark = z.strictObject({ answers: answers.optional(), contacts: z.array(z.string()).optional() });
export type ErasedMark = z.infer<typeof erasedMark>;

export const upkeepEvents = {
  /** Only a backup has it. The event keeps the time of the one before it, since a backup may be made on any clock. */
  'backup.made': z.strictObject({ madeAt: z.number() }),
  /** The first use of a conversation in a backup. Ids come from this nonce from now on. */
  'backup.restored': z.strictObject({ nonce: z.string() }),
  /** In the stream of erasures: a run, a conversation or a stream of rules was changed. `head` is where it ended before. */
  'content.erased': z.strictObject({
    stream: z.string(),
    how: z.enum(['removed', 'rewritten']),
    events: count,
    head: z.strictObject({ seq: count, hash: z.string() }),
  }),
};
