import { expect, test } from 'vitest';
import { dana } from './fixture.ts';
import { inTurn, rule, sealed, under } from './rules-fixture.ts';

const all = rule('allow', 'all');
const denying = (machine) => rule('deny', 'own', { machine });
const stateOf = async (g) => (await g.approver.rules()).states.at(-1).machine;

test('a machine denies a write that it has no transition for, until it is reset', async () => {
  const g = await under(all, denying(sealed));
  expect([await g.call('fetch'), await g.send(), await g.call('vault')]).toEqual(['ok', 'ok', 'ok']);
  expect([await g.send(), await g.pay(1), await stateOf(g)]).toEqual(['rule_denied', 'ok', ['exposed']]);
  expect(await g.approver.resetRule('own', dana)).toEqual({ ok: true });
  expect(await g.send()).toBe('ok');
  expect(await g.approver.resetRule('other', dana)).toMatchObject({
    ok: false,
    message: expect.stringContaining('all, own'),
  });
});

test("JSON from Stately's editor loads as it is", async () => {
  const guard = (type) => ({ type });
  const machine = {
    context: {},
    id: 'Pay once',
    initial: 'Not read',
    states: {
      'Not read': {
        entry: { type: 'log' },
        on: { READ: [{ target: 'Open', guard: guard('tool == "fetch"'), actions: [] }] },
      },
      Open: {
        description: 'One payment.',
        initial: 'Idle',
        onDone: { target: '#Pay once.Not read' },
        states: {
          Idle: {
            meta: {},
            on: { WRITE: [{ target: 'Paid', guard: guard('tool == "pay"') }, { guard: guard('tool == "send"') }] },
          },
          Paid: { type: 'final' },
        },
      },
    },
  };
  const g = await under(rule('allow', 'own', { machine }));
  const steps = [g.pay, () => g.call('fetch'), g.send, g.pay, g.pay];
  expect(await inTurn(steps, (act) => act())).toEqual(['approval_required', 'ok', 'ok', 'ok', 'approval_required']);
});

test('a guard that cannot be worked out frees nothing, whichever way it leads', async () => {
  const onRead = (target) => ({ READ: { guard: 'args.code == 7', target } });
  const states = { open: { on: { ...onRead('shut'), WRITE: {} } }, shut: { on: onRead('open') } };
  for (const initial of ['open', 'shut']) {
    const g = await under(all, denying({ initial, states }));
    await g.call('fetch');
    expect([await g.send(), (await stateOf(g)).sort()]).toEqual(['rule_denied', ['open', 'shut']]);
  }
});

test('eventless transitions that go round for ever stop writes, and not the guard', async () => {
  const states = { a: { on: { READ: 'b', WRITE: 'a' } }, b: { always: 'c' }, c: { always: 'b' } };
  const g = await under(all, denying({ initial: 'a', states }));
  expect([await g.send(), await g.call('fetch'), await g.send()]).toEqual(['ok', 'ok', 'rule_denied']);
});

test.each([
  [{ after: { 1000: 'a' } }, 'no timers'],
  [{ invoke: { src: 'x' } }, 'invokes nothing'],
  [{ on: { Read: 'a' } }, 'would never come'],
  [{ on: { READ: 'nowhere' } }, 'nowhere'],
  [{ on: { READ: { guard: 'isSecret' } } }, 'Unknown variable'],
  [{ on: { READ: { gaurd: 'true' } } }, 'no field "gaurd"'],
  [{ states: { b: {} } }, '"initial" must be one of: b'],
  [{ initial: 'b', states: { b: { always: 'c' }, c: { always: 'b' } } }, 'loop'],
])('a state with %j is refused', async (a, problem) => {
  const g = await under();
  expect((await g.set(denying({ initial: 'a', states: { a } }))).message).toContain(problem);
});
