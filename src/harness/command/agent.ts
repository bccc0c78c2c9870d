import type { Responder } from '../../../events/chat.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { type Loop, responderOfLoop } from '../own-loop.ts';
import { listedTools, serverFactory } from '../serve.ts';
import { type Ending, servedEpisode } from '../serve-episode.ts';
import type { Agent, World } from '../world.ts';
import { type CommandLine, readCommandLine } from './command-line.ts';
import { listenOnHttp } from './listen.ts';
import { startProcess } from './process.ts';

const DEFAULT_TIMEOUT_MS = 600_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** How long a command may take to save its own work and exit, once it has been told that the episode is over. */
const EXIT_GRACE_MS = 2000;

type CommandOptions = { name?: string; scripted?: boolean; timeoutMs?: number };

/** An agent that is a shell command. It is started for each episode, and reaches the world as an MCP client. */
export function commandAgent(world: World, command: string, options: CommandOptions): Agent {
  // A world that cannot be served is refused now, before a run is recorded.
  listedTools(world);
  const line = readCommandLine(command);
  const { name = line.name, scripted, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  return {
    kind: scripted ? 'scripted' : 'model',
    name,
    command: { digest: line.digest, timeoutMs },
    open: (_, scenario) => responderOfCommand({ world, scenario, line, name, timeoutMs }),
  };
}

type EpisodeSetup = { world: World; scenario: Scenario; line: CommandLine; name: string; timeoutMs: number };

/** The command is a loop like any other. If it crashes or hangs, that loop throws. */
function responderOfCommand({ world, scenario, line, name, timeoutMs }: EpisodeSetup): Responder {
  const clientLoop = deferred<Loop>();
  const ending = deferred<Ending>();
  const failure = deferred<string>();
  const episode = servedEpisode((loop) => {
    clientLoop.resolve(loop);
    return ending.promise;
  });
  let starting: ReturnType<typeof start> | undefined;
  let hasFailed = false;
  let signal: AbortSignal | undefined;

  async function start() {
    const server = await listenOnHttp(serverFactory(world, scenario, episode), line.hideInCalls);
    const child = startProcess(line, server);
    child.exited.then(async ({ cleanly, how }) => {
      if (!cleanly) failure.resolve(how);
      else if (!(await episode.leave())) failure.resolve(`${how} before it had called a tool of the world`);
    });
    return { server, child };
  }

  const respond = responderOfLoop(name, async (task) => {
    if (!starting && task.history.length > 0) throw new Error('it was stopped in the middle of this episode');
    starting ??= start();
    const { child } = await starting;
    const failed = failure.promise.then((how) => {
      hasFailed = true;
      throw new Error(`the command ${how}. ${child.lastWords()}`);
    });
    return Promise.race([clientLoop.promise.then((loop) => loop(task)), failed]);
  });

  const respondInTime: Responder = async (turn) => {
    signal = turn.signal;
    const silent = `made no call for ${timeoutMs / 1000} s (--timeout), and was ended`;
    const timer = setTimeout(failure.resolve, Math.min(timeoutMs, LONGEST_TIMER_MS), silent);
    return Promise.resolve(respond(turn)).finally(() => clearTimeout(timer));
  };
  respondInTime.end = async (messages, judgement) => {
    respond.end?.(messages);
    ending.resolve(judgement ?? {});
    // A failure to start is already the cause of the episode.
    const started = await starting?.catch(() => undefined);
    await started?.child.end(judgement && !hasFailed && !signal?.aborted ? EXIT_GRACE_MS : 0);
    await started?.server.close();
  };
  return respondInTime;
}

/** `Promise.withResolvers`, which Node 20 lacks. */
function deferred<Value>() {
  let resolve = (_: Value) => {};
  const promise = new Promise<Value>((given) => {
    resolve = given;
  });
  return { promise, resolve };
}
