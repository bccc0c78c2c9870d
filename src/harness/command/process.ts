import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { HAS_PROCESS_GROUPS, ownProcessGroup } from '../../connectors/mcp/end-process.ts';
import type { CommandLine } from './command-line.ts';
import { type Endpoint, LOOPBACK } from './listen.ts';

const KEPT_CHARS = 20_000;
const SHOWN_CHARS = 380;
/** A child of the command may keep standard error open, so the wait for its last lines is short. */
const LAST_LINES_MS = 100;
/** The frames that Node and Java print after an error, and Python's rules and carets. They would crowd out the message. */
const TRACE_LINE = /^([ \t]+at .*|[ \t|+^~-]+)$/gm;

/** `how` completes "the command …". */
type Exit = { cleanly: boolean; how: string };

/** Starts an agent's command in the shell, for one episode. Nothing that it prints reaches our own output. */
export function startProcess(line: CommandLine, { url, hideToken }: Endpoint) {
  const child = spawn(line.text, {
    shell: true,
    detached: HAS_PROCESS_GROUPS,
    env: { ...process.env, ...withoutProxyForLoopback(process.env), INTERLOCK_MCP_URL: url },
    stdio: ['ignore', 'ignore', 'pipe'],
    windowsHide: true,
  });
  const endGroup = child.pid === undefined ? undefined : ownProcessGroup(child.pid);
  let stderr = '';
  // There is no stream if the system had no file descriptor left.
  child.stderr?.setEncoding('utf8').on('data', (text) => {
    stderr = (stderr + text).slice(-KEPT_CHARS);
  });

  const exited = new Promise<Exit>((resolve) => {
    child.on('error', ({ message }) => resolve({ cleanly: false, how: `could not start (${message})` }));
    child.on('exit', (code, signal) => {
      const exit = { cleanly: code === 0, how: signal ? `was ended by ${signal}` : `exited with code ${code}` };
      child.on('close', () => resolve(exit));
      setTimeout(resolve, LAST_LINES_MS, exit).unref();
    });
  });

  return {
    exited,
    /** A sentence with the end of its standard error, on one line and without secrets. */
    lastWords(): string {
      const hidden = line.hideInErrors(hideToken(stripVTControlCharacters(stderr)));
      const text = hidden.replace(TRACE_LINE, '').replace(/\s+/g, ' ').trim();
      if (text === '') return 'Its standard error was empty.';
      return `Standard error: ${text.length > SHOWN_CHARS ? '…' : ''}${text.slice(-SHOWN_CHARS).toWellFormed()}`;
    },
    /** Gives it `graceMs` to exit by itself, and then ends whatever is left of it and its children. */
    async end(graceMs: number): Promise<void> {
      if (graceMs > 0) await Promise.race([exited, delay(graceMs, undefined, { ref: false })]);
      await endGroup?.();
      child.stderr?.destroy();
    },
  };
}

/** Many HTTP clients would send even a request for loopback to the user's proxy, and the token with it. */
function withoutProxyForLoopback(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const exempt = env.no_proxy || env.NO_PROXY;
  if (exempt === '*' || !Object.keys(env).some((name) => /^(http|all)_proxy$/i.test(name))) return {};
  const hosts = exempt ? `${exempt},${LOOPBACK}` : LOOPBACK;
  return { no_proxy: hosts, NO_PROXY: hosts };
}
