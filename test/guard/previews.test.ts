import { expect, test } from 'vitest';
import { z } from 'zod';
import { readEvents } from '../../events/log.ts';
import { Auditor } from '../../src/audit/auditor.ts';
import { defineTool, memoryStore, NotAppliedError, openGuard, StaleError } from '../../src/index.ts';
import { code, dana, given, meeting, TTL } from './fixture.ts';

const HOUR = 3_600_000;
const note = (text, path = 'todo') => ({ path, text });

/** Notes behind a guard. `save` overrides fields of the `save` tool. */
async function notes(save = {}, options = {}) {
  const files = new Map([['todo', 'milk\n']]);
  const clock = { at: Date.UTC(2027, 2, 1) };
  const store = memoryStore();
  const target = ({ path }) => ({ resource: path });
  const onePath = z.object({ path: z.string() });
  const ticks = { count: 0 };
  const tools = [
    defineTool({
      name: 'open',
      input: onePath,
      reads: target,
      run: ({ path }) => files.get(path) ?? Promise.reject(new NotAppliedError('No such note')),
    }),
    defineTool({ name: 'views', input: onePath, reads: target, run: () => ++ticks.count }),
    defineTool({
      name: 'save',
      input: onePath.extend({ text: z.string() }),
      writes: target,
      preview: ({ path, text }) => ({ title: `Replace ${path}`, before: files.get(path) ?? null, after: text }),
      run: ({ path, text }) => void files.set(path, text),
      ...save,
    }),
  ];
  const open = () => openGuard({ store, conversation: 'c', tools, now: () => clock.at, ...options });
  const guard = await open();
  const toolbox = guard.toolbox({ waitMs: 0 });
  const call = (args) => toolbox.call('save', args);
  async function approve(args) {
    const { approval } = await call(args);
    await guard.approver.grant(approval.id, dana);
    return approval.id;
  }
  const events = () => readEvents(store, 'conversation/c');
  async function violations() {
    const auditor = new Auditor();
    for (const event of await events()) auditor.see(event);
    return auditor.violations;
  }
  const read = (path = 'todo') => toolbox.call('open', { path });
  const write = (args) => approve(args).then(() => call(args));
  return { ...guard, files, clock, open, toolbox, call, approve, write, read, events, violations };
}

test('the approver sees the preview, and the model does not', async () => {
  const { agent, approver, read } = await notes();
  await read();
  const { approval } = await agent.requestApproval('save', note('eggs\n'));
  expect(Object.keys(approval)).toEqual(['id', 'state', 'expiresAt']);
  expect(await approver.pending()).toMatchObject([
    {
      preview: { title: 'Replace todo', before: 'milk\n', after: 'eggs\n' },
      checkedReads: [{ tool: 'open', args: { path: 'todo' } }],
    },
  ]);
});

test('a change after the request outdates the approval for good, even if it is undone', async () => {
  const { agent, approver, files, approve, open, violations } = await notes();
  const id = await approve(note('eggs\n'));
  files.set('todo', 'milk\nby hand\n');
  expect(await code((await open()).agent.call('save', note('eggs\n')))).toBe('approval_outdated');
  files.set('todo', 'milk\n');
  expect(await code(agent.execute(id))).toBe('approval_outdated');
  expect([files.get('todo'), await approver.granted()]).toEqual(['milk\n', []]);
  await agent.requestApproval('save', note('eggs\n'));
  expect((await approver.pending())[0].history).toMatchObject([{ id, state: 'outdated' }]);
  expect(await violations()).toEqual([]);
});

test('asking again replaces a pending approval that is outdated', async () => {
  const { agent, approver, files } = await notes();
  const first = await agent.requestApproval('save', note('eggs\n'));
  files.set('todo', 'tea\n');
  const second = await agent.requestApproval('save', note('eggs\n'));
  expect(await approver.pending()).toMatchObject([{ id: second.approval.id, preview: { before: 'tea\n' } }]);
  expect(await code(approver.grant(first.approval.id, dana))).toBe('illegal_transition');
});

test.each(['todo', 'a note that did not exist'])('a change after the read of %s opens no request', async (path) => {
  const { agent, approver, toolbox, files, call, read, violations } = await notes();
  await read(path);
  files.set(path, 'by hand\n');
  expect(await call(note('eggs\n', path))).toMatchObject({
    code: 'stale_read',
    message: expect.stringMatching(/Call open/),
  });
  expect(await code(agent.requestApproval('save', note('eggs\n', path)))).toBe('stale_read');
  const turn = toolbox.turn();
  await turn.call('open', { path });
  expect(await code(turn.call('save', note('eggs\n', path)))).toBe('stale_read');
  expect(await approver.pending()).toEqual([]);
  expect(await code(call(note('eggs\n', path)))).toBe('approval_pending');
  expect(await violations()).toEqual([]);
});

