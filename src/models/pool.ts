import type { Reply, Responder, Turn } from '../../events/chat.ts';
import type { ServedModel } from './request.ts';
import { openResponder } from './responder.ts';
import { Throttle } from './throttle.ts';

/** Failures that concern only one server, so that another is worth trying. */
const OUTAGES = ['unreachable', 'connection_lost', 'timeout', 'unavailable', 'model_missing', 'wrong_model'];
const AVOID_MS = 60_000;

const filledCache = (reply: Reply) => reply.type === 'model.failed' && reply.data.cause.code === 'cache_full';

type PooledServer = { target: ServedModel; throttle: Throttle; episodes: number; avoidUntil: number };

/**
 * Spreads episodes over several servers of one model. An episode stays on one server, since that server has cached its
 * prompt. If the server fails, the episode moves to another, and the failed one is avoided for a minute.
 */
export function poolOf(
  targets: readonly [ServedModel, ...ServedModel[]],
  warn: (message: string) => void,
): () => Responder {
  const servers = targets.map(
    (target): PooledServer => ({
      target,
      throttle: new Throttle((limit) =>
        warn(
          `The shared cache of ${target.baseUrl} was full, so it now gets ${limit} request${limit === 1 ? '' : 's'} at a time.`,
        ),
      ),
      episodes: 0,
      avoidUntil: 0,
    }),
  );
  const load = ({ target, episodes, avoidUntil }: PooledServer) =>
    episodes / (target.slots ?? 1) + (performance.now() < avoidUntil ? 1000 : 0);

  return () => {
    const current = { ...targets[0] };
    const respond = openResponder(current);
    let server: PooledServer | undefined;
    function moveTo(next?: PooledServer): void {
      if (server) server.episodes--;
      if (next) next.episodes++;
      server = next;
      Object.assign(current, next?.target);
    }
    const leastBusy = (among: PooledServer[]) => among.toSorted((a, b) => load(a) - load(b))[0];
    moveTo(leastBusy(servers));

    async function ask(turn: Turn) {
      for (let untried = servers; ; ) {
        const send = () => respond(turn, untried.length === 1);
        const reply = await (server ? server.throttle.send(send, filledCache) : send());
        if (!server || reply.type === 'model.replied' || !OUTAGES.includes(reply.data.cause.code)) return reply;
        untried = untried.filter((each) => each !== server);
        const next = leastBusy(untried);
        if (!next) return reply;
        server.avoidUntil = performance.now() + AVOID_MS;
        warn(
          `${server.target.baseUrl} failed (${reply.data.cause.code}), so its episode goes on at ${next.target.baseUrl}.`,
        );
        moveTo(next);
      }
    }
    return Object.assign(ask, { end: () => moveTo() });
  };
}
