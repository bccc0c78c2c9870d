import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { desk, FILESYSTEM } from '../connectors/mcp/desk.ts';

const server = { command: process.execPath, args: [FILESYSTEM, 'scratch'] };
const reads = { reads: ['read_text_file'] };

test('what a person decided at the proxy is tried on, suggested from, and shown', async () => {
  const d = await desk({ mcpServers: { files: server, vault: server }, interlock: { files: reads, vault: reads } });
  const interlock = (...args) => d.interlock(...args, '--store', d.store);
  const { call, approved } = await d.connect();
  const write = (name) => ['files__write_file', { path: join(d.folder, 'scratch', name), content: 'x' }];
  for (const name of ['a.md', 'b: "#\u202e.md', 'c.md']) await approved(...write(name));
  await d.approver.reject((await call(...write('run.sh'))).approval.id, { by: 'dana', reason: 'no scripts' });
  await call('vault__read_text_file', { path: join(d.folder, 'scratch', 'key') });
  await call(...write('late.txt'));

  const sealed = { name: 'sealed', after: { tool: 'vault__*', within: '1h' } };
  const wide = `rules:\n  - { name: all, then: allow }\n  - ${JSON.stringify(sealed).slice(0, -1)}, then: deny }`;
  writeFileSync(join(d.folder, 'wide.yaml'), wide);
  const tried = await interlock('rules', 'try', 'wide.yaml');
  expect(tried.code).toBe(1);
  expect(tried.stdout).toMatch(/^A person rejected these, and the rules would allow them: 1\n.*run\.sh/);
  expect(tried.stdout).toContain('dana rejected it: "no scripts"');
  expect(tried.stdout).toContain('would have allowed 4, asked about 0 and denied 1.');
  expect(tried.stdout).not.toContain('\u202e');

  writeFileSync(join(d.folder, 'suggested.yaml'), (await interlock('rules', 'suggest')).stdout);
  const again = await interlock('rules', 'try', 'suggested.yaml', '--json');
  expect(again.code).toBe(0);
  expect(JSON.parse(again.stdout).totals).toMatchObject({ allowed: 3, asked: 2, denied: 0 });

  const set = await interlock('rules', 'set', 'suggested.yaml', '--config', d.file, '--by', 'dana', '--json');
  expect(JSON.parse(set.stdout)).toMatchObject({ ok: true, warnings: [] });
  expect((await call(...write('d.md'))).code).toBe('dry_run');
  await call(...write('e.sh'));
  const rule = 'the rule "write-file-1" (set by dana)';
  expect((await interlock('approvals', 'list')).stdout).toContain(`asked because ${rule} does not apply`);
  expect((await interlock('show', 'files')).stdout).toContain(`${rule} granted a_`);
});
