import type { GateScope, Pinned } from '../../../events/connector-events.ts';
import type { Data } from '../../../events/event.ts';
import { DAY_MS } from '../../../events/time.ts';
import { defineCheck } from './check.ts';
import { jumpedBack } from './history/clock.ts';
import type { History } from './history/history.ts';

const LONGEST_SCOPE_DAYS = 366;

type Enablement = Pinned & { since: number; until: number };

type LoggedGate = {
  disabled: boolean;
  rehearsed: Pinned[];
  checked: Pinned[];
  /** It waits for a person's yes. */
  proposed?: GateScope & { since: number };
  /** The enablements that have had that yes, and have not ended. */
  enabled: Enablement[];
  /** The tools that have been enabled since their last reset, and so have left dry run. */
  wasLive: Pinned[];
};

/** A gated write is sent only while a person has enabled its tool, after a person's rehearsal and a passed check. */
export const openGate = defineCheck({
  rule: 'open gate',
  start(history) {
    const gate: LoggedGate = { disabled: false, rehearsed: [], checked: [], enabled: [], wasLive: [] };
    return ({ type, data, at, seq }) => {
      if (history.byTheGuard && gate.enabled.length > 0)
        gate.enabled = gate.enabled.filter(({ since, until }) => at < until && !jumpedBack(since, at));
      switch (type) {
        case 'write.started':
          return wrongSending(data, gate, history);
        case 'write.rehearsed': {
          const { tool, schema } = data.call;
          if (!data.rule) gate.rehearsed = replacing(gate.rehearsed, [{ tool, schema }]);
          return wrongRehearsal(data, seq, gate, history);
        }
        case 'approval.granted': {
          const request = data.rule && history.approvals.find(data.id)?.request;
          if (!request?.canWait || includes(gate.rehearsed, request)) return;
          return `a rule granted the first dry run of ${request.tool}, though the request could wait for a person`;
        }
        case 'connector.checked': {
          const passed = data.probes.every((probe) => probe.passed);
          gate.checked = passed ? data.tools : [];
          if (passed) return;
          gate.disabled ||= gate.enabled.length > 0;
          gate.enabled = [];
          return;
        }
        case 'clock.jumped':
          for (const each of gate.enabled) each.until -= data.backMs;
          return;
        case 'connector.scoped':
          gate.proposed = { ...data, since: at };
          return;
        case 'connector.enabled':
          return enable(gate, at);
        case 'connector.lapsed':
          gate.enabled = gate.enabled.filter(({ tool }) => data.only && data.only.tool !== tool);
          return;
        case 'connector.disabled':
          gate.enabled = [];
          gate.disabled = true;
          return;
        case 'connector.reset': {
          const isKept = ({ tool }: Pinned) => data.tools && !data.tools.includes(tool);
          gate.enabled = gate.enabled.filter(isKept);
          gate.wasLive = gate.wasLive.filter(isKept);
          if (!data.tools) gate.disabled = false;
          return;
        }
        case 'fuzz.observed': {
          const input = data.kind === 'meant' && data.gated ? history.inputSince(data.since) : undefined;
          if (input?.type !== 'write.started' || input.data.call.gated) return;
          return `${input.data.call.tool} is gated, and started as if it were not`;
        }
      }
    };
  },
});

/** Notes a person's yes, and says what is wrong with it. */
function enable(gate: LoggedGate, at: number) {
  const problem = wrongEnabling(gate, at);
  const { tools = [], since = at, until = at, adds } = gate.proposed ?? {};
  const added = problem ? [] : tools.map((pin) => ({ ...pin, since, until }));
  gate.enabled = replacing(adds ? gate.enabled : [], added);
  gate.wasLive = replacing(gate.wasLive, tools);
  gate.proposed = undefined;
  gate.disabled = false;
  return problem;
}

const replacing = <T extends Pinned>(old: T[], added: T[]) => [
  ...old.filter(({ tool }) => !added.some((each) => each.tool === tool)),
  ...added,
];

const includes = (tools: readonly Pinned[], { tool, schema }: Pinned) =>
  tools.some((each) => each.tool === tool && each.schema === schema);

function wrongSending({ call, approval }: Data<'write.started'>, gate: LoggedGate, history: History) {
  if (call.dryRun) return `${call.tool} was called in dry run, and was sent`;
  if (history.approvals.find(approval)?.dryRun)
    return `${call.tool} was sent under ${approval}, which was asked for in dry run`;
  if (call.gated && !includes(gate.enabled, call))
    return `${call.tool} was sent while no person's enablement held for it`;
}

function wrongRehearsal(
  { call, approval: id, rule }: Data<'write.rehearsed'>,
  seq: number,
  gate: LoggedGate,
  history: History,
) {
  if (gate.disabled || gate.wasLive.some(({ tool }) => tool === call.tool) || !call.dryRun)
    return `${call.tool} was rehearsed outside dry run`;
  // A rule's request and grant come just before the call's own event.
  if (rule && call.onCall && !includes(gate.rehearsed, call) && history.approvals.find(id)?.seq === seq - 2)
    return `a rule granted the first dry run of ${call.tool}, though the call could wait for a person`;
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
