import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';

const LOOP = fileURLToPath(new URL('command-loop.js', import.meta.url));
const END_MARK = randomUUID();
const ENDING = new RegExp(`${END_MARK}(\\d+)\n$`);
const MOST_IDLE = 3;

/** Processes that have finished a command and can take another. The last is the most used, and so the fastest. */
const idle = [];

/** Runs the built command in a process that may have run others before. Starting Node costs more than most commands. */
export async function runWarm(main, { args, cwd, env }) {
  const child = idle.pop() ?? fork(LOOP, [pathToFileURL(main).href, END_MARK], { env, execArgv: [], silent: true });
  let isRunning = true;
  onTestFinished(() => void (isRunning && child.kill('SIGKILL')));
  child.send({ args, cwd, env });
  const [out, err] = await Promise.all([readToEnd(child.stdout), readToEnd(child.stderr)]);
  isRunning = false;

  if (out.code === undefined) return { code: await exitCodeOf(child), stdout: out.text, stderr: err.text };
  if (idle.length < MOST_IDLE) idle.push(child);
  else child.disconnect();
  return { code: out.code, stdout: out.text, stderr: err.text };
}

/** What one command wrote, with its exit code. There is no code if the process itself has ended. */
function readToEnd(stream) {
  return new Promise((resolve) => {
    let text = '';
    const finish = (outcome) => {
      stream.off('data', onData).off('close', onClose);
      resolve(outcome);
    };
    const onClose = () => finish({ text });
    const onData = (chunk) => {
      text += chunk;
      const ending = ENDING.exec(text.slice(-100));
      if (ending) finish({ text: text.slice(0, -ending[0].length), code: Number(ending[1]) });
    };
    stream.setEncoding('utf8').on('data', onData).on('close', onClose);
  });
}

async function exitCodeOf(child) {
  if (child.exitCode === null && child.signalCode === null) await once(child, 'exit');
  return child.exitCode;
}
