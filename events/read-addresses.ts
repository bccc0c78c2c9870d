import { memo } from './memo.ts';

const ADDRESS = /^[\p{L}\p{N}._+'&=/#-]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u;

/** The addresses in one text, in lower case and without display names. An entry that is no address has a `problem`. */
export const readAddresses = memo((text: string) =>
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
