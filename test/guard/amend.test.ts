import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { readEvents } from '../../events/log.ts';
import { defineTool, memoryStore, openApprover, openGuard } from '../../src/index.ts';
import { earlierLines } from '../../src/reports/earlier.ts';
import { dana, TTL } from './fixture.ts';
import { expectReplays } from './rules-fixture.ts';

const asked = { path: 'a', text: 'Hi' };
const edited = { path: 'a', text: 'Hello' };

/** Two files behind a guard, and an approver that has no tool code. The store must verify when the test ends. */
async function files(waitMs = 0) {
  const [store, clock, saved, requests] = [memoryStore(), { at: Date.UTC(2027, 2, 1) }, [], []];
  const disk = { a: 'old a', b: 'old b' };
  const save = defineTool({
    name: 'save',
    input: z.object({ path: z.string().toLowerCase(), text: z.string() }),
    writes: ({ path }) => ({ resource: path }),
    preview: ({ path, text }) => ({ title: `Save ${path}`, before: disk[path] ?? null, after: text }),
    run(args) {
      disk[args.path] = args.text;
      return saved.push(args);
    },
  });
  const now = () => clock.at;
  const open = () =>
    openGuard({ store, conversation: 'c', tools: [save], now, onRequest: (each) => requests.push(each) });
  const [guard, approver] = [await open(), await openApprover({ store, now })];
  const leaving = new AbortController();
  onTestFinished(async () => {
    leaving.abort();
    await expectReplays(store);
  });
  const toolbox = guard.toolbox({ waitMs, runLateUntil: leaving.signal });
  const call = (args = asked) => toolbox.call('save', args);
  const ask = async (args = asked) => (await call(args)).approval.id;
  const amend = (id, scope) => approver.amend(id, { ...dana, scope });
  const types = async () => (await readEvents(store, 'conversation/c')).slice(1).map(({ type }) => type);
  async function nextPending(matches = () => true) {
    await expect.poll(async () => (await approver.pending()).some(matches)).toBe(true);
    return (await approver.pending()).find(matches);
  }
  return { guard, open, approver, clock, disk, saved, requests, call, ask, amend, types, nextPending };
}

test('the original call makes the changed write, says what changed, and is never sent as it was', async () => {
  const { ask, amend, call, saved, types, clock, disk, approver, requests } = await files();
  const id = await ask();
  expect(await amend(id, { ...edited, path: 'A' })).toEqual({ ok: true });
  const amended = { by: 'dana', fields: ['text'], scope: edited };
  expect(await call()).toMatchObject({ ok: true, value: 1, amended });
  expect(await types()).toEqual([
    ...['approval.requested', 'approval.amended', 'approval.requested', 'approval.granted'],
    ...['write.started', 'write.succeeded', 'write.observed'],
  ]);
  expect(await call()).toMatchObject({ code: 'already_done', value: 1, amended });
  clock.at += 1000 * TTL;
  disk.a = 'old a';
  expect((await call()).code).toBe('already_done');
  expect([saved, await approver.pending()]).toEqual([[edited], []]);
  expect(requests).toEqual([{ id, tool: 'save', conversation: 'c' }]);
});

test.each([
  ['replaces another file', { path: 'b', text: 'Hi' }, () => {}],
  ['replaces a file that has changed since', edited, (disk) => Object.assign(disk, { a: 'newer' })],
])('a changed scope that %s needs another grant, within the same wait', async (_, scope, meanwhile) => {
  const { call, amend, saved, disk, approver, nextPending } = await files(30_000);
  const calling = call();
  const { id } = await nextPending();
  meanwhile(disk);
  await amend(id, scope);
  const next = await nextPending(({ amends }) => amends === id);
  expect([next.preview.before, saved]).toEqual([disk[scope.path], []]);
  await approver.grant(next.id, dana);
  expect(await calling).toMatchObject({ ok: true, amended: { scope } });
  expect(saved).toEqual([scope]);
});

test('a changed scope that replaces nothing needs no other grant, unless that write was made before', async () => {
  const { ask, amend, call, saved, disk } = await files();
  const fresh = { path: 'c', text: 'Hi' };
  await amend(await ask(), fresh);
  expect((await call()).ok).toBe(true);
  delete disk.c;
  await amend(await ask(edited), fresh);
  expect((await call(edited)).code).toBe('approval_pending');
  expect(saved).toEqual([fresh]);
});

test('an edit after the wait is run by itself, also after one that had to be corrected', async () => {
  const { ask, amend, call, saved, nextPending } = await files(1);
  const id = await ask();
  await amend(id, { path: 'a', text: 7 });
  const returned = await nextPending();
  expect(returned.amendment.problem).toMatch(/^The changed scope does not fit save: text/);
  expect(earlierLines(returned)[0].text).toContain('the edit by dana could not be used');
  await amend(id, edited);
  await expect.poll(() => saved).toEqual([edited]);
  expect(await call()).toMatchObject({ ok: true, value: 1, amended: { fields: ['text'] } });
  expect((await call()).code).toBe('already_done');
});

