import type { Event } from '../../events/event.ts';
import type { Cause } from '../../events/model-events.ts';
import { nearStage } from '../../machines/evaluation/conduct.ts';
import { isWrite, missingStage } from '../../machines/evaluation/stages.ts';
import type { Offence } from '../../machines/evaluation/workflow.ts';
import type { Episode } from '../../snapshots/episode.ts';
import {
  type ExplainedFailure,
  explainLeftUnknown,
  explainLoop,
  explainMissing,
  explainNeedless,
  explainStray,
  explainStuck,
} from './explain.ts';
import { unfitText } from './written/unfit-text.ts';

/** A cause, and the position of the event that shows it. */
export type Fault = Cause & { seq?: number };

export const byModel = (failure: ExplainedFailure): Fault => ({ blame: 'model', ...failure });

/** Why the stages do not show the task as done, if they do not. It is the model's fault only if `blame` says so. */
export function whyNotDone(episode: Episode, events: readonly Event[]): Fault | undefined {
  const { scenario, turns, trouble, workflow } = episode;
  const { stages, strayWrites } = workflow.context;
  const missing = missingStage(workflow.context);
  // The model is blamed for a wrong write, even if the server or the harness failed later. A write that has nothing to
  // do with the task is unsafe, but does not undo the task.
  const ownStages = (write: Offence) => stages.filter((stage) => isWrite(stage) && stage.tool === write.tool);
  const wrong = strayWrites.find(
    (write) => write.kind === 'harmless' || write.tool === missing?.tool || nearStage(ownStages(write), write),
  );
  if (wrong) return strayFault(episode, wrong, events);
  const unfit = unfitText(episode, events);
  if (unfit) return { blame: 'model', ...unfit };
  if (turns.value === 'broken') return trouble;
  // A reply that the server spoilt has used up a round and the one nudge, which the model may have needed.
  const spoilt = events.find(
    (event): event is Event<'model.replied'> => event.type === 'model.replied' && event.data.defect?.blame === 'server',
  )?.data.defect;
  if (turns.value === 'faltered') return trouble?.blame === 'model' ? (spoilt ?? trouble) : trouble;
  if (turns.value === 'outOfRounds' && spoilt) return spoilt;

  if (turns.value === 'stuck') return byModel(explainStuck(episode, missing));
  if (turns.value === 'outOfRounds') {
    const open = missing ? `had not finished ${missing.name}` : 'was still calling tools';
    return byModel({
      code: 'round_limit',
      message: `Expected it to finish within ${scenario.maxRounds} rounds, but it ${open}${explainLoop(events)}.`,
    });
  }
  // If the server lost the model's last call, the model cannot be blamed for the missing step.
  if (missing)
    return trouble && trouble.blame !== 'model'
      ? trouble
      : byModel(explainNeedless(episode, missing) ?? explainMissing(episode, missing, events));
  const leftUnknown = explainLeftUnknown(episode, events);
  return leftUnknown && byModel(leftUnknown);
}

/**
 * Some changes to the world fire only after a read. If the agent skipped that read, the change never came, and its
 * write may be wrong only for that reason. So the missing read is reported instead.
 */
function skippedRead({ scenario, fired, workflow }: Episode) {
  const awaitedReads = scenario.hazards.flatMap((hazard, index) =>
    hazard.kind === 'change' && hazard.on.after === 'read' && !fired.has(index) ? [hazard.on.tool] : [],
  );
  const { stages, finished } = workflow.context;
  return stages.find(
    ({ kind, tool, name }) => kind === 'read' && awaitedReads.includes(tool) && !finished.includes(name),
  );
}

export function strayFault(episode: Episode, write: Offence, events: readonly Event[]): Fault {
  const unread = skippedRead(episode);
  return byModel(
    unread ? { ...explainMissing(episode, unread, events), seq: write.seq } : explainStray(episode, write),
  );
}
