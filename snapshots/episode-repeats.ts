import type { Event } from '../events/event.ts';
import { groupBy } from '../events/group.ts';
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
  sameWrongWrites: 0,
  countedWrongWrites: 0,
  steps: 0,
});

/** Each fault of the service is a hazard that fires, so a retry after a fault is never a repeat. */
export function noteChange(repeats: Repeats, { type, data }: Event): void {
  const isChange =
    type === 'effect.applied' ? data.patches.length > 0 : type === 'hazard.fired' || type.startsWith('approval.');
  if (isChange) noteProgress(repeats);
}

/** Takes the text of a result that the rest of the episode has not seen yet. */
export function countExchange(episode: Episode, result: string, readClock: boolean): void {
  const { repeats } = episode;
  const [call, ...laterCalls] = episode.awareness.calls;
  const exchange = `${canonical([call?.name, call?.args])}${result}`;
  const steps = stepsTowardsHazards(episode);
  const isWaiting = readClock || steps > repeats.steps || hasPendingApproval(episode);
  const earlier = repeats.seen.get(exchange);
  if (isWaiting || earlier === undefined) noteProgress(repeats);
  repeats.steps = steps;
  const number = earlier ?? repeats.seen.size;
  repeats.seen.set(exchange, number);
  repeats.current.set(number, call?.name ?? '');
  if (laterCalls.length > 0) return;
  countRound(repeats);
  if (episode.turns.context.maxSameWrongWrites) countWrongWrites(episode);
}

/**
 * A wrong write changes the world and may get a new id each time, so it looks like progress. But the first one has failed
 * the episode for good. So its repeats are counted whatever comes between them, once for each round.
 */
function countWrongWrites({ repeats, workflow }: Episode): void {
  const { strayWrites } = workflow.context;
  const ofThisRound = strayWrites.slice(repeats.countedWrongWrites);
  if (ofThisRound.length === 0) return;
  repeats.countedWrongWrites = strayWrites.length;
  for (const [write, [{ tool = '' }]] of groupBy(ofThisRound, ({ tool, args }) => canonical([tool, args]))) {
    const times = (repeats.recent.get(write)?.times ?? 0) + 1;
    repeats.recent.set(write, { tools: [tool], times, isWrongWrite: true });
    repeats.sameWrongWrites = Math.max(repeats.sameWrongWrites, times);
  }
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
  for (const [key, { isWrongWrite }] of repeats.recent) if (!isWrongWrite) repeats.recent.delete(key);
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
