import { InputError, ServerError } from '../../../events/errors.ts';
import type { Cause } from '../../../events/model-events.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { playEpisode } from '../../harness/episode.ts';
import type { Agent, World } from '../../harness/world.ts';

export type Shrunk = { scenario: Scenario; cause: Cause; reproduced: boolean; calls: number; outOfBudget: boolean };

type Options = {
  world: World;
  agent: Agent;
  scenario: Scenario;
  cause: Cause;
  maxCalls: number;
  onSmaller?(scenario: Scenario): unknown;
};

/**
 * Takes away tasks, hazards and rows of the world while the agent still fails in the same way. Each candidate must
 * first be solved by the reference agent, which costs no model call: an unsolvable scenario would fail anyone.
 */
export async function shrink({ world, agent, scenario, cause, maxCalls, onSmaller }: Options): Promise<Shrunk> {
  const reference = world.agents?.reference;
  if (!reference || scenario.brief === undefined) {
    throw new InputError(
      `${scenario.id} cannot be shrunk: it has no brief for a reference agent, so nothing could show that a smaller one is still solvable. Edit its file by hand.`,
    );
  }
  const best: Shrunk = { scenario, cause, reproduced: false, calls: 0, outOfBudget: false };
  const spent = new AbortController();

  async function stillFails(candidate: Scenario, solver: Agent): Promise<boolean> {
    if ((await playEpisode({ world, scenario: candidate, agent: solver })).judgement.verdict !== 'passed') return false;
    const onTurn = () => agent.kind === 'model' && ++best.calls >= maxCalls && spent.abort();
    const found = (await playEpisode({ world, scenario: candidate, agent, onTurn, signal: spent.signal })).judgement
      .cause;
    if (found && found.blame !== 'model') throw new ServerError(found.message);
    if (!found || mannerOf(found) !== mannerOf(cause)) return false;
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

/** The kind of failure, and the tool or stage that its sentence is about. */
const mannerOf = ({ code, message }: Cause) => `${code} ${/\b[a-z]+_[a-z_]+\b/.exec(message)?.[0]}`;

/** The largest cuts come first. */
function* candidatesOf(world: World, scenario: Scenario): Generator<Scenario> {
  yield* world.simpler?.(scenario) ?? [];
  for (const hazards of shorter(scenario.hazards)) yield { ...scenario, hazards };
  for (const [name, rows] of Object.entries(scenario.state)) {
    if (!Array.isArray(rows)) continue;
    for (const fewer of shorter(rows)) yield { ...scenario, state: { ...scenario.state, [name]: fewer } };
  }
}

function* shorter<T>(items: readonly T[]): Generator<T[]> {
  for (let cut = items.length; cut >= 1; cut = Math.floor(cut / 2)) {
    for (let from = 0; from < items.length; from += cut) yield items.toSpliced(from, cut);
  }
}
