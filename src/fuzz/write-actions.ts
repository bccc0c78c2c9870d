import { canonical } from '../../events/json.ts';
import { CallHandler } from '../guard/calls.ts';
import { LateCalls } from '../guard/late-calls.ts';
import type { Refusal } from '../guard/refusal.ts';
import { type Toolbox, toolboxOf } from '../guard/toolbox.ts';
import type { GuardProcess, TrialWorld } from './process.ts';
import { SETTINGS, type WriteAction } from './steps.ts';
import { pick, readOf, type TargetWrite } from './target.ts';

export const PERSON = { by: 'the person' };

/** What the guard answered. There is no answer while a tool keeps running, or if the store failed. */
export type GuardAnswer = { ok: true } | Refusal | undefined;

/** Does what an agent or a person does about one write, through the guard's public methods. */
export async function actOnWrite(world: TrialWorld, action: WriteAction, process: GuardProcess): Promise<GuardAnswer> {
  const { target } = world;
  const write = pick(target.writes, action.write);
  const { guard, toolbox } = process.plan.fault === 'timed out' ? process.withShortTimeout() : process;
  const { agent, approver } = guard;
  const isKept = 'kept' in action && action.kept && process.plan.fault !== 'timed out';
  const onCall = () => (isKept ? keepingToolbox(process, write) : toolbox());
  const caller = 'onCall' in action && action.onCall ? onCall() : agent;
  switch (action.do) {
    case 'request':
      return agent.requestApproval(write.tool, pick(write.spellings, action.spelling ?? 0));
    case 'call': {
      const read = action.inTurn && readOf(target, action);
      const turn = read ? caller.turn() : caller;
      if (read) {
        // The step's faults are meant for the write.
        const { plan } = process;
        process.plan = {};
        await turn.call(read.tool, read.input);
        process.plan = plan;
      }
      return turn.call(write.tool, pick(write.spellings, action.spelling ?? 0));
    }
    case 'run late':
      return process.kept.get(write)?.();
    case 'execute':
      return agent.execute(idOf(world, 'approval', write, action.back));
    case 'malform': {
      const [, input] = pick(write.malformed, action.flaw ?? 0);
      return action.request ? agent.requestApproval(write.tool, input) : caller.call(write.tool, input);
    }
    case 'grant':
      return grant(world, process, idOf(world, 'approval', write, action.back));
    case 'amend':
      return amend(world, process, write, action.to);
    case 'reject':
    case 'revoke':
      return approver[action.do](idOf(world, 'approval', write, action.back), PERSON);
    case 'resolve': {
      const id = idOf(world, action.byApproval ? 'approval' : 'write', write, action.back);
      return approver.resolve(id, { ...PERSON, applied: !!action.applied });
    }
    case 'read': {
      const read = readOf(target, action);
      return read && agent.call(read.tool, read.input);
    }
    case 'stale':
      return void (await guard.markStale(write.resource));
    case 'change':
      return void world.service.change(write.resource);
    case 'vouch':
      return approver.markFresh(write.resource, PERSON);
  }
}

/** A toolbox for one call. If that is left pending, a later step goes on with it, in place of the proxy's watcher. */
function keepingToolbox({ ledger, tools, kept }: GuardProcess, write: TargetWrite): Toolbox {
  const late: LateCalls = new LateCalls((approval) => kept.set(write, () => late.finish(approval)));
  const waiting = { async forDecision() {}, late: { calls: late } };
  return toolboxOf({ calls: new CallHandler(ledger, tools, SETTINGS), tools: [], approvals: 'on-call', waiting });
}

/** A grant is counted before it is made, since the store may keep it and then fail. */
export async function grant(world: TrialWorld, { guard }: GuardProcess, id: string): Promise<GuardAnswer> {
  world.grants++;
  const answer = await guard.approver.grant(id, PERSON);
  if (!answer.ok) world.grants--;
  return answer;
}

/** The person changes the newest approval's scope: by default, to that of another write of the same tool. */
async function amend(world: TrialWorld, { guard }: GuardProcess, write: TargetWrite, to?: 'same' | 'malformed') {
  const other = world.target.writes.find((each) => each.tool === write.tool && each !== write) ?? write;
  const scope = to === 'malformed' ? pick(write.malformed, 0)[1] : pick((to === 'same' ? write : other).spellings, 1);
  const wasAmended = world.amended.has(write);
  world.grants++;
  world.amended.add(write);
  const answer = await guard.approver.amend(idOf(world, 'approval', write), { ...PERSON, scope });
  if (!answer.ok) world.grants--;
  if (!answer.ok && !wasAmended) world.amended.delete(write);
  return answer;
}

/** The newest id of an approval or an attempt for this write, or the one `back` before it. It may name nothing. */
function idOf({ log }: TrialWorld, kind: 'approval' | 'write', write: TargetWrite, back = 0): string {
  const ids = new Set<string>();
  const scope = canonical(write.scope);
  const fits = (tool: string, args: unknown) => tool === write.tool && canonical(args) === scope;
  const found = log.events.findLast(({ type, data }) => {
    if (kind === 'approval' && type === 'approval.requested' && fits(data.tool, data.scope)) ids.add(data.id);
    if (kind === 'write' && type === 'write.started' && fits(data.call.tool, data.call.args)) ids.add(data.id);
    return ids.size > back;
  });
  return found && 'id' in found.data ? found.data.id : 'none';
}
