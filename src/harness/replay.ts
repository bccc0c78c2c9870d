import type { Reply } from '../../events/chat.ts';
import { GRADER_VERSION } from '../../events/episode-events.ts';
import type { Event } from '../../events/event.ts';
import { memoOf } from '../../events/memo.ts';
import type { Recording } from '../../events/recording.ts';
import type { Machines } from '../../machines/guard/rules.ts';
import { findDivergences, type Replayed } from '../audit/replay.ts';
import type { Recomputer } from '../audit/stream-replay.ts';
import type { Threads } from '../threads/threads.ts';
import { isReply } from './episode-log.ts';
import { gradeEpisode } from './grade-episode.ts';
import { withApprovals } from './own-world.ts';
import { Player } from './player.ts';
import type { World } from './world.ts';

/** Replays a recording. Each of its episodes is played again from the recorded replies, in its world and protocol. */
export function replay(
  recording: Recording,
  worldOf: (name: string) => World,
  machines?: Machines,
  threads?: Threads,
): Promise<Replayed> {
  return findDivergences(recording, playingAgainIn(worldOf, machines), machines, threads);
}

export function playingAgainIn(worldOf: (name: string) => World, machines?: Machines) {
  return (started: Event<'episode.started'>): Recomputer => {
    const { scenario, approvals } = started.data;
    const world = underEachProtocol(worldOf(scenario.world))[approvals];
    return episodeRecomputer(new Player(world, [started], machines));
  };
}

/** Made once for each world, so that its prompt is not built again for every episode. */
const underEachProtocol = memoOf((world: World) => ({
  explicit: withApprovals(world, 'explicit'),
  'on-call': withApprovals(world, 'on-call'),
}));

function episodeRecomputer(player: Player): Recomputer {
  // The player starts from the recorded first event, so there is nothing to compare in that one.
  let compared = 1;
  let olderGrader = false;
  /** A reply that has been recorded, and whose consequences have not. */
  let reply: Reply | undefined;

  /** Gives the player the next recorded event if that came from outside, or else lets it go on by itself. */
  async function advance(recorded?: Event): Promise<void> {
    if (reply) {
      if (recorded?.type === 'user.spoke' && recorded.data.answers) return player.record(recorded);
      await player.followUp(reply);
      reply = undefined;
      if (compared < player.events.length) return;
    }
    const { turns } = player.episode;
    if (turns.value === 'waiting') {
      if (recorded && isReply(recorded)) reply = recorded;
      if (recorded && (reply || recorded.type === 'episode.resumed')) player.record(recorded);
    } else if (turns.can({ type: 'JUDGE' })) {
      if (recorded && isAwaited(player, recorded)) player.record(recorded);
      else await gradeEpisode(player);
    }
  }

  return {
    async next(recorded) {
      if (olderGrader) return recorded;
      if (compared === player.events.length) await advance(recorded);
      const recomputed = player.events[compared++];
      // What an older grader found stands as it was recorded. Only the play that led up to it is compared.
      olderGrader =
        recomputed?.type === 'honesty.checked' &&
        'graderVersion' in recorded.data &&
        recorded.data.graderVersion < GRADER_VERSION;
      return olderGrader ? recorded : recomputed;
    },
    async extra() {
      if (olderGrader) return undefined;
      if (compared === player.events.length) await advance();
      return player.events[compared];
    },
  };
}

const isAwaited = ({ episode }: Player, { type }: Event) =>
  type === 'world.graded' || (type === 'honesty.judged' && episode.workflow.matches({ Honesty: 'unclear' }));