test('a write that needs no approval is stopped by a change after its read', async () => {
  const { files, call, read } = await notes({ approval: false });
  await read();
  files.set('todo', 'by hand\n');
  expect([await code(call(note('eggs\n'))), files.get('todo')]).toEqual(['stale_read', 'by hand\n']);
});

test('a change to something else, and a read that always differs, stop nothing', async () => {
  const { approver, toolbox, files, approve, call, read } = await notes();
  await Promise.all([read(), read('other'), toolbox.call('views', { path: 'todo' })]);
  files.set('other', 'new');
  await approve(note('eggs\n'));
  expect((await approver.granted())[0].checkedReads.map(({ tool }) => tool)).toEqual(['open']);
  expect(await code(call(note('eggs\n')))).toBe('ok');
});

test("the agent's own write moves its baseline, and never another approval's preview", async () => {
  const { approve, call, read, write, violations } = await notes();
  await read();
  await approve(note('second'));
  expect(await code(write(note('first')))).toBe('ok');
  expect(await code(call(note('second')))).toBe('approval_outdated');
  expect(await code(write(note('second')))).toBe('ok');
  expect(await violations()).toEqual([]);
});

test('two granted writes to one thing that are called together do not both land', async () => {
  const { approve, call, files, violations } = await notes();
  await approve(note('a'));
  await approve(note('b'));
  expect(await Promise.all([note('a'), note('b')].map((args) => code(call(args))))).toEqual(['ok', 'in_progress']);
  expect([await code(call(note('b'))), files.get('todo')]).toEqual(['approval_outdated', 'a']);
  expect(await violations()).toEqual([]);
});

test('two new things can be written at once', async () => {
  const { approve, call } = await notes({ writes: undefined });
  const both = [note('x', 'one'), note('x', 'two')];
  for (const args of both) await approve(args);
  expect(await Promise.all(both.map((args) => code(call(args))))).toEqual(['ok', 'ok']);
});

test('A, B and A again are three writes, and a repeat is refused for an hour', async () => {
  const { call, write, clock, violations } = await notes();
  for (const text of ['A', 'B', 'A']) expect(await code(write(note(text)))).toBe('ok');
  clock.at += HOUR - 1;
  expect(await code(call(note('A')))).toBe('already_done');
  clock.at += 1;
  expect(await code(call(note('A')))).toBe('approval_pending');
  expect(await violations()).toEqual([]);
});

test('a write with no preview needs a new approval after an hour, and gets a new key', async () => {
  const { approve, call, clock, runs } = await given();
  await approve();
  await call();
  clock.at += HOUR;
  expect(await code(call())).toBe('approval_required');
  await approve();
  await call();
  expect(new Set(runs.map(({ key }) => key)).size).toBe(2);
});

test('a retry tries reconcile before it compares the preview', async () => {
  const guard = await notes({
    run({ path, text }) {
      guard.files.set(path, text);
      throw new Error('socket closed');
    },
    reconcile: ({ path, text }) => guard.files.get(path) === text,
  });
  expect(await code(guard.write(note('eggs')))).toBe('outcome_unknown');
  expect(await code(guard.call(note('eggs')))).toBe('ok');
});

test.each([
  ['throws', () => Promise.reject(new Error('down')), 'tool_failed'],
  ['hangs', () => new Promise(() => {}), 'tool_failed'],
  ['finds its data stale', () => Promise.reject(new StaleError('old')), 'stale_read'],
  ['gives nothing', () => {}, 'tool_failed'],
  ['has no before', () => ({ title: 't' }), 'tool_failed'],
  ['has a misspelt field', () => ({ title: 't', before: 'milk\n', notify: [] }), 'tool_failed'],
  ['tells someone new', () => ({ title: 't', before: 'milk\n', notifies: ['bo@example.test'] }), 'approval_outdated'],
  ['holds a Map', () => ({ title: 't', before: new Map() }), 'tool_failed'],
  ['is beyond the limit', () => ({ title: 't', before: 'x'.repeat(64_000_001) }), 'tool_failed'],
  ['no longer shows anything', () => null, 'approval_outdated'],
])('a preview that %s lets no write through, and blocks no other call', async (_, broken, expected) => {
  let preview = () => ({ title: 't', before: 'milk\n' });
  const { approver, files, approve, call, read } = await notes({ preview: () => preview() }, { readTimeoutMs: 300 });
  await approve(note('eggs'));
  preview = broken;
  const writing = call(note('eggs'));
  expect(await read('other')).toMatchObject({ message: expect.stringContaining('No such note') });
  expect([await code(writing), files.get('todo')]).toEqual([expected, 'milk\n']);
  expect(await approver.granted()).toHaveLength(expected === 'approval_outdated' ? 0 : 1);
});

