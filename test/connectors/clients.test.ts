// biome-ignore-all lint/suspicious/noTemplateCurlyInString: clients write their variables in this way
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { carryOver } from '../../src/connectors/clients/carry-over.ts';
import { changedText, readSettings } from '../../src/connectors/clients/client-file.ts';
import { userFiles } from '../../src/connectors/clients/clients.ts';
import { sectionsOf } from '../../src/connectors/clients/sections.ts';
import { configOf } from '../../src/connectors/config.ts';
import { accountOf } from '../../src/connectors/mcp/account.ts';
import { filledServer } from '../../src/connectors/mcp/filled-server.ts';
import { scratchFolder } from '../events/locations.ts';

afterEach(() => void vi.unstubAllEnvs());

/** The first file is the client's. `started` is its server `a`, as the proxy would start it. */
function given(files) {
  const home = scratchFolder();
  const env = {
    HOME: home,
    USERPROFILE: home,
    KEY: 'k1',
    UNSET: undefined,
    CLAUDE_CONFIG_DIR: '',
    GEMINI_CLI_HOME: '',
    CODEX_HOME: '',
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  const [section] = sectionsOf(readSettings(join(home, Object.keys(files)[0])));
  const carried = () => carryOver(section, 'a', new Map(section.servers).get('a'));
  const entry = () => configOf(join(home, '.interlock/mcp.json'), { mcpServers: { a: carried().entry } }).entries[0];
  return { home, section, carried, entry, started: () => filledServer(entry()) };
}

const TEXTS = ['${KEY}', '$KEY', '${UNSET:-else}'];
test.each([
  ['claude_desktop_config.json', TEXTS],
  ['.lmstudio/mcp.json', TEXTS],
  ['p/.cursor/mcp.json', TEXTS],
  ['p/.mcp.json', ['k1', '$KEY', 'else']],
  ['client.json', ['k1', '$KEY', 'else']],
  ['p/.gemini/settings.json', ['k1', 'k1', 'else']],
])('%s has its own notation for variables', (file, meant) => {
  const { started, carried } = given({
    [file]: { mcpServers: { a: { command: 'x', args: TEXTS, env: { ...TEXTS } } } },
  });
  expect(started()).toMatchObject({ args: meant, env: { ...meant } });
  expect(JSON.stringify(carried())).not.toContain('k1');
});

test("an editor's variables, prompts and envFile reach the server, and no value is copied", () => {
  const a = {
    command: '~/bin/x',
    args: ['${workspaceFolder}${/}src', '${env:KEY}', '${env:UNSET}'],
    env: { T: '${input:api-key}', B: 'own', N: null },
    envFile: '${workspaceFolder}/.env',
  };
  const { home, started, carried } = given({
    'p/.vscode/mcp.json': { servers: { a } },
    'p/.env': '# note\nA="from file"\nB=file',
  });
  expect(carried().passed).toEqual({
    KEY: '${env:KEY}',
    UNSET: '${env:UNSET}',
    INTERLOCK_INPUT_API_KEY: '${input:api-key}',
  });
  expect(JSON.stringify(carried())).not.toContain('from file');
  vi.stubEnv('INTERLOCK_INPUT_API_KEY', 'typed');
  expect(started()).toMatchObject({
    command: join(home, 'bin/x'),
    args: [join(home, 'p/src'), 'k1', ''],
    cwd: join(home, 'p'),
  });
  expect(started().env).toEqual({ A: 'from file', B: 'own', T: 'typed' });
});

test('an envFile is decoded like every other file that a user writes', () => {
  const a = { command: 'x', envFile: '.env' };
  const { home, started } = given({ 'p/.vscode/mcp.json': { servers: { a } } });
  for (const encoding of ['utf8', 'utf16le']) {
    writeFileSync(join(home, 'p/.env'), '\ufeffPLACE=café\r\n', encoding);
    expect(started().env).toEqual({ PLACE: 'café' });
  }
  writeFileSync(join(home, 'p/.env'), 'PLACE=café', 'latin1');
  expect(started).toThrow('Windows-1252');
});

test("Codex's keys for headers, tools and times are carried over", () => {
  const { started, carried } = given({
    '.codex/config.toml': `[mcp_servers.a]\nurl = "https://mcp.example.test/"\nbearer_token_env_var = "KEY"\nhttp_headers = { A = "\${KEY}" }\nenv_http_headers = { B = "KEY" }\nenabled_tools = ["x", "y"]\ndisabled_tools = ["y"]\ntool_timeout_sec = 120`,
  });
  expect(started()).toMatchObject({
    headers: { A: '${KEY}', B: 'k1', Authorization: 'Bearer k1' },
    includeTools: ['x', 'y'],
    excludeTools: ['y'],
  });
  expect(carried()).toMatchObject({ settings: { timeoutSeconds: 120 }, dropped: [] });
});

test('another value of a variable in the address is another account', async () => {
  const { entry, started } = given({ 'p/.mcp.json': { mcpServers: { a: { url: 'https://${KEY}.example.test/' } } } });
  expect(started().url).toBe('https://k1.example.test/');
  const first = await accountOf(entry());
  vi.stubEnv('KEY', 'k2');
  expect(await accountOf(entry())).not.toBe(first);
});

test("a relative path in a user's server follows the open project", () => {
  expect(given({ '.claude.json': { mcpServers: { a: { command: 'x', args: ['.'] } } } }).started().cwd).toBe(
    process.cwd(),
  );
});

test("what a client's other settings take away stays away", () => {
  const mcpServers = { a: { command: 'x' }, b: { command: 'x' }, c: { command: 'x' } };
  const claude = given({
    'p/.mcp.json': { mcpServers },
    'p/.claude/settings.local.json': {
      disabledMcpjsonServers: ['b'],
      permissions: { deny: ['mcp__a__drop', 'mcp__c'] },
    },
  });
  const gemini = given({
    '.gemini/settings.json': { mcpServers, mcp: { excluded: ['b'] }, tools: { exclude: ['drop'] } },
    '.gemini/mcp-server-enablement.json': { c: { enabled: false } },
  });
  for (const { section, carried } of [claude, gemini])
    expect([section.disabled, carried().entry.excludeTools]).toEqual([['b', 'c'], ['drop']]);
});

test.each([
  [{ url: 'https://mcp.example.test/', oauth: { clientId: 'x' } }, 'sign-in'],
  [{ url: 'https://mcp.example.test/', headersHelper: 'x' }, 'headersHelper'],
  [{ command: 'x', sandboxEnabled: true }, 'sandbox'],
  [{ type: 'ws', url: 'wss://mcp.example.test/' }, 'no transport "ws"'],
  [{ command: 'x', args: 'y' }, 'args'],
])('%j cannot be carried over', (a, reason) => {
  expect(given({ 'client.json': { mcpServers: { a } } }).carried).toThrow(reason);
});

test.each([
  ['linux', '/h', '/h/.config/Code/User/mcp.json'],
  ['darwin', '/h', '/h/Library/Application Support/Claude/claude_desktop_config.json'],
  ['win32', 'C:\\h', 'C:\\h\\AppData\\Roaming\\Claude\\claude_desktop_config.json'],
])('on %s, files are looked for in the usual places', (platform, home, file) => {
  expect(userFiles({ platform, home, env: {} }).map(([path]) => path)).toContain(file);
});

test.each([
  ['a.json', '{"m": {"a": 1, "b": 2}}', '{"m": { "b": 2}}'],
  [
    'a.json',
    '{"m": {\n  "b": 2, // two\n  // one\n  "a": [ // in\n "//"]\n}}',
    '{"m": {\n  "b": 2 // two\n  // one\n  // in\n}}',
  ],
  [
    'a.toml',
    '[m.a] # one\nx = [ # in\n "#", # more\n]\ns = """\n[m.b]\n"""\n# two\n[m.b]\n',
    '# one\n# in\n# more\n# two\n[m.b]\n',
  ],
  ['a.toml', '[m]\n"a" = { x = 1 }\nab.x = 2\n', '[m]\nab.x = 2\n'],
])('removing m.a from %s %j keeps the comments and the rest', (file, text, left) => {
  expect(changedText({ file, text }, [{ path: ['m', 'a'] }])).toBe(left);
});

test('an edit that would break the file is refused', () => {
  const source = { file: 'a.toml', text: 'm = { a = { x = 1 } }' };
  expect(() => changedText(source, [{ path: ['m', 'b'], value: { x: 2 } }])).toThrow('cannot be edited');
});
