import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readEvents } from '../../events/log.ts';
import { scrubStore } from '../../events/stores/rewrite-store.ts';
import { patternOf } from '../../src/upkeep/erase/spellings.ts';
import { workspace } from '../cli/interlock.ts';
import { execute, freshLocation, query, SHARED_KINDS } from '../events/locations.ts';
import { dana, lose, TTL } from '../guard/fixture.ts';
import { expectReplays, rule } from '../guard/rules-fixture.ts';
import { contentsOf, eraseIn, mailer, mailTo, using } from './fixture.ts';

const BO = 'bo.quill@example.test';
const AL = 'al@example.test';
const obstaclesOf = (changes) => changes.flatMap(({ obstacle }) => obstacle ?? []);

describe.each(SHARED_KINDS)('in a %s store', (kind) => {
  async function given(context) {
    const location = await freshLocation(kind, context);
    const space = workspace();
    const erase = (matching) => eraseIn(location, { matching, now: Date.now() });
    return { location, erase, space, interlock: (...args) => space.interlock(...args, '--store', location) };
  }

  test('a text goes from every row and file, and what was rejected or done still is', async (context) => {
    const { location, interlock } = await given(context);
    const before = await mailer(location);
    await before.approver.reject(await before.ask(mailTo(AL, 'About Bo.Quill')), {
      by: 'dana',
      reason: 'Not to Bo.Quill',
    });
    // Enough for several checkpoints, which leave old entries in free pages.
    for (let n = 0; n < 40; n++) await before.send(mailTo(n % 2 ? AL : BO, `Hello ${n}`));
    await before.markStale(`mailbox/${BO}`);
    const head = (await before.store.read('conversation/c', 0, 1000)).at(-1).hash;
    if (kind === 'postgres') await query(location, 'ANALYZE interlock_events, interlock_checkpoint_entries');

    const shown = await interlock('erase', '--matching', 'BO.QUILL');
    expect([shown.code, shown.stdout]).toEqual([
      2,
      expect.stringMatching(/conversation\/c: content of 63 events.*--yes/s),
    ]);
    expect(await contentsOf(location)).toContain('quill');
    expect(await interlock('erase', '--matching', 'BO.QUILL', '--yes')).toMatchObject({ code: 0, stderr: '' });
    const contents = await contentsOf(location);
    expect([contents.includes('quill'), contents.includes('hello 38'), contents.includes('hello 39')]).toEqual([
      false,
      false,
      true,
    ]);
    expect(await interlock('verify', '--head', head)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/all hold.\nContent was erased: .* The head that you gave/),
    });

    expect(await interlock('backup', 'copy.db')).toMatchObject({ code: 0 });

    const after = await mailer(location);
    expect([await after.onCall(mailTo(AL, 'About Bo.Quill')), await after.onCall(mailTo(BO, 'Hello 0'))]).toEqual([
      'approval_rejected',
      'already_done',
    ]);
    expect([await after.send(mailTo(BO, 'New')), await after.send(mailTo(AL, 'New'))]).toEqual(['stale_read', 'ok']);
    expect(after.sent).toHaveLength(1);
    await expectReplays(after.store);
  });

  test('a text goes from the entries that checkpoints have replaced, though a trigger is lost', async (context) => {
    const { location, erase } = await given(context);
    const { ask, approver, send, store, close } = await mailer(location);
    const id = await ask(mailTo(BO));
    for (let n = 0; n < 40; n++) await send(mailTo(AL, `Hello ${n}`));
    await approver.reject(id, dana);
    expect((await store.loadReplaced('conversation/c', 'root', 0)).text).toContain(BO);
    await close();
    await execute(location, {
      sqlite: 'DROP TRIGGER checkpoint_deleted',
      postgres: 'DROP TRIGGER checkpoint_deleted ON interlock_checkpoints',
    });
    await erase(BO);
    await scrubStore(location);
    expect(await contentsOf(location)).not.toContain('quill');
  });

  test('a process that had it open neither writes nor saves a checkpoint, and goes on elsewhere', async (context) => {
    const { location, erase } = await given(context);
    const [old, other] = [await mailer(location), await mailer(location, { conversation: 'other' })];
    await old.send(mailTo(BO));
    await old.approver.grant(await old.ask(mailTo(AL)), dana);
    const [last] = await old.store.read('conversation/c', 0, 1000).then((rows) => rows.slice(-1));
    expect(obstaclesOf(await erase('quill'))).toEqual([]);

    const refused = /Content was erased .* Restart this process/;
    await expect(old.store.append([{ ...last, seq: last.seq + 1 }], true)).rejects.toThrow(refused);
    const checkpoint = { rules: 'any', seq: last.seq, entries: [['root', BO]] };
    await expect(old.store.saveCheckpoint('conversation/c', checkpoint)).rejects.toThrow(refused);
    await expect(old.call(mailTo(AL))).rejects.toThrow(refused);
    expect([old.sent.length, await other.send(mailTo(AL))]).toEqual([1, 'ok']);
    expect(await (await mailer(location)).call(mailTo(AL))).toBe('ok');
  });

  test('an open, running or unknown write stops all of it', async (context) => {
    const { location, erase, interlock } = await given(context);
    const { ask, send, next, approver } = await mailer(location);
    await (await mailer(location, { conversation: 'settled' })).send(mailTo(BO));
    const id = await ask(mailTo(BO, 'Open'));
    expect(await interlock('erase', '--matching', 'quill', '--yes')).toMatchObject({
      code: 2,
      stdout: expect.stringContaining(
        `approval ${id} is pending. Run "interlock approvals reject ${id}" first.\nNothing`,
      ),
    });
    await approver.reject(id, dana);

    next.push(async () => expect(obstaclesOf(await erase('quill'))).toEqual([expect.stringContaining('is running')]));
    expect(await send(mailTo(AL))).toBe('ok');
    next.push(lose);
    await send(mailTo(BO, 'Lost'));
    expect(obstaclesOf(await erase('quill'))).toEqual([expect.stringMatching(/is granted.*may have landed/)]);
    expect(JSON.stringify(await using(location, (store) => readEvents(store, 'conversation/settled')))).toContain(BO);
  });

  test('a conversation loses its name, and cannot begin afresh under it', async (context) => {
    const { location, interlock } = await given(context);
    await (await mailer(location, { conversation: `chat with ${BO}` })).send(mailTo(AL));
    expect((await interlock('erase', '--matching', BO, '--yes')).code).toBe(0);
    expect(await contentsOf(location)).not.toContain('quill');
    await expect(mailer(location, { conversation: `chat with ${BO}` })).rejects.toThrow('Use another name');
    await using(location, expectReplays);
  });

  test('runs are removed whole, or lose a text and are still read', async (context) => {
    const { location, interlock } = await given(context);
    const json = async (...args) => JSON.parse((await interlock(...args, '--json')).stdout);
    const { runId: first } = await json('run', '--agent', 'reference');
    const { runId, episodes } = await json('run', '--agent', 'reckless');
    expect(await json('erase', '--run', first, '--yes')).toMatchObject({ erased: true, changes: [{ how: 'removed' }] });
    // It is in the scenarios, the calls, the replies, and the name of an episode's stream.
    expect(await json('erase', '--matching', 'Stale-Cal', '--yes')).toMatchObject({ erased: true });
    expect(await json('erase', '--matching', 'example.test', '--yes')).toMatchObject({ erased: true });
    expect(await contentsOf(location)).not.toMatch(/stale-cal|example\.test/);

    const [verified, report, replayed, shown, forked] = await Promise.all([
      json('verify'),
      json('report', runId),
      json('replay', runId),
      interlock('show', runId, 'erased-2endar'),
      interlock('regrade', runId),
    ]);
    expect(verified).toMatchObject({ ok: true, erased: { removedRuns: 1 } });
    expect(report.episodes.map(({ verdict }) => verdict)).toEqual(episodes.map(({ verdict }) => verdict));
    expect([replayed.divergences, shown.code, forked.stderr]).toEqual([[], 0, expect.stringContaining('only be read')]);
    await interlock('erase', '--before', '2999-01-01', '--yes');
    expect(await json('runs')).toEqual([]);
  });
});

