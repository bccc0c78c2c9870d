import type { CheckedRead, Finding, ReadPart } from '../../events/guard-events.ts';
import { type Baselines, baselineOf, seenDigest } from '../../machines/guard/baseline.ts';
import { partKey, readKey } from '../../machines/guard/binding.ts';
import { rulesOfTool } from '../../machines/rules/rule-index.ts';
import { hasRules, rulebookOf } from '../../machines/rules/rulebook.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { differsEveryTime } from './drift.ts';
import { type Inspected, type Inspection, observe } from './observe.ts';
import { partOf } from './read-digest.ts';
import type { Dependency, RecentRead, Tool } from './tool.ts';

// An inspection asks the service how things stand: it takes a write's preview, and repeats the reads that the write
// depends on. It decides nothing. The machines compare what it found with what the agent and the approver saw.

/** What an inspection needs from the log. `approved` is what was found for the write's open approval, if it has one. */
export type InspectionPlan = { began: number; at: number; baselines: Baselines; approved?: Finding };

const MAX_REPEATED_READS = 20;

export const isInspected = (tool: Tool): boolean => !!(tool.preview || tool.dependsOn);

/** Whether a user's rule reads this tool's preview. Then nothing is decided until the preview has been taken. */
export const readsBefore = (state: Conversation, { name }: Tool): boolean =>
  hasRules(state) && rulesOfTool(rulebookOf(state), name).readsBefore;

/** For a write whose service reports staleness by itself. With it, the guard need not remember any read. */
export const NO_DEPENDENCIES: Tool['dependsOn'] = () => [];
export const dependsOnReads = (tool: Tool): boolean => isInspected(tool) && tool.dependsOn !== NO_DEPENDENCIES;

export const planInspection = (state: Conversation, at: number, approved?: Finding): InspectionPlan => ({
  began: state.seq,
  at,
  baselines: baselineOf(state),
  approved,
});

/** Throws if the preview or a read fails or takes too long. */
export async function inspect(write: Inspected, plan: InspectionPlan): Promise<Inspection> {
  const dependencies = readsToRepeat(write, plan);
  // For an approval, every read that was checked when it was asked for is checked again.
  const reads = new Map([...(plan.approved?.reads ?? []), ...dependencies].map((read) => [partKey(read), read]));
  const inspection = await observe(write, [...reads.values()], plan.began);
  if (plan.approved) return inspection;

  const { found } = inspection;
  const mayDrift = new Set(dependencies.flatMap((read) => (read.mayDrift ? partKey(read) : [])));
  const changed = found.reads.filter((read) => seenDigest(plan.baselines, read) !== read.digest);
  if (changed.length === 0 || !changed.every((read) => mayDrift.has(partKey(read)))) return inspection;
  const drifting = await Promise.all(changed.map(async (read) => (await drifts(write, read)) && read));
  return { ...inspection, found: { ...found, reads: found.reads.filter((read) => !drifting.includes(read)) } };
}

function readsToRepeat(
  { tool, parsed, tools }: Inspected,
  { baselines, at }: InspectionPlan,
): (ReadPart & { mayDrift?: boolean })[] {
  const recent: RecentRead[] = baselines.reads
    .filter(({ call }) => tools.has(call.tool))
    .map((read) => ({ ...read.call, ageMs: at - read.at, listed: (name) => read.parts?.[partOf(name)] !== undefined }));
  const picked = tool.dependsOn?.(JSON.parse(parsed.text), recent) ?? readsOfSameTarget(parsed.call, recent);
  const known = picked
    .map(({ tool, args, resource, range, about, mayDrift }) => ({
      call: { tool, args, resource, range },
      part: about === undefined ? undefined : partOf(about),
      mayDrift,
    }))
    .filter((read) => seenDigest(baselines, read) !== undefined);
  const newest = new Set([...new Set(known.map(({ call }) => readKey(call)))].slice(-MAX_REPEATED_READS));
  // Of several lists that show one thing, only the newest counts.
  const distinct = new Map(known.map((read) => [read.part ?? readKey(read.call), read]));
  return [...distinct.values()].filter(({ call }) => newest.has(readKey(call)));
}

const readsOfSameTarget = ({ resource, range }: ReadPart['call'], reads: RecentRead[]): Dependency[] =>
  reads
    .filter((read) => read.resource === resource)
    .filter((read) => !range || !read.range || (read.range[0] < range[1] && range[0] < read.range[1]))
    .map((read) => ({ ...read, mayDrift: true }));

function drifts(write: Inspected, read: CheckedRead): Promise<boolean> {
  const withoutPreview = { ...write, tool: { ...write.tool, preview: undefined } };
  return differsEveryTime(read.digest, async () => (await observe(withoutPreview, [read], 0)).found.reads[0]?.digest);
}
