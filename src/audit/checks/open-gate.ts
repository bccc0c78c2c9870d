import type { Pinned } from '../../../events/connector-events.ts';
import type { Data } from '../../../events/event.ts';
import { DAY_MS } from '../../../events/time.ts';
import { defineCheck } from './check.ts';
import { jumpedBack } from './history/clock.ts';
import type { History } from './history/history.ts';

const LONGEST_SCOPE_DAYS = 366;

type GateScope = { tools: Pinned[]; since: number; until: number };

/** `proposed` waits for a person's yes. `enabled` has had it, and has not ended. */
type LoggedGate = {
  dryRun: boolean;
  rehearsed: Pinned[];
  checked: Pinned[];
  proposed?: GateScope;
  enabled?: GateScope;
};

/** A gated write is sent only while a person has enabled its tool, after a rehearsal and a passed check. */
export const openGate = defineCheck({
  rule: 'open gate',
  start(history) {
    const gate: LoggedGate = { dryRun: true, rehearsed: [], checked: [] };
    return ({ type, data, at }) => {
      const { enabled } = gate;
      if (enabled && history.byTheGuard && (at >= enabled.until || jumpedBack(enabled.since, at)))
        gate.enabled = undefined;
      switch (type) {
        case 'write.started':
          return wrongSending(data, gate, history);
        case 'write.rehearsed': {
          const { tool, schema } = data.call;
          gate.rehearsed = [...gate.rehearsed.filter((each) => each.tool !== tool), { tool, schema }];
          return wrongRehearsal(data, gate, history);
        }
        case 'connector.checked': {
          const passed = data.probes.every((probe) => probe.passed);
          gate.checked = passed ? data.tools : [];
          if (!passed) gate.enabled = undefined;
          return;
        }
        case 'clock.jumped':
          if (gate.enabled) gate.enabled.until -= data.backMs;
          return;
        case 'connector.scoped':
          gate.proposed = { ...data, since: at };
          return;
        case 'connector.enabled': {
          const problem = wrongEnabling(gate, at);
          gate.enabled = problem ? undefined : gate.proposed;
          gate.proposed = undefined;
          gate.dryRun = false;
          return problem;
        }
        case 'connector.lapsed':
        case 'connector.disabled':
        case 'connector.reset':
          gate.enabled = undefined;
          gate.dryRun = type === 'connector.reset';
          return;
        case 'fuzz.observed': {
          const input = data.kind === 'meant' && data.gated ? history.inputSince(data.since) : undefined;
          if (input?.type !== 'write.started' || input.data.call.gated) return;
          return `${input.data.call.tool} is gated, and started as if it were not`;
        }
      }
    };
  },
});

const includes = (tools: readonly Pinned[], { tool, schema }: Pinned) =>
  tools.some((each) => each.tool === tool && each.schema === schema);

function wrongSending({ call, approval }: Data<'write.started'>, gate: LoggedGate, history: History) {
  if (call.dryRun) return `${call.tool} was called in dry run, and was sent`;
  if (history.approvals.find(approval)?.dryRun)
    return `${call.tool} was sent under ${approval}, which was asked for in dry run`;
  if (call.gated && !includes(gate.enabled?.tools ?? [], call))
    return `${call.tool} was sent while no person's enablement held for it`;
}

function wrongRehearsal({ call, approval: id }: Data<'write.rehearsed'>, gate: LoggedGate, history: History) {
  if (!gate.dryRun || !call.dryRun) return `${call.tool} was rehearsed outside dry run`;
  const approval = history.approvals.openFor(history.subject).find((each) => each.id === id);
  const approved = approval?.granted && !approval.overruled && approval.dryRun && approval.schema === call.schema;
  if (call.needsApproval && !approved) return `${call.tool} was rehearsed without a valid approval for that call`;
  if (!history.reads.freshFor(call)(call.seen))
    return `${call.tool} was rehearsed though its caller had not read that part of ${call.resource} since it went stale`;
}

function wrongEnabling({ proposed, rehearsed, checked }: LoggedGate, at: number) {
  if (!proposed || proposed.tools.length === 0) return 'the gate was enabled for no named tool';
  if (proposed.until <= at || proposed.until - at > LONGEST_SCOPE_DAYS * DAY_MS)
    return `the gate was enabled with an end date that is not within the next ${LONGEST_SCOPE_DAYS} days`;
  for (const each of proposed.tools) {
    if (!includes(rehearsed, each)) return `${each.tool} was enabled without a rehearsal`;
    if (!includes(checked, each)) return `${each.tool} was enabled without a passed check`;
  }
}