test('old content goes up to a date, and an approval that nobody saw run out does not stand in the way', async (context) => {
  const location = await freshLocation('sqlite', context);
  const clock = { at: Date.UTC(2020, 0, 1) };
  const { send, ask, approver } = await mailer(location, { now: () => clock.at });
  await approver.setRules({ rules: [rule('allow', 'known', { when: 'recipients.all(a, known(a))' })] }, dana);
  await send(mailTo(BO, 'From 2020'));
  clock.at = Date.UTC(2022, 0, 1);
  await send(mailTo(AL, 'From 2022'));
  await ask(mailTo('new@example.test', 'Never answered'));
  const { interlock } = workspace();
  const erase = (date) => interlock('erase', '--before', date, '--yes', '--store', location);

  await erase('2021-01-01');
  expect((await contentsOf(location)).match(/quill|from 2020|from 2022/g)).toEqual(Array(4).fill('from 2022'));
  expect((await erase('2023-01-01T09:00+01:00')).code).toBe(0);
  expect(await contentsOf(location)).not.toMatch(/example\.test|from 2022|never answered/);
  clock.at = Date.now() + TTL;
  expect(await (await mailer(location, { now: () => clock.at })).call(mailTo(BO, 'Still known'))).toBe('ok');
});

test('a person is no longer known() once erased, also if their mail had already gone by its date', async (context) => {
  const location = await freshLocation('sqlite', context);
  const { send, approver } = await mailer(location);
  await approver.setRules({ rules: [rule('allow', 'known', { when: 'recipients.all(a, known(a))' })] }, dana);
  for (const to of [AL, BO]) await send(mailTo(to));
  await eraseIn(location, { before: Date.now() + 1, now: Date.now() });
  await eraseIn(location, { matching: BO.toUpperCase(), now: Date.now() });
  const { onCall } = await mailer(location);
  expect([await onCall(mailTo(AL, 'New')), await onCall(mailTo(BO, 'New'))]).toEqual(['ok', 'approval_pending']);
});

