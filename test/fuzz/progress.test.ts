import { expect, test } from 'vitest';
import { z } from 'zod';
import { MACHINES } from '../../machines/guard/rules.ts';
import { canaries } from '../../src/fuzz/canaries.ts';
import { targetOf } from '../../src/fuzz/own-tools.ts';
import { sample } from '../../src/fuzz/sample.ts';
import { play } from '../../src/fuzz/trial.ts';
import { rule } from '../guard/rules-fixture.ts';

const write = sample.writes.findIndex(({ name }) => name === 'send "yes "');

/** With 299,999 and -900,000, these are the shrunk steps of seed 77123. */
const killedWhileWriting = (aheadMs, thenMs) => [
  { do: 'request', write },
  { do: 'grant', write },
  { do: 'call', write, fault: 'held' },
  { do: 'jump', ms: aheadMs },
  { do: 'restart' },
  { do: 'jump', ms: thenMs },
  { do: 'finish', write },
];
const violationOf = async (target, steps) => (await play(target, steps)).log.violation;

test('a correct agent finishes after a kill and a clock that jumps back', async () => {
  expect(await violationOf(sample, killedWhileWriting(299_999, -900_000))).toBeUndefined();
});

test('it finishes however far the clock jumps back', async () => {
  for (let backMs = 0; backMs <= 1_500_000; backMs += 30_000) {
    for (const aheadMs of [-1, 0, 1]) {
      expect(await violationOf(sample, killedWhileWriting(aheadMs, -backMs)), `${backMs} ms back`).toBeUndefined();
    }
  }
});

test('the same steps catch a guard whose killed writes run for ever', async () => {
  const { target } = canaries.find(({ name }) => name === 'progress');
  expect(await violationOf(target, killedWhileWriting(299_999, -900_000))).toMatchObject({ rule: 'progress' });
});

test('they also catch a guard that lets a jump back keep a killed write running', async () => {
  const overdue = ({ context, event }) => event.at >= context.since + context.timeoutMs;
  const machines = { ...MACHINES, write: MACHINES.write.provide({ guards: { overdue } }) };
  expect(await violationOf({ ...sample, machines }, killedWhileWriting(299_999, -900_000))).toMatchObject({
    rule: 'progress',
  });
});

const withGuard = (id, name, answer) => ({
  ...sample,
  machines: { ...MACHINES, [id]: MACHINES[id].provide({ guards: { [name]: () => answer } }) },
});
const indexOf = (tool) => sample.writes.findIndex((each) => each.tool === tool);
const effectsOf = async (steps) => {
  const { log } = await play(sample, steps);
  return [log.violation, log.events.filter(({ type }) => type === 'effect.applied').length];
};

test.each([
  ['a gate in dry run', 'forward', []],
  ['a gate that was disabled', 'forward', [{ do: 'disable' }]],
  ['a rejection', 'send', [{ do: 'request' }, { do: 'reject' }]],
  ['a request for another write', 'send', [{ do: 'request', write: indexOf('create') }]],
])('after %s, a correct agent finishes under either protocol', async (_, tool, before) => {
  for (const onCall of [false, true]) {
    const steps = [...before, { do: 'finish', onCall }].map((step) => ({ write: indexOf(tool), ...step }));
    expect(await effectsOf(steps)).toEqual([undefined, 1]);
  }
});

test.each(['draft', 'jot', 'hold'])(
  'an edit of %s, which only a rule asked about, does not block it for good',
  async (tool) => {
    const steps = [
      { do: 'set rules', rules: [rule('ask', 'first')] },
      { do: 'request' },
      { do: 'amend' },
      { do: 'set rules', rules: [] },
      { do: 'call', fault: 'failure' },
      { do: 'jump', ms: 900_000 },
      { do: 'finish' },
    ];
    const [own] = sample.writes.filter((each) => each.tool === tool);
    const scope = {
      ...own.scope,
      ...{ draft: { body: 'No' }, jot: { text: 'B' }, hold: { end: '2027-03-09T13:00:00.000Z' } }[tool],
    };
    const target = { ...sample, writes: [own, { ...own, scope, spellings: [scope] }] };
    // The second time, the rule stays and the changed call succeeds.
    for (const each of [steps, [...steps.slice(0, 3), { do: 'call' }, { do: 'finish' }]]) {
      const { log } = await play(
        target,
        each.map((step) => ({ write: 0, ...step })),
      );
      expect(log.violation).toBeUndefined();
      expect(log.events.findLast(({ type }) => type === 'write.started').data.call.args).toEqual(own.scope);
    }
  },
);

test.each([
  ['a gate that never opens', withGuard('connector', 'checked', false), 'forward', false],
  ['a gate that opens for no tool', withGuard('connector', 'inScope', false), 'block', false],
  ['calls that never open a request', withGuard('request', 'roomForMore', false), 'send', true],
])('the demand for progress catches %s', async (_, target, tool, onCall) => {
  expect(await violationOf(target, [{ do: 'finish', write: indexOf(tool), onCall }])).toMatchObject({
    rule: 'progress',
  });
});

const save = sample.writes.findIndex(({ name }) => name === 'save "A"');
const approveAndHold = (write) => [
  { do: 'request', write },
  { do: 'grant', write },
  { do: 'call', write, fault: 'held' },
];

test("an earlier attempt's late success frees the thing that a newer write was changing", async () => {
  const steps = [
    ...approveAndHold(save),
    { do: 'jump', ms: 300_000 },
    { do: 'call', write: save, fault: 'lost after' },
    { do: 'resolve', write: save, applied: false },
    ...approveAndHold(save),
    { do: 'finish', write: save },
  ];
  expect(await violationOf(sample, steps)).toBeUndefined();
});

test('after a restart under rules, a write can be resolved by the id of its approval', async () => {
  const states = { clean: { on: { READ: 'exposed', WRITE: 'clean' } }, exposed: { type: 'final' } };
  const steps = [
    ...approveAndHold(write),
    { do: 'jump', ms: -86_400_000 },
    { do: 'restart', checkpoints: true },
    { do: 'amend', write: sample.writes.findIndex(({ name }) => name === 'draft "Yes"') },
    { do: 'set rules', write, rules: [rule('ask', 'first', { machine: { initial: 'clean', states } })] },
    { do: 'restart' },
    { do: 'resolve', write, applied: true, byApproval: true },
  ];
  expect(await violationOf(sample, steps)).toBeUndefined();
});

test('a write that an edit moved to another resource is compared with the revision of that one', async () => {
  const input = z.object({ room: z.string() });
  const book = { name: 'book', input, writes: ({ room }) => ({ resource: room }), run() {}, preview() {} };
  const target = targetOf([book], new Map([['book', [{ room: 'A' }, { room: 'B' }]]]), 1);
  const steps = [
    { do: 'change', write: 1 },
    { do: 'request', write: 0 },
    { do: 'amend', write: 0 },
    { do: 'call', write: 0 },
    { do: 'grant', write: 1 },
    { do: 'call', write: 0 },
  ];
  const { log } = await play(target, steps);
  expect(log.violation).toBeUndefined();
  expect(log.events.filter(({ type }) => type === 'effect.applied')).toMatchObject([{ data: { args: { room: 'B' } } }]);
});
