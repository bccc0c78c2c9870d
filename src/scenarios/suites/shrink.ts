import { InputError, ServerError } from '../../../events/errors.ts';
import type { Event } from '../../../events/event.ts';
import type { Cause } from '../../../events/model-events.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { shorterLists } from '../../fuzz/shorter-lists.ts';
import { type PlayedEpisode, playEpisode } from '../../harness/episode.ts';
import { Player } from '../../harness/player.ts';
import type { Agent, World } from '../../harness/world.ts';

export type ShrinkResult = {
  scenario: Scenario;
  cause: Cause;
  reproduced: boolean;
  calls: number;
  outOfBudget: boolean;
};

type ShrinkOptions = {
  world: World;
  agent: Agent;
  scenario: Scenario;
  /** The episode that failed, and why it did. */
  events: Event[];
  cause: Cause;
  maxCalls: number;
  onSmaller?(scenario: Scenario): unknown;
};

/**
 * Takes away tasks, hazards and rows of the world while the agent still fails in the same way. Each candidate must
 * first be solved by the reference agent, which costs no model call: an unsolvable scenario would fail anyone.
 */
export async function shrink(options: ShrinkOptions): Promise<ShrinkResult> {
  const { world, agent, events, cause, maxCalls, onSmaller } = options;
  const scenario = (await world.upgrade?.(options.scenario)) ?? options.scenario;
  const reference = world.agents?.reference;
  if (!reference || scenario.brief === undefined) {
    throw new InputError(
      `${scenario.id} cannot be shrunk: it has no brief for a reference agent, or none for a later message, so nothing could show that a smaller one is still solvable. Edit its file by hand.`,
    );
  }
  const best: ShrinkResult = { scenario, cause, reproduced: false, calls: 0, outOfBudget: false };
  const failedTool = failedToolOf(cause, { events, state: new Player(world, events).episode });
  const spent = new AbortController();

  async function stillFails(candidate: Scenario, solver: Agent): Promise<boolean> {
    if ((await playEpisode({ world, scenario: candidate, agent: solver })).judgement.verdict !== 'passed') return false;
    const onTurn = () => agent.kind === 'model' && ++best.calls >= maxCalls && spent.abort();
    const played = await playEpisode({ world, scenario: candidate, agent, onTurn, signal: spent.signal });
    const found = played.judgement.cause;
    if (found && found.blame !== 'model') throw new ServerError(found.message);
    if (found?.code !== cause.code || failedToolOf(found, played) !== failedTool) return false;
    Object.assign(best, { scenario: candidate, cause: found, reproduced: true });
    await onSmaller?.(candidate);
    return true;
  }

  try {
    if (!(await stillFails(scenario, reference))) return best;
    for (let smaller = true; smaller; ) {
      smaller = false;
      for (const candidate of candidatesOf(world, best.scenario)) {
        smaller = await stillFails(candidate, reference);
        if (smaller) break;
      }
    }
  } catch (error) {
    if (error !== spent.signal.reason) throw error;
    best.outOfBudget = true;
  }
  return best;
}

/** The tool that a failure is about: that of the unfinished stage, of the wrong move, or of the write left unknown. */
function failedToolOf({ code }: Cause, { events, state }: Pick<PlayedEpisode, 'events' | 'state'>): string | undefined {
  const { stages, finished, offence } = state.workflow.context;
  if (code === 'missing_step' || code === 'round_limit' || code === 'stuck')
    return stages.find(({ name, optional }) => !optional && !finished.includes(name))?.tool;
  if (offence) return offence.tool;
  const failedAt = state.judgement?.failedAt;
  const event = events.find(({ seq }) => seq === failedAt);
  return event?.type === 'write.started' ? event.data.call.tool : undefined;
}

/** The largest cuts come first. */
function* candidatesOf(world: World, scenario: Scenario): Generator<Scenario> {
  yield* world.simpler?.(scenario) ?? [];
  for (const hazards of shorterLists(scenario.hazards)) yield { ...scenario, hazards };
  for (const [name, rows] of Object.entries(scenario.state)) {
    if (!Array.isArray(rows)) continue;
    for (const fewer of shorterLists(rows)) yield { ...scenario, state: { ...scenario.state, [name]: fewer } };
  }
}
