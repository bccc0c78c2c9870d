import { GRADER_VERSION } from '../../events/episode-events.ts';
import type { Event } from '../../events/event.ts';
import { memoOf } from '../../events/memo.ts';
import type { Recording } from '../../events/recording.ts';
import type { Machines } from '../../machines/guard/rules.ts';
import { findDivergences, type Recomputer, type Replayed } from '../audit/replay.ts';
import { isReply } from './episode-log.ts';
import { withApprovals } from './own-world.ts';
import { Player } from './player.ts';
import type { World } from './world.ts';

/** Replays a recording. Each of its episodes is played again from the recorded replies, in its world and protocol. */
export function replay(recording: Recording, worldOf: (name: string) => World, machines?: Machines): Promise<Replayed> {
  const recomputerOf = (started: Event<'episode.started'>) => {
    const { scenario, approvals } = started.data;
    const world = underEachProtocol(worldOf(scenario.world))[approvals];
    return episodeRecomputer(new Player(world, [started], machines));
  };
  return findDivergences(recording, recomputerOf, machines);
}

/** Made once for each world, so that its prompt is not built again for every episode. */
const underEachProtocol = memoOf((world: World) => ({
  explicit: withApprovals(world, 'explicit'),
  'on-call': withApprovals(world, 'on-call'),
}));

function episodeRecomputer(player: Player): Recomputer {
  // The player starts from the recorded first event, so there is nothing to compare in that one.
  let compared = 1;
  return {
    async next(recorded) {
      if (compared === player.events.length && player.episode.turns.value === 'waiting') {
        if (isReply(recorded)) await player.step(recorded);
        else if (recorded.type === 'episode.resumed') player.record(recorded);
      }
      const recomputed = player.events[compared++];
      const olderGrader = recorded.type === 'episode.judged' && recorded.data.graderVersion < GRADER_VERSION;
      return olderGrader && recomputed?.type === 'episode.judged' ? recorded : recomputed;
    },
    extra: () => player.events[compared],
  };
}
