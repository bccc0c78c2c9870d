import type { Responder, Turn } from '../../events/chat.ts';
import type { ServedModel } from './request.ts';
import { openResponder } from './responder.ts';

/** Failures of one server, which another need not share. */
const OUTAGES = ['unreachable', 'connection_lost', 'timeout', 'unavailable', 'model_missing', 'wrong_model'];
const REST_MS = 60_000;

type Server = { target: ServedModel; episodes: number; restsUntil: number };

/**
 * Spreads episodes over servers of one model. An episode stays on its server, whose prefix cache holds its prompt,
 * unless that fails; then it goes on with another, and the failed one is left alone for a minute.
 */
export function poolOf(
  targets: readonly [ServedModel, ...ServedModel[]],
  warn: (message: string) => void,
): () => Responder {
  const servers = targets.map((target): Server => ({ target, episodes: 0, restsUntil: 0 }));
  const load = ({ episodes, restsUntil }: Server) => episodes + (performance.now() < restsUntil ? 1000 : 0);

  return () => {
    const current = { ...targets[0] };
    const respond = openResponder(current);
    let server: Server | undefined;
    function moveTo(next?: Server): void {
      if (server) server.episodes--;
      if (next) next.episodes++;
      server = next;
      Object.assign(current, next?.target);
    }
    const idlest = (among: Server[]) => among.toSorted((a, b) => load(a) - load(b))[0];
    moveTo(idlest(servers));

    async function ask(turn: Turn) {
      for (let untried = servers; ; ) {
        const reply = await respond(turn);
        if (!server || reply.type === 'model.replied' || !OUTAGES.includes(reply.data.cause.code)) return reply;
        untried = untried.filter((each) => each !== server);
        const next = idlest(untried);
        if (!next) return reply;
        server.restsUntil = performance.now() + REST_MS;
        warn(
          `${server.target.baseUrl} failed (${reply.data.cause.code}), so its episode goes on at ${next.target.baseUrl}.`,
        );
        moveTo(next);
      }
    }
    return Object.assign(ask, { end: () => moveTo() });
  };
}
