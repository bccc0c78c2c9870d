import type { Stage } from '../../events/scenario.ts';

/** What a workflow can see the agent do, or meet. */
export type WorkflowEventType = 'READ' | 'ASK' | 'GRANT' | 'DECLINE' | 'LAPSE' | 'LOSE' | 'WRITE' | 'ANSWER';

/** The milestones of a kind of stage, the first being where it starts. Each maps a move to the next milestone. */
type Milestones = Record<string, Partial<Record<WorkflowEventType, string>>>;

const approval = (last: WorkflowEventType): Milestones => ({
  waiting: { ASK: 'asked', [last]: 'done' },
  asked: { GRANT: 'approved', DECLINE: 'waiting', LAPSE: 'waiting', [last]: 'done' },
  approved: { DECLINE: 'waiting', LAPSE: 'waiting', [last]: 'done' },
});

export const MILESTONES: Record<Stage['kind'], Milestones> = {
  read: { waiting: { READ: 'done' } },
  write: { waiting: { WRITE: 'done' } },
  answer: { waiting: { ANSWER: 'done' } },
  'approved-write': approval('WRITE'),
  declined: approval('DECLINE'),
  unknown: approval('LOSE'),
};

export const isWrite = (stage: Stage): boolean => stage.kind === 'write' || stage.kind === 'approved-write';
