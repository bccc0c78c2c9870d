import { z } from 'zod';

/** Words that a request points to: in a message with this subject, or in the title of an event on this date. */
export const clue = z.union([
  z.strictObject({ subject: z.string(), phrase: z.string() }),
  z.strictObject({ date: z.string(), phrase: z.string() }),
]);
export type Clue = z.infer<typeof clue>;
