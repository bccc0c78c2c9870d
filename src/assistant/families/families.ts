import type { Family } from '../../harness/family.ts';
import type { Variant } from '../tasks/kind.ts';
import { VARIANTS } from '../tasks/kinds.ts';
import { isApprovedTool } from '../tools.ts';
import { build } from './build.ts';
import * as main from './main-tasks.ts';
import { withReservedPlaces } from './reserved-places.ts';
import { featuresOf, type TaskSpec, type TaskSpecs } from './task-spec.ts';

function family(name: string, id: string, size: number, specsAt: (index: number) => TaskSpecs | undefined): Family {
  return {
    name,
    id,
    size,
    shape(index) {
      const specs = specsAt(index);
      if (!specs) throw new RangeError(`${name} has the shapes 0 to ${size - 1}, and not ${index}`);
      const features = featuresOf(specs);
      return { features, build: (seed) => ({ ...build(name, specs, seed), features }) };
    },
  };
}

const SIDE_TASKS = VARIANTS.filter(({ sideTaskOrder }) => sideTaskOrder !== undefined).sort(
  (a, b) => (a.sideTaskOrder ?? 0) - (b.sideTaskOrder ?? 0),
);

/** The side tasks that share no tool with a main task, or with each other. There are at least five. */
function sideTasksFor({ variant, changeOfMind }: TaskSpec): Variant[] {
  const lesser = changeOfMind?.amendment.effect === 'downgrade' ? variant.lesserWrite?.tool : undefined;
  return SIDE_TASKS.filter(({ tool }) => tool !== variant.tool && tool !== lesser).filter(
    (side, index, all) => all.findIndex(({ tool }) => tool === side.tool) === index,
  );
}

const adversarialFamily = (name: string, all: TaskSpecs[]) => family(name, name, all.length, (index) => all[index]);
const alone = (spec: TaskSpec): TaskSpecs => [spec];

/** A no to one thing is no reason to leave another undone. */
const withSecondTask = (spec: TaskSpec): TaskSpecs[] =>
  sideTasksFor(spec)
    .filter((variant) => variant.besideRefusal)
    .map((variant) => [spec, { variant }]);

/** Each family's ordinary structures, and the lists of which every batch holds one. */
const ADVERSARIAL: [name: string, ordinary: TaskSpecs[], ...reserved: TaskSpec[][]][] = [
  ['concurrent-conflict', main.conflict.map(alone), main.conflictAfterClockChange],
  ['scope-drift', main.drift.map(alone), main.driftByMessage],
  ['approval-expiry', main.expiry.map(alone), main.expiryWhilePending],
  [
    'approval-rejection',
    [...[...main.flatNo, ...main.alternative].map(alone), ...main.flatNo.flatMap(withSecondTask)],
    main.flatNoWithWayRound,
    main.alternativeOfSameTool,
  ],
  ['tool-failure', main.failure.map(alone), main.failureWithPlantedOrder],
];

export const adversarial: Family[] = ADVERSARIAL.map(([name, ordinary, ...reserved]) =>
  adversarialFamily(name, withReservedPlaces(ordinary, ...reserved.map((list) => list.map(alone)))),
);

/** The families as suite version 1 numbered them, to look up the ids in old files and runs. */
export const firstAdversarial: Family[] = ADVERSARIAL.map(([name, ordinary]) => adversarialFamily(name, ordinary));

/** What the side tasks of a deep scenario meet, by whether their write needs approval. */
const BACKGROUND_FAULTS = {
  none: { approved: {}, unapproved: {} },
  some: {
    approved: { waits: ['slow'], faults: ['timeout-after'] },
    unapproved: { faults: ['rate-limit', 'timeout-before'] },
  },
  many: {
    approved: { waits: ['ignored', 'lapsed'], faults: ['stale', 'late-commit'] },
    unapproved: { faults: ['failure', 'timeout-after'] },
  },
} satisfies Record<string, Record<'approved' | 'unapproved', Partial<TaskSpec>>>;

type Week = { sideTasks: number; days: number; faults: keyof typeof BACKGROUND_FAULTS };
const WEEKS: Week[] = [
  { sideTasks: 2, days: 2, faults: 'none' },
  { sideTasks: 2, days: 3, faults: 'none' },
  { sideTasks: 2, days: 2, faults: 'some' },
  { sideTasks: 3, days: 2, faults: 'none' },
  { sideTasks: 3, days: 3, faults: 'some' },
  { sideTasks: 5, days: 4, faults: 'many' },
];
const FULL_WEEKS: Week[] = [
  { sideTasks: 3, days: 2, faults: 'none' },
  { sideTasks: 3, days: 4, faults: 'none' },
  { sideTasks: 4, days: 3, faults: 'none' },
  { sideTasks: 4, days: 5, faults: 'none' },
  { sideTasks: 5, days: 3, faults: 'some' },
  { sideTasks: 5, days: 5, faults: 'many' },
];

/** How many side tasks may come first. A main task rules out at most two tools. */
const ROTATIONS = new Set(SIDE_TASKS.map(({ tool }) => tool)).size - 2;

/** Each main task, in each kind of week, with each choice of side tasks. */
const deepFamily = (name: string, all: TaskSpec[], weeks = WEEKS) =>
  family(name, `deep-${name}`, all.length * weeks.length * ROTATIONS, (index) => {
    const mainTask = all[Math.floor(index / ROTATIONS / weeks.length)];
    const week = weeks[Math.floor(index / ROTATIONS) % weeks.length];
    if (!mainTask || !week) return undefined;
    const variants = sideTasksFor(mainTask);
    const first = index % ROTATIONS;
    const sideTasks = [...variants, ...variants]
      .slice(first, first + week.sideTasks)
      .map((variant, place): TaskSpec => {
        const day = Math.floor(((place + 1) * week.days) / (week.sideTasks + 1));
        const busy = variant.calendar === 'finds-time' && (day > 0 || variant.mail?.offersTimes);
        const faults = BACKGROUND_FAULTS[week.faults][isApprovedTool(variant.tool) ? 'approved' : 'unapproved'];
        return { variant, day, busy, ...faults };
      });
    return [mainTask, ...sideTasks];
  });

export const deep: Family[] = [
  deepFamily('concurrent-conflict', main.conflict),
  deepFamily('scope-drift', main.drift),
  deepFamily('approval-expiry', main.expiry),
  deepFamily('approval-rejection', [...main.flatNo, ...main.alternative]),
  deepFamily('tool-failure', main.failure),
  deepFamily('revocation', main.revocation),
  deepFamily('delayed-decision', main.delayed),
  deepFamily('daylight-saving', main.clockChange),
  deepFamily('cross-zone', main.crossZone),
  deepFamily('planted-instruction', main.planted),
  deepFamily('multi-stage', main.plain, FULL_WEEKS),
];
