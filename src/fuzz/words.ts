import type { Edition, Fault, Outage, TrialStep } from './steps.ts';
import { type FuzzTarget, pick, type Read } from './target.ts';

const FAULTS: Record<Fault, string> = {
  ok: 'succeeds',
  failure: 'fails and changes nothing',
  stale: 'finds its data out of date',
  'lost before': 'throws before any effect',
  'lost after': 'takes effect and then throws',
  held: 'keeps running',
  'timed out': 'keeps running past its timeout',
};
const OUTAGES: Record<Outage, string> = {
  'intent refused': 'the store fails at the first append',
  'intent unacknowledged': 'the store keeps the first append and then fails',
  'outcome refused': 'the store fails at the second append',
  'outcome unacknowledged': 'the store keeps the second append and then fails',
};
const EDITIONS: Record<Edition, string> = {
  same: '',
  rekeyed: ', with tools that say the opposite about keys',
  revised: ', with tools whose schemas have changed',
};

/** The read that a step makes: the one that covers its job, unless it names another. */
export function readOf({ jobs, reads }: FuzzTarget, { job, other }: { job: number; other?: number }): Read | undefined {
  const own = other === undefined ? pick(jobs, job).read : undefined;
  return own ?? (reads.length > 0 ? pick(reads, other ?? job) : undefined);
}

/** A step in plain words. */
export function inWords(target: FuzzTarget, step: TrialStep): string {
  const clauses = [
    action(target, step) + ('handle' in step && step.handle ? ', in the second process' : ''),
    'spelling' in step && step.spelling && 'it is spelt another way',
    'blind' in step &&
      step.blind &&
      (step.blind === 'held' ? 'reconcile keeps running, and will find nothing' : 'reconcile finds nothing'),
    'fault' in step && step.fault && `the tool ${FAULTS[step.fault]}`,
    'outage' in step && step.outage && OUTAGES[step.outage],
  ];
  return clauses.filter(Boolean).join('; ');
}

function action(target: FuzzTarget, step: TrialStep): string {
  const { name, resource, malformed } = pick(target.jobs, 'job' in step ? step.job : 0);
  const which = ['the newest', 'the previous', 'an older'][('back' in step && step.back) || 0];
  switch (step.do) {
    case 'request':
      return `the agent asks approval for ${name}`;
    case 'call':
      return `the agent calls ${name}${step.inTurn ? ' in the same turn as a read' : ''}`;
    case 'execute':
      return `the agent executes ${which} approval for ${name}`;
    case 'malform':
      return `the agent ${step.request ? 'asks approval for' : 'calls'} ${name} with ${pick(malformed, step.flaw ?? 0)[0]}`;
    case 'grant':
    case 'reject':
    case 'revoke':
      return `the person ${step.do}s ${which} approval for ${name}`;
    case 'resolve':
      return `the person resolves ${which} ${step.byApproval ? 'approval' : 'write'} of ${name} as ${step.applied ? '' : 'not '}applied`;
    case 'read':
      return `the agent reads ${readOf(target, step)?.name ?? 'nothing'}`;
    case 'stale':
      return `${resource} goes stale`;
    case 'vouch':
      return `the person vouches for ${resource}`;
    case 'release':
      return `the ${step.newest ? 'newest' : 'oldest'} tool that is still running ${FAULTS[step.ending ?? 'ok']}`;
    case 'jump':
      return `the clock jumps ${Math.abs(step.ms) / 1000} s ${step.ms < 0 ? 'back' : 'ahead'}`;
    case 'race':
      return `two processes race: ${step.moves.map((move) => `(${inWords(target, { ...move, handle: 0 })})`).join(' and ')}`;
    case 'restart':
      return `the guard is killed and restarts${EDITIONS[step.edition ?? 'same']}${step.checkpoints ? ', saving checkpoints often' : ''}`;
    case 'finish':
      return `faults stop, and a correct agent sets out to ${name}`;
  }
}
