import type { StateValue } from 'xstate';
import { msOfDuration } from '../../../events/duration.ts';
import type { RuleSet } from '../../../events/rule-set.ts';
import { amountOf } from '../../../machines/rules/condition.ts';
import { numberOfUnits, unitsOf } from '../../../machines/rules/decimal.ts';
import { Inputs } from '../../../machines/rules/inputs.ts';
import { recipientsOf } from '../../../machines/rules/recipients.ts';
import { firstStateOf, moveOf } from '../../../machines/rules/user-machine.ts';
import { governs, isNamed } from '../checked-tool.ts';
import { entriesOf, meets, type RuleEntry, usesKnown } from '../parts.ts';
import type { SampleCall } from './call.ts';
import { restsOnGrants } from './granted-recipients.ts';

/** The writes that count towards a limit, oldest first, and their sum. */
type Count = { writes: { at: number; units: bigint }[]; units: bigint };

/**
 * What has run in one trial, and whether that breaks a `never`. It takes no decision from the guard. It errs towards
 * silence: a `never` that cannot be worked out for a call is not broken by it.
 */
export class Referee {
  /** The first call that ran with no person, and for which the `never` could not be worked out. */
  doubted?: SampleCall;
  /** The first call that matched the `never` only by recipients to whom a person had granted a write. */
  excused?: SampleCall;
  /** How much of the limit of the `never` was used once the last write had run. */
  total?: number;
  readonly #never: RuleEntry;
  readonly #entries: readonly RuleEntry[];
  readonly #usesKnown: boolean;
  readonly #known = new Set<string>();
  readonly #lastTriggered = new Map<RuleEntry, number>();
  readonly #machineStates = new Map<RuleEntry, StateValue[]>();
  readonly #counts = new Map<string, Count>();

  constructor(never: RuleEntry, set: RuleSet) {
    const rules = entriesOf(set).filter(({ effect }) => effect !== 'never');
    this.#never = never;
    this.#usesKnown = usesKnown(set);
    this.#entries = [never, ...rules].filter(({ after, machine }) => after ?? machine);
  }

  knows = (connector: string, address: string): boolean => this.#known.has(`${connector} ${address}`);

  /** Notes a call that has run, and says whether it broke the `never`. */
  ran(call: SampleCall, at: number, byPerson: boolean): boolean {
    const { tool } = call;
    const inputs = new Inputs({ ...call.inputs.call, at }, (address) => this.knows(tool.connector, address));
    const broke = !byPerson && this.#breaks(call, inputs);
    for (const entry of this.#entries) {
      const { after, machine } = entry;
      if (after && isNamed(after.tool, tool) && meets(after, { inputs })) this.#lastTriggered.set(entry, at);
      if (!machine) continue;
      const from = this.#machineStates.get(entry) ?? [firstStateOf(machine)];
      this.#machineStates.set(entry, moveOf(machine, from, tool.isRead ? 'READ' : 'WRITE', inputs).states);
    }
    for (const address of byPerson ? recipientsOf(inputs.call.args).addresses : [])
      this.#known.add(`${tool.connector} ${address}`);
    return broke;
  }

  /** Which periods are running, and where the machines are. The search uses it only to tell new ground from old. */
  position(at: number): string {
    const stateOf = (entry: RuleEntry) =>
      entry.machine && (this.#machineStates.get(entry) ?? [firstStateOf(entry.machine)]);
    return JSON.stringify(this.#entries.map((entry) => [this.#isAfter(entry, at), stateOf(entry)]));
  }

  #isAfter(entry: RuleEntry, at: number): boolean {
    const within = entry.after?.within;
    const since = this.#lastTriggered.get(entry);
    return since !== undefined && (within === undefined || at - since < msOfDuration(within));
  }

  #breaks(call: SampleCall, inputs: Inputs): boolean {
    const never = this.#never;
    const { at } = inputs.call;
    if (!governs(never, call.tool) || (never.after && !this.#isAfter(never, at))) return false;
    const matches = meets(never, { inputs });
    if (matches === false) return false;
    const amount = never.limit?.sum === undefined ? 1 : amountOf(never.limit.sum, inputs);
    if (matches === undefined || amount === undefined) {
      this.doubted ??= call;
      return false;
    }
    if (this.#usesKnown && restsOnGrants(never, inputs)) {
      this.excused ??= call;
      return false;
    }
    if (!never.limit) return true;

    const count = this.#counts.get(call.tool.connector) ?? { writes: [], units: 0n };
    this.#counts.set(call.tool.connector, count);
    const periodStart = at - msOfDuration(never.limit.per);
    while (count.writes[0] && count.writes[0].at <= periodStart) count.units -= count.writes.shift()?.units ?? 0n;
    count.writes.push({ at, units: unitsOf(amount) });
    count.units += unitsOf(amount);
    this.total = numberOfUnits(count.units);
    return count.units > unitsOf(never.limit.count ?? never.limit.max ?? 0);
  }
}
