import type { Hazard, Trigger } from '../../../events/scenario.ts';
import type { ScenarioPart } from './compose.ts';
import { slot } from './wall-time.ts';

export type ServiceFault = Extract<Hazard, { kind: 'fault' }>['fault'];

/** The next calls that reach a tool's service meet these faults, in this order. */
export const faults =
  (tool: string, ...queue: ServiceFault[]): ScenarioPart =>
  () => ({ hazards: queue.map((fault) => ({ kind: 'fault', tool, fault })) });

/** Someone else books a time. */
export const slotTaken =
  (on: Trigger, title: string, at: string, minutes: number): ScenarioPart =>
  ({ zone }) => ({
    hazards: [{ kind: 'change', on, change: 'event_added', args: { title, ...slot(at, minutes, zone) } }],
  });
