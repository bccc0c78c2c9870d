import { isLastingRefusal } from '../audit/checks/list.ts';
import type { Refusal } from '../guard/refusal.ts';
import { needsApproval } from '../guard/tool.ts';
import { actOnGate } from './gate-actions.ts';
import type { GuardProcess, TrialWorld } from './process.ts';
import { SETTINGS, type TrialStep } from './steps.ts';
import { pick, type TargetWrite, toolOf } from './target.ts';
import { grant, PERSON } from './write-actions.ts';

type CallAnswer = { ok: true } | Refusal;

/**
 * The demand for progress. No tool is running and no fault is left. Time passes, the person and the agent do what the
 * manual says, and that must get the write through. If it does not, this says what happened.
 */
export async function finish(
  world: TrialWorld,
  process: GuardProcess,
  step: Extract<TrialStep, { do: 'finish' }>,
): Promise<string | undefined> {
  const { log, target } = world;
  const { agent, approver } = process.guard;
  const write = pick(target.writes, step.write);
  const tool = toolOf(target, write);
  process.plan = {};
  // The guard must see the clock before the wait as well as after it. Otherwise the wait could cancel out a jump back,
  // and a write whose process was killed would rightly seem to have only just begun.
  await approver.unknown();
  log.now += 2 * SETTINGS.writeTimeoutMs;

  for (const { id } of await approver.unknown()) await approver.resolve(id, { ...PERSON, applied: false });
  for (const { id, state, amends } of await approver.granted())
    if (state === 'amended' || amends) await approver.revoke(id, PERSON);
  for (const { id, amends } of await approver.pending()) if (amends) await approver.reject(id, PERSON);
  await (write.read ? agent.call(write.read.tool, write.read.input) : approver.markFresh(write.resource, PERSON));
  for (const read of tool.previews ? target.reads : []) await agent.call(read.tool, read.input);
  process.plan = {};

  const attempt = () => (step.onCall ? callOnCall : askAndCall)(world, process, write);
  const approveAndCall = () => attempt().then((first) => (mustAskAgain(world, first) ? attempt() : first));
  let answer = await approveAndCall();
  if (tool.gated && refusedWith(answer, 'connector_disabled')) {
    await actOnGate(world, { do: 'reset' }, process);
    answer = await approveAndCall();
  }
  if (tool.gated && (refusedWith(answer, 'dry_run') || 'waitsToGoLive' in answer)) {
    await actOnGate(world, { do: 'check' }, process);
    await actOnGate(world, { do: 'enable', write: step.write }, process);
    answer = await approveAndCall();
  }

  if (answer.ok ? process.plan.ran : isLastingRefusal(answer.code)) return;
  const outcome = answer.ok ? 'was told of success, though the tool never ran' : `was refused with ${answer.code}`;
  return `after the faults, a correct agent that called ${write.tool} ${outcome}`;
}

const refusedWith = (answer: CallAnswer, code: Refusal['code']) => !answer.ok && answer.code === code;

/** The approval was outdated, or it was a rule's grant and has just been withdrawn. */
function mustAskAgain({ log }: TrialWorld, answer: CallAnswer): boolean {
  const last = log.events.at(-1);
  return refusedWith(answer, 'approval_outdated') || (last?.type === 'approval.expired' && !!last.data.withdrawn);
}

/** A write that needs no approval is first just called. A user's rule may then ask for approval all the same. */
async function askAndCall(world: TrialWorld, process: GuardProcess, write: TargetWrite): Promise<CallAnswer> {
  const { agent } = process.guard;
  if (!needsApproval(toolOf(world.target, write))) {
    const since = world.log.events.length;
    const answer = await agent.call(write.tool, write.spellings[0]);
    const events = world.log.events.slice(since);
    const ruleAsks = events.some(({ type, data }) => type === 'write.refused' && data.call.needsApproval);
    // While that rule stands, a call that the person edited must be asked for anew too.
    if (!ruleAsks && !answer.amended) return answer;
  }
  const asked = await agent.requestApproval(write.tool, write.spellings[0]);
  if (!asked.ok) return asked;
  if (asked.approval.state === 'pending') await grant(world, process, asked.approval.id);
  return agent.call(write.tool, write.spellings[0]);
}

/** The agent only calls. The person clears what is pending, and reopens a write that they refused or want again. */
async function callOnCall(world: TrialWorld, process: GuardProcess, write: TargetWrite): Promise<CallAnswer> {
  const { agent, approver } = process.guard;
  const call = () => process.toolbox().call(write.tool, write.spellings[0]);
  let answer = await call();
  if (refusedWith(answer, 'too_many_pending')) {
    for (const { id } of await approver.pending()) await approver.reject(id, PERSON);
    answer = await call();
  }
  if (!answer.ok && (answer.code === 'already_done' || answer.amended || personSaidNo(world, answer.approval?.id))) {
    const asked = await agent.requestApproval(write.tool, write.spellings[0]);
    if (!asked.ok) return asked;
    answer = await call();
  }
  if (answer.ok || answer.approval?.state !== 'pending') return answer;
  await grant(world, process, answer.approval.id);
  return call();
}

/** The log is asked, and not the refusal's code, so that a guard cannot make up a rejection. */
const personSaidNo = ({ log }: TrialWorld, id?: string): boolean =>
  log.events.some(
    ({ type, data }) =>
      (type === 'approval.rejected' || (type === 'approval.revoked' && data.objection)) && data.id === id,
  );