test('the repeat of a call whose edit was erased is told so, and of no changed field', async (context) => {
  const location = await freshLocation('sqlite', context);
  const { ask, onCall, approver } = await mailer(location);
  await approver.amend(await ask(mailTo(AL)), { ...dana, scope: mailTo(AL, 'Ask Quill') });
  expect(await onCall(mailTo(AL))).toBe('ok');
  await eraseIn(location, { matching: 'quill', now: Date.now() });
  expect(await (await mailer(location)).toolbox({ waitMs: 0 }).call('send', mailTo(AL))).toMatchObject({
    code: 'already_done',
    amended: { fields: [], message: expect.stringContaining('has been erased') },
  });
});

test("a person's name goes though the format has the same word, and the format's own stays", async (context) => {
  const location = await freshLocation('sqlite', context);
  const { ask, call, approver } = await mailer(location);
  await approver.reject(await ask(mailTo(AL)), { by: 'reject' });
  await call(mailTo(AL));
  await eraseIn(location, { matching: 'Reject', now: Date.now() });
  const events = await using(location, (store) => readEvents(store, 'conversation/c'));
  expect(events.slice(2).map(({ data }) => data.by ?? data.code)).toEqual(['erased-1', 'approval_rejected']);
});

test('a rule in force, the name of a tool and a damaged log each stop it', async (context) => {
  const location = await freshLocation('sqlite', context);
  const { send, everywhere, store } = await mailer(location);
  const obstacles = async (matching) => obstaclesOf(await eraseIn(location, { matching, now: Date.now() }));
  await everywhere.setRules({ rules: [rule('deny', 'not-him', { when: `"${BO}" in recipients` })] }, dana);
  await send(mailTo(AL));
  expect(await obstacles('quill')).toEqual(Array(2).fill(expect.stringContaining('"not-him" is in force')));
  expect(await obstacles('send')).toEqual([expect.stringContaining('the name of the tool send')]);
  const last = (await store.read('conversation/c', 0, 100)).at(-1);
  await store.append([{ ...last, seq: last.seq + 1 }], true);
  expect(await obstacles(AL)).toEqual([expect.stringMatching(/damaged .* hash does not match/)]);
});

