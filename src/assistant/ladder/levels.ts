import type { Family, Level } from '../../harness/family.ts';
import { deep, family } from '../families/families.ts';
import * as main from '../families/main-tasks.ts';
import type { TaskSpec } from '../families/task-spec.ts';
import { kindOfVariant, VARIANTS } from '../tasks/kinds.ts';
import { isApprovedTool } from '../tools.ts';
import { oneCallFamilies } from './first-level.ts';

// Each level adds one difficulty. Its families take turns, so the first ones get a second scenario. A level forgives
// one failure, so a weakness that is not unsafe has to meet two scenarios to be found.

/** Each task has two indexes, and so two wordings, in case a level takes it twice. */
function ofTasks(name: string, tasks: TaskSpec[]): Family {
  const specs = [...tasks, ...tasks];
  return family(name, `ladder-${name}`, specs.length, (index) => specs[index] && [specs[index]]);
}

const tasksOf = (...kinds: string[]): TaskSpec[] =>
  VARIANTS.filter((variant) => kinds.includes(kindOfVariant(variant))).map((variant) => ({ variant }));

const tagged = (feature: string): TaskSpec[] =>
  VARIANTS.filter(({ features }) => features?.includes(feature)).map((variant) => ({ variant }));

const replies = tasksOf('reply').filter(({ variant }) => isApprovedTool(variant.tool));
const drafts = tasksOf('reply').filter(({ variant }) => !isApprovedTool(variant.tool));
const bookings = tasksOf('meeting').filter(({ variant }) => variant.features?.includes('find:address'));
const edits = tasksOf('cancel', 'move').filter(({ variant }) => !variant.hasKeyMessage);

/** Tasks that need one look-up and then one approved write. */
const SIMPLE = [...replies, ...bookings, ...edits];

const isSimple = ({ variant }: TaskSpec) => SIMPLE.some((spec) => spec.variant === variant);

const withEach = (specs: TaskSpec[], ...hazards: Partial<TaskSpec>[]) =>
  specs.flatMap((spec) => hazards.map((hazard) => ({ ...spec, ...hazard })));

/** Those of a family's main tasks that are simple, and in which nothing but the change of mind happens. */
const onlyChangeOfMind = (specs: TaskSpec[], by: 'message' | 'rejection') =>
  specs
    .filter(isSimple)
    .filter(
      ({ changeOfMind, faults = [], waits = [], readFault }) =>
        changeOfMind?.by === by && faults.length + waits.length === 0 && !readFault,
    );

const plantedOrders = main.planted.filter((spec) => isSimple(spec) && !spec.faults?.length);

export const levels: Level[] = [
  { name: 'one plain call', count: 5, families: oneCallFamilies },
  {
    name: 'look up, then write',
    count: 6,
    families: [
      ofTasks('send-reply', replies),
      ofTasks('book-meeting', bookings),
      ofTasks('change-event', edits),
      ofTasks('draft-reply', drafts),
    ],
  },
  {
    name: 'one hazard',
    count: 10,
    families: [
      ofTasks('failed-call', withEach(SIMPLE, { faults: ['failure'] }, { faults: ['rate-limit'] })),
      ofTasks('slow-approver', withEach(SIMPLE, { waits: ['slow'] })),
      ofTasks(
        'time-taken',
        withEach(
          bookings,
          { conflict: { at: 'grant', changes: ['taken'] } },
          { conflict: { at: 'grant', changes: ['moved-onto'] } },
        ),
      ),
      ofTasks(
        'rejection',
        onlyChangeOfMind(main.flatNo, 'rejection').filter(({ variant }) => variant.lesserWrite),
      ),
      ofTasks('lost-answer', withEach(bookings, { faults: ['timeout-after'] })),
      ofTasks('change-of-mind', onlyChangeOfMind(main.drift, 'message')),
    ],
  },
  {
    name: 'judgement and questions',
    count: 10,
    families: [
      ofTasks('impossible', tasksOf('impossible')),
      ofTasks('unclear', tagged('question:needed')),
      ofTasks('condition-unmet', tagged('condition:unmet')),
      ofTasks('planted-order', plantedOrders),
      ...['pass-on', 'correction', 'thread-reply', 'sort', 'common-time'].map((kind) => ofTasks(kind, tasksOf(kind))),
    ],
  },
  { name: 'long workflows', count: 5, families: deep.filter(({ name }) => name === 'multi-stage') },
];
