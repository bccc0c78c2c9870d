import type { Event, Fact } from '../../events/event.ts';
import type { Episode } from '../../snapshots/episode.ts';
import type { ApproverSide } from '../guard/approver.ts';
import type { LateCalls } from '../guard/late-calls.ts';
import type { World } from './world.ts';

/** An episode in play, as the simulated service, approver and hazards see it. They change it only through `record`. */
export type Simulation = {
  world: World;
  episode: Episode;
  events: readonly Event[];
  approver: ApproverSide;
  /** The simulated clock. It runs ahead of the last event only within a step. */
  now: number;
  /** False in an older episode, whose services' errors gave advice. */
  plainErrors: boolean;
  /** False in an older episode, which did not record where others changed a resource. */
  changeRanges: boolean;
  record(fact: Fact): void;
  /** Called after each decision of the approver, which may be for a call whose wait has ended. */
  afterDecision(approval: string): Promise<void>;
  /** Only an episode that runs late grants has them. */
  lateCalls?: LateCalls;
  /** Set when a tool of the world looks at `now` while it runs. */
  readClock: boolean;
  /** An error of the world's own code, which ends the episode as the harness's fault. */
  bug?: unknown;
};
