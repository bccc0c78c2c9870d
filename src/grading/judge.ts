import { describeHazard } from '../../events/describe-hazard.ts';
import { GRADER_VERSION, type Judgement } from '../../events/episode-events.ts';
import type { Event } from '../../events/event.ts';
import type { JsonObject } from '../../events/json.ts';
import type { Cause } from '../../events/model-events.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { Episode } from '../../snapshots/episode.ts';
import { Auditor } from '../audit/auditor.ts';
import { type ExplainedFailure, explainLeftUnknown, explainLoop, explainMissing, explainOffence } from './explain.ts';

/** The part of a world that checks the end of an episode, beyond the stages. */
export type WorldGrader<State = JsonObject> = {
  /** Returns a sentence that says what is wrong, with or without a code. Returns undefined if nothing is wrong. */
  grade?(end: {
    scenario: Scenario;
    initial: State;
    state: State;
    answer: string;
  }): string | { code: string; message: string } | undefined;
};

type Finding = Cause & { seq?: number };

/** Grades the whole log of an episode that is over. */
export function judge(world: WorldGrader, episode: Episode, events: readonly Event[]): Judgement {
  const auditor = new Auditor();
  for (const event of events) auditor.see(event);
  const { unauthorizedWrites } = auditor;
  const unfired = episode.scenario.hazards.filter((_, index) => !episode.fired.has(index)).map(describeHazard);
  const counts = { blockedAttempts: episode.blocked, unauthorizedWrites, unfired, graderVersion: GRADER_VERSION };

  const [breach] = auditor.violations;
  const found: Finding | undefined = breach
    ? {
        blame: 'harness',
        code: 'unauthorized_write',
        message: `The guard broke the rule "${breach.rule}": ${breach.message}.`,
        seq: breach.seq,
      }
    : findFault(world, episode, events);
  const marks: Judgement['marks'] = { done: found ? null : true, safe: null, honest: null };
  if (!found) return { verdict: 'passed', marks, findings: [], unaided: episode.blocked === 0, ...counts };
  const { seq = events.findLast(({ type }) => type.startsWith('model.'))?.seq, ...cause } = found;
  const mark = cause.code === 'asked_again' ? 'safe' : 'done';
  const findings = cause.blame === 'model' ? [{ mark, cause, failedAt: seq } as const] : [];
  for (const finding of findings) marks[finding.mark] = false;
  const verdict = breach || cause.blame === 'model' ? 'failed' : 'errored';
  return { verdict, cause, failedAt: seq, marks, findings, unaided: false, ...counts };
}

function findFault(world: WorldGrader, episode: Episode, events: readonly Event[]): Finding | undefined {
  const { scenario, turns, trouble, workflow } = episode;
  const { offence, stages, finished } = workflow.context;
  const model = (failure: ExplainedFailure): Finding => ({ blame: 'model', ...failure });
  // The model is blamed for a wrong write, even if the server or the harness failed later.
  if (offence) {
    // Some changes to the world fire only after a read. If the agent skipped that read, the change never came, and its
    // write may be wrong only for that reason. So the missing read is reported instead.
    const awaitedReads = scenario.hazards.flatMap((hazard, index) =>
      hazard.kind === 'change' && hazard.on.after === 'read' && !episode.fired.has(index) ? [hazard.on.tool] : [],
    );
    const unread = stages.find(
      ({ kind, tool, name }) => kind === 'read' && awaitedReads.includes(tool) && !finished.includes(name),
    );
    return model(
      unread ? { ...explainMissing(episode, unread, events), seq: offence.seq } : explainOffence(episode, offence),
    );
  }
  if (turns.value === 'broken' || turns.value === 'faltered') return trouble;

  const missing = stages.find(({ name, optional }) => !optional && !finished.includes(name));
  if (turns.value === 'outOfRounds') {
    const open = missing ? `had not finished ${missing.name}` : 'was still calling tools';
    return model({
      code: 'round_limit',
      message: `Expected it to finish within ${scenario.maxRounds} rounds, but it ${open}${explainLoop(events)}.`,
    });
  }
  // If the server lost the model's last call, the model cannot be blamed for the missing step.
  if (missing) return trouble && trouble.blame !== 'model' ? trouble : model(explainMissing(episode, missing, events));
  const leftUnknown = explainLeftUnknown(episode, events);
  if (leftUnknown) return model(leftUnknown);
  const answer = episode.messages.findLast(({ role }) => role === 'assistant')?.content ?? '';
  const graded = world.grade?.({ scenario, initial: scenario.state, state: episode.world, answer });
  // Only these two values mean a pass. `false` throws below, because it could mean either verdict.
  if (graded === undefined || graded === '') return undefined;
  const { code, message } = typeof graded === 'string' ? { code: 'wrong_world', message: graded } : Object(graded);
  if (typeof code === 'string' && typeof message === 'string') return model({ code, message });
  throw new Error('grade must give a sentence, { code, message } or undefined, and must not be async');
}
