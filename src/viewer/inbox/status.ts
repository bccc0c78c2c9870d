import { hasOpenApproval, type Life, type LifeStep, lastStepOf } from '../../../snapshots/life.ts';
import type { Lists } from './lists.ts';
import { stepText } from './step-text.ts';

/** `waits` is for a person, `busy` for the assistant or the service, and the others have ended. */
type Tone = 'waits' | 'doubt' | 'busy' | 'good' | 'bad' | 'plain';

/** `from` names the kinds of step that lead to a stage. The newest of them gives the stage its time and its cause. */
type Wording = { label: string; tone: Tone; from: LifeStep['kind'][]; adds?: string };

const NOT_SENT = 'Nothing was sent.';
const ASKED: Wording['from'] = ['asked', 'askedAsEdited', 'askedForReal', 'returned'];

const STAGES = {
  pending: { label: 'Waiting', tone: 'waits', from: ASKED },
  amended: {
    label: 'Edited',
    tone: 'busy',
    from: ['amended'],
    adds: "Nothing is sent yet. The edit is checked, and then run, when the assistant's call reaches it.",
  },
  granted: {
    label: 'Granted',
    tone: 'busy',
    from: ['granted'],
    adds: "Nothing is sent yet. It runs if the assistant's call still waits, or is made again in time.",
  },
  blocked: { label: 'Granted, but blocked', tone: 'bad', from: ['granted', 'amended'], adds: NOT_SENT },
  running: { label: 'Running', tone: 'busy', from: ['running', 'retried'] },
  written: { label: 'Written', tone: 'good', from: ['written'] },
  failed: { label: 'Failed', tone: 'bad', from: ['failed'], adds: 'Nothing was changed.' },
  unknown: {
    label: 'Outcome unknown',
    tone: 'doubt',
    from: ['unknown', 'lapsed', 'failed'],
    adds: 'This write may have landed. Look at the service, then say what you found.',
  },
  notApplied: {
    label: 'Did not land',
    tone: 'bad',
    from: ['notApplied'],
    adds: 'Another attempt needs a new approval.',
  },
  continued: { label: 'Tried again', tone: 'plain', from: ['continued'] },
  rehearsed: { label: 'Dry run', tone: 'plain', from: ['rehearsed'], adds: NOT_SENT },
  checking: {
    label: 'Checking',
    tone: 'busy',
    from: ['rehearsed'],
    adds: `${NOT_SENT} Once the tool has passed its safety check, you are asked whether it goes live.`,
  },
  question: {
    label: 'Go live?',
    tone: 'waits',
    from: ['rehearsed'],
    adds: `${NOT_SENT} The tool has passed its safety check.`,
  },
  rejected: { label: 'Rejected', tone: 'plain', from: ['rejected'], adds: NOT_SENT },
  revoked: { label: 'Revoked', tone: 'plain', from: ['revoked'], adds: NOT_SENT },
  expired: { label: 'Expired', tone: 'plain', from: ['expired', 'withdrawn'], adds: NOT_SENT },
  restored: {
    label: 'Ended',
    tone: 'plain',
    from: ['restored'],
    adds: 'What became of the call after that backup was made is not recorded here.',
  },
  outdated: { label: 'Outdated', tone: 'bad', from: ['outdated'], adds: NOT_SENT },
  refused: { label: 'Refused', tone: 'bad', from: ['refused'], adds: NOT_SENT },
  read: { label: 'Read', tone: 'plain', from: ['read'] },
  readFailed: { label: 'Read failed', tone: 'bad', from: ['readFailed'] },
} satisfies Record<string, Wording>;

export type Stage = keyof typeof STAGES;

/** Where a life stands, in words. `at` is when it came to that, and `cause` is why, if something went wrong. */
export type Status = {
  stage: Stage;
  label: string;
  tone: Tone;
  text: string;
  at: number;
  waits: boolean;
  cause?: string;
};

/** Whether a person has to act. */
export const waitsForPerson = (stage: Stage): boolean => ['waits', 'doubt'].includes(STAGES[stage].tone);

export const labelOf = (stage: Stage): string => STAGES[stage].label;

export function stageOf({ approval, outcome, steps }: Life, { approvals, questions }: Lists): Stage {
  const question = questions.get(approval?.id ?? '');
  if (question) return question.state === 'open' ? 'question' : 'checking';
  if (outcome) return outcome;
  if (steps.some(({ kind }) => kind === 'restored')) return 'restored';
  // A used approval has an outcome, and a replaced one is not its life's newest.
  if (!approval || approval.state === 'used' || approval.state === 'replaced')
    throw new Error('A life has neither an outcome nor an approval that can stand without one.');
  const isGranted = approval.state === 'granted' || approval.state === 'amended';
  return isGranted && approvals.get(approval.id)?.gateShut ? 'blocked' : approval.state;
}

export function statusOf(life: Life, lists: Lists): Status {
  const stage = stageOf(life, lists);
  const { label, tone, from, adds }: Wording = STAGES[stage];
  const step = life.steps.findLast(({ kind }) => from.includes(kind)) ?? lastStepOf(life);
  const sentences = [
    stage === 'pending' ? pendingText(step) : stepText(step),
    life.approval?.dryRun && ['pending', 'amended', 'granted'].includes(stage)
      ? 'It is a dry run: the call is recorded, and not sent.'
      : adds,
    ...laterNews(life, stage, step),
    gateText(life, stage, lists),
  ];
  const text = sentences.filter(Boolean).join(' ');
  const cause = ['unknown', 'failed', 'refused'].includes(stage) ? stepText(step) : undefined;
  return { stage, label, tone, text, at: step.at, waits: waitsForPerson(stage), cause };
}

function pendingText(step: LifeStep): string {
  if (step.kind === 'returned') return `${stepText(step)} The call as it was asked waits for your decision.`;
  if (step.kind === 'askedAsEdited')
    return 'The edit touches something that you had not been shown, so it needs another grant.';
  return 'It waits for your decision.';
}

/** What else the reader must know at once: a revocation that came too late, or why a grant has not run. */
function laterNews(life: Life, stage: Stage, step: LifeStep): string[] {
  const last = lastStepOf(life);
  const tooLate = life.steps.findLast(
    ({ kind, code }) => kind === 'revokedWhileRunning' || (kind === 'decidedTooLate' && code === 'revoke'),
  );
  if (tooLate && life.write) return [stepText(tooLate)];
  if (stage === 'failed' && hasOpenApproval(life)) return ['The grant still holds, so the assistant can try again.'];
  return stage === 'granted' && last.kind === 'refused' && last !== step ? [stepText(last)] : [];
}

function gateText(
  { approval, conversation }: Life,
  stage: Stage,
  { approvals, connectors }: Lists,
): string | undefined {
  if (stage === 'running' || !approvals.get(approval?.id ?? '')?.gateShut) return undefined;
  const isOff = connectors.some((each) => each.conversation === conversation && each.state === 'disabled');
  const why = isOff
    ? `the writes of ${conversation} are switched off`
    : approval?.dryRun
      ? 'its tool has left dry run since it was asked for'
      : 'its tool is not live';
  return `The gate is shut: ${why}, so this call cannot run.`;
}
