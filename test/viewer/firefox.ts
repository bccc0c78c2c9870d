import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { WebSocket } from 'undici';
import { onTestFinished } from 'vitest';
import { lacking, scratchFolder } from '../events/locations.ts';
import { findProgram } from './browser.ts';

const program = process.env.INTERLOCK_TEST_FIREFOX || findProgram('firefox-esr', 'firefox', 'firefox.exe');

/** A tab of a stock Firefox, driven through WebDriver BiDi. `errors` collects what its console reports. */
export async function firefoxTab(context) {
  if (!program) return lacking(context, 'Firefox on PATH, or its path in INTERLOCK_TEST_FIREFOX');
  const profile = scratchFolder();
  const options = ['--headless', '--offline', '--no-remote', '--profile', profile, '--remote-debugging-port', '0'];
  const child = spawn(program, options, { env: { ...process.env, HOME: profile } });
  const closed = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await closed;
  });

  const socket = new WebSocket(`${await addressFrom(child)}/session`);
  await once(socket, 'open');
  const [answers, errors] = [[], []];
  socket.addEventListener('message', ({ data }) => {
    const message = JSON.parse(data);
    if (message.params?.level === 'error') errors.push(message.params.text);
    answers[message.id]?.(message);
  });
  async function send(method, params) {
    const answer = await new Promise((resolve) => {
      socket.send(JSON.stringify({ id: answers.push(resolve) - 1, method, params }));
    });
    if (answer.error) throw new Error(`${method}: ${answer.message}`);
    return answer.result;
  }

  await send('session.new', { capabilities: {} });
  await send('session.subscribe', { events: ['log.entryAdded'] });
  const tab = { context: (await send('browsingContext.create', { type: 'tab' })).context };
  return {
    errors,
    goto: (url) => send('browsingContext.navigate', { ...tab, url, wait: 'complete' }),
    evaluate: async (expression) =>
      (await send('script.evaluate', { expression, target: tab, awaitPromise: true })).result?.value,
    press(value) {
      const actions = ['keyDown', 'keyUp'].map((type) => ({ type, value }));
      return send('input.performActions', { ...tab, actions: [{ type: 'key', id: 'keyboard', actions }] });
    },
  };
}

async function addressFrom({ stderr }) {
  let printed = '';
  for await (const [chunk] of on(stderr, 'data', { close: ['end'] })) {
    printed += chunk;
    const address = /listening on (ws:\S+)\s/.exec(printed)?.[1];
    if (address) return address;
  }
  throw new Error(`Firefox did not start: ${printed}`);
}
