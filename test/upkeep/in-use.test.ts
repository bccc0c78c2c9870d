import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { recordingOf } from '../../events/recording.ts';
import { memoryStore } from '../../src/index.ts';
import { seeded } from '../../src/scenarios/random.ts';
import { workspace } from '../cli/interlock.ts';
import { desk, FILESYSTEM } from '../connectors/mcp/desk.ts';
import { freshLocation, SHARED_KINDS } from '../events/locations.ts';
import { dana } from '../guard/fixture.ts';
import { expectReplays } from '../guard/rules-fixture.ts';
import { view } from '../viewer/browser.ts';
import { contentsOf, eraseIn, mailer, mailTo, using } from './fixture.ts';
import { newOutside, SECRET, work } from './workload.ts';

const KILLS = Number(process.env.INTERLOCK_TEST_UPKEEP_KILLS ?? 2);

test('both commands work beside a running proxy, and what is left can be read', async () => {
  const space = await desk({
    mcpServers: { files: { command: process.execPath, args: [FILESYSTEM, 'scratch'] } },
    interlock: { files: { reads: ['read_text_file'] } },
  });
  const { folder, store, approver, connect, connector } = space;
  const interlock = (...args) => space.interlock(...args, '--store', store);
  const file = (name, content) => ({ path: join(folder, 'scratch', name), content });
  const [secret, refused, plain] = [file('a', 'key quill-7'), file('b', 'key QUILL-7'), file('c', 'plain')];
  const old = await connect();
  await old.goLive('files', 'write_file', secret);
  await old.approved('write_file', secret);
  await old.call('read_text_file', { path: secret.path });
  await old.approved('write_file', { ...secret, content: 'replaced' });
  const { id } = (await old.call('write_file', refused)).approval;
  await approver.reject(id, dana);
  await approver.grant((await old.call('write_file', plain)).approval.id, dana);

  expect(await interlock('backup', 'copy.db')).toMatchObject({ code: 0 });
  expect(await interlock('erase', '--matching', 'quill-7', '--yes')).toMatchObject({ code: 0 });
  const stale = await old.client.callTool({ name: 'write_file', arguments: plain }).then(JSON.stringify, String);
  expect([stale, existsSync(plain.path)]).toEqual([expect.stringContaining('Restart this process'), false]);
  await old.client.close();
  expect(await contentsOf(store)).not.toContain('quill');

  writeFileSync(join(folder, 'rules.yaml'), 'rules: [{ name: all, tool: write_file, then: allow }]');
  const readers = [
    ['verify'],
    ['show', 'files'],
    ['replay', 'files'],
    ['rules', 'try', 'rules.yaml'],
    ['verify', 'copy.db'],
  ];
  for (const { code, stderr } of await Promise.all(readers.map((args) => interlock(...args))))
    expect([code, stderr]).toEqual([0, '']);
  for (const words of [['try', 'rules.yaml'], ['suggest']])
    expect((await interlock('rules', ...words)).stdout).toContain('Left out: 3 writes whose content was erased.');
  const url = new URL(await view(workspace(), '--store', store));
  const page = await fetch(`${url.origin}/api/episode${url.search}&conversation=files`);
  expect([page.status, await page.text()]).toEqual([200, expect.stringContaining('$erased')]);

  const restarted = await connect();
  await restarted.call('write_file', plain);
  expect(readFileSync(plain.path, 'utf8')).toBe('plain');
  expect((await restarted.call('write_file', secret)).code).toMatch(/already_done|approval_pending/);
  expect((await restarted.call('write_file', refused)).code).toBe('approval_rejected');
  expect((await connector('reopen', 'files', id)).stdout).toContain('is pending');

  await restarted.client.close();
  copyFileSync(join(folder, 'copy.db'), join(folder, 'restored.db'));
  const status = await space.interlock('connector', 'status', '--config', space.file, '--store', 'restored.db');
  expect(status.stdout).toMatch(/files is disabled.*connector enable/s);
});

test('a process that writes all the while loses no event, though the file shrinks under it', async (context) => {
  const location = await freshLocation('sqlite', context);
  const large = await mailer(location, { conversation: 'large' });
  for (let n = 0; n < 20; n++) await large.send(mailTo('quill@example.test', `${n}`.repeat(50_000)));
  await large.close();
  const busy = await mailer(location);
  let ended;
  const erasing = workspace().interlock('erase', '--matching', 'quill', '--yes', '--store', location);
  erasing.then((outcome) => (ended = outcome));
  for (let n = 0, more = 5; more > 0; n++, more -= ended ? 1 : 0) {
    expect(await busy.send(mailTo('al@example.test', `${n}`))).toBe('ok');
    await sleep(5);
  }
  expect(ended).toMatchObject({ code: 0 });
  const rows = await using(location, (store) => store.read('conversation/c', 0, 1e6));
  expect(rows.filter(({ type }) => type === 'write.succeeded')).toHaveLength(busy.sent.length);
  expect(await contentsOf(location)).not.toContain('quill');
});

test.for(SHARED_KINDS)(
  'a kill leaves all or nothing of either command, in a %s store',
  { timeout: 60_000 + KILLS * 20_000 },
  async (kind, context) => {
    const original = memoryStore();
    await work(original, newOutside(), { seed: 1, steps: 200 });
    const streams = await original.streams('');
    const { folder, start } = workspace();
    const random = seeded(KILLS);
    const seen = { erased: 0, copied: 0 };
    /** The first run of each command is left to end, and shows how long it takes. */
    const durations = new Map();
    async function runAndKill(args) {
      const [began, { child, ended }] = [performance.now(), start(args)];
      const durationMs = durations.get(args[0]);
      if (durationMs) void sleep(durationMs * (0.5 + 0.6 * random())).then(() => child.kill('SIGKILL'));
      await ended;
      durations.set(args[0], durationMs ?? performance.now() - began);
    }

    for (let round = 0; round <= KILLS; round++) {
      const [location, copy] = [await freshLocation(kind, context), join(folder, `${round}.db`)];
      await using(location, (store) => store.insert(recordingOf(original, streams).rows));
      await runAndKill(['backup', copy, '--store', location]);
      if (existsSync(copy)) {
        seen.copied++;
        expect(await using(copy, (store) => store.streams(''))).toEqual(
          streams.map(({ stream, version }) => ({ stream, version: version + (stream === 'rules/activity' ? 0 : 1) })),
        );
      }

      const args = ['erase', '--matching', SECRET, '--yes', '--store', location];
      await runAndKill(args);
      const rows = await using(location, (store) =>
        Promise.all(['one', 'two'].map((name) => store.read(`conversation/${name}`, 0, 1e6))),
      );
      const mentions = rows.map((each) => /quill/i.test(JSON.stringify(each)));
      expect(mentions[0]).toBe(mentions[1]);
      if (!mentions[0]) seen.erased++;
      await using(location, expectReplays);
      expect((await start(args).ended).code).toBe(0);
      expect(await contentsOf(location)).not.toContain('quill');
      expect(await eraseIn(location, { matching: SECRET, now: 0 })).toEqual([]);
    }
    if (KILLS > 2) console.log(`Of ${KILLS + 1} rounds in ${kind}, the command had taken effect in`, seen);
  },
);
