import type { Event } from '../events/event.ts';
import type { Stage } from '../events/scenario.ts';
import { asksUser } from '../machines/evaluation/asking.ts';
import { asMatcher, listOf } from '../machines/evaluation/expectation.ts';
import { missingStage } from '../machines/evaluation/stages.ts';
import { statesFact } from '../machines/evaluation/stated-fact.ts';
import { type Episode, timesTriggered } from './episode.ts';
import { observe, tellWorkflow } from './episode-workflow.ts';

/** The `question` stages that the agent has asked, and the user has yet to answer. */
export const askedStages = ({ scenario, workflow }: Episode): Stage[] =>
  scenario.stages.filter(({ kind, name }) => kind === 'question' && Object(workflow.value)[name] === 'asked');

/** A reply with no call is a question that a stage waits for, a needless question, or else a final answer. */
export function applyWords(episode: Episode, event: Event<'model.replied'>): void {
  const args = { text: event.data.content };
  const finishedBefore = episode.workflow.context.finished.length;
  observe(episode, event, 'ANSWER', undefined, args);
  if (episode.workflow.context.finished.length > finishedBefore) episode.hasBegun = true;
  observe(episode, event, 'QUESTION', undefined, args);

  if (askedStages(episode).length > 0) episode.question = 'needed';
  else if (isWorkWaiting(episode) && asksUser(args.text) && !statesRival(episode, args.text))
    episode.question = 'needless';
  observe(episode, event, undefined, undefined, args, 'answer');
}

/** Whether the user would answer a question now. Once the work is done, no question holds anything up. */
function isWorkWaiting(episode: Episode): boolean {
  const { scenario, turns, workflow, hasBegun } = episode;
  if (turns.context.maxNeedlessQuestions === undefined || !missingStage(workflow.context)) return false;
  const nth = timesTriggered(episode, { after: 'answer' }) + 1;
  const follows = (kind: 'message' | 'delay') =>
    scenario.hazards.some((each) => each.kind === kind && each.on.after === 'answer' && (each.on.nth ?? 1) === nth);
  // The scenario's own next message answers it, unless time passes first. Then the open stages may be a later day's.
  return !follows('message') || (follows('delay') && !hasBegun);
}

/** A wrong answer stays an answer if a question follows it. Otherwise asking would buy a second try. */
const statesRival = ({ scenario }: Episode, text: string): boolean =>
  scenario.stages.some(({ kind, expect }) => {
    const { rivals, states } = (kind === 'answer' && asMatcher(expect.text)) || {};
    return rivals !== undefined && statesFact(text, listOf(rivals), listOf(states));
  });

export function applyUserWords(episode: Episode, { seq, data: { answers } }: Event<'user.spoke'>): void {
  episode.question = undefined;
  if (answers === undefined) episode.hasBegun = false;
  // The reply before these words turns out not to have been a final answer.
  else episode.triggers.set('answer', timesTriggered(episode, { after: 'answer' }) - 1);
  if (answers === 'needless') tellWorkflow(episode, { type: 'SLIP', seq, args: {} });
  if (answers !== 'needed') return;
  for (const { brief } of askedStages(episode)) if (brief !== undefined) episode.briefs.push(brief);
  tellWorkflow(episode, { type: 'REPLY', seq, args: {} });
}
