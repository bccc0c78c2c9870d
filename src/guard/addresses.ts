import { z } from 'zod';
import { memo } from '../../events/memo.ts';

const ADDRESS = /^[\p{L}\p{N}._+'&=/#-]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u;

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

const readAddresses = memo((text: string) =>
  text
    .replace(/"[^"@]*"\s*(?=<)/g, '')
    .split(/[,;]/)
    .map((entry) => {
      // A display name that holds an address could hide a second recipient, so it is not stripped.
      const address = (/^[^<>@]*<([^<>]*)>\s*$/.exec(entry)?.[1] ?? entry).trim().toLowerCase();
      const valid = address.length <= 254 && ADDRESS.test(address);
      return { address, problem: valid ? undefined : `${JSON.stringify(entry.slice(0, 80))} ${flawOf(address)}` };
    }),
);

function flawOf(entry: string): string {
  if (entry.includes('*')) return 'is a wildcard. Name each address';
  if (entry === '') return 'is an empty entry. Give an address, or leave the entry out';
  return 'is not a mail address. Look the address up; do not guess it';
}
