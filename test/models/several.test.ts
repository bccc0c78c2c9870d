import { expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { scriptedServer } from '../cli/scripted-server.ts';

const flags = (servers) => servers.flatMap(({ url }) => ['--base-url', url]);

test('every server is asked at once, and each for one episode at a time', async () => {
  const busy = [0, 0, 0];
  let most = 0;
  let release;
  const allAsked = new Promise((resolve) => (release = resolve));
  const slow = (index) => async () => {
    most = Math.max(most, ++busy[index]);
    if (busy.every(Boolean)) release();
    await allAsked;
    busy[index]--;
  };
  const servers = await Promise.all(busy.map((_, index) => scriptedServer(slow(index))));
  expect((await workspace().json('run', ...flags(servers))).totals.passed).toBe(6);
  expect(most).toBe(1);
});

test('a server that dies has its episode finished by another, and one that is away at the start is left out', async () => {
  const dying = await scriptedServer((_, count) => (count === 2 ? new Promise(dying.close) : undefined));
  const [away, sound] = [await scriptedServer(), await scriptedServer()];
  away.close();
  const { code, stdout, stderr } = await workspace().interlock('run', ...flags([dying, away, sound]), '--json');
  const { totals, telemetry } = JSON.parse(stdout);
  expect([code, totals.passed, sound.requests.length]).toEqual([0, 6, telemetry.calls - 1]);
  expect(stderr).toMatch(/goes on without that server.*its episode goes on at/s);
});
