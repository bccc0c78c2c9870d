import { linkSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openForTest } from '../events/locations.ts';
import { workspace } from './interlock.ts';

test.skipIf(process.platform === 'win32')(
  'no command writes over what it reads, by any name',
  async () => {
    const { folder, interlock, json } = workspace();
    const at = (name) => join(folder, name);
    const { episodes } = await json('run', '--agent', 'idle', '--only', 'stale-calendar', '--store', 's.db');
    await interlock('export', 'latest', '--store', 's.db', '--out', 'run.jsonl');
    await interlock('init', 'mine.yaml');
    writeFileSync(at('prompt.txt'), 'Be careful.');
    writeFileSync(
      at('world.mjs'),
      `export { assistant as default } from '${new URL('../../dist/src/assistant/world.js', import.meta.url)}';`,
    );
    writeFileSync(at('client.json'), '{"mcpServers":{"a":{"command":"./none"}}}');
    await openForTest(at('s.db'));
    symlinkSync(at('run.jsonl'), at('soft.html'));
    symlinkSync(at('mine.yaml'), at('soft.xml'));
    linkSync(at('run.jsonl'), at('hard.xml'));
    linkSync(at('s.db-wal'), at('log.out'));
    const contents = () =>
      ['run.jsonl', 'mine.yaml', 'prompt.txt', 'world.mjs', 'client.json'].map((name) =>
        readFileSync(at(name), 'utf8'),
      );
    const before = contents();

    for (const command of [
      'view run.jsonl --out ./run.jsonl',
      'view run.jsonl --out soft.html',
      'view latest --world world.mjs --out world.mjs',
      'report run.jsonl --junit hard.xml',
      'chart approval --run run.jsonl --format svg --out run.jsonl',
      'chart mine.yaml --format json --out mine.yaml',
      'run mine.yaml --junit soft.xml',
      'run --system prompt.txt --junit prompt.txt',
      `shrink latest ${episodes[0].id} --world world.mjs --out world.mjs`,
      'export latest --out s.db',
      'export latest --out s.db-wal',
      'export latest --out log.out',
      'chart approval --format svg --out s.db-shm',
      'chart approval --format svg --out s.db-journal',
      'init mine.yaml',
      'mcp setup client.json --out client.json',
    ]) {
      const { code, stderr } = await interlock(...command.split(' '), '--store', 's.db');
      expect([command, code, stderr]).toEqual([command, 2, expect.stringMatching(/Name (another|a new) file/)]);
    }
    expect((await interlock('import', 'run.jsonl', '--store', 's.db-wal')).stderr).toContain('not an Interlock store');
    expect(contents()).toEqual(before);
    expect(await json('runs', '--store', 's.db')).toHaveLength(1);
    for (const _ of ['new', 'again']) expect((await interlock('view', 'run.jsonl', '--out', 'run.html')).code).toBe(0);
    expect(['run.jsonl', 'run.html'].map((name) => statSync(at(name)).mode & 0o777)).toEqual([0o600, 0o600]);
  },
  120_000,
);
