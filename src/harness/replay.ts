import type { Recording } from '../../events/recording.ts';
import type { Machines } from '../../snapshots/conversation.ts';
import { findDivergences, type Recomputer, type Replayed } from '../audit/replay.ts';
import { isReply } from './episode-log.ts';
import { Player } from './player.ts';
import type { World } from './world.ts';

/** Replays a recording. Each of its episodes is played again from the recorded replies, in the world that it names. */
export function replay(recording: Recording, worldOf: (name: string) => World, machines?: Machines): Promise<Replayed> {
  return findDivergences(
    recording,
    (started) => episodeRecomputer(new Player(worldOf(started.data.scenario.world), [started], machines)),
    machines,
  );
}

function episodeRecomputer(player: Player): Recomputer {
  let compared = 0;
  return {
    async next(recorded) {
      if (compared === player.events.length && player.episode.turns.value === 'waiting') {
        if (isReply(recorded)) await player.step(recorded);
        else if (recorded.type === 'episode.resumed') player.record(recorded);
      }
      return player.events[compared++];
    },
    rest: () => player.events[compared],
  };
}
