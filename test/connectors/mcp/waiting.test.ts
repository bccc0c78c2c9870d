import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { desk, FILESYSTEM } from './desk.ts';

const DANA = { by: 'dana' };
/** Several times as long as a proxy takes to notice a grant. */
const timeToRun = () => sleep(700);
const soon = (read) => expect.poll(read);

/** A live `edit_file`, and a call of it that adds one "x" to a file each time that it takes effect. */
async function counting(settings = {}) {
  const made = await desk({
    mcpServers: { files: { command: process.execPath, args: [FILESYSTEM, 'scratch'] } },
    interlock: { files: { reads: ['read_text_file'], ...settings } },
  });
  const path = join(made.folder, 'scratch', 'count.txt');
  const adding = (text) => ({ path, edits: [{ oldText: 'end', newText: `${text}end` }] });
  writeFileSync(path, 'end');
  const first = await made.connect();
  await first.goLive('files', 'edit_file', adding('x'));
  await first.client.close();
  async function asked() {
    await soon(() => made.approver.pending()).toHaveLength(1);
    return (await made.approver.pending())[0].id;
  }
  return {
    ...made,
    asked,
    adding,
    add: adding('x'),
    added: () => readFileSync(path, 'utf8').slice(0, -3),
    waitingFor: (wait, mode?) => made.connect(mode, { INTERLOCK_WAIT: wait }),
  };
}

test('a grant during the wait finishes the call with the real result, and a rejection ends it', async () => {
  const { waitingFor, approver, asked, add, adding, added } = await counting({ waitSeconds: 30 });
  const { call } = await waitingFor('', { pin: '2026-07-28' });
  const calling = call('edit_file', add);
  await approver.grant(await asked(), DANA);
  expect((await calling).structuredContent.content).toContain('+xend');

  const other = call('edit_file', adding('y'));
  await approver.reject(await asked(), { ...DANA, reason: 'Not y' });
  expect(await other).toMatchObject({ code: 'approval_rejected', approval: { reason: 'Not y' } });
  expect(added()).toBe('x');
});

test('a grant after the wait is run once, and a repeat gets the real result', async () => {
  const { waitingFor, approver, add, added } = await counting();
  const { call } = await waitingFor('50ms');
  const pending = await call('edit_file', add);
  expect(pending).toMatchObject({ code: 'approval_pending', runsIfGranted: true });
  expect((await call('edit_file', add)).approval.id).toBe(pending.approval.id);
  await approver.grant(pending.approval.id, DANA);
  await soon(added).toBe('x');
  expect((await call('edit_file', add)).structuredContent.content).toContain('+xend');
  expect((await call('edit_file', add)).code).toBe('already_done');
  expect(added()).toBe('x');
});

test('a late grant is under every rule: a changed file and a shut gate stop it', async () => {
  const { waitingFor, approver, connector, add, adding, added } = await counting();
  const { call } = await waitingFor('50ms');
  const outdated = await call('edit_file', add);
  writeFileSync(add.path, 'zend');
  await approver.grant(outdated.approval.id, DANA);
  await soon(() => approver.granted()).toEqual([]);
  expect((await call('edit_file', add)).code).toBe('approval_outdated');

  const shutOut = await call('edit_file', adding('y'));
  await connector('disable', 'files');
  await approver.grant(shutOut.approval.id, DANA);
  await timeToRun();
  expect(added()).toBe('z');
});

test('an edit is sent in place of the call, which says what was changed and is never sent as it was', async () => {
  const { waitingFor, approver, asked, add, adding, added } = await counting();
  const { call } = await waitingFor('30s');
  const calling = call('edit_file', add);
  await approver.amend(await asked(), { ...DANA, scope: adding('y') });
  const { content, structuredContent } = await calling;
  expect(structuredContent.content).toContain('+yend');
  const amended = { by: 'dana', fields: ['edits'], scope: adding('y') };
  expect(JSON.parse(content.at(-1).text)).toMatchObject({ amended });
  expect(await call('edit_file', add)).toMatchObject({ code: 'already_done', amended });
  expect([added(), await approver.pending()]).toEqual(['y', []]);
});

test('with no wait, only a later call runs the write', async () => {
  const { waitingFor, approver, add, added } = await counting({ waitSeconds: 30 });
  const { call } = await waitingFor('0s');
  const pending = await call('edit_file', add);
  expect(pending.runsIfGranted).toBeUndefined();
  await approver.grant(pending.approval.id, DANA);
  await timeToRun();
  expect(added()).toBe('');
  await call('edit_file', add);
  expect(added()).toBe('x');
});

const LOSSES = {
  'a cancelled call': (_, cancel) => cancel.abort(),
  'a lost client': (client) => client.close(),
  'a killed proxy': (client) => process.kill(client.transport.pid, 'SIGKILL'),
};

test.each(Object.keys(LOSSES))('%s during the wait runs nothing, and a new call then runs once', async (loss) => {
  const { waitingFor, approver, asked, add, added } = await counting();
  const { client } = await waitingFor('30s');
  const cancel = new AbortController();
  const calling = client.callTool({ name: 'edit_file', arguments: add }, { signal: cancel.signal }).catch(() => 'lost');
  const id = await asked();
  await LOSSES[loss](client, cancel);
  expect(await calling).toBe('lost');
  // The proxy reads its messages in order, so it has seen the cancellation once this is answered.
  if (cancel.signal.aborted) await client.listTools();
  await approver.grant(id, DANA);
  await timeToRun();
  expect(added()).toBe('');

  const { call } = await waitingFor('30s');
  expect((await call('edit_file', add)).structuredContent.content).toContain('+xend');
  expect((await call('edit_file', add)).code).toBe('already_done');
  expect(added()).toBe('x');
});

test('a call whose client left after the wait is not run, even by a proxy that is still there', async () => {
  const { waitingFor, approver, add, added } = await counting();
  const [gone, other] = [await waitingFor('50ms'), await waitingFor('50ms')];
  await other.client.listTools();
  const { approval } = await gone.call('edit_file', add);
  await gone.client.close();
  await approver.grant(approval.id, DANA);
  await timeToRun();
  expect(added()).toBe('');
});

test('three proxies that hold the same call, in their wait or after it, make one effect', async () => {
  const { waitingFor, approver, asked, add, added } = await counting();
  const [one, two, late] = [await waitingFor('30s'), await waitingFor('30s'), await waitingFor('50ms')];
  await Promise.all([one, two].map(({ client }) => client.listTools()));
  const calling = Promise.all([one, two].map(({ call }) => call('edit_file', add)));
  await late.call('edit_file', add);
  await approver.grant(await asked(), DANA);
  const answers = [...(await calling), await late.call('edit_file', add)];
  expect(answers.map(({ code = 'ok' }) => code).sort()).toEqual(['already_done', 'already_done', 'ok']);
  expect(added()).toBe('x');
  expect(await approver.pending()).toEqual([]);
});

test('a wait that is no length of time is refused, by the name of its source', async () => {
  const { interlock, file } = await desk({ mcpServers: {} });
  const { code, stderr } = await interlock('mcp', '--config', file, '--wait', 'soon');
  expect([code, stderr]).toEqual([2, expect.stringContaining('--wait is "soon"')]);
});
