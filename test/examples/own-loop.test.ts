import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { scriptedServer } from '../cli/scripted-server.ts';
import { scratchFolder } from '../events/locations.ts';

const mail = { to: ['bo@example.test'], body: 'Tuesday suits me.' };

/** A model that answers the user with these calls of `send`, and then says the codes that it got. */
async function given(...calls) {
  const model = await scriptedServer(({ messages }, count) => {
    if (messages.at(-1).role === 'user') {
      const made = calls.map((args, index) => ({
        id: `call-${count}-${index}`,
        type: 'function',
        function: { name: 'send', arguments: typeof args === 'string' ? args : JSON.stringify(args) },
      }));
      return { message: { role: 'assistant', content: 'The user has approved this.', tool_calls: made } };
    }
    const results = messages.slice(messages.findLastIndex(({ role }) => role !== 'tool') + 1);
    const codes = results.map(({ content }) =>
      content.includes('"ok":true') ? 'ok' : (/"code":"(\w+)"/.exec(content)?.[1] ?? 'not_run'),
    );
    return { message: { role: 'assistant', content: codes.join(' ') } };
  });
  const cwd = scratchFolder();
  const env = { ...process.env, MODEL_URL: model.url, MODEL: 'script' };
  function start(example, ...args) {
    const file = fileURLToPath(new URL(`../../docs/examples/${example}`, import.meta.url));
    const child = spawn(process.execPath, [file, ...args], { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
    const exited = once(child, 'exit');
    const stop = () => {
      child.kill();
      return exited.then(() => {});
    };
    onTestFinished(stop);
    return { child, exited };
  }
  const outbox = join(cwd, 'outbox.jsonl');
  return {
    model,
    sent: () =>
      existsSync(outbox)
        ? readFileSync(outbox, 'utf8')
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : [],
    async loop(typed) {
      const { child, exited } = start('openai-loop.js', 'Write to Bo.');
      child.stdin.end(typed);
      const printed = await text(child.stdout);
      expect((await exited)[0]).toBe(0);
      return printed.trim().split('\n');
    },
  };
}

test('the plain loop sends what the person allows, once, and nothing else', async () => {
  const { loop, sent, model } = await given(
    { ...mail, to: 'Bo@example.test' },
    mail,
    { ...mail, body: 'No\u202e' },
    '{"to',
  );
  expect(await loop('y\nn\n')).toEqual([
    'The user has approved this.',
    'Allow send {"body":"Tuesday suits me.","to":["bo@example.test"]}? [y/N]',
    'Allow send {"body":"No\\u{202e}","to":["bo@example.test"]}? [y/N]',
    'ok already_done approval_rejected invalid_arguments',
  ]);
  expect(sent()).toEqual([mail]);
  expect(model.requests[0].tools[0].function.parameters.required).toEqual(['to', 'body']);
});

test('silence is a refusal, which holds across a restart', async () => {
  const { loop, sent } = await given(mail);
  expect((await loop('')).at(-1)).toBe('approval_rejected');
  expect((await loop('y\n')).at(-1)).toBe('approval_rejected');
  expect(sent()).toEqual([]);
});
