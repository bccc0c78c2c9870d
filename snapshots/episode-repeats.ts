import type { Data, Event } from '../events/event.ts';
import { canonical } from '../events/json.ts';
import { type Episode, type Repeats, timesTriggered } from './episode.ts';

// Counts the rounds in which an agent only repeats itself. Progress starts the count afresh: a new exchange, a change in
// the episode, or a call that is made while there is something to wait for.

/** An agent may check all of its work twice. Only from the third time is an exchange a repeat. */
const FREE_TIMES = 2;

export const noRepeats = (): Repeats => ({
  rounds: 0,
  onlyRepeats: false,
  seen: new Set(),
  recent: new Map(),
  steps: 0,
});

/** Takes an event that the rest of the episode has not seen yet. */
export function countRepeats(episode: Episode, event: Event): void {
  if (event.type === 'model.replied') episode.repeats.onlyRepeats = true;
  else if (event.type === 'tool.answered') countExchange(episode, event.data);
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
  const times = (repeats.recent.get(exchange)?.times ?? 0) + 1;
  repeats.onlyRepeats &&= times > FREE_TIMES;
  repeats.seen.add(exchange);
  repeats.recent.set(exchange, { tool: call?.name ?? '', times });
  if (laterCalls.length === 0) repeats.rounds = repeats.onlyRepeats ? repeats.rounds + 1 : 0;
}

function noteProgress(repeats: Repeats): void {
  repeats.rounds = 0;
  repeats.onlyRepeats = false;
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
