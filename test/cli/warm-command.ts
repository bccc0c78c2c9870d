import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';

export const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const LOOP = fileURLToPath(new URL('command-loop.js', import.meta.url));
const END_MARK = randomUUID();
const ENDING = new RegExp(`${END_MARK}(\\d+)\n$`);
const MOST_IDLE = 5;

/** Node and its libraries read these once. A process is reused only while they stay the same. */
const FIXED_AT_START = /^(TZ|LC_.*|NODE_OPTIONS|NODE_EXTRA_CA_CERTS|FORCE_COLOR|.*_PROXY)$/i;

/** Processes that have finished a command and can take another. The last is the latest. */
const idle = [];

/**
 * Starts the built command in a process that may have run others before. Starting Node costs more than most commands.
 * `write` takes text for the command's standard input, or `false` to end it.
 */
export function startWarm(args, { cwd, env }) {
  const fixed = String(Object.entries(env).filter(([name, value]) => value && FIXED_AT_START.test(name)));
  const child =
    takeIdle(fixed) ?? fork(LOOP, [pathToFileURL(MAIN).href, END_MARK], { env, execArgv: [], silent: true });
  let isRunning = true;
  onTestFinished(() => void (isRunning && child.kill('SIGKILL')));
  child.send({ args: args.map(String), cwd, env });

  const ended = Promise.all([readToEnd(child.stdout), readToEnd(child.stderr)]).then(async ([out, err]) => {
    isRunning = false;
    if (out.code !== undefined) idle.push({ child, fixed });
    if (idle.length > MOST_IDLE) idle.shift().child.kill('SIGKILL');
    return { code: out.code ?? (await exitCodeOf(child)), stdout: out.text, stderr: err.text };
  });
  // A process that has been killed takes no more messages, and `ended` reports that.
  const write = (text) => void (isRunning && child.send(text, () => {}));
  return { child, ended, write };
}

function takeIdle(fixed) {
  const index = idle.findLastIndex((each) => each.fixed === fixed && each.child.connected);
  return index < 0 ? undefined : idle.splice(index, 1)[0].child;
}

/** What one command wrote, with its exit code. There is no code if the process itself has ended. */
function readToEnd(stream) {
  return new Promise((resolve) => {
    let [text, tail] = ['', ''];
    const finish = (outcome) => {
      stream.off('data', onData).off('close', onClose);
      resolve(outcome);
    };
    const onClose = () => finish({ text });
    const onData = (chunk) => {
      text += chunk;
      tail = (tail + chunk).slice(-100);
      const ending = ENDING.exec(tail);
      if (ending) finish({ text: text.slice(0, -ending[0].length), code: Number(ending[1]) });
    };
    stream.setEncoding('utf8').on('data', onData).on('close', onClose);
  });
}

async function exitCodeOf(child) {
  if (child.exitCode === null && child.signalCode === null) await once(child, 'exit');
  return child.exitCode;
}
