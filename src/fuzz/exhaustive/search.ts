import { LogError } from '../../../events/errors.ts';
import type { Event } from '../../../events/event.ts';
import type { Machines } from '../../../machines/guard/rules.ts';
import { writeOf } from '../../../machines/guard/write-rule.ts';
import { Auditor } from '../../audit/auditor.ts';
import type { Bounds, Scope } from './bounds.ts';
import { fingerprinter } from './fingerprint.ts';
import { type Move, movesOf } from './moves.ts';
import { branch, opening, record, type Situation, subjectOfScope } from './situation.ts';

type Broken = { rule: string; message: string };
export type Counterexample = Broken & { steps: string[]; events: Event[] };
export type Searched = { states: number; edges: number; violation?: Counterexample };

/** A state, with the last step of a shortest path to it. */
type Node = {
  via?: { from: Node; move: Move };
  /** The states from which a helpful move leads here. */
  helpers: Node[];
  /** Where a call that starts leads, and the scopes whose newest attempt can succeed here. */
  starts: [Scope, Node][];
  lands: Scope[];
};

/** The situation after a move. If the fold refuses what was decided, `broken` says so. */
export function advance(now: Situation, move: Move): { next: Situation; broken?: Broken } {
  const shifted = move.shift ? { ...now, ...move.shift(now) } : now;
  const facts = move.decide(shifted);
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
export function search(bounds: Bounds, machines: Machines): Searched {
  const moves = movesOf(bounds);
  const fingerprint = fingerprinter(bounds);
  const start = opening(machines);
  const root: Node = { helpers: [], starts: [], lands: [] };
  const nodes = new Map([[fingerprint(start), root]]);
  let edges = 0;
  const stop = (broken: Broken, path: Move[]): Searched => ({
    states: nodes.size,
    edges,
    violation: { rule: broken.rule, message: broken.message, ...retell(start, path) },
  });

  for (let level: [Node, Situation][] = [[root, start]]; level.length > 0; ) {
    const found: typeof level = [];
    for (const [from, now] of level) {
      for (const move of moves) {
        const { next, broken } = advance(now, move);
        if (next === now) continue;
        edges++;
        const added = next.log.slice(now.log.length);
        const print = broken ? '' : fingerprint(next);
        let to = nodes.get(print);
        const refused = added.some(({ type }) => type.endsWith('.refused'));
        const fault = audit(next.log) ?? broken;
        if (fault || (refused && to !== from)) return stop(fault ?? STIRRED, [...pathTo(from), move]);
        if (!to) {
          to = { via: { from, move }, helpers: [], starts: [], lands: [] };
          nodes.set(print, to);
          found.push([to, next]);
        }
        if (move.helps && to !== from) to.helpers.push(from);
        if (move.calls && added[0]?.type === 'write.started') from.starts.push([move.calls, to]);
        if (move.succeeds && writeOf(next.state, subjectOfScope(move.succeeds)).value === 'done')
          from.lands.push(move.succeeds);
      }
    }
    level = found;
  }

  for (const scope of bounds.scopes) {
    const stuck = stuckFor(scope, [...nodes.values()]);
    const message = `after this, a correct agent and person cannot finish ${scope.tool} ${scope.item}`;
    if (stuck) return stop({ rule: 'progress', message }, pathTo(stuck));
  }
  return { states: nodes.size, edges };
}

const STIRRED: Broken = { rule: 'inert refusal', message: 'a refusal changed the state' };

/** A new auditor reads the whole path. Paths are short, so this needs no way to copy one. */
function audit(log: readonly Event[]): Broken | undefined {
  const auditor = new Auditor();
  for (const event of log) auditor.see(event);
  return auditor.violations[0];
}

/** The nearest state from which no helpful moves lead to a new attempt that succeeds. */
function stuckFor(scope: Scope, nodes: Node[]): Node | undefined {
  const able = new Set(
    nodes.filter(({ starts }) => starts.some(([each, to]) => each === scope && to.lands.includes(scope))),
  );
  for (const { helpers } of able) for (const node of helpers) able.add(node);
  return nodes.find((node) => !able.has(node));
}

const pathTo = ({ via }: Node): Move[] => (via ? [...pathTo(via.from), via.move] : []);

function retell(start: Situation, path: Move[]): { steps: string[]; events: Event[] } {
  let now = start;
  const steps = path.map((move) => {
    const known = now.log.length;
    now = advance(now, move).next;
    const types = now.log.slice(known).map(({ type }) => type);
    return types.length > 0 ? `${move.words} (${types.join(', ')})` : move.words;
  });
  return { steps, events: now.log };
}
