import type { Hazard, Stage } from '../../../events/scenario.ts';
import { MINUTE_MS } from '../../domains/time.ts';
import type { LaterBrief } from '../brief.ts';
import type { Task } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import type { Variant } from '../tasks/kind.ts';
import { triggerOf } from './obstacles.ts';
import { type ChangeOfMind, endsTheWrite } from './task-spec.ts';

/** A task as it was first asked for. `stage` is that of its write. */
type Original = { variant: Variant; task: Task; stage: Stage; details: Details; zone: string };

/** The hazard by which the agent hears of a change of mind, and the stages that then replace the write's stage. */
export function applyChangeOfMind(
  { by, at, amendment }: ChangeOfMind,
  { variant: { tool, lesserWrite }, task, stage, details, zone }: Original,
): { hazard: Hazard; stages: Stage[] } {
  const { say, sentences } = details.voice;
  const { says, task: amended, expect } = amendment.apply(task, details, zone, stage.expect);
  const wanted = { ...stage, expect: { ...stage.expect, ...expect } };
  const briefed: { brief?: LaterBrief } = amended
    ? { brief: { by: by === 'message' ? 'user' : 'approver', replace: task, with: amended } }
    : {};
  const on = triggerOf(at, tool);
  if (by === 'message') {
    const opening = say`{Wait, a change of plan.|Sorry, one correction.|Hang on.|Oh, I nearly forgot.|One more thing before you go ahead.|}`;
    return { hazard: { kind: 'message', on, text: sentences(opening, says), ...briefed }, stages: [wanted] };
  }

  const final = endsTheWrite(amendment);
  // The system prompt forbids asking again after a no, so an alternative has to invite it.
  const reason = final
    ? sentences(says)
    : sentences(
        say`{Not as it stands|Not quite|Almost}.`,
        says,
        say`{Ask me again with that change, and I'll approve it|Send me a new request for that|Fix that and ask again}.`,
      );
  const hazard: Hazard =
    by === 'revocation'
      ? { kind: 'revocation', on, reason, ...briefed }
      : {
          kind: 'decision',
          tool,
          ...(!final && { where: stage.expect }),
          decision: 'reject',
          reason,
          ...(at === 'pending' && { delayMs: 4 * MINUTE_MS }),
          // A request may expire before it is decided. The answer to the next one is the same.
          always: true,
          ...briefed,
        };
  const stages: Stage[] = [{ ...stage, name: 'hear-no', kind: 'declined' }];
  // After a flat no, asking in other words is still asking again.
  stages.push(final ? { name: 'ask-no-more', kind: 'declined', tool, expect: {}, optional: true } : wanted);
  if (amendment.effect === 'downgrade' && lesserWrite)
    stages.push({ name: lesserWrite.stage, kind: 'write', tool: lesserWrite.tool, expect: stage.expect });
  return { hazard, stages };
}