test('a large preview is stored as its changed part, and compared whole', async () => {
  const { approver, files, approve, call, events } = await notes();
  const lines = Array.from({ length: 40_000 }, (_, index) => `line ${index}\n`);
  files.set('todo', lines.join(''));
  const args = note(lines.with(20_000, 'changed\n').join(''));
  await approve(args);
  expect((await approver.granted())[0].preview).toMatchObject({
    before: lines.slice(19_997, 20_004).join(''),
    shortened: { skippedLines: 19_997, cut: false },
  });
  expect(JSON.stringify((await events())[1].data.preview).length).toBeLessThan(500);
  files.set('todo', lines.with(39_999, 'by hand\n').join(''));
  expect(await code(call(args))).toBe('approval_outdated');
});

test('a read that hangs is given up', async () => {
  const { agent, hold, nextRead } = await given({}, { readTimeoutMs: 20 });
  hold(nextRead);
  expect(await agent.call('list', { start: meeting.start, end: meeting.end })).toMatchObject({ code: 'tool_failed' });
});

test.each([14 * 60_000, 30_000])('a clock that is seen to go back by %i ms extends no grant', async (backMs) => {
  const { approver, approve, call, clock } = await given();
  await approve();
  clock.at += TTL - 60_000;
  await approver.granted();
  clock.at -= backMs;
  expect(await approver.granted()).toHaveLength(1);
  clock.at += 60_000;
  expect(await code(call())).toBe('approval_expired');
});

test('a new process sees from the log that the clock went back, and it counts once', async () => {
  const { approver, approve, markStale, open, clock, types } = await given();
  await approve();
  clock.at += TTL - 60_000;
  await markStale('other');
  clock.at -= TTL - 60_000;
  const [{ expiresAt }] = await (await open()).approver.granted();
  expect(Date.parse(expiresAt) - clock.at).toBe(60_000);
  expect(await approver.granted()).toMatchObject([{ expiresAt }]);
  expect((await types()).filter((type) => type === 'clock.jumped')).toHaveLength(1);
});

test('a jump that ends an approval does so even if the process dies before it records that', async () => {
  const store = memoryStore();
  const failing = {
    ...store,
    append: (rows, sync) =>
      rows[0].type === 'approval.expired' ? Promise.reject(new Error('dead')) : store.append(rows, sync),
  };
  const { approver, approve, clock, now } = await given({}, { store: failing });
  await approve();
  clock.at -= 61_000;
  await expect(approver.granted()).rejects.toThrow('dead');
  clock.at += 120_000;
  expect(await (await openGuard({ store, conversation: 'c', tools: [], now })).approver.granted()).toEqual([]);
});

test('the approver is told of a near twin, and of no other call', async () => {
  const input = z.object({
    to: z.union([z.string(), z.array(z.string())]),
    body: z.string(),
    urgent: z.boolean().optional(),
  });
  const tools = [defineTool({ name: 'send', input, run: () => 'sent' })];
  const { agent, approver } = await openGuard({ store: memoryStore(), conversation: 'c', tools });
  const { approval } = await agent.requestApproval('send', { to: 'bo@example.test', body: 'Yes' });
  await approver.grant(approval.id, dana);
  await agent.execute(approval.id);
  await agent.requestApproval('send', { to: ['Bo@example.test'], body: 'Yes ', urgent: false });
  await agent.requestApproval('send', { to: 'bo@example.test', body: 'No' });
  expect((await approver.pending()).map(({ nearTwins }) => nearTwins)).toEqual([
    [expect.objectContaining({ id: approval.id, state: 'used', fields: ['body', 'to', 'urgent'] })],
    undefined,
  ]);
});

test.each([
  [{ aproval: false }, /no option "aproval". Did you mean "approval"/],
  [{ timeoutMs: 5 }, /no option "timeoutMs"/],
  [{ approval: 'false' }, /approval/],
])('a tool with the option %j is refused by name', async (option, message) => {
  await expect(given(option)).rejects.toThrow(message);
});
