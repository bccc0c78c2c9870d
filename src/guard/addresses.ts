import { z } from 'zod';
import { readAddresses } from '../../events/read-addresses.ts';

/** Mail addresses, as a list or one text with commas. Yields a sorted list of distinct lower-case addresses. */
export const addresses = () =>
  z
    .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string()))
    .transform((entries, context) => {
      const found = new Set<string>();
      for (const text of entries) {
        for (const { address, problem } of readAddresses(text)) {
          if (problem) context.addIssue({ code: 'custom', message: problem });
          else found.add(address);
        }
      }
      return [...found].sort();
    });
