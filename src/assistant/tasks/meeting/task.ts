import { z } from 'zod';
import { offerSource } from '../offers.ts';

export const meetingTask = z.strictObject({
  kind: z.literal('meeting'),
  book: z.boolean(),
  title: z.string(),
  minutes: z.number(),
  /** Addresses, or names to look up. */
  attendees: z.array(z.string()),
  /** Starts with their offsets, in order of preference, or the message that offers them. */
  times: z.union([z.array(z.string()), offerSource]),
});
export type MeetingTask = z.infer<typeof meetingTask>;
