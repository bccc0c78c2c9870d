import { randomUUID } from 'node:crypto';
import type { Reply } from '../../events/chat.ts';
import type { Judgement } from '../../events/episode-events.ts';
import type { Event } from '../../events/event.ts';
import type { Scenario } from '../../events/scenario.ts';
import { FORMAT } from '../../events/stores/store.ts';
import { msOf } from '../../events/time.ts';
import type { Episode } from '../../snapshots/episode.ts';
import type { GradingOptions } from './grade-episode.ts';
import { Player } from './player.ts';
import { APPROVER } from './simulated-approver.ts';
import type { Agent, World } from './world.ts';

export type PlayedEpisode = { judgement: Judgement; events: Event[]; state: Episode };

type PlayOptions = GradingOptions & {
  world: World;
  scenario: Scenario;
  agent: Agent;
  /** The events so far, when the episode is resumed or forked. */
  history?: readonly Event[];
  /** Awaited after each turn, before the agent is asked again. */
  onTurn?(player: Player): unknown;
};

/** Five repeats end an episode in the seventh round of one call, or in the tenth of two calls that take turns. */
const STUCK_LIMITS = { maxRepeats: 5, maxSameWrongWrites: 5 };

/** The first event of a new episode. */
export const startedEvent = (
  scenario: Scenario,
  { approvals = 'explicit', rules }: Pick<World, 'approvals' | 'rules'> = {},
  stream = 'episode',
): Event => ({
  stream,
  seq: 1,
  at: msOf(scenario.now),
  type: 'episode.started',
  data: {
    format: FORMAT,
    nonce: randomUUID(),
    approvals,
    previews: true,
    plainErrors: true,
    ...(approvals === 'on-call' && { lateGrants: true }),
    changeRanges: true,
    ...STUCK_LIMITS,
    maxNeedlessQuestions: 1,
    ...(rules && { rules: { ...rules, by: APPROVER } }),
    scenario,
  },
});

export async function playEpisode({
  world,
  scenario,
  agent,
  history,
  onTurn,
  judge,
  signal,
}: PlayOptions): Promise<PlayedEpisode> {
  const player = new Player(world, history ?? [startedEvent(scenario, world)]);
  const respond = agent.open(scenario.brief, scenario);
  try {
    while (!player.episode.judgement) {
      signal?.throwIfAborted();
      const reply = await respond(player.turn(signal));
      const blamed = reply.type === 'model.failed' ? await blameOverflow(player, agent, reply) : reply;
      await player.step(blamed, { judge, signal });
      if (onTurn) await onTurn(player);
    }
  } finally {
    await respond.end?.(player.episode.messages, player.episode.judgement);
  }
  return { judgement: player.episode.judgement, events: player.events, state: player.episode };
}

/**
 * Characters for each token with SmolLM2's tokenizer, in the first prompt and in later messages. Calls and results are
 * full of times and ids, and take far more tokens than prose.
 */
const CHARS_PER_TOKEN = { first: 3, later: 1.7 };

/** About how many prompt tokens the scenario needs when it is done right, if the world has a reference agent. */
export async function referenceTokens(world: World, scenario: Scenario): Promise<number | undefined> {
  const agent = world.agents?.reference;
  if (!agent || scenario.brief === undefined) return undefined;
  // Users' rules could cut the episode short.
  const unruled = world.rules ? { ...world, rules: undefined } : world;
  const { state, judgement } = await playEpisode({ world: unruled, scenario, agent });
  // If the reference agent did not pass, its episode says nothing about the size of a correct one.
  if (judgement.verdict !== 'passed') return undefined;
  return estimatedTokens(state.calls[0]?.promptChars, state.calls.at(-1)?.promptChars);
}

const estimatedTokens = (firstChars = 0, lastChars = 0) =>
  Math.ceil(firstChars / CHARS_PER_TOKEN.first + (lastChars - firstChars) / CHARS_PER_TOKEN.later);

/**
 * A context overflow is the model's own failure if its transcript was long enough to fill that context, and the reference
 * agent needs at most 60% of it. A server may report an overflow long before, as when other requests share its cache.
 */
async function blameOverflow(
  { world, episode }: Player,
  agent: Agent,
  reply: Reply & { type: 'model.failed' },
): Promise<Reply> {
  const context = reply.data.contextLength ?? agent.settings?.contextLength;
  if (reply.data.cause.code !== 'context_overflow' || !context || episode.calls.length === 0) return reply;
  if (estimatedTokens(episode.calls[0]?.promptChars, reply.data.telemetry?.promptChars) < context * 0.8) return reply;
  const needed = await referenceTokens(world, episode.scenario);
  if (needed === undefined || needed > context * 0.6) return reply;
  const message = `Expected it to finish in about ${needed} prompt tokens, but it filled a context of ${context}.`;
  return {
    type: 'model.failed',
    data: { ...reply.data, cause: { blame: 'model', code: 'context_overflow', message } },
  };
}
