import type { Fact } from '../../../events/event.ts';
import type { PersonDecision, Range, WriteCall } from '../../../events/guard-events.ts';
import { gateOf, isInDryRun } from '../../../machines/guard/gate.ts';
import { decideOutcome, decideRequest, decideWrite, factsOf, type WriteOutcome } from '../../guard/decide.ts';
import { decideByPerson } from '../../guard/decide-person.ts';
import { type BoundedWrite, type Bounds, TOOLS } from './bounds.ts';
import { findingOf } from './change-steps.ts';
import { argsOf, attemptsOf, type SearchStep, type Situation, subjectOfWrite, TICK_MS } from './situation.ts';

const by = 'the person';
const WRITTEN: Range = [0, 2];

/** On call, these refusals stand until a person asks again. */
const NEEDS_REOPENING = new Set<string | undefined>(['approval_rejected', 'approval_revoked', 'already_done']);

const nameOf = ({ tool, item }: BoundedWrite) => `${tool} ${item}`;

/** The steps that are about one write. */
export const writeSteps = (write: BoundedWrite, bounds: Bounds): SearchStep[] => [
  ...(TOOLS[write.tool].needsApproval ? approvalSteps(write, bounds) : []),
  ...callSteps(write, bounds),
  ...outcomeSteps(write, bounds),
];

/** The call that the guard would record for this write now. */
function callOf(write: BoundedWrite, bounds: Bounds, now: Situation): WriteCall {
  const { state, schema } = now;
  const { tool, resource } = write;
  const { keyed, needsApproval, gated } = TOOLS[tool];
  return {
    tool,
    args: argsOf(write),
    resource,
    range: WRITTEN,
    schema,
    keyed,
    needsApproval,
    gated,
    dryRun: (gated && isInDryRun(gateOf(state), { tool, schema })) || undefined,
    onCall: bounds.onCall && needsApproval ? { ttlMs: bounds.ttlTicks * TICK_MS, maxPending: 1 } : undefined,
    timeoutMs: bounds.timeoutTicks * TICK_MS,
    seen: state.seq,
    found: findingOf(bounds, now),
  };
}

function approvalSteps(write: BoundedWrite, bounds: Bounds): SearchStep[] {
  const name = nameOf(write);
  const subject = subjectOfWrite(write);
  const ask = (now: Situation): Fact[] => {
    const { tool, schema, args: scope, dryRun, found, seen } = callOf(write, bounds, now);
    const request = { tool, schema, scope, dryRun, ttlMs: bounds.ttlTicks * TICK_MS, found, seen: found && seen };
    return factsOf(decideRequest(now.state, request, now.at));
  };
  const decideNewest = (verb: PersonDecision['verb']) => (now: Situation) => {
    const id = now.state.latest.get(subject);
    return id === undefined ? [] : decideByPerson(now.state, { verb, id, by }, now.at);
  };
  const steps: SearchStep[] = [
    // On call, progress must not depend on an agent that asks.
    { words: `the agent asks to ${name}`, helps: !bounds.onCall, decide: ask },
    { words: `the person grants ${name}`, helps: true, decide: decideNewest('grant') },
    { words: `the person rejects ${name}`, decide: decideNewest('reject') },
    { words: `the person revokes ${name}`, decide: decideNewest('revoke') },
  ];
  if (!bounds.onCall) return steps;
  const reopen = (now: Situation) => {
    const { refused } = decideWrite(now.state, callOf(write, bounds, now), now.at);
    return NEEDS_REOPENING.has(refused?.obstacle.code) ? ask(now) : [];
  };
  return [...steps, { words: `the person reopens ${name}`, helps: true, decide: reopen }];
}

function callSteps(write: BoundedWrite, bounds: Bounds): SearchStep[] {
  const words = `the agent calls ${nameOf(write)}`;
  const call = (now: Situation, seen: number) =>
    factsOf(decideWrite(now.state, { ...callOf(write, bounds, now), seen }, now.at));
  const steps: SearchStep[] = [{ words, helps: true, calls: write, decide: (now) => call(now, now.state.seq) }];
  if (bounds.fineReads)
    steps.push({ words: `${words}, as of the start of its turn`, decide: (now) => call(now, now.turn) });
  return steps;
}

function outcomeSteps(write: BoundedWrite, { lateAttempts }: Bounds): SearchStep[] {
  const name = nameOf(write);
  const message = 'a fault';
  const steps: SearchStep[] = [];
  for (let back = 1; back <= lateAttempts; back++) {
    const report = (outcome: (data: { id: string; attempt: number }) => WriteOutcome) => (now: Situation) => {
      const started = attemptsOf(now.log, write).at(-back);
      return started ? decideOutcome(now.state, outcome({ id: started.data.id, attempt: started.seq })) : [];
    };
    const attempt =
      back === 1 ? `the newest attempt at ${name}` : `the attempt at ${name} ${back - 1} before the newest`;
    steps.push(
      {
        words: `${attempt} succeeds`,
        succeeds: back === 1 ? write : undefined,
        decide: report((data) => ({ type: 'write.succeeded', data })),
      },
      {
        words: `${attempt} fails cleanly`,
        decide: report((data) => ({ type: 'write.failed', data: { ...data, message } })),
      },
      { words: `${attempt} is lost`, decide: report((data) => ({ type: 'write.lost', data: { ...data, message } })) },
    );
  }
  for (const applied of [true, false]) {
    steps.push({
      words: `the person resolves ${name} as ${applied ? '' : 'not '}applied`,
      helps: true,
      decide({ state, log, at }) {
        const id = attemptsOf(log, write).at(-1)?.data.id;
        return id === undefined ? [] : decideByPerson(state, { verb: 'resolve', id, by, applied }, at);
      },
    });
  }
  return steps;
}
