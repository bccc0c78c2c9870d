import { memo } from '../../events/memo.ts';
import { splitSubject } from '../guard/binding.ts';
import type { Known } from '../guard/known.ts';
import { recipientsOf } from './recipients.ts';

/** Each address may have to be loaded from a checkpoint, so `known()` answers for this many of one write. */
const MAX_ADDRESSES = 1000;

export const addressesOf = memo((subject: string): string[] =>
  recipientsOf(splitSubject(subject).scope).addresses.slice(0, MAX_ADDRESSES),
);

/** For each recipient of a write: whether a write to it that a person granted has succeeded. */
export const familiarityOf = (known: Known, subject: string): [address: string, isKnown: boolean][] =>
  addressesOf(subject).map((address) => [address, known.contacts.get(address) !== undefined]);
