import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { openGuard } from '../../src/index.ts';
import { workspace } from '../cli/interlock.ts';
import { desk, FILESYSTEM } from '../connectors/mcp/desk.ts';
import { openForTest } from '../events/locations.ts';
import { office } from './office.ts';

const page = readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8');
const [colleagues, sealed] = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);

test('a hole or a mistake leaves the rules in force, and a machine can be shown and reset', async () => {
  const { folder, interlock, json } = workspace();
  const holed = colleagues.replace('"@corp.test"', '"corp.test"');
  const set = (text) => {
    writeFileSync(join(folder, 'rules.yaml'), text);
    return interlock('rules', 'set', 'rules.yaml', '--world', 'assistant', '--store', 'live.db', '--json');
  };
  expect(await set(sealed)).toMatchObject({ code: 0 });
  expect(await set('rules: [{ name: a, then: permit }]')).toMatchObject({ code: 2 });
  const refused = await set(holed);
  const { ok, holes } = JSON.parse(refused.stdout);
  expect([refused.code, ok, holes.map(({ never, line }) => [never, line])]).toEqual([1, false, [['outsiders', 8]]]);
  expect((await interlock('show', holes[0].file)).stdout).toContain('the rule "colleagues"');

  const tools = office.filter(({ name }) => name === 'read_vault').map((tool) => ({ ...tool, run: () => 'secret' }));
  const guard = await openGuard({ store: await openForTest(join(folder, 'live.db')), conversation: 'chat', tools });
  await guard.agent.call('read_vault', { key: 'a' });
  expect((await interlock('rules', 'show', '--store', 'live.db')).stdout).toContain('in chat: in the state exposed');
  expect(await json('rules', 'reset', 'sealed', '--store', 'live.db')).toEqual({ ok: true, name: 'sealed' });
  expect((await json('rules', 'show', '--store', 'live.db')).conversations[0].states).toEqual([
    { name: 'sealed', machine: ['clean'] },
  ]);
});

test('a way past a limit shows its total, and the search says how far it went', async () => {
  const { folder, interlock } = workspace();
  writeFileSync(
    join(folder, 'rules.yaml'),
    `rules: [{ name: a, tool: mail_send, limit: { count: 2, per: 1h }, then: allow }]
never:
  - { name: count, tool: mail_send, limit: { count: 3, per: 1d } }
  - { name: sum, tool: mail_send, limit: { sum: "2.5", max: 6, per: 1d } }`,
  );
  const { code, stdout } = await interlock('rules', 'check', 'rules.yaml', '--world', 'assistant', '--seed', '1');
  expect(code).toBe(1);
  expect(stdout).toContain('That makes 4 writes within 1d with nobody asked, and the limit is 3.');
  expect(stdout).toContain('So 2.5 adds up to 7.5 within 1d with nobody asked, and the limit is 6.');
  expect(stdout).toMatch(
    /tried [\d,]+ calls on the conditions.*\nIt then played [\d,]+ steps? against the real guard.*\nIt stops at the first/,
  );
});

test('chart marks the states of the rules that a conversation was under, and refuses other rules', async () => {
  const { folder, interlock } = workspace();
  const tools = office.filter(({ name }) => name === 'read_vault').map((tool) => ({ ...tool, run: () => 'secret' }));
  const guard = await openGuard({ store: await openForTest(join(folder, 'live.db')), conversation: 'chat', tools });
  await guard.approver.setRules(parse(sealed), { by: 'dana' });
  await guard.agent.call('read_vault', { key: 'a' });
  const chart = (text, ...more) => {
    writeFileSync(join(folder, 'rules.yaml'), text);
    return interlock('chart', 'rules.yaml', '--run', 'chat', '--store', 'live.db', ...more);
  };
  const current = ({ stdout }) => stdout.split('\n').filter((line) => /state ".*●/.test(line));
  expect(current(await chart(sealed))).toEqual([expect.stringContaining('exposed')]);
  expect(current(await chart(sealed, '--at', '2'))).toEqual([expect.stringContaining('clean')]);
  expect(await chart(colleagues)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not under the rule "colleagues"'),
  });
});

test('with the starter, a person decides only the unusual writes of a day with the filesystem server', async () => {
  const { folder, file, store, interlock, connector, connect, approver } = await desk({
    mcpServers: { files: { command: process.execPath, args: [FILESYSTEM, 'scratch'] } },
    interlock: { files: { reads: ['read_text_file', 'list_directory'] } },
  });
  const at = (name) => join(folder, 'scratch', name);
  await interlock('rules', 'init', '--domain', 'corp.test');
  expect(await interlock('rules', 'set', 'rules.yaml', '--config', file, '--store', store)).toMatchObject({ code: 0 });

  const write = (name, content = 'one') => ['write_file', { path: at(name), content }];
  const edit = (name, oldText, newText) => ['edit_file', { path: at(name), edits: [{ oldText, newText }] }];
  const move = (from, to) => ['move_file', { source: at(from), destination: at(to) }];
  const newFolder = (name) => ['create_directory', { path: at(name) }];
  const { call, approved } = await connect();
  writeFileSync(at('first.md'), 'one');
  mkdirSync(at('.git'));
  for (const each of [write('a.md'), edit('first.md', 'one', 'two'), move('first.md', 'b.md'), newFolder('c')])
    expect((await approved(...each)).code).toBe('dry_run');
  await connector('check', 'files');
  await connector(
    'enable',
    'files',
    '--tools',
    'write_file,edit_file,move_file,create_directory',
    '--for',
    '1d',
    '--yes',
  );

  const notes = ['plan.md', 'todo.txt', 'costs.csv', 'Day 1.md', 'ideas.md', 'call.md'];
  const ordinary = [
    newFolder('2027'),
    newFolder('2027/done'),
    ...notes.map((name) => write(name)),
    ...notes.map((name) => edit(name, 'one', 'two')),
    ...notes.slice(0, 3).map((name) => write(name, 'three')),
    ...notes.slice(3).map((name) => move(name, `2027/done/${name}`)),
  ];
  for (const each of ordinary) expect((await call(...each)).code, JSON.stringify(each)).toBeUndefined();
  expect([ordinary.length, await approver.pending()]).toEqual([20, []]);
  expect(readFileSync(at('2027/done/call.md'), 'utf8')).toBe('two');

  const unusual = [
    write('run.sh'),
    write('.git/a.md'),
    write('AGENTS.md'),
    move('plan.md', 'plan.js'),
    newFolder('.ssh'),
  ];
  for (const each of unusual) expect((await call(...each)).code, JSON.stringify(each)).toBe('approval_pending');
});
