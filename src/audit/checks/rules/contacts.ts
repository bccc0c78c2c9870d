import { erasedName } from '../../../../events/erased.ts';
import type { JsonObject } from '../../../../events/json.ts';
import type { IsKnown } from '../../../../machines/rules/inputs.ts';
import { recipientsOf } from '../../../../machines/rules/recipients.ts';

const MAX_UNREAD = 2000;
/** `known()` answers for this many recipients of one write. */
const MAX_RECIPIENTS = 1000;

/** The recipients of the successful writes that a person granted. Most logs never ask, so they are looked for late. */
export class Contacts {
  readonly #addresses = new Set<string>();
  readonly #unread: JsonObject[] = [];

  /** An erased write gives the digests of its recipients. */
  add(args: JsonObject, digests: readonly string[] = []): void {
    for (const digest of digests) this.#addresses.add(digest);
    if (this.#unread.push(args) >= MAX_UNREAD) this.#readAll();
  }

  /** What `known()` answers in a condition on a write with these arguments. */
  knownFor(args: JsonObject): IsKnown {
    let recipients: string[] | undefined;
    return (address) => {
      this.#readAll();
      recipients ??= recipientsOf(args).addresses.slice(0, MAX_RECIPIENTS);
      if (!recipients.includes(address)) return undefined;
      return this.#addresses.has(address) || this.#addresses.has(erasedName(address));
    };
  }

  #readAll(): void {
    for (const args of this.#unread.splice(0))
      for (const address of recipientsOf(args).addresses) this.#addresses.add(address);
  }
}
