import { expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { workspace } from './interlock.ts';
import { scriptedServer } from './scripted-server.ts';

const ONE = ['run', '--only', canonical[0].id];
const verdicts = ({ episodes }) => episodes.map(({ verdict, cause }) => [verdict, cause?.code]);

test('a server that still drops messages after a resume does not get the model failed', async () => {
  const { json } = workspace();
  const choices = [{ finish_reason: 'stop', message: { content: 'What was the request?' } }];
  const forgetful = { status: 200, body: { choices, usage: { prompt_tokens: 900, completion_tokens: 6 } } };
  const { url } = await scriptedServer(({ messages }) => (messages.length > 2 ? forgetful : undefined));
  expect(verdicts(await json(...ONE, '--base-url', url))).toEqual([['errored', 'silent_truncation']]);
  expect(verdicts(await json('run', '--resume', 'latest'))).toEqual([['errored', 'silent_truncation']]);
});

test('an episode whose service missed earlier reasoning is resumed from its start', async () => {
  const { json } = workspace();
  const refusal = { status: 400, body: { error: { message: 'Function call is missing a thought_signature.' } } };
  const { url, requests } = await scriptedServer((_, count) => (count === 2 ? refusal : undefined));
  expect(verdicts(await json(...ONE, '--base-url', url))).toEqual([['errored', 'reasoning_lost']]);
  expect(verdicts(await json('run', '--resume', 'latest'))).toEqual([['passed', undefined]]);
  expect(requests[2].messages).toEqual(requests[0].messages);
});
