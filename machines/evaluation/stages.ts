import type { Stage } from '../../events/scenario.ts';

/** What a workflow is told about: the agent's own actions, and what happens to its requests and writes. */
export type WorkflowEventType = 'READ' | 'ASK' | 'GRANT' | 'DECLINE' | 'LAPSE' | 'LOSE' | 'WRITE' | 'ANSWER';

/** The states of one kind of stage, which starts in the first of them. Each state maps an event to the next state. */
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
