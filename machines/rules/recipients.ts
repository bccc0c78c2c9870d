import type { Json } from '../../events/json.ts';
import { memo } from '../../events/memo.ts';
import { readAddresses } from '../../events/read-addresses.ts';

/** With `unreadable`, some entry could mean an address other than it seems to. It is not in `addresses`. */
export type Recipients = { addresses: string[]; unreadable: boolean };

const wordsOf = (field: string) =>
  field
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replaceAll('-', '_');

/** Whether every value of a field with this name is a recipient, even one such as "#general". */
export const isAddressField = memo((field: string): boolean =>
  /^to$|(^|_)(b?cc|(recipient|attendee|invitee|guest|participant)s?)$/.test(wordsOf(field)),
);

/** A field such as `forward_to` or `email` may hold other things too. */
const mayHoldAddress = memo(
  (field: string): boolean =>
    /(^|_)(to|e?mails?|address(es)?)$/.test(wordsOf(field)) && !/^(from|sender|in_reply)_/.test(wordsOf(field)),
);

const isAddress = (value: Json) => typeof value === 'string' && readAddresses(value).every(({ problem }) => !problem);

/**
 * The values of every address field at any depth: sorted, in lower case and without display names. A list of nothing
 * but addresses counts under any name, which takes in every field of the type `addresses()`.
 */
export function recipientsOf(args: Json): Recipients {
  const found = new Set<string>();
  let unreadable = false;
  for (const text of entriesIn(args)) {
    const addresses = addressesIn(text);
    if (!addresses) unreadable = true;
    for (const address of addresses ?? []) found.add(address);
  }
  return { addresses: [...found].sort(), unreadable };
}

/** The recipients that one text names, or undefined if a mail server could read it in another way. */
export function addressesIn(text: string): string[] | undefined {
  // Look-alike forms, such as a full-width "@", become the real thing at some servers.
  const plain = text.normalize('NFKC');
  const entries = plain.includes('@') ? readAddresses(text).filter(({ address }) => address !== '') : undefined;
  if (!entries) return text.trim() === '' ? [] : [text.trim().toLowerCase()];
  return plain === text && entries.every(({ problem }) => !problem) ? entries.map(({ address }) => address) : undefined;
}

function entriesIn(value: Json, field = ''): string[] {
  if (isAddressField(field)) return everyEntryIn(value);
  if (typeof value === 'string') return mayHoldAddress(field) && value.includes('@') ? [value] : [];
  if (Array.isArray(value))
    return value.every(isAddress) ? everyEntryIn(value) : value.flatMap((item) => entriesIn(item, field));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => entriesIn(inner, key));
}

/** An object such as `{ name, email }` stands for the addresses in it. One without any stands for itself. */
function everyEntryIn(value: Json): string[] {
  if (value === null || typeof value === 'boolean') return [];
  if (Array.isArray(value)) return value.flatMap(everyEntryIn);
  if (typeof value !== 'object') return [String(value)];
  const texts = Object.entries(value).flatMap(([key, inner]) => (/name$/i.test(key) ? [] : everyEntryIn(inner)));
  const addresses = texts.filter((text) => text.includes('@'));
  return addresses.length > 0 ? addresses : [JSON.stringify(value)];
}
