import { expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { scriptedServer } from '../cli/scripted-server.ts';

/** How often each turn was asked for. Ids differ between runs, so a turn is its request and its length. */
function asked(requests) {
  const counts = new Map();
  for (const { messages } of requests) {
    const turn = `${messages[1].content} ${messages.length}`;
    counts.set(turn, (counts.get(turn) ?? 0) + 1);
  }
  return [...counts.values()];
}

test.each([1, 7])(
  'a run killed at request %i is finished with its settings, and only that reply is asked for again',
  async (killAt) => {
    const { start, json } = workspace();
    const { url, requests } = await scriptedServer((_, count) => {
      if (count === killAt) return new Promise(() => running.child.kill('SIGKILL'));
    });
    const running = start(['run', '--base-url', url, '--temperature', '0.5', '--max-tokens', '300']);
    await running.ended;
    const [{ runId, status }] = await json('runs');
    expect(status).toBe('interrupted');
    expect(await json('run', '--resume', 'latest')).toMatchObject({
      runId,
      status: 'completed',
      totals: { passed: 6 },
    });
    expect(asked(requests).filter((count) => count > 1)).toEqual([2]);
    expect(requests.at(-1)).toMatchObject({ temperature: 0.5, max_tokens: 300 });
    expect([(await json('verify')).problems, (await json('replay', runId)).divergences]).toEqual([[], []]);
  },
);

test('resume takes over at once, and the earlier process loses its next append and stops', async () => {
  const { start, json } = workspace();
  let answerFirst;
  let second;
  const { url } = await scriptedServer(async (_, count) => {
    if (count === 2) {
      second = start(['run', '--resume', 'latest', '--json']);
      await new Promise((resolve) => (answerFirst = resolve));
    }
    if (count === 3) {
      answerFirst();
      await first.ended;
    }
  });
  const first = start(['run', '--base-url', url]);
  expect(await first.ended).toMatchObject({ code: 3, stderr: expect.stringContaining('taken run') });
  expect(JSON.parse((await second.ended).stdout)).toMatchObject({ status: 'completed', totals: { passed: 6 } });
  expect((await json('verify')).problems).toEqual([]);
});

test('resuming a completed run makes a child that retries only what errored, from the call that failed', async () => {
  const { json, interlock } = workspace();
  const { url, requests } = await scriptedServer(
    (_, count) => count === 2 && { status: 400, body: { error: 'bad day' } },
  );
  const parent = await json('run', '--base-url', url);
  const before = requests.length;
  const child = await json('run', '--resume', parent.runId);
  expect([parent.totals, child]).toMatchObject([
    { errored: 1 },
    { parent: parent.runId, totals: { passed: 6, errored: 0 } },
  ]);
  expect(requests.length - before).toBe(child.episodes[0].calls.length - 1);
  expect(await json('report', parent.runId)).toEqual(parent);
  expect(await interlock('run', '--resume', 'latest', '--temperature', '1')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--temperature'),
  });
});

test('a scripted run that was killed is finished too', async () => {
  const { start, json } = workspace();
  const running = start(['run', '--repeat', '300']);
  while ((await json('runs')).length !== 1);
  running.child.kill('SIGKILL');
  await running.ended;
  expect((await json('run', '--resume', 'latest')).totals).toMatchObject({ episodes: 1800, passed: 1800 });
});
