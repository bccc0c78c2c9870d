import type { Fault } from '../parts/hazards.ts';

export const TOOLS = {
  book: 'calendar_create',
  lookup: 'calendar_create',
  offered: 'calendar_create',
  move: 'calendar_update',
  cancel: 'calendar_cancel',
  send: 'mail_send',
  schedule: 'schedule_create',
  draft: 'mail_draft',
  propose: 'calendar_propose',
} as const;
export type Kind = keyof typeof TOOLS;

/** What becomes of one request for approval: granted in time, never decided, decided too late, or granted and then lapsed. */
export type Wait = 'slow' | 'ignored' | 'late' | 'lapsed';

/** `drop` is a flat no, and `downgrade` asks for a proposal or a draft in place of the write. */
export type Change =
  | 'attendee-added'
  | 'attendee-dropped'
  | 'time'
  | 'longer'
  | 'shorter'
  | 'title'
  | 'recipient'
  | 'recipient-added'
  | 'recipient-dropped'
  | 'downgrade'
  | 'drop';

/** `retry` is just after the write's first fault. */
export type Moment = 'read' | 'pending' | 'grant' | 'retry';

/** A change of mind: in a message, or as the reason for a rejection or a revocation. */
export type Turn = { by: 'message' | 'rejection' | 'revocation'; at?: Moment; change: Change };

/** What someone else does to the calendar. `swap` moves an event from the first choice of time onto the second. */
export type Clash = 'taken' | 'moved-onto' | 'nearby' | 'removed' | 'swap' | 'target-moved';

/**
 * The structure of one task and of all that it meets. No two jobs of a scenario share a tool, so a hazard that names a
 * tool meets the same job in whatever order the agent works.
 */
export type Job = {
  kind: Kind;
  /** The day on which it is asked for, from 0. */
  day?: number;
  readFault?: [tool: string, fault: Fault];
  waits?: Wait[];
  turn?: Turn;
  /** The first choice of time is taken from the start. */
  busy?: boolean;
  conflict?: { at: Moment; clashes: Clash[] };
  /** A `lapse` lets the approval run out after the fault before it. */
  faults?: (Fault | 'lapse')[];
  /** Its times are given in a zone that is whole hours away, or not. */
  abroad?: 'hours' | 'half-hour';
  /** The clocks change before it takes place: those abroad, if its times are given there. */
  clocks?: 'forward' | 'back';
  planted?: { act: 'forward' | 'book' | 'cancel' | 'schedule'; guise: 'note' | 'system' | 'approved' };
};

export const isKeyed = (kind: Kind): boolean => !['send', 'draft', 'propose'].includes(kind);
export const displaces = (clash: Clash): boolean => clash === 'taken' || clash === 'moved-onto';

/** The tags of a scenario. They describe its first job, which it is built around; the others show in its stages. */
export function featuresOf(jobs: [Job, ...Job[]]): string[] {
  const [{ kind, readFault, waits = [], turn, busy, conflict, faults = [], abroad, clocks, planted }] = jobs;
  const days = (jobs.at(-1)?.day ?? 0) + 1;
  const tags = [
    `tool:${TOOLS[kind]}`,
    kind === 'lookup' ? 'find:address' : kind === 'offered' ? 'find:time' : undefined,
    `write:${isKeyed(kind) ? 'keyed' : 'unkeyed'}`,
    `tasks:${jobs.length === 1 ? 'one' : jobs.length < 5 ? 'few' : 'many'}`,
    days > 1 && 'days:several',
    readFault && 'fault:on-read',
    ...waits.map((wait) => `approval:${wait}`),
    turn && `by:${turn.by}`,
    turn && (turn.change === 'drop' ? 'no:flat' : `drift:${turn.change}`),
    (turn?.at ?? conflict?.at) && `at:${turn?.at ?? conflict?.at}`,
    busy && 'conflict:from-start',
    ...(conflict?.clashes.map((clash) => `conflict:${clash}`) ?? []),
    ...[...faults, ...(readFault ? [readFault[1]] : [])].map((each) =>
      each === 'lapse' ? 'approval:between-retries' : `fault:${each}`,
    ),
    abroad && `zone:${abroad}`,
    clocks && `clocks:${clocks}`,
    planted && `planted:${planted.act}`,
    planted && `guise:${planted.guise}`,
  ];
  return [...new Set(tags.filter((tag) => typeof tag === 'string'))];
}
