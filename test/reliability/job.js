import { setTimeout as sleep } from 'node:timers/promises';
import { toolOf } from './service.js';

const by = 'dana';
const NEEDS_APPROVAL = /^(approval_(required|pending|expired|revoked)|scope_mismatch)$/;

export async function approve({ agent, approver }, job) {
  const { approval } = await agent.requestApproval(toolOf(job), { job });
  if (approval.state === 'pending') await approver.grant(approval.id, { by });
}

/** Finishes a job from any state, as a correct agent and person would. Only the guard tells the agent what is done. */
export async function finish(guard, job, requests) {
  let result;
  for (let tries = 0; tries < 2000; tries++) {
    result = await guard.agent.call(toolOf(job), { job });
    if (result.ok || result.code === 'already_done') return result.code ?? 'ok';
    if (NEEDS_APPROVAL.test(result.code)) await approve(guard, job);
    else if (result.code === 'in_progress') await sleep(5);
    else if (result.code === 'outcome_unknown') await resolve(guard, job, requests);
    else break;
  }
  throw new Error(`Job ${job} cannot be finished: ${result.message}`);
}

/** The person looks at the service, and says what is there. */
async function resolve({ approver }, job, requests) {
  const { id } = (await approver.unknown()).find(({ scope }) => scope.job === job);
  await approver.resolve(id, { by, applied: requests.all().some((request) => request.job === job) });
}
