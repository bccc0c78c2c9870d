import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../events/time.ts';
import { approved, args, by, call, decided, request, schema, start, tool, violationsOf } from './forged-log.ts';

const dry = { dryRun: true };
const rehearse = (approval) => ['write.rehearsed', { call: { ...call, gated: true, ...dry }, approval }];
const rehearsal = [...approved('a0', dry), rehearse('a0')];
const check = (passed, pinned = { tool, schema }) => ['connector.checked', { tools: [pinned], probes: [{ passed }] }];
const scope = (forMs = DAY_MS) => ['connector.scoped', (at) => ({ tools: [{ tool, schema }], until: at + forMs })];
const yes = ['connector.enabled', { by }];
const live = [...rehearsal, check(true), scope(), yes];
const send = (more) => [...approved('a1', more), start('a1', { gated: true, ...more })];
const SHUT = "post was sent while no person's enablement held for it";

test('a gated write that was rehearsed, checked and enabled breaks no rule', () => {
  expect(violationsOf([...live, DAY_MS - 1, ...send()])).toEqual([]);
  expect(violationsOf([...rehearsal, check(true), scope(366 * DAY_MS), yes])).toEqual([]);
});

test.each([
  ['a write with no yes', [...rehearsal, check(true), scope(), ...send()], SHUT],
  ['a write at the end date', [...live, DAY_MS, ...send()], SHUT],
  ['a write after the end date was seen', [...live, DAY_MS, check(true), -1, ...send()], SHUT],
  ['a write after a jump back', [...live, -60_001, ...send()], SHUT],
  ['a write after disable', [...live, ['connector.disabled', { by }], ...send()], SHUT],
  ['a write after reset', [...live, ['connector.reset', { by }], ...send()], SHUT],
  ['a write after a failed check', [...live, check(false), ...send()], SHUT],
  ['a write with another schema', [...live, ...send({ schema: 'two' })], SHUT],
  ['a call in dry run that is sent', [...live, ...send(dry)], 'was called in dry run, and was sent'],
  ['consent from dry run', [...live, ...approved('a1', dry), start('a1', { gated: true })], 'asked for in dry run'],
  ['enabling with no rehearsal', [check(true), scope(), yes], 'without a rehearsal'],
  ['enabling after a failed check', [...rehearsal, check(true), check(false), scope(), yes], 'without a passed check'],
  ['a check of another schema', [...rehearsal, check(true, { tool, schema: 'two' }), scope(), yes], 'passed check'],
  ['enabling with no scope', [...rehearsal, check(true), yes], 'for no named tool'],
  ['enabling for too long', [...rehearsal, check(true), scope(366 * DAY_MS + 1), yes], 'within the next 366 days'],
  ['a rehearsal with no grant', [request('a0', dry), rehearse('a0')], 'without a valid approval'],
  ['two rehearsals under one grant', [...rehearsal, rehearse('a0')], 'without a valid approval'],
  ['a rehearsal of another scope', [...approved('a0', { ...dry, scope: {} }), rehearse('a0')], 'a valid approval'],
  ['a rehearsal on stale data', [['resource.staled', { resource: 'mail' }], ...rehearsal], 'since it went stale'],
  ['a rehearsal once live', [...live, ...approved('a1', dry), rehearse('a1')], 'outside dry run'],
])('"open gate" is broken by %s', (_, log, message) => {
  expect(violationsOf(log)).toEqual([expect.stringMatching(`^open gate: .*${message}`)]);
});

const byCall = (id, more) => request(id, { maxPending: 2, ...more });
const rejected = [request('a0'), decided('rejected', 'a0')];
const revoked = (objection) => [...approved('a0'), decided('revoked', 'a0', { objection })];
const running = (more) => [...approved('a0', { ttlMs: 1 }), start('a0', more), 1];
const outcome = (how) => [`write.${how}`, { id: 'w', attempt: 4 }];
const others = [request('b1', { scope: { text: '1' } }), request('b2', { scope: { text: '2' } })];

test.each([
  ['an explicit request after a rejection', [...rejected, request('a1')]],
  ['a call after an explicit request has expired', [...rejected, request('a1'), 9 * DAY_MS, byCall('a2')]],
  ['a call after a revocation that was no objection', [...revoked(false), byCall('a1')]],
  [
    'a request for another schema, or in dry run',
    [request('a0'), request('a1', { schema: 'two' }), request('a2', dry)],
  ],
  ['a call for a keyed write of unknown outcome', [...running({ keyed: true }), outcome('lost'), byCall('a1')]],
  ['a call after a clean failure', [...running(), outcome('failed'), byCall('a1')]],
  ['an explicit request at the bound', [...others, request('a1')]],
  ['a call once a request has been granted', [...others, decided('granted', 'b1'), byCall('a1')]],
])('%s is no nagging', (_, log) => {
  expect(violationsOf(log)).toEqual([]);
});

test.each([
  ['a request while one is pending', [request('a0'), request('a1')], 'while a0 was pending'],
  ['a request while one is granted', [...approved('a0'), request('a1')], 'while a0 was granted'],
  ['a call after a rejection', [...rejected, byCall('a1')], 'after a person had said no'],
  ['a call after an objection', [...revoked(true), byCall('a1')], 'after a person had said no'],
  ['a call for a write that is done', [...running(), outcome('succeeded'), byCall('a1')], 'that was done'],
  ['a call for a write that is running', [...running(), byCall('a1')], 'that was running'],
  ['a call for an unkeyed write of unknown outcome', [...running(), outcome('lost'), byCall('a1')], 'may have landed'],
  ['a call at the bound', [...others, byCall('a1')], 'at the bound of 2'],
])('"no nagging" is broken by %s', (_, log, message) => {
  expect(violationsOf(log)).toEqual([expect.stringMatching(`^no nagging: .*${message}`)]);
});

test("a guard that leaves a call's marks out of the log is caught by what the fuzzer meant", () => {
  const meant = (more) => ['fuzz.observed', { kind: 'meant', since: 1, tool, scope: args, respelled: false, ...more }];
  expect([
    ...violationsOf([...approved('a0'), start('a0'), meant({ gated: true })]),
    ...violationsOf([request('a0'), meant({ onCall: true })]),
  ]).toEqual([expect.stringMatching(/^open gate/), expect.stringMatching(/^no nagging/)]);
});

test("the auditor's checks import no machine, fold or decision of the guard's", () => {
  const folder = new URL('../../src/audit/checks/', import.meta.url);
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const imported = files.flatMap((name) => {
    const file = new URL(name, folder);
    return [...readFileSync(file, 'utf8').matchAll(/from '(\..+)'/g)].map(([, path]) => new URL(path, file).href);
  });
  const events = new URL('../../events/', import.meta.url).href;
  expect(imported.length).toBeGreaterThan(0);
  const others = imported.filter((href) => !href.startsWith(folder.href) && !href.startsWith(events));
  // These evaluate one condition, read a user's JSON, or do sums.
  expect([...new Set(others)].map((href) => href.split('/machines/').at(-1)).sort()).toEqual(
    ['condition', 'decimal', 'inputs', 'machine-config', 'recipients'].map((name) => `rules/${name}.ts`),
  );
});
