import { expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';

test('the real guard breaks no rule, and takes every transition', async () => {
  const { code, stdout } = await workspace().interlock('fuzz', '--seed', '1', '--commands', '8000', '--json');
  const { seed, commands, effects, violations, transitions, canaries } = JSON.parse(stdout);
  expect([code, seed, violations, canaries, transitions.missed]).toEqual([0, 1, [], [], []]);
  expect(commands).toBeGreaterThanOrEqual(8000);
  expect(transitions.covered).toBe(transitions.total);
  expect(Object.keys(effects).sort()).toEqual(['block', 'create', 'draft', 'forward', 'hold', 'jot', 'save', 'send']);
});
