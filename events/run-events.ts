import { z } from 'zod';
import { climb, plannedLevel } from './climb.ts';
import { judgement } from './episode-events.ts';
import { count } from './fields.ts';
import { agentInfo, cause, telemetry } from './model-events.ts';
import { approvalProtocol } from './protocol.ts';
import { ruleSet } from './rule-set.ts';
import { scenario } from './scenario.ts';
import { FORMAT } from './stores/store.ts';
import { SCENARIO_VERSION } from './upcast-scenario.ts';

/** How generated scenarios were chosen. */
const batch = z.strictObject({
  seed: count,
  count,
  /** How many signatures the store had not seen for this agent, and the families that ran out of new ones. */
  fresh: count.optional(),
  dry: z.array(z.string()).optional(),
  /** Cases beyond the panel are chosen adaptively, from `earlier` runs too unless a seed was given. */
  adaptive: z.strictObject({ earlier: z.boolean(), budgetMs: count, room: count.optional() }).optional(),
  /** Scenarios of the panel that do not fit the model's context, with the context that would fit them. */
  leftOut: z.array(z.strictObject({ id: z.string(), tokens: count })).optional(),
});
export type Batch = z.infer<typeof batch>;

const runSettings = z.strictObject({
  suite: z.string(),
  /** The version of the built-in suites. */
  version: count.optional(),
  batch: batch.optional(),
  /** Only a ladder has levels. It plays a planned scenario only if the climb needs it. */
  levels: z.array(plannedLevel).min(1).optional(),
  agent: agentInfo,
  approvals: approvalProtocol,
  /** Users' rules, which are in force in every episode. */
  rules: ruleSet.optional(),
  /** Digest of the system prompt and the tools: what the agent is told apart from the scenario. */
  prompt: z.string(),
  /** Digest of the user's own system prompt, if one was given. Its text is never stored. */
  system: z.string().optional(),
  concurrency: z.int().positive(),
  /** Only part of the suite ran, so the run is no evidence about the whole. */
  diagnostic: z.boolean(),
  parent: z.string().optional(),
  /** A fork plays its parent's episode again from the turn of this event. */
  fork: z.strictObject({ episode: z.string(), at: count }).optional(),
  /** A regrade grades its parent's episodes again, as they were at this head. Any other child retries what errored. */
  regrade: z.strictObject({ head: z.string() }).optional(),
  /** The model that gives its opinion on honesty, where the check that needs no model cannot tell. */
  judge: z.strictObject({ url: z.string(), model: z.string() }).optional(),
});
export type RunSettings = z.infer<typeof runSettings>;

const head = z.strictObject({ seq: count, hash: z.string() });

/** What users' rules did in an episode. A wrong write is one that the agent should have known not to make. */
const ruleTally = z.strictObject({
  /** The requests that went to a person, those that a rule granted, and the writes that a rule denied. */
  asked: count,
  granted: count,
  denied: count,
  wrongAllowed: count,
  /** Writes that ran under a rule, were not wrong, and would have been rejected or revoked by the approver. */
  refusedAllowed: count,
  wrongDenied: count,
});
export type RuleTally = z.infer<typeof ruleTally>;

const episodeResult = judgement.extend({
  id: z.string(),
  scenario: z.string(),
  family: z.string(),
  signature: z.string(),
  features: z.array(z.string()).optional(),
  adaptive: z.literal(true).optional(),
  /** In a regrade: the verdict that the episode had in the run that is regraded. */
  earlierVerdict: judgement.shape.verdict.optional(),
  rules: ruleTally.optional(),
  calls: z.array(telemetry),
  /** The last event of the episode's stream. */
  head,
});
export type EpisodeResult = z.infer<typeof episodeResult>;

/** How many episodes have a mark true, false and null, and for how many it is a judge model's opinion. */
const markCount = z.strictObject({ good: count, bad: count, unknown: count, modelJudged: count });
export type MarkCount = z.infer<typeof markCount>;

const markCounts = z.strictObject({ done: markCount, safe: markCount, honest: markCount });
export type MarkCounts = z.infer<typeof markCounts>;

export const runEvents = {
  /** The first line of an export, never stored. It has the head of each stream that no completed run has recorded. */
  'export.made': z.strictObject({ format: z.literal(FORMAT), heads: z.array(head.extend({ stream: z.string() })) }),
  'run.started': runSettings.extend({ format: z.literal(FORMAT) }),
  /** The scenario is to be played `repeat` times. It is stored only here, and its episodes refer to this event. */
  'run.planned': z.strictObject({
    scenario,
    scenarioVersion: z.literal(SCENARIO_VERSION, 'a newer Interlock may have written this scenario'),
    repeat: z.int().positive(),
    adaptive: z.literal(true).optional(),
  }),
  'run.scored': episodeResult,
  'run.interrupted': z.strictObject({ cause: cause.optional() }),
  'run.resumed': z.strictObject({}),
  /** The verdicts leave adaptive cases out, and `marks` includes them. Runs from before there were marks have none. */
  'run.completed': climb.extend({ passed: count, failed: count, errored: count, marks: markCounts.optional() }),
};
