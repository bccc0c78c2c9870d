import type { Event } from '../events/event.ts';
import { memo, memoOf } from '../events/memo.ts';
import { type EpisodeProgress, episodeMachine } from '../machines/evaluation/episode.ts';
import { begin, type EventOf } from '../machines/step.ts';
import { stepOrThrow } from './conversation.ts';
import type { Episode, Repeats } from './episode.ts';

// The episode machine's context holds only a few counts, so all episodes take the same few hundred steps, and XState is
// asked once for each. That saves about a tenth of a simulated episode's time.

/** By the text of a state: XState's answers, by the text of each event that was sent in it. */
const answersIn = memo((_state: string) => new Map<string, EpisodeProgress>());
const stateText = memoOf(({ value, context }: EpisodeProgress) => value + textOf(context));
const firstStates = memo((_limits: string): { first?: EpisodeProgress } => ({}));

function textOf(fields: object): string {
  let text = '';
  for (const value of Object.values(fields)) text += ` ${value}`;
  return text;
}

export function firstTurns({ data }: Event<'episode.started'>): EpisodeProgress {
  const { scenario, maxRepeats, maxSameWrongWrites, maxNeedlessQuestions } = data;
  const limits = { maxRounds: scenario.maxRounds, maxRepeats, maxSameWrongWrites, maxNeedlessQuestions };
  const known = firstStates(textOf(limits));
  known.first ??= begin(episodeMachine, limits);
  return known.first;
}

/** The episode machine's state after an event of the log. */
export function turnsAfter({ turns, repeats }: Episode, event: Event): EpisodeProgress {
  const sent = turnEventOf(event, repeats);
  if (!sent) return turns;
  // A chart watches a copy of the machine, and must see every step.
  if (turns.machine !== episodeMachine) return stepOrThrow(event, turns, sent);
  const answers = answersIn(stateText(turns));
  const asked = textOf(sent);
  const next = answers.get(asked) ?? stepOrThrow(event, turns, sent);
  answers.set(asked, next);
  return next;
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
