import { z } from 'zod';
import { count, json } from './fields.ts';

/** What a write will change, as it is stored with the request and shown to the approver. */
export const storedPreview = z.strictObject({
  title: z.string(),
  /** Text or JSON. It is null for something that does not exist. */
  before: json,
  /** Left out if the tool cannot tell what the write will leave behind. */
  after: json.optional(),
  /** The addresses that will be sent mail because of the write. */
  notifies: z.array(z.string()).optional(),
  /**
   * Set if the preview was too large to store. Both sides are then text, without the first `skippedLines` lines and the
   * last lines that they share. With `cut`, that was not enough, and some of the change itself is missing.
   */
  shortened: z.strictObject({ skippedLines: count, cut: z.boolean() }).optional(),
});
export type StoredPreview = z.infer<typeof storedPreview>;
