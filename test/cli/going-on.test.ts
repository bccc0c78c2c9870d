import { expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { workspace } from './interlock.ts';
import { referenceMessage, scriptedServer } from './scripted-server.ts';

const ONE = ['run', '--only', canonical[0].id];
const BROKEN = { status: 500, body: { error: 'Out of order.' } };
const codes = ({ episodes }) => episodes.map(({ verdict, cause }) => cause?.code ?? verdict);
const counting = (prompt_tokens, message) => ({
  status: 200,
  body: { model: 'script', choices: [{ finish_reason: 'stop', message }], usage: { prompt_tokens } },
});
const FORGETFUL = counting(900, { content: 'I have lost the request.' });

test('the first reply after a resume is checked for dropped messages', async () => {
  const { json } = workspace();
  const { url } = await scriptedServer((_, count) => [undefined, BROKEN, FORGETFUL][count - 1]);
  await json(...ONE, '--base-url', url);
  expect(codes(await json('run', '--resume', 'latest'))).toEqual(['silent_truncation']);
});

test('reasoning that a resume has lost is not taken for dropped messages', async () => {
  const { json } = workspace();
  const { url } = await scriptedServer(async (request, count) => {
    if (count !== 1) return count === 4 ? BROKEN : undefined;
    return { message: { ...(await referenceMessage(request, canonical)), reasoning: 'Hm. '.repeat(4000) } };
  });
  expect(codes(await json(...ONE, '--base-url', url))).toEqual(['server_error']);
  expect(codes(await json('run', '--resume', 'latest'))).toEqual(['passed']);
});

test('the first reply of a fork is checked, but not against counts made with other settings', async () => {
  const { json } = workspace();
  let instead;
  const { url } = await scriptedServer(() => instead);
  const { runId, episodes } = await json(...ONE, '--base-url', url);
  const fork = async (...more) => codes(await json('fork', runId, episodes[0].id, '--at', '12', ...more));
  instead = FORGETFUL;
  expect(await fork()).toEqual(['silent_truncation']);
  expect(await fork('--reasoning-effort', 'low')).not.toEqual(['silent_truncation']);
  instead = counting(100, { content: 'What was the request?' });
  expect(await fork('--reasoning-effort', 'low')).toEqual(['silent_truncation']);
});

test('a failed request is no reply, and a native run that cannot go on gets advice that works', async () => {
  const { interlock, json } = workspace();
  const pages = {};
  const { url } = await scriptedServer(() => BROKEN, canonical, pages);
  const run = [...ONE, '--provider', 'llamacpp', '--base-url', url];
  expect.soft((await interlock(...run)).stdout).not.toContain('Of 1 reply');
  pages['/props'] = {
    default_generation_settings: { n_ctx: 32768 },
    chat_template_caps: { supports_tool_calls: false },
  };
  const { stderr } = await interlock('run', '--resume', 'latest');
  expect(stderr).toContain('start a new run');
  expect(stderr).not.toContain('--tool-calls');
  expect((await json(...run)).agent.settings.toolCalls).toBe('text');
});

test("a command that crashes is the agent's fault", async () => {
  const { stdout } = await workspace().interlock(...ONE, '--agent-command', 'exit 1');
  expect(stdout).toContain("the agent's fault");
});
