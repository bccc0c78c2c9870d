import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { MACHINES } from '../../machines/guard/rules.ts';
import { FULL, QUICK } from '../../src/fuzz/exhaustive/bounds.ts';
import { fingerprinter } from '../../src/fuzz/exhaustive/fingerprint.ts';
import { searchExhaustively } from '../../src/fuzz/exhaustive/report.ts';
import { advance } from '../../src/fuzz/exhaustive/search.ts';
import { opening } from '../../src/fuzz/exhaustive/situation.ts';
import { stepsWithin } from '../../src/fuzz/exhaustive/steps.ts';

const [keyed, unkeyed] = FULL;
const [draft, , onCall, gated] = QUICK;
const named = (name) => FULL.find((each) => each.name === name);
const small = (bounds) => ({ ...bounds, ttlTicks: 1, lateAttempts: 1, fineReads: false, keepEndings: false });
const fixed = (name, guard, value) => ({
  ...MACHINES,
  [name]: MACHINES[name].provide({ guards: { [guard]: () => value } }),
});

test('within small bounds no rule is broken, and nothing is dead', async () => {
  const { ok, lines, json } = await searchExhaustively({ bounds: QUICK });
  expect(json).toMatchObject({ violations: [], dead: { states: [], transitions: [] } });
  expect(ok).toBe(true);
  expect(json.states).toBeGreaterThan(500);
  expect(lines.join('\n')).toMatch(/book A on calendar and draft D on mail.*In all: [\d,]+ states, [\d,]+ edges/s);
});

test('a violation is told as its shortest path', async () => {
  const { ok, lines } = await searchExhaustively({
    bounds: [draft],
    machines: fixed('freshness', 'beganEarlier', false),
  });
  expect(ok).toBe(false);
  expect(lines.slice(-4)).toEqual([
    expect.stringContaining('The rule "fresh read" is broken'),
    '  1. mail goes stale (resource.staled)',
    '  2. a read of all of mail, begun at the start of the turn, ends (read.succeeded)',
    '  3. the agent calls draft D (write.started)',
  ]);
});

test.each([
  ['approval', 'lapsed', false, 'still valid', small(keyed)],
  ['approval', 'sameScope', true, 'exact scope', small(named('two scopes of one tool on two resources'))],
  ['freshness', 'covered', true, 'fresh read', draft],
  ['write', 'approved', true, 'people decide', small(keyed)],
  ['write', 'honoursKey', true, 'honest unknown', small(unkeyed)],
  ['connector', 'rehearsed', true, 'open gate', gated],
  ['connector', 'checked', true, 'open gate', gated],
  ['connector', 'scoped', true, 'open gate', gated],
  ['connector', 'lapsed', false, 'open gate', gated],
  ['connector', 'inScope', true, 'open gate', named('a gated write whose schema changes')],
  ['request', 'explicit', true, 'no nagging', onCall],
  ['request', 'roomForMore', true, 'no nagging', named('two writes on call')],
  ['restore', 'askedSince', true, 'restored copy', named('a write, and a backup')],
  ['restore', 'rulesConfirmed', true, 'restored copy', named('a write, and a backup')],
  ['restore', 'gateConfirmed', true, 'restored copy', named('a gated write, and a backup')],
  ['connector', 'checked', false, 'progress', gated],
  ['request', 'roomForMore', false, 'progress', onCall],
  ['freshness', 'covered', false, 'progress', small(draft)],
  ['write', 'namesThisWrite', false, 'progress', small(unkeyed)],
])('with the %s guard %s always %s, "%s" is broken', async (name, guard, value, rule, bounds) => {
  const { ok, json } = await searchExhaustively({ bounds: [bounds], machines: fixed(name, guard, value) });
  expect([ok, json.violations[0]?.rule]).toEqual([false, rule]);
});

test('a state and a transition that cannot be reached are reported dead', async () => {
  const { config, implementations } = MACHINES.freshness;
  const states = { ...config.states, stale: { on: { ...config.states.stale.on, THAW: 'thawed' } }, thawed: {} };
  const machines = { ...MACHINES, freshness: createMachine({ ...config, states }, implementations) };
  const { ok, json } = await searchExhaustively({
    bounds: [small(keyed), draft, onCall, gated, ...QUICK.slice(4)],
    machines,
  });
  expect([ok, json.violations]).toEqual([false, []]);
  expect(json.dead).toEqual({ states: ['freshness.thawed'], transitions: [expect.stringMatching(/stale.*THAW/)] });
});

test('situations that are merged answer every step alike', () => {
  const bounds = { ...keyed, fineReads: false };
  for (const each of [bounds, draft, { ...onCall, schemaChanges: true }, named('a gated write on call')]) {
    const [steps, fingerprint] = [stepsWithin(each), fingerprinter(each)];
    const futures = new Map();
    let merged = 0;
    const walk = fc.property(fc.array(fc.constantFrom(...steps), { minLength: 60, maxLength: 60 }), (path) => {
      let now = opening(MACHINES);
      for (const [index, step] of path.entries()) {
        now = advance(now, step).next;
        if (index % 6 < 5) continue;
        const future = steps.map((other) => fingerprint(advance(now, other).next)).join('\n');
        const known = futures.get(fingerprint(now));
        if (known) merged++;
        else futures.set(fingerprint(now), future);
        expect(future).toBe(known ?? future);
      }
    });
    fc.assert(walk, { seed: 4, numRuns: 20, unbiased: true });
    expect(merged).toBeGreaterThan(50);
  }
});
