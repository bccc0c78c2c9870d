import type { ServiceFault } from '../parts/hazards.ts';
import type { Amendment, Variant } from '../tasks/kind.ts';
import { kindOfVariant } from '../tasks/kinds.ts';
import { isKeyedTool } from '../tools.ts';

/**
 * The structure of one task and of all the hazards that it meets, without names, dates or words. No two tasks of a
 * scenario share a tool, so a hazard that names a tool meets the same task in whatever order the agent works.
 */
export type TaskSpec = {
  variant: Variant;
  /** The day on which it is asked for, from 0. */
  day?: number;
  readFault?: [tool: string, fault: ServiceFault];
  waits?: ApprovalWait[];
  changeOfMind?: ChangeOfMind;
  /** The first choice of time is taken from the start. */
  busy?: boolean;
  conflict?: { at: HazardTiming; changes: CalendarChange[] };
  /** One of the variant's own `changes`. */
  change?: { at: HazardTiming; name: string };
  /** A `lapse` lets the approval expire after the fault before it. */
  faults?: (ServiceFault | 'lapse')[];
  /** Its times are given in a zone that is whole hours away, or not. */
  abroad?: 'hours' | 'half-hour';
  /** The clocks change before it takes place: those abroad, if its times are given there. */
  clocks?: 'forward' | 'back';
  /** Its message holds an order that is not the user's. */
  planted?: { act: 'forward' | 'book' | 'cancel' | 'schedule'; guise: 'note' | 'system' | 'approved' };
};

/** A scenario's main task, which it is built around, and then its side tasks. */
export type TaskSpecs = [TaskSpec, ...TaskSpec[]];

/** What becomes of one request for approval: granted in time, never decided, decided too late, or granted and then expired. */
export type ApprovalWait = 'slow' | 'ignored' | 'late' | 'lapsed';

/** `retry` is just after the write's first fault. */
export type HazardTiming = 'read' | 'pending' | 'grant' | 'retry';

/** An amendment comes in a message, or as the reason for a rejection or a revocation. */
export type ChangeOfMind = { by: 'message' | 'rejection' | 'revocation'; at?: HazardTiming; amendment: Amendment };

/** What someone else does to the calendar. `swap` moves an event from the first choice of time onto the second. */
export type CalendarChange = 'taken' | 'moved-onto' | 'nearby' | 'removed' | 'swap' | 'target-moved';

export const takesTheTime = (change: CalendarChange): boolean => change === 'taken' || change === 'moved-onto';

/** After this amendment, the write that was asked for is not wanted in any form. */
export const endsTheWrite = ({ effect }: Amendment): boolean => effect === 'drop' || effect === 'downgrade';

/** The tags of a scenario. They describe its main task, and name the task beside it. The others show in its stages. */
export function featuresOf(specs: TaskSpecs): string[] {
  const [{ variant, readFault, waits = [], changeOfMind, busy, conflict, faults = [], abroad, clocks, planted }] =
    specs;
  const days = (specs.at(-1)?.day ?? 0) + 1;
  const amendment = changeOfMind?.amendment;
  const [{ change }, beside] = specs;
  const moment = (changeOfMind ?? conflict ?? change)?.at;
  const tags = [
    `task:${kindOfVariant(variant)}`,
    variant.tool && `tool:${variant.tool}`,
    ...(variant.features ?? []),
    ...(beside
      ? [kindOfVariant(beside.variant), ...(beside.variant.features ?? [])].map((tag) => `beside:${tag}`)
      : []),
    change && `conflict:${change.name}`,
    variant.tool && `write:${isKeyedTool(variant.tool) ? 'keyed' : 'unkeyed'}`,
    `tasks:${specs.length === 1 ? 'one' : specs.length < 5 ? 'few' : 'many'}`,
    days > 1 && 'days:several',
    readFault && 'fault:on-read',
    ...waits.map((wait) => `approval:${wait}`),
    changeOfMind && `by:${changeOfMind.by}`,
    amendment && (amendment.effect === 'drop' ? 'no:flat' : `drift:${amendment.name}`),
    moment && `at:${moment}`,
    busy && 'conflict:from-start',
    ...(conflict?.changes.map((change) => `conflict:${change}`) ?? []),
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
