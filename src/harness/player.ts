import type { Reply, Turn } from '../../events/chat.ts';
import { LogError } from '../../events/errors.ts';
import { type Data, type Event, type Fact, placed } from '../../events/event.ts';
import type { JsonObject } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import type { ToolCall } from '../../events/model-events.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { Machines } from '../../machines/guard/rules.ts';
import type { Episode, NormaliseArguments } from '../../snapshots/episode.ts';
import { applyToEpisode, startEpisode } from '../../snapshots/episode-fold.ts';
import { type ApproverSide, approverSide } from '../guard/approver.ts';
import { CallHandler } from '../guard/calls.ts';
import { decideLapses } from '../guard/decide.ts';
import { DEFAULTS } from '../guard/guard.ts';
import { LateCalls } from '../guard/late-calls.ts';
import type { Ledger } from '../guard/ledger.ts';
import { storable } from '../guard/storable.ts';
import { isRead } from '../guard/tool.ts';
import { type Toolbox, toolboxOf } from '../guard/toolbox.ts';
import { type GradingOptions, gradeEpisode, honestyCheck, worldError } from './grade-episode.ts';
import { fireHazards } from './hazards.ts';
import { finishLateCall, restoreLateCalls } from './late-grants.ts';
import { openingMessages, promptOf } from './prompt.ts';
import { commitLate, simulatedTool } from './service.ts';
import { decideLateCalls, passTime } from './simulated-approver.ts';
import { answerQuestion } from './simulated-user.ts';
import { simulatedWaiting } from './simulated-waiting.ts';
import type { Simulation } from './simulation.ts';
import { type World, worldIn } from './world.ts';

/** Every call takes a second, so that no two writes share a time. How long the model really took plays no part. */
const CALL_MS = 1000;
const NUDGE = 'Your reply held neither a tool call nor an answer. Call a tool, or give your final answer.';
const BROKEN_CALL = {
  cut_off: 'The call was cut off before its end, and did not run. Make it again, more briefly.',
  malformed: 'The arguments are not valid JSON, so the call did not run. Make it again.',
};

const gradedIn = memoOf(({ tools, drafts = {} }: World) => {
  const kinds = {
    writes: new Set(tools.filter((tool) => !isRead(tool)).map(({ name }) => name)),
    drafts: new Map(Object.entries(drafts)),
  };
  return memoOf(({ state, zone }: Scenario) => {
    const normalise: NormaliseArguments = (name, args) =>
      tools.find((tool) => tool.name === name)?.graded?.(args, state, zone) ?? args;
    return Object.assign(normalise, kinds);
  });
});
export const gradedBy = (world: World, scenario: Scenario): NormaliseArguments => gradedIn(world)(scenario);

/**
 * Plays one episode. `step` takes one reply of the agent, and records the events that follow from it. Run, resume, fork
 * and replay all use it.
 */
export class Player implements Simulation {
  readonly world: World;
  readonly episode: Episode;
  readonly approver: ApproverSide;
  readonly events: Event[];
  readonly plainErrors: boolean;
  readonly lateCalls?: LateCalls;
  readonly changeRanges: boolean;
  now: number;
  readClock = false;
  bug?: unknown;
  readonly #stream: string;
  readonly #calls: CallHandler;
  readonly #toolbox: Toolbox;

