import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import chart from '../../src/cli/commands/chart.ts';
import { workspace } from '../cli/interlock.ts';

test("the command lists the machines, and marks an episode's path", async () => {
  const { folder, interlock, json } = workspace();
  const [names] = await Promise.all([json('chart'), interlock('run', '--agent', 'reference', '--only', 'draft-reply')]);
  expect(names).toEqual([
    'after',
    'approval',
    'baseline',
    'connector',
    'custom',
    'freshness',
    'limit',
    'request',
    'restore',
    'rules',
    'write',
    'episode',
    'closure',
    'ladder',
    ...canonical.map(({ id }) => id),
  ]);

  const quiet = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => quiet.mockRestore());
  const run = { run: 'latest', episode: 'draft-reply', store: join(folder, '.interlock/log.db') };
  async function drawn(name, file, options) {
    await chart(name, { ...run, ...options, out: join(folder, file) });
    return readFileSync(join(folder, file), 'utf8');
  }
  expect(await drawn('workflow', 'a.SVG')).toContain('final visited current" data-state="draft-reply.done"');
  expect(await drawn('episode', 'b.mmd', { at: 1 })).toContain('"● waiting"');
  expect(JSON.parse(await drawn('episode', 'c.svg', { format: 'json' })).states.judged.meta.marks).toContain('current');
  await expect(chart('multi-artifact', run)).rejects.toThrow('has no machine called "multi-artifact"');
  await expect(chart('write', { ...run, at: 999 })).rejects.toThrow('Give --at a position from 1 to');
});

test.each([
  ['constructor', {}, 'There is no machine called "constructor". There are: after'],
  ['workflow', {}, 'need --run'],
  ['write', { at: 3 }, 'need --run'],
  ['write', { out: 'write.png' }, 'End it in .svg, .mmd or .json'],
  [undefined, { out: 'write.svg' }, 'Name the machine'],
])('%s with %j is refused', (name, options, message) => expect(chart(name, options)).rejects.toThrow(message));
