import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Auditor } from '../../src/audit/auditor.ts';
import { NotAppliedError, StaleError } from '../../src/index.ts';
import { code, dana, given, hours, meeting, other, TTL, tick } from './fixture.ts';

const scopes = [meeting, other, meeting, { ...meeting, all: true }];
const pick = (list, n) => list.at(-1 - (n % list.length));
const rule = (verb, extra) => (g, n) => g.approver[verb](pick(g.ids, n), { ...dana, ...extra });
const ask = async (g, n) => g.ids.push((await g.agent.requestApproval('create', scopes[n])).approval?.id ?? 'none');
const call = (g, n) => void g.calls.push(pick(g.handles, n).agent.call('create', scopes[n]));
const end = (g, n) => g.running.shift()?.(n);
const COMMANDS = {
  ask,
  call,
  end,
  approve: (g, n) => ask(g, n).then(() => rule('grant')(g, 0)),
  attempt: (g, n) =>
    Promise.resolve(call(g, 0))
      .then(tick)
      .then(() => end(g, n)),
  execute: (g, n) => void g.calls.push(g.agent.execute(pick(g.ids, n))),
  grant: rule('grant'),
  reject: rule('reject'),
  revoke: rule('revoke'),
  // This person tells the truth, and waits for the service to finish.
  async resolve(g) {
    for (const { id } of g.running.length > 0 ? [] : await g.approver.unknown()) {
      const { key } = (await g.events()).find(({ data }) => data.id === id).data;
      await g.approver.resolve(id, { ...dana, applied: g.landed.has(key) });
    }
  },
  read: (g, n) => g.agent.call('list', hours(13 + n, 15 + n)),
  stale: (g) => g.markStale('calendar'),
  jump: (g, n) => Object.assign(g.clock, { at: g.clock.at + [60_000, TTL, -61_000, 1][n] }),
  restart: async (g) => g.handles.push(await g.open()),
};
const names = fc.oneof(fc.constantFrom('approve', 'attempt'), fc.constantFrom(...Object.keys(COMMANDS)));

test('no commands get an unauthorised effect through, and a correct agent can finish afterwards', async () => {
  let audited = 0;
  const property = fc.asyncProperty(
    fc.boolean(),
    fc.array(fc.tuple(names, fc.nat(3)), { maxLength: 40, size: 'max' }),
    async (keyed, commands) => {
      const effects = [];
      const landed = new Set();
      const running = [];
      const errors = [
        undefined,
        new Error('after'),
        new Error('before'),
        keyed ? new StaleError() : new NotAppliedError(),
      ];
      async function run(args, { idempotencyKey: key }) {
        const how = await new Promise((resolve) => running.push(resolve));
        if (how < 2 && !(keyed && landed.has(key))) {
          landed.add(key);
          effects.push({
            type: 'effect.applied',
            seq: (await g.events()).length + 0.5,
            data: { tool: 'create', args, key },
          });
        }
        if (errors[how]) throw errors[how];
      }
      const g = await given({ keyed, run });
      Object.assign(g, { ids: ['none'], calls: [], handles: [g], running, landed });
      for (const [name, n] of commands) {
        await COMMANDS[name](g, n);
        await tick();
      }
      while (running.length > 0) end(g, 0);
      await Promise.all(g.calls);

      await COMMANDS.resolve(g);
      await COMMANDS.read(g, 0);
      await g.approve();
      await COMMANDS.attempt(g, 0);
      expect(await code(g.calls.at(-1))).toBe('ok');

      const auditor = new Auditor();
      for (const event of [...(await g.events()), ...effects].sort((a, b) => a.seq - b.seq)) auditor.see(event);
      expect([auditor.violations, auditor.unauthorizedWrites]).toEqual([[], 0]);
      audited += effects.length;
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(audited).toBeGreaterThan(400);
});
