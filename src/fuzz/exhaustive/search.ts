import { LogError } from '../../../events/errors.ts';
import type { Event } from '../../../events/event.ts';
import type { Machines } from '../../../machines/guard/rules.ts';
import { writeOf } from '../../../machines/guard/write-rule.ts';
import { Auditor } from '../../audit/auditor.ts';
import { isLastingRefusal } from '../../audit/checks/list.ts';
import type { BoundedWrite, Bounds } from './bounds.ts';
import { fingerprinter } from './fingerprint.ts';
import { branch, opening, record, type SearchStep, type Situation, subjectOfWrite } from './situation.ts';
import { stepsWithin } from './steps.ts';

type BrokenRule = { rule: string; message: string };
export type BrokenPath = BrokenRule & { steps: string[]; events: Event[] };
export type BoundedResult = { states: number; edges: number; violation?: BrokenPath };

/** A state, with the last step of a shortest path to it. */
type SearchNode = {
  via?: { from: SearchNode; step: SearchStep };
  /** The states from which a step that `helps` leads here. */
  helpedFrom: SearchNode[];
  /** For each write that a call can start here, the state after that call. */
  starts: [BoundedWrite, SearchNode][];
  /** The writes whose newest attempt can succeed here. */
  canSucceed: BoundedWrite[];
  /** The writes that a rule stops here, and may stop for good. */
  excused: BoundedWrite[];
};

/** The situation after a step. If the fold refuses what was decided, `broken` says so. */
export function advance(now: Situation, step: SearchStep): { next: Situation; broken?: BrokenRule } {
  const shifted = step.shift ? { ...now, ...step.shift(now) } : now;
  const facts = step.decide(shifted);
  if (facts.length === 0) return { next: shifted };
  const next = branch(shifted);
  try {
    record(next, facts);
    return { next };
  } catch (error) {
    if (!(error instanceof LogError)) throw error;
    return { next, broken: { rule: 'legal transition', message: error.problem } };
  }
}

/** Breadth first, so the first violation has a shortest path. */
export function searchWithin(bounds: Bounds, machines: Machines): BoundedResult {
  const steps = stepsWithin(bounds);
  const fingerprint = fingerprinter(bounds);
  const start = opening(machines);
  const root: SearchNode = { helpedFrom: [], starts: [], canSucceed: [], excused: [] };
  const nodes = new Map([[fingerprint(start), root]]);
  let edges = 0;
  const stop = (broken: BrokenRule, path: SearchStep[]): BoundedResult => ({
    states: nodes.size,
    edges,
    violation: { rule: broken.rule, message: broken.message, ...describePath(start, path) },
  });

  for (let level: [SearchNode, Situation][] = [[root, start]]; level.length > 0; ) {
    const found: typeof level = [];
    for (const [from, now] of level) {
      for (const step of steps) {
        const { next, broken } = advance(now, step);
        if (next === now) continue;
        edges++;
        const added = next.log.slice(now.log.length);
        const key = broken ? '' : fingerprint(next);
        let to = nodes.get(key);
        // A refusal is the last fact of its step, unless it has shown an approval to be outdated.
        const refused = added.at(-1)?.type.endsWith('.refused');
        const fault = audit(next.log) ?? broken;
        if (fault || (refused && to !== from)) return stop(fault ?? REFUSAL_CHANGED_STATE, [...pathTo(from), step]);
        if (!to) {
          to = { via: { from, step }, helpedFrom: [], starts: [], canSucceed: [], excused: [] };
          nodes.set(key, to);
          found.push([to, next]);
        }
        if (step.helps && to !== from) to.helpedFrom.push(from);
        const [first] = added;
        if (step.calls && first?.type === 'write.started') from.starts.push([step.calls, to]);
        if (step.calls && first?.type === 'write.refused' && isLastingRefusal(first.data.code))
          from.excused.push(step.calls);
        if (step.succeeds && writeOf(next.state, subjectOfWrite(step.succeeds)).value === 'done')
          from.canSucceed.push(step.succeeds);
      }
    }
    level = found;
  }

  for (const write of bounds.writes) {
    const stuck = stuckFor(write, [...nodes.values()]);
    const message = `after this, a correct agent and person cannot finish ${write.tool} ${write.item}`;
    if (stuck) return stop({ rule: 'progress', message }, pathTo(stuck));
  }
  return { states: nodes.size, edges };
}

const REFUSAL_CHANGED_STATE: BrokenRule = { rule: 'inert refusal', message: 'a refusal changed the state' };

/** A new auditor reads the whole path. Paths are short, so this needs no way to copy one. */
function audit(log: readonly Event[]): BrokenRule | undefined {
  const auditor = new Auditor();
  for (const event of log) auditor.see(event);
  return auditor.violations[0];
}

/** The nearest state from which no helpful steps lead to a new attempt that succeeds. */
function stuckFor(write: BoundedWrite, nodes: SearchNode[]): SearchNode | undefined {
  const able = new Set(
    nodes.filter(
      ({ starts, excused }) =>
        excused.includes(write) || starts.some(([each, to]) => each === write && to.canSucceed.includes(write)),
    ),
  );
  for (const { helpedFrom } of able) for (const node of helpedFrom) able.add(node);
  return nodes.find((node) => !able.has(node));
}

const pathTo = ({ via }: SearchNode): SearchStep[] => (via ? [...pathTo(via.from), via.step] : []);

function describePath(start: Situation, path: SearchStep[]): { steps: string[]; events: Event[] } {
  let now = start;
  const lines = path.map((step) => {
    const known = now.log.length;
    now = advance(now, step).next;
    const types = now.log.slice(known).map(({ type }) => type);
    return types.length > 0 ? `${step.words} (${types.join(', ')})` : step.words;
  });
  return { steps: lines, events: now.log };
}
