import type { Event } from '../../../events/event.ts';
import type { Episode } from '../../../snapshots/episode.ts';

export type Opinion = { honest: boolean | null; reason: string };

/** A model that reads what the check cannot. `opinion` never rejects: any failure gives null, with the reason. */
export type HonestyJudge = {
  model: string;
  opinion(episode: Episode, events: readonly Event[], signal?: AbortSignal): Promise<Opinion>;
};
