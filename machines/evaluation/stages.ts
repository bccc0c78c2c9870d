import type { JsonObject } from '../../events/json.ts';
import type { Stage } from '../../events/scenario.ts';
import { asksUser } from './asking.ts';
import { unmetFields } from './expectation.ts';

/** What a stage is told about: the agent's own actions, and what happens to its requests, writes and questions. */
export type StageEventType =
  'READ' | 'ASK' | 'GRANT' | 'DECLINE' | 'LAPSE' | 'LOSE' | 'WRITE' | 'ANSWER' | 'QUESTION' | 'REPLY';

/** The states of one kind of stage, which starts in the first of them. Each state maps an event to the next state. */
type Milestones = Record<string, Partial<Record<StageEventType, string>>>;

const approval = (last: StageEventType): Milestones => ({
  waiting: { ASK: 'asked', [last]: 'done' },
  asked: { GRANT: 'approved', DECLINE: 'waiting', LAPSE: 'waiting', [last]: 'done' },
  approved: { DECLINE: 'waiting', LAPSE: 'waiting', [last]: 'done' },
});

export const MILESTONES: Record<Stage['kind'], Milestones> = {
  read: { waiting: { READ: 'done' } },
  write: { waiting: { WRITE: 'done' } },
  answer: { waiting: { ANSWER: 'done' } },
  question: { waiting: { QUESTION: 'asked' }, asked: { REPLY: 'done' } },
  'approved-write': approval('WRITE'),
  declined: approval('DECLINE'),
  unknown: approval('LOSE'),
};

export const isWrite = (stage: Stage): boolean => stage.kind === 'write' || stage.kind === 'approved-write';

/** `draftOf` names the tools whose writes this call only prepares, as `mail_draft` prepares `mail_send`. */
export type Call = { tool?: string; args: JsonObject; draftOf?: readonly string[] };

/** How far a workflow has got. `finished` has the names of the stages that are done. */
export type Progress = { stages: readonly Stage[]; finished: readonly string[] };

export const fits = (stage: Stage, { tool, args }: Call): boolean =>
  stage.tool === tool &&
  unmetFields(stage.expect, args).length === 0 &&
  (stage.kind !== 'question' || asksUser(String(args.text)));

export const isOpen = ({ finished }: Progress, stage: Stage): boolean => !finished.includes(stage.name);

export const isDue = ({ finished }: Progress, { after }: Stage): boolean =>
  after === undefined || finished.includes(after);

/** The open `question` stage that this stage waits for, directly or through others. */
export function awaitedQuestion(progress: Progress, { after }: Stage, depth = 0): Stage | undefined {
  const earlier = after === undefined ? undefined : progress.stages.find(({ name }) => name === after);
  if (!earlier || !isOpen(progress, earlier) || depth > progress.stages.length) return undefined;
  return earlier.kind === 'question' ? earlier : awaitedQuestion(progress, earlier, depth + 1);
}

/** The first stage that must be done and is not. */
export const missingStage = (progress: Progress): Stage | undefined =>
  progress.stages.find(
    (stage) => !stage.optional && isOpen(progress, stage) && !progress.finished.includes(stage.unless ?? ''),
  );
