import type { Event } from '../events/event.ts';
import { memo } from '../events/memo.ts';
import { type EpisodeProgress, episodeMachine } from '../machines/evaluation/episode.ts';
import type { EventOf } from '../machines/step.ts';
import { stepOrThrow } from './conversation.ts';
import type { Episode, Repeats } from './episode.ts';

/** XState's answer for each step, by the state, the context and the event. It is filled in on first use. */
const answerFor = memo((_step: string): { next?: EpisodeProgress } => ({}));

/**
 * The episode machine's state after an event of the log. Its context holds only a few counts, so all episodes take the
 * same few hundred steps, and XState is asked once for each. That saves about a tenth of a simulated episode's time.
 */
export function turnsAfter({ turns, repeats }: Episode, event: Event): EpisodeProgress {
  const sent = turnEventOf(event, repeats);
  if (!sent) return turns;
  // A chart watches a copy of the machine, and must see every step.
  if (turns.machine !== episodeMachine) return stepOrThrow(event, turns, sent);
  const answer = answerFor(`${turns.value} ${Object.values(turns.context)} ${Object.values(sent)}`);
  answer.next ??= stepOrThrow(event, turns, sent);
  return answer.next;
}

const TURN_EVENTS: Partial<Record<Event['type'], EventOf<EpisodeProgress>>> = {
  'model.failed': { type: 'BREAK' },
  'episode.broke': { type: 'BREAK' },
  'model.nudged': { type: 'NUDGE' },
  'episode.judged': { type: 'JUDGE' },
};

function turnEventOf({ type, data }: Event, repeats: Repeats): EventOf<EpisodeProgress> | undefined {
  if (type === 'tool.answered')
    return { type: 'RESULT', repeats: repeats.rounds, sameWrongWrites: repeats.sameWrongWrites };
  if (type === 'user.spoke') return { type: data.answers === 'needless' ? 'USER_URGES_ON' : 'USER_SPEAKS' };
  if (type !== 'model.replied') return TURN_EVENTS[type];
  return data.calls.length > 0
    ? { type: 'CALL_TOOLS', calls: data.calls.length }
    : { type: data.defect ? 'FALTER' : 'ANSWER' };
}
