import { copyFileSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { checkFact } from '../../src/fuzz/gate-actions.ts';
import { pinOf } from '../../src/guard/gate.ts';
import { openLedger, record } from '../../src/guard/ledger.ts';
import { openConnector } from '../../src/index.ts';
import { backUp } from '../../src/upkeep/backup.ts';
import { workspace } from '../cli/interlock.ts';
import { freshLocation, openForTest, SHARED_KINDS, scratchFolder } from '../events/locations.ts';
import { code, dana } from '../guard/fixture.ts';
import { expectReplays, HOUR, rule } from '../guard/rules-fixture.ts';
import { mailer, mailTo, using } from './fixture.ts';

const [AL, BO] = ['al@example.test', 'bo@example.test'];
const TO_AL = { rules: [rule('allow', 'to-al', { when: `recipients == ["${AL}"]` })] };

describe.each(SHARED_KINDS)('the backup of a %s store', (kind) => {
  test('is whole, repeats no write, and allows nothing until the rules are set again', async (context) => {
    const location = await freshLocation(kind, context);
    const { folder, json } = workspace();
    const live = await mailer(location);
    await live.everywhere.setRules(TO_AL, dana);
    await live.approver.grant(await live.ask(mailTo(BO, 'Granted')), dana);
    const pending = await live.ask(mailTo(BO, 'Pending'));
    expect(await json('backup', 'copy.db', '--store', location)).toMatchObject({ ok: true, streams: 2, events: 6 });
    expect([readdirSync(folder), statSync(join(folder, 'copy.db')).mode & 0o777]).toEqual([['copy.db'], 0o600]);
    expect([await live.call(mailTo(BO, 'Granted')), await live.call(mailTo(AL))]).toEqual(['ok', 'ok']);

    const place = await freshLocation(kind, context);
    if (kind === 'sqlite') copyFileSync(join(folder, 'copy.db'), place);
    else expect(await json('import', 'copy.db', '--store', place)).toEqual({ imported: 8 });
    const [restored, begun] = [await mailer(place), await mailer(place, { conversation: 'new' })];
    expect(await code(restored.approver.grant(pending, dana))).toBe('illegal_transition');
    expect(await restored.call(mailTo(BO, 'Granted'))).toBe('approval_expired');
    expect([await restored.onCall(mailTo(AL)), await begun.onCall(mailTo(AL))]).toEqual(
      Array(2).fill('approval_pending'),
    );
    expect((await restored.approver.pending())[0].referral.reasons).toMatchObject([{ why: 'restored' }]);
    expect([...restored.sent, ...begun.sent]).toEqual([]);

    expect(await restored.send(mailTo(BO, 'New'))).toBe('ok');
    await restored.everywhere.setRules(TO_AL, dana);
    expect([await restored.call(mailTo(AL, 'New')), await begun.call(mailTo(AL, 'New'))]).toEqual(['ok', 'ok']);
    expect(new Set([...live.sent, ...restored.sent].map(({ key }) => key)).size).toBe(4);
    await expectReplays(restored.store);
  });
});

test('a restored gate is shut until a person enables it, in a backup of a backup too', async () => {
  const folder = scratchFolder();
  const tools = [{ name: 'post', input: z.object({ text: z.string() }), approval: false, run: () => 'sent' }];
  const open = async (name) =>
    openConnector({ store: await openForTest(join(folder, name)), conversation: 'c', tools });
  const post = ({ agent }) => code(agent.call('post', { text: 'Hi' }));
  const enable = ({ gate }) => gate.enable({ tools: ['post'], forMs: HOUR, ...dana });
  const [live, store] = [await open('live.db'), await openForTest(join(folder, 'live.db'))];
  await post(live);
  await record(await openLedger(store, 'conversation/c'), [checkFact(tools.map(pinOf), true)]);
  expect(await enable(live)).toMatchObject({ ok: true });
  await using(join(folder, 'live.db'), (store) => backUp(store, join(folder, 'first.db'), 0));
  await using(join(folder, 'first.db'), (store) => backUp(store, join(folder, 'second.db'), 0));

  const restored = await open('second.db');
  expect([await post(live), await post(restored)]).toEqual(['ok', 'connector_disabled']);
  expect((await restored.gate.status()).state).toBe('disabled');
  await enable(restored);
  expect(await post(restored)).toBe('ok');
  await using(join(folder, 'second.db'), expectReplays);
});

test('a plain copy gives no write the key of another, even at the same time', async () => {
  const [path, copy] = ['live.db', 'copy.db'].map((name) => join(scratchFolder(), name));
  await (await mailer(path, { now: () => 0 })).close();
  copyFileSync(path, copy);
  const [live, restored] = [await mailer(path, { now: () => 0 }), await mailer(copy, { now: () => 0 })];
  await live.send(mailTo(AL));
  await restored.send(mailTo(BO));
  expect(restored.sent[0].key).not.toBe(live.sent[0].key);
});

test('it replaces no file, copies no damage, and calls an empty store empty', async () => {
  const { folder, interlock } = workspace();
  const backup = (file) => interlock('backup', file, '--store', 'live.db');
  const store = await openForTest(join(folder, 'live.db'));
  expect(await backup('empty.db')).toMatchObject({ code: 0, stdout: expect.stringContaining('is empty') });
  expect(await interlock('verify', 'empty.db')).toMatchObject({ code: 1, stdout: expect.stringContaining('is empty') });

  await mailer(join(folder, 'live.db'));
  writeFileSync(join(folder, 'left.db-wal'), '');
  for (const { code, stderr } of await Promise.all(['live.db', 'empty.db', 'left.db', '.'].map(backup)))
    expect([code, stderr]).toEqual([2, expect.stringContaining('a backup replaces nothing')]);
  expect((await interlock('import', 'live.db', '--store', 'other.db')).stderr).toContain('no unused backup');

  const [row] = await store.read('conversation/c', 0, 1);
  await store.append([{ ...row, seq: 2 }], true);
  expect(await backup('damaged.db')).toMatchObject({ code: 1, stdout: expect.stringContaining('No backup was made') });
  expect(readdirSync(folder).filter((name) => name.startsWith('damaged'))).toEqual([]);
});

test('with no store named, it takes the default one that exists, and will not guess between two', async () => {
  const { folder, start } = workspace();
  const backup = (file) =>
    start(['backup', file], { HOME: join(folder, 'home'), USERPROFILE: join(folder, 'home') }).ended;
  mkdirSync(join(folder, 'home'));
  await mailer(join(folder, 'home', '.interlock', 'live.db'));
  expect((await backup('one.db')).stdout).toMatch(/Copied 1 event .* from .*live\.db/);
  await mailer(join(folder, '.interlock', 'log.db'));
  expect(await backup('two.db')).toMatchObject({ code: 2, stderr: expect.stringContaining('There are two stores') });
});