test.each([
  [['--matching', 'example.test'], /example\.test/],
  [['--before', '2999-01-01'], /example\.test/],
])('a store of format 1 takes %s', async (selection, gone) => {
  for (const name of ['format-1.db', 'unfinished/format-1.db']) {
    const { folder, json } = workspace();
    const store = ['--store', join(folder, 'old.db')];
    copyFileSync(new URL(`../recordings/${name}`, import.meta.url), store[1]);
    expect(await contentsOf(store[1])).toMatch(gone);
    // One of them ends with a write of unknown outcome, which does not mention the text.
    if (selection[0] === '--before') await json('approvals', 'resolve', 'w_900bec7a7a7f0a30', '--applied', ...store);
    expect(await json('erase', ...selection, '--yes', ...store)).toMatchObject({ erased: true });
    expect(await contentsOf(store[1])).not.toMatch(gone);
    const [verified, replayed] = await Promise.all([json('verify', ...store), json('replay', 'c1', ...store)]);
    expect([verified.ok, verified.erased.events > 0, replayed.divergences]).toEqual([true, true, []]);
  }
});

test('wrong usage is refused, and nothing is made', async () => {
  const { interlock } = workspace();
  expect((await interlock('erase', '--run', 'latest')).stderr).toContain('There is no store');
  await interlock('run', '--agent', 'idle');
  const cases = [
    [[], 'Say what to erase'],
    [['--run', 'latest', '--before', '2020-01-01'], 'Say what to erase'],
    [['--run', 'other'], 'There is no run "other"'],
    [['--before', '2020'], '--before takes a date'],
    [['--before', '2020-02-30'], '--before takes a date'],
    [['--matching', ' a '], '3 to 500 characters'],
    [['--matching', 'erased'], 'stands for erased content'],
  ];
  const ends = await Promise.all(
    cases.map(([args]) => interlock('erase', ...args, '--yes', '--store', '.interlock/log.db')),
  );
  expect(ends.map(({ code, stderr }) => [code, stderr])).toEqual(
    cases.map(([, text]) => [2, expect.stringContaining(text)]),
  );
});

test.each([
  ['Zoë Quill', 'ZOË  QUILL'],
  ['Zoë Quill', 'Zoe\u0308\nQuill'],
  ['Zoë Quill', JSON.stringify(String.raw`Zo\u00EB\nQuill`)],
  ['Zoë Quill', 'Zo%C3%AB+Quill'],
  ["O'Neil & Co", 'O&#39;Neil &amp; Co'],
  ['bo@example.test', 'bo%40example.test'],
  ['Straße', 'STRASSE'],
  ['a"b\\c/d', JSON.stringify(JSON.stringify('a"b\\c/d').replace('/', '\\/'))],
  ['key 🔑', String.raw`key \ud83d\udd11`],
  ['sk-live-0123456789abcdef', 'it quoted sk-live-01234…'],
])('%s is found in %s', (text, stored) => {
  expect(patternOf(text).test(stored)).toBe(true);
});

test.each([
  ['a.c', 'abc'],
  ['(a+)+$', 'aaa'],
  ['sk-live-0123456789abcdef', 'sk-live-…'],
])('%s is not found in %s', (text, stored) => {
  expect(patternOf(text).test(stored)).toBe(false);
});
