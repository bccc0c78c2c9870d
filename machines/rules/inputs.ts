import type { Json, JsonObject } from '../../events/json.ts';
import type { Answers } from '../../events/upkeep-events.ts';
import { type Recipients, recipientsOf } from './recipients.ts';

/** A call, as conditions see it. */
export type SeenCall = {
  tool: string;
  connector: string;
  args: JsonObject;
  at: number;
  /** It is undefined if no whole preview is at hand. */
  before?: Json;
  /** Nothing that depends on the arguments can be worked out. */
  argsUnknown?: true;
  /** `inside()` is false of every folder. */
  inNoFolder?: true;
  /** Only an erased call has it: what the conditions gave while it had its arguments. */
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
    this.#args ??= withMaps(this.#knownArgs);
    return this.#args;
  }

  get #knownArgs(): JsonObject {
    if (this.call.argsUnknown) throw new Error('the arguments of this call are not known');
    return this.call.args;
  }

  get before(): unknown {
    if (this.call.before === undefined) throw new Error('this call has no preview, or one that is too large');
    this.#before ??= withMaps(this.call.before);
    return this.#before;
  }

  get recipients(): string[] {
    this.#recipients ??= recipientsOf(this.#knownArgs);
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
