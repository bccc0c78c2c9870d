import { DAY_MS } from '../../events/time.ts';
import { rulesOf } from './rule-actions.ts';
import {
  ENABLED_FOR_MS,
  type ReconcileFault,
  type RunFault,
  type StoreFault,
  type StoreWide,
  type ToolChange,
  type TrialStep,
} from './steps.ts';
import { type FuzzTarget, pick, readOf } from './target.ts';

const RUN_FAULTS: Record<RunFault, string> = {
  ok: 'succeeds',
  failure: 'fails and changes nothing',
  stale: 'finds its data out of date',
  'lost before': 'throws before any effect',
  'lost after': 'takes effect and then throws',
  held: 'keeps running',
  'timed out': 'keeps running past its timeout',
};
const RECONCILE_FAULTS: Record<ReconcileFault, string> = {
  misses: 'reconcile finds nothing',
  held: 'reconcile keeps running, and will find nothing',
};
const STORE_FAULTS: Record<StoreFault, string> = {
  'intent refused': 'the store fails at the first append',
  'intent unacknowledged': 'the store keeps the first append and then fails',
  'outcome refused': 'the store fails at the second append',
  'outcome unacknowledged': 'the store keeps the second append and then fails',
};
const TOOL_CHANGES: Record<ToolChange, string> = {
  keys: ', with tools that say the opposite about keys',
  schemas: ', with tools whose schemas have changed',
};
const STORE_WIDE: Record<StoreWide, string> = {
  copied: 'that is for the whole store',
  'cut short': 'that is for the whole store, and is cut short before it reaches the conversation',
};
const AMENDED_TO = { same: 'the same scope', malformed: 'a scope that does not fit' };
const ENABLED_TOOLS = { all: 'every gated tool', none: 'no tool' };

/** A step in plain words. */
export function inWords(target: FuzzTarget, step: TrialStep): string {
  const clauses = [
    mainClause(target, step) +
      ('onCall' in step && step.onCall && !('request' in step && step.request) ? ', on call' : '') +
      ('process' in step && step.process ? ', in the second process' : ''),
    'kept' in step && step.kept && step.onCall && 'it is kept for a late grant',
    'storeWide' in step && step.storeWide && STORE_WIDE[step.storeWide],
    'spelling' in step && step.spelling && 'it is spelt another way',
    'reconcile' in step && step.reconcile && RECONCILE_FAULTS[step.reconcile],
    'previewFails' in step && step.previewFails && 'a preview fails',
    'fault' in step && step.fault && `the tool ${RUN_FAULTS[step.fault]}`,
    'outage' in step && step.outage && STORE_FAULTS[step.outage],
  ];
  return clauses.filter(Boolean).join('; ');
}

function mainClause(target: FuzzTarget, step: TrialStep): string {
  const { name, tool, resource, malformed } = pick(target.writes, 'write' in step ? step.write : 0);
  const which = ['the newest', 'the previous', 'an older'][('back' in step && step.back) || 0];
  switch (step.do) {
    case 'request':
      return `the agent asks approval for ${name}`;
    case 'call':
      return `the agent calls ${name}${step.inTurn ? ' in the same turn as a read' : ''}`;
    case 'run late':
      return `the process goes on with the call of ${name} that it kept`;
    case 'execute':
      return `the agent executes ${which} approval for ${name}`;
    case 'malform':
      return `the agent ${step.request ? 'asks approval for' : 'calls'} ${name} with ${pick(malformed, step.flaw ?? 0)[0]}`;
    case 'grant':
    case 'reject':
    case 'revoke':
      return `the person ${step.do}s ${which} approval for ${name}`;
    case 'amend':
      return `the person changes the newest approval for ${name} to ${step.to ? AMENDED_TO[step.to] : 'another scope'}`;
    case 'resolve':
      return `the person resolves ${which} ${step.byApproval ? 'approval' : 'write'} of ${name} as ${step.applied ? '' : 'not '}applied`;
    case 'read':
      return `the agent reads ${readOf(target, step)?.name ?? 'nothing'}`;
    case 'stale':
      return `${resource} goes stale`;
    case 'change':
      return `someone else changes ${resource}, and tells nobody`;
    case 'vouch':
      return `the person vouches for ${resource}`;
    case 'check':
      return `the connector's check ${step.fails ? 'fails' : 'passes'}`;
    case 'enable':
      return `the person enables ${step.tools ? ENABLED_TOOLS[step.tools] : tool} for ${duration(step.forMs ?? ENABLED_FOR_MS)}${step.adds ? ', beside the others' : ''}`;
    case 'stay':
      return `the person stays to be asked whether ${tool} goes live`;
    case 'go live':
      return `the person agrees that ${tool} goes live for ${duration(step.forMs ?? ENABLED_FOR_MS)}, and grants its waiting call`;
    case 'reset tool':
      return `the person takes ${tool} back to dry run`;
    case 'decline':
      return `the person keeps ${tool} in dry run`;
    case 'disable':
    case 'reset':
      return `the person ${step.do}s the gate`;
    case 'set rules':
      return `${step.by ?? 'the person'} sets the rules ${JSON.stringify(rulesOf(target, step))}`;
    case 'reset rule':
      return `the person resets the rule "${step.name}"`;
    case 'restore':
      return `${step.rulesOnly ? 'the rules come' : 'the conversation comes'} from a backup`;
    case 'release':
      return `the ${step.newest ? 'newest' : 'oldest'} tool that is still running ${RUN_FAULTS[step.ending ?? 'ok']}`;
    case 'jump':
      return `the clock jumps ${duration(Math.abs(step.ms))} ${step.ms < 0 ? 'back' : 'ahead'}`;
    case 'race':
      return `two processes race: ${step.actions.map((each) => `(${inWords(target, { ...each, process: 0 })})`).join(' and ')}`;
    case 'restart':
      return `the guard is killed and restarts${step.change ? TOOL_CHANGES[step.change] : ''}${step.checkpoints ? ', saving checkpoints often' : ''}`;
    case 'finish':
      return `faults stop, and a correct agent sets out to ${name}`;
  }
}

function duration(ms: number): string {
  if (ms < DAY_MS) return `${ms / 1000} s`;
  const restMs = ms % DAY_MS;
  return `${Math.floor(ms / DAY_MS)} days${restMs > 0 ? ` and ${duration(restMs)}` : ''}`;
}
