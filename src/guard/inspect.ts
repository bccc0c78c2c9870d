import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../../events/chain.ts';
import type { Call, CheckedRead, Finding } from '../../events/guard-events.ts';
import { copyOf } from '../../events/json.ts';
import type { StoredPreview } from '../../events/preview.ts';
import { baselineOf } from '../../machines/guard/baseline.ts';
import { readKey } from '../../machines/guard/binding.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import type { ParsedCall } from './arguments.ts';
import { type Completion, runWithin } from './attempt.ts';
import { digestOfRead, performRead } from './run-read.ts';
import { readPreview } from './stored-preview.ts';
import { type Dependency, isRead, type Preview, type RecentRead, type Tool } from './tool.ts';

// An inspection asks the service how things stand: it takes a write's preview, and repeats the reads that the write
// depends on. It decides nothing. The machines compare what it found with what the agent and the approver saw.

/** The write to inspect, and the guard's tools, among which are its reads. */
export type Inspected = { tool: Tool; parsed: ParsedCall; tools: ReadonlyMap<string, Tool>; timeoutMs: number };

/** What an inspection needs from the log. `approved` is what was found for the write's open approval, if it has one. */
export type InspectionPlan = {
  began: number;
  recent: RecentRead[];
  baselines: Map<string, string>;
  approved?: Finding;
};

/** `given` is the preview as the tool gave it. */
export type Inspection = { found: Finding; preview?: StoredPreview; given?: Preview };

const MAX_DEPENDENCIES = 20;
/** The second pause finds a clock that shows only seconds. */
const DRIFT_PAUSES_MS = [2, 1100];
/** Stands in for the result of a read whose tool is gone. */
const NO_SUCH_READ = 'gone';

export const isInspected = (tool: Tool): boolean => !!(tool.preview || tool.dependsOn);

/** For a write whose service reports staleness by itself. With it, the guard need not remember any read. */
export const NO_DEPENDENCIES: Tool['dependsOn'] = () => [];
export const dependsOnReads = (tool: Tool): boolean => isInspected(tool) && tool.dependsOn !== NO_DEPENDENCIES;

export function planInspection(state: Conversation, at: number, approved?: Finding): InspectionPlan {
  const { reads } = baselineOf(state);
  return {
    began: state.seq,
    recent: reads.map((read) => ({ ...read.call, ageMs: at - read.at })),
    baselines: new Map(reads.map(({ key, digest }) => [key, digest])),
    approved,
  };
}

/** Throws if the preview or a read fails or takes too long. */
export async function inspect(write: Inspected, plan: InspectionPlan): Promise<Inspection> {
  const dependencies = dependenciesOf(write, plan.recent);
  // For an approval, every read that was checked when it was asked for is checked again.
  const calls = new Map([...(plan.approved?.reads ?? []), ...dependencies].map(({ call }) => [readKey(call), call]));
  const inspection = await observe(write, [...calls.values()], plan.began);
  if (plan.approved) return inspection;

  const { found } = inspection;
  const mayDrift = new Set(dependencies.flatMap(({ call, mayDrift }) => (mayDrift ? readKey(call) : [])));
  const changed = found.reads.filter(({ call, digest }) => plan.baselines.get(readKey(call)) !== digest);
  if (changed.length === 0 || !changed.every(({ call }) => mayDrift.has(readKey(call)))) return inspection;
  const drifting = await Promise.all(changed.map(async (read) => (await differsEveryTime(write, read)) && read));
  return { ...inspection, found: { ...found, reads: found.reads.filter((read) => !drifting.includes(read)) } };
}

/** Takes the preview and repeats these reads, all at once. A read that the preview makes too is made only once. */
export async function observe(write: Inspected, calls: Call[], began: number): Promise<Inspection> {
  const { tool, parsed, timeoutMs } = write;
  const running = new Map<string, Promise<Completion | undefined>>();
  const readOnce = (call: Pick<Call, 'tool' | 'args'>) => {
    const key = readKey(call);
    if (!running.has(key)) running.set(key, repeat(write, call));
    return running.get(key);
  };
  const read = async (name: string, args: Call['args']) =>
    valueOrThrow((await readOnce({ tool: name, args })) ?? { error: new Error(`There is no read "${name}"`) });

  const [previewed, ...reads] = await Promise.all([
    tool.preview &&
      runWithin(timeoutMs, (abort) =>
        tool.preview?.(JSON.parse(parsed.text), {
          read,
          get signal() {
            return abort.controller.signal;
          },
        }),
      ).then(valueOrThrow),
    ...calls.map(async (call) => ({ call, digest: digestOrThrow(await readOnce(call)) })),
  ]);
  const { resource } = parsed.call;
  if (previewed === undefined || previewed === null) {
    if (tool.preview && previewed === undefined) throw new Error('its preview gave nothing');
    const thing = reads.length > 0 ? nameOfThing(resource, ...reads.map((each) => each.digest)) : undefined;
    return { found: { began, reads, thing } };
  }
  const { stored, digest: before } = readPreview(previewed);
  // All things that do not exist yet have the same `before`, so the title tells them apart.
  const thing = nameOfThing(resource, before, stored.before === null && !Object(previewed).version ? stored.title : '');
  // `readPreview` has checked its shape.
  return { found: { began, before, reads, thing }, preview: stored, given: previewed as Preview };
}

const nameOfThing = (...parts: string[]) => digest(parts.join('\n')).slice(0, 16);

function dependenciesOf({ tool, parsed, tools }: Inspected, recent: RecentRead[]) {
  const repeatable = recent.filter((read) => tools.has(read.tool));
  const picked = tool.dependsOn?.(JSON.parse(parsed.text), repeatable) ?? readsOfSameTarget(parsed.call, repeatable);
  return picked
    .slice(-MAX_DEPENDENCIES)
    .map(({ tool, args, resource, range, mayDrift }) => ({ call: { tool, args, resource, range }, mayDrift }));
}

const readsOfSameTarget = ({ resource, range }: Call, reads: RecentRead[]): Dependency[] =>
  reads
    .filter((read) => read.resource === resource)
    .filter((read) => !range || !read.range || (read.range[0] < range[1] && range[0] < read.range[1]))
    .map((read) => ({ ...read, mayDrift: true }));

/** Makes a read without recording it. It gives nothing if there is no such read. */
async function repeat(
  { tools, timeoutMs }: Inspected,
  call: Pick<Call, 'tool' | 'args'>,
): Promise<Completion | undefined> {
  const tool = tools.get(call.tool);
  return tool && isRead(tool) ? performRead(tool, copyOf(call.args), timeoutMs, true) : undefined;
}

function valueOrThrow(end: Completion): unknown {
  if ('error' in end) throw end.error;
  return end.value;
}

function digestOrThrow(end: Completion | undefined): string {
  if (!end) return NO_SUCH_READ;
  const digest = digestOfRead(end)?.digest;
  if (digest === undefined) throw Object(end).error;
  return digest;
}

/** Someone's edit changes a read once. A clock or a counter changes it again and again, and so proves nothing. */
async function differsEveryTime(write: Inspected, { call, digest }: CheckedRead): Promise<boolean> {
  let last = digest;
  const differsAfter = async (pauseMs: number) => {
    await sleep(pauseMs);
    const earlier = last;
    last = digestOrThrow(await repeat(write, call));
    return last !== earlier;
  };
  for (const pauseMs of DRIFT_PAUSES_MS)
    if ((await differsAfter(pauseMs)) && (await differsAfter(pauseMs))) return true;
  return false;
}
