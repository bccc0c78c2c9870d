import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { desk, FILESYSTEM, MEMORY } from './desk.ts';

const rulesFor = (folder) => `
rules:
  - name: two-notes
    tool: write_file
    when: inside(args.path, ${JSON.stringify(folder)})
    limit: { count: 2, per: 1h }
    then: allow
  - { name: sealed, tool: write_file, after: { tool: read_graph }, then: deny }
`;

test('rules reach running proxies, and a read through one stops a write through another', async () => {
  const { folder, store, approver, interlock, connect } = await desk({
    mcpServers: {
      files: { command: process.execPath, args: [FILESYSTEM, 'scratch'] },
      memory: { command: process.execPath, args: [MEMORY] },
    },
    interlock: { files: { reads: ['read_text_file'] }, memory: { reads: ['read_graph'] } },
  });
  const path = (name) => join(folder, 'scratch', name);
  const [first, second] = await Promise.all([connect(), connect()]);
  const write = async ({ call }, name) => (await call('write_file', { path: path(name), content: name })).code ?? 'ok';
  await first.goLive('files', 'write_file', { path: path('a'), content: 'a' });
  writeFileSync(join(folder, 'rules.yaml'), rulesFor(join(folder, 'scratch')));
  const rules = async (...args) => {
    const { code, stdout, stderr } = await interlock('rules', ...args, '--store', store);
    expect(code, stdout + stderr).toBe(0);
  };
  await rules('set', join(folder, 'rules.yaml'), '--config', join(folder, 'mcp.json'));

  expect([await write(first, 'a'), readFileSync(path('a'), 'utf8')]).toEqual(['ok', 'a']);
  await second.call('read_graph', {});
  expect(await first.call('write_file', { path: path('b'), content: 'b' })).toMatchObject({ rule: 'sealed' });
  expect(existsSync(path('b'))).toBe(false);

  await rules('reset', 'sealed');
  expect([await write(second, 'b'), await write(first, 'c')]).toEqual(['ok', 'approval_pending']);
  expect((await approver.pending()).map(({ referral }) => referral.reasons[0].why)).toEqual(['over_limit']);
  expect((await interlock('verify', '--store', store)).stdout).toContain('all hold');
});
