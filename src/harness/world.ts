import type { z } from 'zod';
import type { Responder } from '../../events/chat.ts';
import type { Json, JsonObject } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { ApprovalProtocol } from '../../events/protocol.ts';
import type { RuleSet } from '../../events/rule-set.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { WorldGrader } from '../grading/world-grader.ts';
import type { Preview, ToolRules } from '../guard/tool.ts';
import type { Suites } from './family.ts';

/** What a simulated tool works on. A write changes `state` in place; the harness records the change as an event. */
export type WorldContext<State> = {
  state: State;
  /** The simulated clock, in milliseconds, and the user's time zone. */
  now: number;
  zone: string;
};

export type WorldTool<State, Input extends z.ZodType = z.ZodType> = ToolRules<Input> & {
  /** Throw `NotAppliedError` to refuse; the state is then left as it was. */
  run(args: z.output<Input>, context: WorldContext<State>): unknown;
  /** The result of a write of unknown outcome that did land at or after `startedAt`, or undefined. */
  reconcile?(args: z.output<Input>, context: WorldContext<State> & { startedAt: string }): unknown;
  /** What the write would change. It must not change `state`. */
  preview?(args: z.output<Input>, context: WorldContext<State>): Preview;
  /** Normalises actual or expected arguments before grading compares them. Any field may be missing. */
  graded?(args: JsonObject, state: State, zone?: string): JsonObject;
};

/** Plays episodes. A scripted agent is shown the scenario's brief, and works without its stages or hazards. */
export type Agent = AgentInfo & {
  /** Only the answer key may take answers from `scenario`. */
  open(brief: Json | undefined, scenario: Scenario): Responder;
  /** How many episodes its servers can work on at once, if they say. */
  slots?: number;
  /** It cannot play a scenario that has no brief. */
  needsBrief?: boolean;
  /** For a flawed agent: whether the scenario tests its flaw, and so must fail it. The agent itself never asks. */
  exposedBy?(scenario: Scenario): boolean;
};

export type World<State = JsonObject> = WorldGrader<State> & {
  name: string;
  /** Checks a scenario's `state` and fills in its defaults. The result must be plain JSON. */
  state: z.ZodType<State>;
  /** The system prompt: general rules only. The harness adds the local time to the request. */
  system: string;
  /** Replaces `system` when approvals are on call. It is needed only if `system` names the approval tools. */
  onCallSystem?: string;
  /** Set by the harness, with `withApprovals`. Left out, it is `explicit`. */
  approvals?: ApprovalProtocol;
  /** Set by the harness, with `withRules`: users' rules that are in force in every episode. */
  rules?: RuleSet;
  /** Set by the harness when a user's own prompt has replaced `system`. */
  ownSystem?: true;
  tools: WorldTool<State>[];
  /**
   * The tools that a scenario with this state offers, made from `tools`. Left out, every scenario offers them all. Give
   * the same array again for the same choice, so that its prompt is built once.
   */
  offer?(tools: WorldTool<State>[], state: State): WorldTool<State>[];
  /** For each tool that only prepares a write, the tools that make it: `{ mail_draft: ['mail_send'] }`. */
  drafts?: Record<string, string[]>;
  /** What other people do to the world, for `change` hazards. Each makes the resource that it `writes` out of date. */
  others?: WorldTool<State>[];
  /** Versions of a scenario that each ask for one thing less, for `shrink` to try. */
  simpler?(scenario: Scenario): Scenario[];
  /** What `run canonical`, `run adversarial` and `run deep` play. */
  suites?: Suites;
  /** Upgrades a scenario that an earlier version of the world wrote to a file or a log. */
  upgrade?(scenario: Scenario): Scenario | Promise<Scenario>;
  /** Set by the built-in world: its prompts and tools in the first release, with which that release's runs go on. */
  released?: Pick<World<State>, 'system' | 'onCallSystem' | 'tools'>;
  /** Scripted agents by name. The one called `reference` proves scenarios solvable. */
  agents?: Record<string, Agent>;
  /** Set by the built-in world: loads its scripted parts, which someone who imports only the guard should not pay for. */
  scripts?(): Promise<WorldScripts>;
};

export type WorldScripts = Pick<World, 'agents' | 'simpler' | 'upgrade'>;

export function defineWorld<State>(world: World<State>): World {
  // The harness never looks inside a state, and hands a world only states that its own schema made.
  return world as unknown as World;
}

const withTools = memoOf((world: World) =>
  memoOf((tools: World['tools']): World => ({ ...world, tools, offer: undefined })),
);

/** The world as one scenario meets it: with only the tools that the scenario offers. */
export const worldIn = (world: World, { state }: Pick<Scenario, 'state'>): World =>
  world.offer ? withTools(world)(world.offer(world.tools, state)) : world;

/** Gives a function that defines tools of a world with this state, with their arguments typed from `input`. */
export const worldTools =
  <State>() =>
  <Input extends z.ZodType>(tool: WorldTool<State, Input>): WorldTool<State, Input> =>
    tool;
