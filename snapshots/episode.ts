import type { Message } from '../events/chat.ts';
import type { Effect, Judgement } from '../events/episode-events.ts';
import type { Range } from '../events/guard-events.ts';
import type { Json, JsonObject } from '../events/json.ts';
import type { Cause, Telemetry } from '../events/model-events.ts';
import type { Scenario, Trigger } from '../events/scenario.ts';
import type { EpisodeProgress } from '../machines/evaluation/episode.ts';
import type { Workflow } from '../machines/evaluation/workflow.ts';
import type { Conversation } from './conversation.ts';
import type { Awareness } from './episode-awareness.ts';

/**
 * Normalises a tool's arguments before grading compares them. It also says which of the world's tools are `writes`, and
 * which are `drafts` of others.
 */
export type NormaliseArguments = ((tool: string | undefined, args: JsonObject) => JsonObject) & {
  writes?: ReadonlySet<string>;
  drafts?: ReadonlyMap<string, readonly string[]>;
};

/** How far an agent repeats itself. An exchange is a call together with its result. See episode-repeats.ts. */
export type Repeats = {
  /** How many rounds in a row were repeats. */
  rounds: number;
  /** A number for each different exchange. */
  seen: Map<string, number>;
  /** The exchanges of the current round, by their numbers, each with its tool. */
  current: Map<number, string>;
  /** The rounds since the last progress, by their exchanges, and all wrong writes, with how often each has happened. */
  recent: Map<string, { tools: string[]; times: number; isWrongWrite?: true }>;
  /** How many rounds made the most frequent wrong write, and how many wrong writes have been counted. */
  sameWrongWrites: number;
  countedWrongWrites: number;
  /** How many of the events that the hazards wait for had happened at the last exchange. */
  steps: number;
};

/** One write that a user's rule denied, or that ran under a rule's grant. */
export type RuledWrite = {
  seq: number;
  rule: string;
  tool: string;
  args: JsonObject;
  allowed: boolean;
  /** It was right by all that the agent could know. */
  wanted: boolean;
  /** The hazards that would have come between its request and the write, if a person had been asked. */
  skipped: number[];
};

/** What users' rules have done in an episode. A write counts once, however often it is tried. */
export type RulesRecord = { writes: Map<string, RuledWrite>; granted: number; asked: number };

/**
 * The state of an episode after some event. The fold changes it in place, but `world` and the snapshots are immutable.
 */
export type Episode = {
  scenario: Scenario;
  graded: NormaliseArguments;
  at: number;
  conversation: Conversation;
  turns: EpisodeProgress;
  workflow: Workflow;
  awareness: Awareness;
  repeats: Repeats;
  world: JsonObject;
  /** The transcript, and the length of its text. */
  messages: Message[];
  chars: number;
  calls: Telemetry[];
  /** How many tool calls have been answered, and how many calls the guard has refused. */
  answered: number;
  blocked: number;
  /** How often each kind of trigger has happened, and the indexes of the hazards that have fired. */
  triggers: Map<string, number>;
  fired: Set<number>;
  /** The briefs of the hazards that have fired and of the user's answers, oldest first. */
  briefs: Json[];
  /** The latest reply is a question that has no answer yet. It is `needed` if a stage waited for it. */
  question?: 'needed' | 'needless';
  /** Since the user's last request, the agent has tried a write or given an answer that a stage wanted. */
  hasBegun: boolean;
  /** The requests that a `decision` hazard is to decide, by the approval's id. */
  undecided: Map<string, { hazard: number; since: number }>;
  /** Rejections and revocations that the agent is about to be shown. The workflow counts them from its next reply. */
  refusals: { tool: string; args: JsonObject }[];
  /**
   * The simulated service's state: results by idempotency key, writes that it will apply late, and the resources that
   * have changed since the agent read them, each with the ranges that a read has yet to show.
   */
  applied: Map<string, Json | undefined>;
  deferred: (Effect & { dueAfter: number })[];
  changed: Map<string, Range[]>;
  /** What was last wrong with a reply or with the harness, unless the agent has called a tool since. */
  trouble?: Cause;
  /** Only an episode that is played under users' rules has it. */
  rules?: RulesRecord;
  judgement?: Judgement;
};

export const timesTriggered = ({ triggers }: Episode, { after, tool }: Trigger): number =>
  triggers.get(tool === undefined ? after : `${after} ${tool}`) ?? 0;

export const isTriggered = (episode: Episode, trigger: Trigger): boolean =>
  timesTriggered(episode, trigger) >= (trigger.nth ?? 1);
