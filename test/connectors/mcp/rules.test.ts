import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { rule } from '../../guard/rules-fixture.ts';
import { desk, FILESYSTEM, LIBRARY, MEMORY, node, withRoots } from './desk.ts';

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

const DANA = { by: 'dana' };
const STARTER = parse(readFileSync(new URL('../../../docs/examples/rules.yaml', import.meta.url), 'utf8'));

test('the starter has no warning on the official servers, but for tools that they lack', async () => {
  const { file, store, interlock } = await desk({
    mcpServers: { files: node(FILESYSTEM, 'scratch'), memory: node(MEMORY) },
  });
  await interlock('rules', 'init', '--domain', 'corp.test');
  const { code, stdout, stderr } = await interlock('rules', 'check', 'rules.yaml', '--config', file, '--store', store);
  expect([code, (stdout + stderr).match(/^warning.*/gm)]).toEqual([0, [expect.stringContaining('there is no tool')]]);
});

test("a client's roots do not widen a rule that names no folder", async () => {
  const { folder, store, approver, interlock, connect } = await desk({
    mcpServers: { files: node(FILESYSTEM, 'scratch') },
  });
  const [inner, outer, link] = ['scratch/inner', 'outer', 'scratch/link'].map((name) =>
    join(realpathSync(folder), name),
  );
  for (const each of [inner, outer]) mkdirSync(each);
  symlinkSync(outer, link);
  let root = inner;
  const { client, call, goLive } = await connect(
    'legacy',
    {},
    withRoots(() => [pathToFileURL(root).href]),
  );
  await goLive('files', 'write_file', { path: 'first.txt', content: 'x' });
  async function writeUnder(next, path) {
    root = next;
    await client.sendRootsListChanged();
    return (await call('write_file', { path, content: 'x', interlock_roots_widen: false })).code ?? 'ok';
  }
  const allow = (when) => approver.setRules({ rules: [rule('allow', 'mine', { when })] }, DANA);

  await approver.setRules(STARTER, DANA);
  expect(await writeUnder(inner, 'a.txt')).toBe('ok');
  expect([await writeUnder(outer, 'b.txt'), await writeUnder(link, 'c.txt')]).toEqual(
    Array(2).fill('approval_pending'),
  );
  expect((await approver.pending())[0].referral.reasons).toMatchObject([{ why: 'wider_roots' }]);
  await allow('!inside(args.path, "/etc")');
  expect(await writeUnder(outer, join(outer, 'd.txt'))).toBe('approval_pending');
  expect(readdirSync(outer)).toEqual([]);

  await allow(`inside(args.path, ${JSON.stringify(outer)})`);
  expect(await writeUnder(outer, join(outer, 'e.txt'))).toBe('ok');
  await allow(`args.interlock_roots == ["${pathToFileURL(outer).href}"]`);
  expect(await writeUnder(outer, 'f.txt')).toBe('ok');
  expect((await interlock('verify', '--store', store)).stdout).toContain('all hold');
});

test('nor do they where a server first asks for them during a write', async () => {
  const { folder, approver, connect } = await desk({ mcpServers: { west: node(LIBRARY, 'west', 'v2', 'scratch') } });
  const [own, other] = [join(folder, 'scratch'), folder].map((each) => pathToFileURL(each).href);
  const { call, approved, goLive } = await connect(
    'legacy',
    {},
    withRoots(() => [own, other]),
  );
  await goLive('west', 'roots', { how: 'first' });
  await approver.setRules({ rules: [rule('allow', 'any')] }, DANA);
  expect((await call('roots', { how: 'by rule' })).content[0].text).toBe(own);
  expect((await approved('roots', { how: 'by person' })).content[0].text).toBe(`${own},${other}`);
});

test('a write that was rejected under roots is reopened under them, and then runs', async () => {
  const { folder, approver, connector, connect } = await desk({
    mcpServers: { files: node(FILESYSTEM, 'scratch') },
    interlock: { files: { reads: ['read_text_file'] } },
  });
  const outer = join(realpathSync(folder), 'outer');
  mkdirSync(outer);
  const roots = withRoots(() => [pathToFileURL(outer).href]);
  const { call, goLive } = await connect('legacy', {}, roots);
  const note = { path: join(outer, 'note.txt'), content: 'x' };
  await goLive('files', 'write_file', { ...note, content: 'first' });
  const { id } = (await call('write_file', note)).approval;
  const [rejected] = await approver.pending();
  await approver.reject(id, DANA);

  await connector('reopen', 'files', id);
  const [reopened] = await approver.pending();
  expect([reopened.scope, reopened.preview]).toEqual([rejected.scope, rejected.preview]);
  await approver.grant(reopened.id, DANA);
  await call('write_file', note);
  expect(readdirSync(outer)).toEqual(['note.txt']);
});

test('so is one whose server asks for roots only during a call', async () => {
  const { folder, approver, connector, connect } = await desk({ mcpServers: { west: node(LIBRARY, 'west', 'v2') } });
  const root = pathToFileURL(folder).href;
  const { call, approved, goLive } = await connect(
    'legacy',
    {},
    withRoots(() => [root]),
  );
  await goLive('west', 'roots', { how: 'first' });
  await approved('roots', { how: 'first' });
  const { id } = (await call('roots', { how: 'again' })).approval;
  await approver.reject(id, DANA);

  await connector('reopen', 'west', id);
  const [reopened] = await approver.pending();
  expect(reopened.scope).toEqual({ how: 'again', interlock_roots: [root], interlock_roots_widen: true });
  await approver.grant(reopened.id, DANA);
  expect((await call('roots', { how: 'again' })).content[0].text).toBe(root);
});

test.each([
  `after: { tool: resources_read, when: 'args.uri.startsWith("memory:")' }`,
  'after: { tool: read_graph }',
  `after: { tool: memory__search_nodes, when: 'has(args.query)' }`,
  `machine: { initial: a, states: { a: { on: { READ: { guard: tool == "read_graph", target: b }, WRITE: a } }, b: {} } }`,
])('reading a resource moves a deny with %s, and frees nothing', async (watch) => {
  const { store, approver, interlock, connect } = await desk({
    mcpServers: { files: node(FILESYSTEM, 'scratch'), memory: node(MEMORY) },
  });
  const rules = parse(`rules:
    - { name: sealed, tool: write_file, ${watch}, then: deny }
    - { name: informed, tool: delete_entities, after: { tool: read_graph }, then: allow }`);
  expect(await approver.setRules(rules, DANA)).toMatchObject({ ok: true });
  const { client, call } = await connect();
  const write = (path) => call('write_file', { path, content: 'x' });
  expect((await write('a')).code).toBe('approval_pending');
  const { contents } = await client.readResource({ uri: 'memory://knowledge-graph' });
  expect(JSON.parse(contents[0].text)).toHaveProperty('entities');
  expect(await write('b')).toMatchObject({ code: 'rule_denied', rule: 'sealed' });
  await call('delete_entities', { entityNames: ['a'] });
  const asked = (await approver.pending()).find(({ tool }) => tool === 'delete_entities');
  expect(asked.referral.reasons).toMatchObject([{ why: 'not_after' }]);
  expect((await interlock('verify', '--store', store)).stdout).toContain('all hold');
});
