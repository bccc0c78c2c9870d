import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('the example in the manual prints what its comments say', () => {
  const root = new URL('../..', import.meta.url);
  const [, input] = /```js\n(.*?)```/s.exec(readFileSync(new URL('docs/guard.md', root), 'utf8'));
  const printed = execFileSync(process.execPath, ['--input-type=module'], { input, cwd: root, encoding: 'utf8' });
  expect(printed.trim().split('\n')).toEqual([...input.matchAll(/; \/\/ (.*)/g)].map(([, said]) => said));
});
