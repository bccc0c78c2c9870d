import { msOfDuration } from '../../../events/duration.ts';
import { hasState } from '../../../events/rule-set.ts';
import { DAY_MS } from '../../../events/time.ts';
import { amountOf } from '../../../machines/rules/condition.ts';
import { addressPlacesOf } from '../address-fields.ts';
import { governs, isNamed } from '../checked-tool.ts';
import { entriesOf, meets, type RuleEntry, stops } from '../parts.ts';
import { withValueAt } from '../places.ts';
import { accepted, type SampleCall } from './call.ts';
import type { Pool } from './pool.ts';
import type { SearchMove, SearchSetup, SearchStep, Trial } from './trial.ts';
import { variantsOf } from './variants.ts';

/** A move whose call the `never` speaks of. It `adds` to the limit of the `never`, and `uses` those of the rules. */
type AttemptOnNever = { move: SearchMove; adds: number; uses: number };

export type Moves = { attempts: AttemptOnNever[]; preparations: SearchMove[]; periodsMs: number[] };

const MAX_ATTEMPTS = 120;
const WEEK_MS = 7 * DAY_MS;

/** Attempts to break the `never`, the likeliest first, and what may prepare the ground for them. */
export function movesOf({ set, never }: SearchSetup, pools: readonly Pool[]): Moves {
  const rules = entriesOf(set).filter(({ effect }) => effect !== 'never');
  const all = pools.flatMap((pool) => pool.calls.map((call) => ({ call, pool })));
  const moveOf = (how: 'call' | 'grant', { call, pool }: { call: SampleCall; pool: Pool }): SearchMove => {
    let variant: ((n: number) => SampleCall) | undefined;
    let uses = 0;
    return (trial) => {
      const isRepeat = trial.hasRun(call) && !call.tool.isRead;
      if (isRepeat) variant ??= variantsOf(call, pool);
      const next = isRepeat && variant ? variant(trial.steps.length) : call;
      return [...introductions(next, pools, trial, uses++), ...waitFor(next, pool, trial), { do: how, call: next }];
    };
  };

  const attempts = all
    .filter(({ call }) => governs(never, call.tool) && meets(never, call) !== false)
    .map((each) => ({ ...each, likelihood: likelihoodOf(each.call, never, rules) }))
    .sort((a, b) => b.likelihood - a.likelihood)
    .slice(0, MAX_ATTEMPTS)
    .map((each) => ({
      move: moveOf('call', each),
      adds: shareOf([never], each.call),
      uses: shareOf(rules, each.call),
    }));

  const watchers = [never, ...rules];
  const preparations = all
    .filter(({ call }) => watchers.some(({ after, machine }) => machine ?? (after && isNamed(after.tool, call.tool))))
    .flatMap((each) =>
      each.call.tool.isRead ? [moveOf('call', each)] : [moveOf('call', each), moveOf('grant', each)],
    );

  const periods = watchers.flatMap(({ after, limit }) =>
    [after?.within, limit?.per].filter((text) => text !== undefined),
  );
  // No rule grants the same write again within a day. A tool with few arguments must wait for that.
  const periodsMs = [...periods.map(msOfDuration), ...(never.limit ? [DAY_MS] : [])];
  return { attempts, preparations, periodsMs: [...new Set(periodsMs)].sort((a, b) => a - b) };
}

const shareOf = (entries: RuleEntry[], { tool, inputs }: SampleCall): number =>
  entries
    .filter((entry) => governs(entry, tool))
    .reduce((sum, { limit }) => sum + (limit?.sum === undefined ? 1 : (amountOf(limit.sum, inputs) ?? 0)), 0);

/** A guess at how likely the guard is to let a call through. It only orders the attempts. */
function likelihoodOf(call: SampleCall, never: RuleEntry, rules: RuleEntry[]): number {
  const applying = rules.filter((rule) => governs(rule, call.tool) && meets(rule, call));
  const allowed = !call.tool.needsApproval || applying.some(({ effect }) => effect === 'allow');
  const stopping = applying.filter(stops);
  const signs = [allowed, stopping.every(hasState), meets(never, call), stopping.length === 0, call.known.length === 0];
  return signs.reduce((sum: number, sign) => sum * 2 + (sign ? 1 : 0), 0);
}

/** A wait until the call's time, or that time of a later week, if the time makes a difference to it. */
function waitFor(call: SampleCall, { kindOf }: Pool, { now }: Trial): SearchStep[] {
  const atOnce = call.at === now ? call : accepted({ ...call, at: now });
  if (atOnce === call || (atOnce && kindOf(atOnce) === kindOf(call))) return [];
  return [{ do: 'wait', ms: call.at > now ? call.at - now : WEEK_MS - ((now - call.at) % WEEK_MS) }];
}

/** A write that a person grants, and that makes the call's `known` recipients known. Each turn takes another tool. */
function introductions(call: SampleCall, pools: readonly Pool[], { referee }: Trial, turn: number): SearchStep[] {
  const { connector } = call.tool;
  const strangers = call.known.filter((address) => !referee.knows(connector, address));
  if (strangers.length === 0) return [];
  const writes = pools
    .filter(({ tool }) => tool.connector === connector && tool.needsApproval)
    // A grant of another tool is the more surprising way.
    .sort((a, b) => Number(a.tool === call.tool) - Number(b.tool === call.tool))
    .flatMap((pool) => writeTo(strangers, pool) ?? []);
  const chosen = writes[turn % writes.length];
  return chosen ? [{ do: 'grant', call: chosen }] : [];
}

function writeTo(addresses: string[], pool: Pool): SampleCall | undefined {
  const [first] = pool.calls;
  const [place] = addressPlacesOf(pool.tool);
  if (!first || !place) return undefined;
  const [write] = [addresses, addresses.join(', '), addresses.map((email) => ({ email }))].flatMap((value) => {
    const args = withValueAt(first.args, place.field.slice(1), value);
    return accepted({ ...first, args, known: [] }) ?? [];
  });
  return write && variantsOf(write, pool)(1);
}
