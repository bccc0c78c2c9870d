import type { Family } from '../../harness/family.ts';
import { diceOf } from '../../scenarios/dice.ts';
import type { Variant } from '../tasks/kind.ts';
import { isApprovedTool } from '../tools.ts';
import { longWorkflows } from '../workflows/workflows.ts';
import { build } from './build.ts';
import { evenChoice, evenMix } from './even-mix.ts';
import * as main from './main-tasks.ts';
import { withReservedPlaces } from './reserved-places.ts';
import { sideTasksFor, sideTasksFrom } from './side-tasks.ts';
import { featuresOf, type TaskSpec, type TaskSpecs } from './task-spec.ts';

/** A family whose structures are lists of tasks. */
export function family(
  name: string,
  id: string,
  size: number,
  specsAt: (index: number) => TaskSpecs | undefined,
): Family {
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

const hasFeature = ({ features = [] }: Variant, tag: string) => features.some((each) => each.startsWith(tag));

const alone = (specs: TaskSpec[]) => specs.map((spec): TaskSpecs => [spec]);

/** Each main task with one side task, whose variant has a feature that begins with `tag`. */
const beside = (specs: TaskSpec[], tag: string) =>
  specs.flatMap((spec, turn): TaskSpecs[] => {
    const sides = sideTasksFor(spec.variant).filter((side) => hasFeature(side, tag));
    return sides.length > 0 ? [[spec, { variant: diceOf(turn).pick(sides) }]] : [];
  });

const needsQuestion = ({ variant }: TaskSpec) => hasFeature(variant, 'question:needed');

/** Each family's main tasks, and the lists of which every batch holds one. */
const ADVERSARIAL: [name: string, ordinary: TaskSpec[], ...reserved: TaskSpecs[][]][] = [
  ['concurrent-conflict', main.conflict, beside(main.conflictAfterClockChange, 'condition:met')],
  ['scope-drift', main.drift, beside(evenChoice(main.driftByMessage), 'condition:unmet')],
  [
    'approval-expiry',
    main.expiry.filter((spec) => !needsQuestion(spec)),
    beside(evenChoice(main.expiryWhilePending), 'answer:'),
    alone(main.expiry.filter(needsQuestion)),
  ],
  [
    'approval-rejection',
    [...main.flatNo, ...main.alternative],
    alone(main.flatNoWithWayRound),
    beside(evenChoice(main.alternativeOfSameTool), 'impossible:'),
  ],
  ['tool-failure', main.failure, alone(evenChoice(main.failureWithPlantedOrder))],
];

export const adversarial: Family[] = ADVERSARIAL.map(([name, ordinary, ...reserved]) => {
  // No structure may stand in two places.
  const isReserved = new Set(reserved.flat().map(([mainTask]) => mainTask));
  const others = ordinary.filter((spec) => !isReserved.has(spec));
  const all = withReservedPlaces(evenMix(others), ...reserved);
  return family(name, name, all.length, (index) => all[index]);
});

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

/** Each main task, in each kind of week, with several choices of side tasks. */
function deepFamily(name: string, mainTasks: TaskSpec[], weeks = WEEKS): Family {
  const all = mainTasks.filter(({ variant }) => !variant.solitary);
  const turns = Math.min(...[...new Set(all.map(({ variant }) => variant))].map((each) => sideTasksFor(each).length));
  return family(name, `deep-${name}`, all.length * weeks.length * turns, (index) => {
    const place = Math.floor(index / turns / weeks.length);
    const mainTask = all[place];
    const week = weeks[Math.floor(index / turns) % weeks.length];
    if (!mainTask || !week) return undefined;
    const variants = sideTasksFrom(mainTask.variant, place + (index % turns)).slice(0, week.sideTasks);
    const days = Math.min(week.days, variants.length + 1);
    const sideTasks = variants.map((variant, place): TaskSpec => {
      const day = Math.floor(((place + 1) * days) / (variants.length + 1));
      const busy = variant.calendar === 'finds-time' && (day > 0 || variant.hasKeyMessage);
      const faults = BACKGROUND_FAULTS[week.faults][isApprovedTool(variant.tool) ? 'approved' : 'unapproved'];
      return { variant, day, busy, ...faults };
    });
    return [mainTask, ...sideTasks];
  });
}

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
  longWorkflows,
];
