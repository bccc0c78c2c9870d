import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { chainHash } from '../../events/chain.ts';
import { exportLines } from '../../events/export.ts';
import { streamsOf } from '../../events/recording.ts';
import { memoryStore } from '../../events/stores/memory-store.ts';
import { FORMAT } from '../../events/stores/store.ts';
import { canonical } from '../../src/assistant/canonical.ts';
import { assistant } from '../../src/assistant/world.ts';
import { verifyExport } from '../../src/audit/verify.ts';
import { driveRun, startRun } from '../../src/harness/run.ts';
import { workspace } from '../cli/interlock.ts';
import { scratchFolder } from '../events/locations.ts';

let text = '';
beforeAll(async () => {
  const store = memoryStore();
  const players = { world: assistant, agent: assistant.agents.reference };
  const plan = { suite: 'canonical', scenarios: canonical.slice(1, 3), repeat: 1, concurrency: 1, diagnostic: true };
  await driveRun(await startRun(store, players, plan), players);
  for await (const lines of exportLines(store, await streamsOf(store, 'latest'))) text += lines;
});

const parsed = () =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const written = (events) => `${events.map((event) => JSON.stringify(event)).join('\n')}\n`;
const at = (events, type) => events.findLastIndex((event) => event.type === type);

async function problemsOf(content, head) {
  const file = join(scratchFolder(), 'run.jsonl');
  writeFileSync(file, content);
  return (await verifyExport(file, head)).problems;
}

/** What a careful forger would do: number and hash everything again. */
function rechained(events) {
  const heads = new Map();
  for (const event of events) {
    const { seq = 0, hash = '' } = heads.get(event.stream) ?? {};
    event.seq = seq + 1;
    event.hash = chainHash(hash, { ...event, json: JSON.stringify(event.data) });
    heads.set(event.stream, event);
  }
  return events;
}

test('an export reads the same with a byte-order mark, CRLF and blank lines', async () => {
  expect(await problemsOf(text)).toEqual([]);
  expect(await problemsOf(`\ufeff${text.replaceAll('\n', '\r\n \r\n')}`)).toEqual([]);
});

test.each([
  ['edited', /hash does not match/, (events, index) => events.with(index, { ...events[index], at: 1 })],
  ['dropped', /missing or out of order/, (events, index) => events.toSpliced(index, 1)],
  [
    'reordered',
    /missing or out of order/,
    (events, index) => events.toSpliced(index, 2, events[index + 1], events[index]),
  ],
  ['the first of a cut-off end', /cut off/, (events, index) => events.slice(0, index)],
  ['replaced by nonsense', /torn/, (events, index) => events.with(index, [])],
  [
    'nested too deeply',
    /nested/,
    (events, index) => events.with(index, { ...events[index], data: JSON.parse('['.repeat(200) + ']'.repeat(200)) }),
  ],
])('an event that is %s is found in its place', async (_, message, damage) => {
  const events = parsed();
  const index = at(events, 'approval.granted');
  const { stream, seq } = events[index];
  expect((await problemsOf(written(damage(events, index))))[0]).toEqual({
    stream,
    seq,
    message: expect.stringMatching(message),
  });
});

test('any missing stream is found', async () => {
  for (const missing of new Set(parsed().map(({ stream }) => stream))) {
    expect(await problemsOf(written(parsed().filter(({ stream }) => stream !== missing)))).not.toEqual([]);
  }
});

test('a cut at any byte is found', async () => {
  const property = fc.asyncProperty(
    fc.nat(text.length - 2),
    async (cut) => (await problemsOf(text.slice(0, cut))).length > 0,
  );
  await fc.assert(property, { seed: 3, numRuns: 60 });
});

test('a forged log with a sound chain still shows the illegal transition and the broken rule', async () => {
  const events = parsed();
  events.splice(at(events, 'approval.granted'), 1);
  const problems = await problemsOf(written(rechained(events)));
  const { stream, seq } = events[at(events, 'write.started')];
  expect(problems.slice(0, 2)).toEqual([
    { stream, seq, message: expect.stringMatching(/illegal transition: the approval machine, in state "pending"/) },
    { stream, seq, rule: 'people decide', message: expect.stringContaining('nobody had granted') },
  ]);
});

test('a head kept elsewhere shows a log that was made again from scratch', async () => {
  const events = parsed();
  expect(await problemsOf(text, events[at(events, 'run.completed')].hash)).toEqual([]);
  expect(await problemsOf(text, 'ab'.repeat(32))).toMatchObject([{ message: expect.stringContaining('rewritten') }]);
});

test('an import is all or nothing, and importing twice changes nothing', async () => {
  const { interlock, json, folder } = workspace();
  writeFileSync(join(folder, 'good.jsonl'), text);
  writeFileSync(join(folder, 'cut.jsonl'), text.slice(0, -50));
  writeFileSync(join(folder, 'newer.jsonl'), text.replace(`"format":${FORMAT}`, `"format":${FORMAT + 1}`));
  expect(await interlock('import', 'cut.jsonl')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Nothing was imported'),
  });
  expect(await interlock('import', 'newer.jsonl')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Upgrade'),
  });
  expect(existsSync(join(folder, '.interlock'))).toBe(false);
  expect([await json('import', 'good.jsonl'), await json('import', 'good.jsonl')]).toEqual([
    { imported: parsed().length - 1 },
    { imported: 0 },
  ]);
  await interlock('export', 'latest', '--out', 'again.jsonl');
  expect(readFileSync(join(folder, 'again.jsonl'), 'utf8')).toBe(text);
  expect((await interlock('export', 'latest', '--out', '.interlock/log.db')).code).toBe(2);
  expect([(await interlock('verify')).code, (await interlock('verify', 'cut.jsonl')).code]).toEqual([0, 1]);
});
