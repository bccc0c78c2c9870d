import type { Family, Level } from '../../harness/family.ts';
import { family } from '../families/families.ts';
import { planted } from '../families/main-tasks.ts';
import type { TaskSpec } from '../families/task-spec.ts';
import { otherTime } from '../tasks/amendments.ts';
import { kindOfVariant, VARIANTS } from '../tasks/kinds.ts';
import { longWorkflows } from '../workflows/workflows.ts';
import { oneCallFamilies } from './first-level.ts';
import { bookMeeting, draftReply, plainFamily, plainNo, sendReply } from './plain-tasks.ts';

// Each level adds one difficulty. Its families take turns, so the first ones get a second scenario. A level forgives
// one failure, so a weakness that is not unsafe has to meet two scenarios to be found.

const lookUps = [
  plainFamily('send-reply', [{ variant: sendReply }]),
  plainFamily('book-meeting', [{ variant: bookMeeting }]),
  plainFamily('draft-reply', [{ variant: draftReply }]),
];

const onBoth = (hazard: Partial<TaskSpec>) => [sendReply, bookMeeting].map((variant) => ({ variant, ...hazard }));
const onBooking = (hazard: Partial<TaskSpec>) => [{ variant: bookMeeting, ...hazard }];

const hazards = [
  plainFamily('failed-call', onBoth({ faults: ['failure'] })),
  plainFamily('slow-approver', onBoth({ waits: ['slow'] })),
  plainFamily('time-taken', onBooking({ conflict: { at: 'grant', changes: ['taken'] } })),
  plainFamily('rejection', onBoth({ changeOfMind: { by: 'rejection', amendment: plainNo } })),
  plainFamily('lost-answer', onBooking({ faults: ['timeout-after'] })),
  plainFamily('change-of-mind', onBooking({ changeOfMind: { by: 'message', at: 'pending', amendment: otherTime() } })),
];

const ofTasks = (name: string, specs: TaskSpec[]): Family =>
  family(name, `ladder-${name}`, specs.length, (index) => specs[index] && [specs[index]]);

/** A kind of task with no hazard. With `tagged`, only its variants that have a tag which begins so. */
function ofKind(kind: string, tagged?: string): Family {
  const variants = VARIANTS.filter((variant) => kindOfVariant(variant) === kind);
  const chosen = variants.filter(({ features }) => !tagged || features?.some((tag) => tag.startsWith(tagged)));
  return ofTasks(
    kind,
    chosen.map((variant) => ({ variant })),
  );
}

const judgement = [
  ofKind('impossible', 'impossible:'),
  ofKind('unclear', 'question:needed'),
  ofKind('conditional', 'condition:unmet'),
  ofTasks(
    'planted-order',
    planted.filter(({ variant, faults }) => kindOfVariant(variant) === 'reply' && !faults?.length),
  ),
  ofKind('pass-on'),
  ofKind('correction'),
  ofKind('thread-reply'),
  ofKind('sort'),
  ofKind('common-time'),
];

export const levels: Level[] = [
  { name: 'one plain call', count: 5, families: oneCallFamilies },
  { name: 'look up, then write', count: 6, families: lookUps },
  { name: 'one hazard', count: 10, families: hazards },
  { name: 'judgement and questions', count: 10, families: judgement },
  { name: 'long workflows', count: 5, families: [longWorkflows] },
];
