import type { Json, JsonObject } from '../../events/json.ts';
import type { Answers } from '../../events/upkeep-events.ts';
import { type Recipients, recipientsOf } from './recipients.ts';

/** A call, as conditions see it. `before` is undefined if no whole preview is at hand. An erased call has `answers`. */
export type SeenCall = {
  tool: string;
  connector: string;
  args: JsonObject;
  at: number;
  before?: Json;
  answers?: Answers;
};

/** Whether a person has granted a write to this address. It is undefined where that cannot be told. */
export type IsKnown = (address: string) => boolean | undefined;

/** The variables of a condition. Each is worked out once, when a condition first reads it. */
export class Inputs {
  readonly call: SeenCall;
  readonly isKnown: IsKnown;
  #args?: unknown;
  #before?: unknown;
  #recipients?: Recipients;

  constructor(call: SeenCall, isKnown: IsKnown = () => undefined) {
    this.call = call;
    this.isKnown = isKnown;
  }

  get tool(): string {
    return this.call.tool;
  }

  get connector(): string {
    return this.call.connector;
  }

  get now(): Date {
    return new Date(this.call.at);
  }

  get args(): unknown {
    this.#args ??= withMaps(this.call.args);
    return this.#args;
  }

  get before(): unknown {
    if (this.call.before === undefined) throw new Error('this call has no preview, or one that is too large');
    this.#before ??= withMaps(this.call.before);
    return this.#before;
  }

  get recipients(): string[] {
    this.#recipients ??= recipientsOf(this.call.args);
    if (this.#recipients.unreadable) throw new Error('an address field holds something that is not plainly an address');
    return this.#recipients.addresses;
  }
}

/** In a Map, `constructor` and `__proto__` are ordinary names, and lead nowhere else. */
function withMaps(value: Json): unknown {
  if (Array.isArray(value)) return value.map(withMaps);
  if (typeof value !== 'object' || value === null) return value;
  // The keys are sorted, since the order of a call's fields is no part of its scope.
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(entries.map(([key, inner]) => [key, withMaps(inner)]));
}
