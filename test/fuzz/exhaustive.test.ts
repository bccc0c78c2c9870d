import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { MACHINES } from '../../machines/guard/rules.ts';
import { FULL, QUICK } from '../../src/fuzz/exhaustive/bounds.ts';
import { exhaust } from '../../src/fuzz/exhaustive/exhaust.ts';
import { fingerprinter } from '../../src/fuzz/exhaustive/fingerprint.ts';
import { movesOf } from '../../src/fuzz/exhaustive/moves.ts';
import { advance } from '../../src/fuzz/exhaustive/search.ts';
import { opening } from '../../src/fuzz/exhaustive/situation.ts';

const [keyed, unkeyed] = FULL;
const [draft] = QUICK;
const small = (bounds) => ({ ...bounds, ttl: 1, late: 1, fineReads: false, endings: false });
const fixed = (name, guard, value) => ({
  ...MACHINES,
  [name]: MACHINES[name].provide({ guards: { [guard]: () => value } }),
});

test('within small bounds no rule is broken, and nothing is dead', async () => {
  const { ok, lines, json } = await exhaust({ bounds: QUICK });
  expect(json).toMatchObject({ violations: [], dead: { states: [], transitions: [] } });
  expect(ok).toBe(true);
  expect(json.states).toBeGreaterThan(500);
  expect(lines.join('\n')).toMatch(/book A on calendar and draft D on mail.*In all: [\d,]+ states, [\d,]+ edges/s);
});

test('a violation is told as its shortest path', async () => {
  const { ok, lines } = await exhaust({ bounds: [draft], machines: fixed('freshness', 'beganEarlier', false) });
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
  ['approval', 'sameScope', true, 'exact scope', { ...small(keyed), scopes: [...keyed.scopes, ...unkeyed.scopes] }],
  ['freshness', 'covered', true, 'fresh read', draft],
  ['write', 'approved', true, 'people decide', small(keyed)],
  ['write', 'honoursKey', true, 'honest unknown', small(unkeyed)],
  ['freshness', 'covered', false, 'progress', small(draft)],
  ['write', 'namesThisWrite', false, 'progress', small(unkeyed)],
])('with the %s guard %s always %s, "%s" is broken', async (name, guard, value, rule, bounds) => {
  const { ok, json } = await exhaust({ bounds: [bounds], machines: fixed(name, guard, value) });
  expect([ok, json.violations[0]?.rule]).toEqual([false, rule]);
});

test('a state and a transition that cannot be reached are reported dead', async () => {
  const { config, implementations } = MACHINES.freshness;
  const states = { ...config.states, stale: { on: { ...config.states.stale.on, THAW: 'thawed' } }, thawed: {} };
  const machines = { ...MACHINES, freshness: createMachine({ ...config, states }, implementations) };
  const { ok, json } = await exhaust({ bounds: [small(keyed), draft], machines });
  expect([ok, json.violations]).toEqual([false, []]);
  expect(json.dead).toEqual({ states: ['freshness.thawed'], transitions: [expect.stringMatching(/stale.*THAW/)] });
});

test('situations that are merged answer every move alike', () => {
  const bounds = { ...keyed, fineReads: false };
  for (const each of [bounds, draft]) {
    const [moves, fingerprint] = [movesOf(each), fingerprinter(each)];
    const futures = new Map();
    let merged = 0;
    const walk = fc.property(fc.array(fc.constantFrom(...moves), { minLength: 60, maxLength: 60 }), (path) => {
      let now = opening(MACHINES);
      for (const [index, move] of path.entries()) {
        now = advance(now, move).next;
        if (index % 6 < 5) continue;
        const future = moves.map((other) => fingerprint(advance(now, other).next)).join('\n');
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
