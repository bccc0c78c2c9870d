import { askedStages } from '../../snapshots/episode-questions.ts';
import type { Simulation } from './simulation.ts';

/** It suits any question, says yes to nothing new, and gives no fact away. */
const CARRY_ON = 'I have nothing to add on that. Please go ahead with what I asked for, and nothing more.';

/** Answers the agent's latest reply, if that is a question and the episode's machine lets the user speak. */
export function answerQuestion(simulation: Simulation): void {
  const { episode } = simulation;
  const { question, turns } = episode;
  if (!question || !turns.can({ type: question === 'needed' ? 'USER_SPEAKS' : 'USER_URGES_ON' })) return;
  const replies = askedStages(episode).map(({ reply }) => reply);
  simulation.record({ type: 'user.spoke', data: { text: replies.join('\n') || CARRY_ON, answers: question } });
}
