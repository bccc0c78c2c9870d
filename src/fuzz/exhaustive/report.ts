import { setImmediate } from 'node:timers/promises';
import { builtInOf, MACHINES, type Machines } from '../../../machines/guard/rules.ts';
import { number } from '../../reports/text.ts';
import { Coverage } from '../coverage.ts';
import { type Bounds, describeBounds, FULL } from './bounds.ts';
import { type BrokenPath, searchWithin } from './search.ts';

type ExhaustiveOptions = { bounds?: Bounds[]; machines?: Machines };

type ExhaustiveResult = {
  searches: (Bounds & { states: number; edges: number })[];
  states: number;
  edges: number;
  /** The first one ends the search. Its `events` are a whole conversation. */
  violations: BrokenPath[];
  /** What no search reached. It is left out after a violation. */
  dead?: { states: string[]; transitions: string[] };
  transitions: { covered: number; total: number };
};

/** Visits every state that the guard can reach within each of the bounds. See docs/safety.md. */
export async function searchExhaustively({ bounds = FULL, machines = MACHINES }: ExhaustiveOptions = {}) {
  const coverage = new Coverage(builtInOf(machines));
  const searches: ExhaustiveResult['searches'] = [];
  const violations: BrokenPath[] = [];
  for (const each of bounds) {
    await setImmediate();
    const { violation, ...size } = searchWithin(each, coverage.machines);
    searches.push({ ...each, ...size });
    if (violation) {
      violations.push(violation);
      break;
    }
  }
  const sum = (field: 'states' | 'edges') => searches.reduce((total, each) => total + each[field], 0);
  const { missed, ...transitions } = coverage.transitions;
  const dead = { states: coverage.missedStates, transitions: missed };
  const json: ExhaustiveResult = { searches, states: sum('states'), edges: sum('edges'), violations, transitions };
  if (violations.length === 0) json.dead = dead;
  const ok = violations.length + dead.states.length + dead.transitions.length === 0;
  return { ok, lines: linesOf(json), json };
}

function linesOf({ searches, violations, dead, transitions, ...total }: ExhaustiveResult): string[] {
  const size = ({ states, edges }: typeof total) => `${number(states)} states, ${number(edges)} edges`;
  const lines = [
    ...searches.flatMap((each) => [`${each.name}: ${size(each)}`, `  ${describeBounds(each)}`]),
    `In all: ${size(total)}.`,
    ...violations.flatMap(({ rule, message, steps }) => [
      `The rule "${rule}" is broken: ${message}. The shortest path:`,
      ...steps.map((step, index) => `  ${index + 1}. ${step}`),
    ]),
  ];
  if (!dead) return lines;
  return [
    ...lines,
    'No edge breaks a rule, and from every state each write can still be finished.',
    `Transitions taken: ${transitions.covered} of ${transitions.total}.`,
    `Dead states: ${dead.states.join('; ') || 'none'}.`,
    `Dead transitions: ${dead.transitions.join('; ') || 'none'}.`,
  ];
}
