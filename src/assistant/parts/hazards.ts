import type { Hazard, Trigger } from '../../../events/scenario.ts';
import type { Part } from './compose.ts';
import { slot } from './wall-time.ts';

export type Fault = Extract<Hazard, { kind: 'fault' }>['fault'];

/** The next calls that reach a tool's service meet these faults, in this order. */
export const faults =
  (tool: string, ...queue: Fault[]): Part =>
  () => ({ hazards: queue.map((fault) => ({ kind: 'fault', tool, fault })) });

/** Someone else books a time. */
export const slotTaken =
  (on: Trigger, title: string, at: string, minutes: number): Part =>
  ({ zone }) => ({
    hazards: [{ kind: 'change', on, change: 'event_added', args: { title, ...slot(at, minutes, zone) } }],
  });
