import type { Pinned } from '../../../events/connector-events.ts';
import { canonical } from '../../../events/json.ts';
import { deadlineOf } from '../../../machines/guard/approval.ts';
import { approvalRule } from '../../../machines/guard/approval-rule.ts';
import { baselineOf, baselineRule } from '../../../machines/guard/baseline.ts';
import { requestKey } from '../../../machines/guard/binding.ts';
import { freshnessOf, freshnessRule } from '../../../machines/guard/freshness.ts';
import { gateOf, gateRule } from '../../../machines/guard/gate.ts';
import { liveTools } from '../../../machines/guard/gate-machine.ts';
import { instanceOf, instancesOf } from '../../../machines/guard/known.ts';
import { requestRule } from '../../../machines/guard/request.ts';
import type { SafetyRule } from '../../../machines/guard/rule.ts';
import { RULES } from '../../../machines/guard/rules.ts';
import { writeOf, writeRule } from '../../../machines/guard/write-rule.ts';
import { type BoundedWrite, type Bounds, TOOLS } from './bounds.ts';
import { ageOf, argsOf, attemptsOf, bindingLabel, entriesOf, SCHEMAS, type Situation, START_MS } from './situation.ts';

// The guard's half of a fingerprint: what its machines hold, without what cannot change a later decision.

export function guardOnApprovals(now: Situation, write: BoundedWrite, subject: string, bounds: Bounds): string {
  const { state } = now;
  if (!TOOLS[write.tool].needsApproval) return '';
  const open = state.live
    .of(subject)
    .map(
      ({ value, context }) =>
        `${bindingLabel(context)} ${value} ${ageOf(now, context.since, bounds.ttlTicks)} ${deadlineOf(context) - context.since} ${context.found?.before}`,
    );
  const newest = state.approvals.get(state.latest.get(subject) ?? '');
  const requests: (string | boolean)[] = [];
  const scope = canonical(argsOf(write));
  for (const schema of bounds.schemaChanges ? SCHEMAS : [now.schema]) {
    for (const dryRun of TOOLS[write.tool].gated ? [true as const, undefined] : [undefined]) {
      const { value } = instanceOf(state, requestRule.machine, requestKey({ tool: write.tool, schema, scope, dryRun }));
      // A person's no stands only against calls that ask.
      requests.push(bounds.onCall ? value : value === 'asked');
    }
  }
  return `${open} ${bounds.keepEndings ? newest?.value : newest?.status === 'active'} ${requests}`;
}

export function guardOnWrite(now: Situation, write: BoundedWrite, subject: string, bounds: Bounds): string {
  const { value, context } = writeOf(now.state, subject);
  const open = now.state.unsettled.has(subject);
  if (context.key === undefined) return `${value} ${open} ${value === 'done' && context.left?.digest}`;
  const sameKey = attemptsOf(now.log, write).filter(({ seq }) => seq >= context.keyedSince).length;
  const age = open && value !== 'unknown' ? ageOf(now, context.since, bounds.timeoutTicks) : '';
  return `${value} ${open} ${Math.min(sameKey, bounds.lateAttempts)} ${open && context.first === context.latest} ${age}`;
}

export function guardOnResource({ state, turn }: Situation, resource: string, { fineReads }: Bounds): string {
  const { value, context } = freshnessOf(state, resource);
  if (!fineReads) return value;
  return `${value} ${context.staleAt <= turn} ${context.reads.map(({ range, seq }) => `${range} ${seq <= turn}`)}`;
}

export const toolsText = (tools: readonly Pinned[]): string =>
  tools
    .map(({ tool, schema }) => `${tool} ${schema}`)
    .sort()
    .join();

export function guardOnGate(now: Situation, { ttlTicks, eachTool, questions }: Bounds): string {
  const { value, context } = gateOf(now.state);
  const { rehearsed, checked, enabled } = context;
  const asking = questions && [context.questions, context.awaited, context.declined].map(({ length }) => length);
  const periods = liveTools(context)
    .map(({ tool, since, until }) => `${tool} ${ageOf(now, since, eachTool ? 2 : ttlTicks)} ${until - since}`)
    .sort();
  return `${value} ${toolsText(rehearsed)};${toolsText(checked)};${toolsText(enabled)};${periods};${asking}`;
}

export function guardOnBaseline({ state }: Situation): string {
  const { reads, writes } = baselineOf(state);
  const running = writes.flatMap(({ id, thing, endedAt }) => (endedAt ? [] : `${state.subjects.get(id)} ${thing}`));
  return `${reads.map(({ digest }) => digest)} ${running.sort()}`;
}

const SUMMARISED_ABOVE: readonly SafetyRule[] = [
  requestRule,
  writeRule,
  approvalRule,
  freshnessRule,
  gateRule,
  baselineRule,
];
const OTHER_RULES = RULES.filter((rule) => !SUMMARISED_ABOVE.includes(rule));

/** Limits that keep the search finite, whatever a rule's machine remembers. */
const MAX_AGE_TICKS = 2;
const MAX_COUNT = 10;
const GENERATED_ID = /\b(?:[aw]_[0-9a-f]{16}|[0-9a-f]{32})\b/g;

/** Every other rule in the list: the state and context of each of its instances, within those limits. */
export function guardOnOtherRules(now: Situation): string {
  const limited = (_: string, value: unknown) => {
    if (Array.isArray(value)) return value.slice(-MAX_COUNT);
    if (typeof value !== 'number') return value;
    const isTime = value > START_MS / 2;
    return isTime ? `age ${ageOf(now, value, MAX_AGE_TICKS)}` : Math.max(-MAX_COUNT, Math.min(value, MAX_COUNT));
  };
  return OTHER_RULES.map(({ machine }) => {
    const instances = [...entriesOf(instancesOf(now.state, machine).all)].map(([key, { value, context }]) =>
      JSON.stringify({ key, value, context }, limited).replace(GENERATED_ID, 'id'),
    );
    return [...new Set(instances)].sort().join();
  }).join(';');
}
