import type { Data, Event } from '../events/event.ts';
import { canonical } from '../events/json.ts';
import { type Episode, type Repeats, timesTriggered } from './episode.ts';

// Counts the rounds in which an agent only repeats itself. Progress starts the count afresh: a new exchange, a change in
// the episode, or a call that is made while there is something to wait for.

/** An agent may check all of its work twice. Only from the third time is a round a repeat. */
const FREE_TIMES = 2;

export const noRepeats = (): Repeats => ({
  rounds: 0,
  seen: new Map(),
  current: new Map(),
  recent: new Map(),
  steps: 0,
});

/** Takes an event that the rest of the episode has not seen yet. */
export function countRepeats(episode: Episode, event: Event): void {
  if (event.type === 'tool.answered') countExchange(episode, event.data);
  else if (isChange(event)) noteProgress(episode.repeats);
}

/** Each fault of the service is a hazard that fires, so a retry after a fault is never a repeat. */
function isChange({ type, data }: Event): boolean {
  if (type === 'effect.applied') return data.patches.length > 0;
  return type === 'hazard.fired' || type.startsWith('approval.');
}

function countExchange(episode: Episode, { result, readClock }: Data<'tool.answered'>): void {
  const { repeats } = episode;
  const [call, ...laterCalls] = episode.awareness.calls;
  const exchange = `${canonical([call?.name, call?.args])}${JSON.stringify(result)}`;
  const steps = stepsTowardsHazards(episode);
  const isWaiting = readClock || steps > repeats.steps || hasPendingApproval(episode);
  if (isWaiting || !repeats.seen.has(exchange)) noteProgress(repeats);
  repeats.steps = steps;
  const number = repeats.seen.get(exchange) ?? repeats.seen.size;
  repeats.seen.set(exchange, number);
  repeats.current.set(number, call?.name ?? '');
  if (laterCalls.length === 0) countRound(repeats);
}

/** Two rounds are the same if they hold the same exchanges, in any order and any number of times. */
function countRound(repeats: Repeats): void {
  const { current, recent } = repeats;
  const round = [...current.keys()].sort().join();
  const times = (recent.get(round)?.times ?? 0) + 1;
  recent.set(round, { tools: [...current.values()], times });
  repeats.rounds = times > FREE_TIMES ? repeats.rounds + 1 : 0;
  current.clear();
}

function noteProgress(repeats: Repeats): void {
  repeats.rounds = 0;
  repeats.recent.clear();
}

const hasPendingApproval = ({ undecided, conversation }: Episode): boolean =>
  [...undecided.keys()].some((id) => conversation.approvals.get(id)?.value === 'pending');

/** A scenario may change the world only after the tenth read, say. Each of those ten reads is a step towards that. */
function stepsTowardsHazards(episode: Episode): number {
  let steps = 0;
  for (const hazard of episode.scenario.hazards) {
    if ('on' in hazard && hazard.on) steps += Math.min(timesTriggered(episode, hazard.on), hazard.on.nth ?? 1);
  }
  return steps;
}