  /** `history` is an episode's events up to the end of some turn. */
  constructor(wholeWorld: World, history: readonly Event[], machines?: Machines) {
    const [started, ...rest] = history;
    if (started?.type !== 'episode.started')
      throw new LogError(started ?? { stream: 'an episode', seq: 1 }, 'expected episode.started');
    const { scenario, previews, plainErrors = false, changeRanges = false, lateGrants } = started.data;
    const world = worldIn(wholeWorld, scenario);
    this.world = world;
    this.plainErrors = plainErrors;
    this.changeRanges = changeRanges;
    this.#stream = started.stream;
    this.events = [...history];
    this.episode = startEpisode(started, {
      opening: openingMessages(world, scenario),
      graded: gradedBy(world, scenario),
      machines,
    });
    for (const event of rest) applyToEpisode(this.episode, event);
    this.now = this.episode.at;

    const state = this.episode.conversation;
    const ledger: Ledger = {
      state,
      transact: async ({ decide }) => {
        for (const fact of decideLapses(state, this.now)) this.record(fact);
        const { facts, answer } = decide(state, this.now);
        for (const fact of facts) this.record(fact);
        return answer(state);
      },
    };
    const tools = new Map(
      world.tools.map((tool) => [tool.name, simulatedTool(this, previews ? tool : { ...tool, preview: undefined })]),
    );
    this.approver = approverSide(ledger);
    const settings = { ...DEFAULTS, approvalTtlMs: scenario.approvalTtlMs, doneForMs: previews && DEFAULTS.doneForMs };
    this.#calls = new CallHandler(ledger, tools, settings);
    this.lateCalls = lateGrants && new LateCalls();
    const parts = { calls: this.#calls, waiting: simulatedWaiting(this) };
    this.#toolbox = toolboxOf({ ...parts, tools: promptOf(world).offered, approvals: world.approvals ?? 'explicit' });
    if (this.lateCalls) restoreLateCalls(parts, this.lateCalls, rest);
  }

  async afterDecision(approval: string): Promise<void> {
    if (this.lateCalls) await finishLateCall(this, this.lateCalls, approval);
  }

  record(fact: Fact): void {
    const event = placed(fact, this.#stream, this.events.length + 1, this.now);
    applyToEpisode(this.episode, event);
    this.events.push(event);
  }

  turn(signal?: AbortSignal): Turn {
    const { tools, toolChars } = promptOf(this.world);
    const { messages, chars, calls, turns } = this.episode;
    return {
      round: turns.context.round + 1,
      messages,
      tools,
      promptChars: chars + toolChars,
      previous: calls.at(-1),
      earlier: calls,
      briefs: [...this.episode.briefs],
      signal,
    };
  }

  /** Plays one reply, and grades the episode if that ends it. */
  async step(reply: Reply, options?: GradingOptions): Promise<void> {
    await this.play(reply);
    if (this.episode.turns.value !== 'waiting') await gradeEpisode(this, options);
  }

  /** Plays one reply as far as the log alone decides. A grader or a judge may have to be asked after that. */
  async play(reply: Reply): Promise<void> {
    this.record(reply);
    answerQuestion(this);
    await this.followUp(reply);
  }

  /** Plays what follows from a reply, once that and the user's answer to it, if there is one, have been recorded. */
  async followUp(reply: Reply): Promise<void> {
    const { episode } = this;
    try {
      if (reply.type === 'model.replied') await this.#act(reply.data.calls);
      if (this.lateCalls && episode.turns.value === 'answered') await decideLateCalls(this);
      if (episode.turns.value === 'waiting') return;
      if (episode.turns.can({ type: 'NUDGE' })) this.record({ type: 'model.nudged', data: { message: NUDGE } });
      if (!episode.turns.can({ type: 'JUDGE' })) return;
      for (const late of episode.deferred) if (late.dueAfter > episode.answered) commitLate(this, late);
    } catch (error) {
      this.record(worldError(error));
    }
    this.record(honestyCheck(this));
  }

  async #act(calls: readonly ToolCall[]): Promise<void> {
    const toolbox = this.#toolbox.turn();
    for (const { id, name, args, problem } of calls) {
      await passTime(this, this.now + CALL_MS);
      const { world } = this.episode;
      this.readClock = false;
      const result = await (problem
        ? this.#calls.refuse(name, 'invalid_arguments', BROKEN_CALL[problem])
        : toolbox.call(name, args));
      if (this.bug) throw this.bug;
      // A result is an object, and stays one as JSON.
      const data: Data<'tool.answered'> = { id, result: storable(result) as JsonObject };
      // Only an episode that can be stuck needs to know, and only of a call that changed nothing.
      if (this.readClock && this.episode.turns.context.maxRepeats && this.episode.world === world)
        data.readClock = true;
      this.record({ type: 'tool.answered', data });
      for (const late of this.episode.deferred) if (late.dueAfter === this.episode.answered) commitLate(this, late);
      await fireHazards(this);
    }
    if (calls.length === 0) await fireHazards(this);
  }
}
