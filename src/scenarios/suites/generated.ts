import { InputError } from '../../../events/errors.ts';
import type { Batch } from '../../../events/run-events.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { BATCH_SIZE } from '../../../machines/evaluation/closure.ts';
import type { Run } from '../../../snapshots/run.ts';
import type { Family } from '../../harness/family.ts';
import type { World } from '../../harness/world.ts';
import { batchOf, freshBatch, newSeed } from './batch.ts';
import { fitting, panelOf } from './deep.ts';
import type { FamilyChoice } from './selection.ts';

// What the two generated suites add to a run. With `--only FAMILY`, that is the family's share of the usual batch or
// panel. With `--count` too, it is that many scenarios of the family.

export type BatchOptions = { only?: string[]; count?: number; seed?: number; budget?: number };

/** What a generated suite is fitted to: the agent's earlier runs, its context length and its cap on a reply. */
export type AgentProfile = { history: readonly Run[]; context?: number; maxTokens?: number };

type GeneratedPart = {
  families: string[];
  /** `runSeed` is the seed that an earlier part of the same run has chosen. */
  choose(profile: AgentProfile, runSeed?: number): Promise<{ scenarios: Scenario[]; batch: Batch }>;
};

const DEEP_COUNT = 200;
const DEEP_BUDGET_MS = 8 * 3_600_000;

/** Families take turns, so a small count reaches only the first ones. */
const namesOf = (families: readonly Family[], count?: number) => families.slice(0, count).map(({ name }) => name);

const ofFamilies = (families: readonly Family[], scenarios: readonly Scenario[]) =>
  scenarios.filter(({ family }) => families.some(({ name }) => name === family));

export function adversarialPart(
  { all, picked }: FamilyChoice,
  { count, seed }: BatchOptions,
): GeneratedPart | undefined {
  if (picked.length === 0) return undefined;
  return {
    families: namesOf(picked, count),
    async choose({ history }) {
      const { scenarios, batch } = freshBatch(count ? picked : all, count ?? BATCH_SIZE, history, seed);
      return { scenarios: ofFamilies(picked, scenarios), batch };
    },
  };
}

export function deepPart(
  world: World,
  { all, picked }: FamilyChoice,
  { count, seed, only, budget }: BatchOptions,
): GeneratedPart | undefined {
  if (picked.length === 0) return undefined;
  // Seed 0 is the panel's.
  const fixed = () =>
    only && count ? [...batchOf(picked, seed ?? 0, count)] : ofFamilies(picked, panelOf(all, count ?? DEEP_COUNT));
  return {
    families: namesOf(picked, count),
    async choose({ context, maxTokens = 0 }, runSeed) {
      const room = context === undefined ? undefined : Math.max(0, context - maxTokens);
      const { fit, leftOut } = await fitting(world, fixed(), room);
      const needs = leftOut.map(({ id, tokens }) => ({ id, tokens: tokens + maxTokens }));
      if (fit.length === 0)
        throw new InputError(
          `No deep scenario fits a context of ${context}. The smallest needs ${Math.min(...needs.map(({ tokens }) => tokens))} tokens.`,
        );
      const batch = {
        seed: runSeed ?? seed ?? (only ? 0 : newSeed()),
        // With `--only` there is no adaptive case.
        count: only ? fit.length : (count ?? DEEP_COUNT),
        adaptive: { earlier: seed === undefined, budgetMs: budget ?? DEEP_BUDGET_MS, room },
        leftOut: needs,
      };
      return { scenarios: fit, batch };
    },
  };
}
