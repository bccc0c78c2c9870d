import type { AnyStateMachine } from 'xstate';
import type { Scenario } from '../../events/scenario.ts';
import { closureMachine } from '../../machines/evaluation/closure.ts';
import { episodeMachine } from '../../machines/evaluation/episode.ts';
import { ladderMachine } from '../../machines/evaluation/ladder.ts';
import { beginWorkflow } from '../../machines/evaluation/workflow.ts';
import { MACHINES } from '../../machines/guard/rules.ts';
import { canonical } from '../assistant/canonical.ts';

export const workflowOf = ({ stages }: Pick<Scenario, 'stages'>): AnyStateMachine => beginWorkflow(stages).machine;

/** Every machine that can be drawn by name. */
export const CHARTS = new Map<string, AnyStateMachine>([
  ...Object.entries(MACHINES),
  ['episode', episodeMachine],
  ['closure', closureMachine],
  ['ladder', ladderMachine],
  ...canonical.map((scenario) => [scenario.id, workflowOf(scenario)] as const),
]);
