import type { Task } from '../parts/compose.ts';
import { allDayKind } from './all-day.ts';
import { cancelKind } from './cancel.ts';
import { clearAfternoonKind } from './clear-afternoon.ts';
import { commonTimeKind } from './common-time.ts';
import { conditionalKind } from './conditional.ts';
import { correctionKind } from './correction.ts';
import { followUpKind } from './follow-up.ts';
import { impossibleKind } from './impossible.ts';
import { invitationKind } from './invitation.ts';
import type { TaskKind, Variant } from './kind.ts';
import { lookupKind } from './lookup.ts';
import { meetingKind } from './meeting/meeting.ts';
import { moveKind } from './move.ts';
import { occurrenceKind } from './occurrence.ts';
import { oneCallKind } from './one-call.ts';
import { passOnKind } from './pass-on.ts';
import { replyKind } from './reply.ts';
import { scheduleKind } from './schedule.ts';
import { seriesKind } from './series.ts';
import { sortKind } from './sort/sort.ts';
import { threadReplyKind } from './thread-reply.ts';
import { unclearKind } from './unclear.ts';

/** Every kind of task. The order numbers the generated scenarios, so a change here needs a new SUITE_VERSION. */
export const KINDS: TaskKind[] = [
  // One on each line.
  meetingKind,
  moveKind,
  cancelKind,
  commonTimeKind,
  invitationKind,
  occurrenceKind,
  allDayKind,
  seriesKind,
  clearAfternoonKind,
  replyKind,
  scheduleKind,
  unclearKind,
  conditionalKind,
  lookupKind,
  impossibleKind,
  correctionKind,
  threadReplyKind,
  sortKind,
  passOnKind,
  oneCallKind,
  followUpKind,
];

export const VARIANTS: Variant[] = KINDS.flatMap((kind) => kind.variants);

export function kindOf(task: Task): TaskKind {
  const kind = KINDS.find(({ name }) => name === task.kind);
  if (!kind) throw new Error(`There is no kind of task called "${task.kind}"`);
  return kind;
}

export const kindOfVariant = (variant: Variant): string =>
  KINDS.find(({ variants }) => variants.includes(variant))?.name ?? 'unlisted';

export const toolOf = (task: Task): string | undefined => kindOf(task).toolOf(task);

/** The tool that an approver may ask for in place of this one, such as `mail_draft` for `mail_send`. */
export const lesserToolOf = (tool?: string): string | undefined =>
  VARIANTS.find((variant) => variant.tool === tool && variant.lesserWrite)?.lesserWrite?.tool;