test('a deny rule holds for the changed scope, and no rule then allows the unedited one', async () => {
  const { guard, ask, amend, call, saved, approver } = await files();
  const id = await ask();
  const rules = parse(`rules:
    - { name: no-hello, tool: save, when: 'args.text == "Hello"', then: deny }
    - { name: any, tool: save, then: allow }`);
  await amend(id, edited);
  expect(await guard.approver.setRules(rules, dana)).toMatchObject({ ok: true });
  expect((await call()).code).toBe('approval_pending');
  expect((await approver.pending())[0].amendment.problem).toBe('The rule "no-hello" denies the changed call.');
  expect(saved).toEqual([]);
});

test('no rule grants an edited scope or the unedited one, and a deny stops the edited one after its grant', async () => {
  const { guard, ask, amend, call, saved, approver, open } = await files();
  const set = (then) => guard.approver.setRules({ rules: [{ name: 'all', then }] }, dana);
  await amend(await ask(), { ...edited, path: 'b' });
  await set('allow');
  // The changed call replaces something else, and is left to a person although a rule would allow it.
  expect(await call()).toMatchObject({ code: 'approval_pending', amended: { fields: ['path', 'text'] } });
  await approver.grant((await approver.pending())[0].id, dana);
  await set('deny');
  expect(await call()).toMatchObject({ code: 'rule_denied', rule: 'all' });
  await set('allow');
  const again = await (await open()).agent.requestApproval('save', asked);
  expect([again.approval.state, saved]).toEqual(['pending', []]);
  expect((await approver.pending())[0].referral.reasons).toMatchObject([{ why: 'declined_before' }]);
});

test('an edit that changes nothing is a plain grant', async () => {
  const { ask, amend, call } = await files();
  await amend(await ask(), { ...asked, path: 'A' });
  expect(await call()).toEqual({ ok: true, value: 1 });
});

test('an edit can be revoked, and cannot be granted, edited again or made too late', async () => {
  const { ask, amend, call, approver, clock, saved } = await files();
  const id = await ask();
  await amend(id, edited);
  expect((await approver.grant(id, dana)).code).toBe('illegal_transition');
  expect((await amend(id, asked)).code).toBe('illegal_transition');
  await approver.revoke(id, dana);
  expect((await call()).code).toBe('approval_revoked');
  const late = await ask(edited);
  clock.at += TTL;
  expect((await amend(late, asked)).code).toBe('illegal_transition');
  expect(saved).toEqual([]);
});

test.each([[undefined], ['text'], [[1]], [{ text: Number.NaN }]])('the scope %j decides nothing', async (scope) => {
  const { ask, amend, types } = await files();
  expect((await amend(await ask(), scope)).code).toBe('invalid_arguments');
  expect(await types()).toEqual(['approval.requested']);
});

test('two processes that take up one edit, by calling and by executing, make one write', async () => {
  const { guard, open, ask, amend, saved } = await files();
  const [id, second] = [await ask(), await open()];
  await amend(id, edited);
  const answers = await Promise.all([guard.agent.call('save', asked), second.agent.execute(id)]);
  expect([answers.filter(({ ok }) => ok).length, saved]).toEqual([1, [edited]]);
});

test('a call and its possible correction are shown together, also once one of them has run', async () => {
  const { ask, call, approver, clock } = await files();
  const texts = async () => (await approver.pending()).map((each) => earlierLines(each).map(({ text }) => text));
  const correction = { path: 'b', text: 'Hi' };
  const [first, second] = [await ask(), await ask(correction)];
  expect(await texts()).toEqual([
    [
      `! A LATER CALL MAY CORRECT THIS ONE: ${second}, which is waiting for a decision. If you grant both, both run`,
      '  it has path: "b"',
    ],
    [`! THIS MAY CORRECT ${first}, which is waiting for a decision. If you grant both, both run`, '  it has path: "a"'],
  ]);
  clock.at++;
  await approver.grant(first, dana);
  await call();
  expect((await texts())[0][0]).toBe(
    `! THIS MAY CORRECT ${first}, which was ALREADY DONE. If you grant this, both run`,
  );
  await approver.reject(second, dana);
  await ask(edited);
  expect(await texts()).toEqual([[]]);
});

test('an edited call is not taken for a correction of a call that came after its original', async () => {
  const { ask, amend, call, approver, clock } = await files();
  const [first] = [await ask(), await ask({ path: 'b', text: 'Hi' })];
  clock.at++;
  await amend(first, edited);
  await call();
  expect((await approver.pending())[0].alongside).toMatchObject([{ scope: edited, isLater: false }]);
});

test.each([
  ['a', 'Both change the same thing, so only the first to run is made. The other is outdated'],
  ['new', 'If you grant both, both run, unless they change the same thing. Then the second is outdated'],
])('two calls that write the file "%s" are shown as rivals, and only one of them runs', async (path, result) => {
  const { guard, ask, approver, saved } = await files();
  const [first, second] = [await ask({ path, text: 'Hi' }), await ask({ path, text: 'Hello' })];
  expect(earlierLines((await approver.pending())[1])[0].text).toBe(
    `! THIS MAY CORRECT ${first}, which is waiting for a decision. ${result}`,
  );
  for (const id of [first, second]) await approver.grant(id, dana);
  await guard.agent.execute(first);
  expect((await guard.agent.execute(second)).code).toBe('approval_outdated');
  expect(saved).toEqual([{ path, text: 'Hi' }]);
});
