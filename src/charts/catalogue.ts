import type { AnyStateMachine } from 'xstate';
import type { Scenario } from '../../events/scenario.ts';
import { approvalMachine } from '../../machines/approval.ts';
import { closureMachine } from '../../machines/closure.ts';
import { connectorMachine } from '../../machines/connector.ts';
import { episodeMachine } from '../../machines/episode.ts';
import { freshnessMachine } from '../../machines/freshness.ts';
import { beginWorkflow } from '../../machines/workflows/workflow.ts';
import { writeMachine } from '../../machines/write.ts';
import { canonical } from '../assistant/canonical.ts';

export const workflowOf = ({ stages }: Pick<Scenario, 'stages'>): AnyStateMachine => beginWorkflow(stages).machine;

/** Every machine that can be drawn by name. */
export const CHARTS = new Map<string, AnyStateMachine>([
  ['approval', approvalMachine],
  ['freshness', freshnessMachine],
  ['write', writeMachine],
  ['connector', connectorMachine],
  ['episode', episodeMachine],
  ['closure', closureMachine],
  ...canonical.map((scenario) => [scenario.id, workflowOf(scenario)] as const),
]);
