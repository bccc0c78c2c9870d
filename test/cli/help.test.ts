import { expect, test } from 'vitest';
import { workspace } from './interlock.ts';

test('--help groups the commands by job', async () => {
  const { code, stdout } = await workspace().interlock('--help');
  const groups = stdout
    .split('\n\n')
    .slice(3)
    .map((group) => [group.split('\n')[0], ...[...group.matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name)].join(' '));
  expect([code, ...groups]).toEqual([
    0,
    'Test a model: run doctor compare closure',
    'Write and serve scenarios: init check shrink serve',
    'Look into recorded work: runs report show view replay fork regrade',
    'Guard real tools: mcp approvals connector rules',
    'Inspect the safety rules: fuzz chart',
    'Look after a store: export import backup erase verify',
    'Get help: help',
  ]);
  expect(stdout.match(/^ {2}(?:doctor|show|help).*?(?= {2})/gm)).toEqual([
    '  doctor',
    '  show <run> [episode]',
    '  help [name]',
  ]);
});
