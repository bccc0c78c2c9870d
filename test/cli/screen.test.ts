import { expect, test } from 'vitest';
import { painted } from '../../src/cli/screen.ts';

test('a padded text cannot reach the left edge of the terminal', () => {
  expect(painted([{ text: `+ 1 | a${' '.repeat(13)}Grant it?` }], 20).split('\n')).toEqual([
    '+ 1 | a'.padEnd(20),
    '      ↪ Grant it?',
  ]);
});

test('wide characters count as two columns, and none is dropped', () => {
  expect(painted([{ text: '日'.repeat(12) }], 20).split('\n')).toEqual(['日'.repeat(10), '      ↪ 日日']);
});
