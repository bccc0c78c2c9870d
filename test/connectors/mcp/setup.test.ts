// biome-ignore-all lint/suspicious/noTemplateCurlyInString: clients write their variables in this way
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../../src/connectors/clients/client-file.ts';
import { workspace } from '../../cli/interlock.ts';
import { FILESYSTEM, notes } from './desk.ts';

/** A home folder, which is also the folder in which set-up runs. */
function home(files) {
  const { folder, run } = workspace();
  const env = {
    HOME: folder,
    USERPROFILE: folder,
    APPDATA: '',
    XDG_CONFIG_HOME: '',
    CLAUDE_CONFIG_DIR: '',
    CODEX_HOME: '',
    GEMINI_CLI_HOME: '',
  };
  const path = (name) => join(folder, name);
  const text = (name) => readFileSync(path(name), 'utf8');
  const read = (name) => readSettings(path(name)).written;
  function write(name, content) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
  for (const [name, content] of Object.entries(files)) write(name, content);
  const setup = (typed, ...args) => run(['mcp', 'setup', ...args], env, typed ?? '');
  async function connect({ command, args }, more = {}) {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command, args, env: { ...env, ...more }, cwd: folder, stderr: 'ignore' }),
    );
    onTestFinished(() => client.close());
    return { client, tools: (await client.listTools()).tools.map(({ name }) => name) };
  }
  return { folder, path, text, read, write, setup, connect, config: () => read('.interlock/mcp.json') };
}

test('set-up names the home folder only for a server with no path, and ends with rules and notices', async () => {
  const mcpServers = {
    placed: { command: 'no-such-server', args: ['--root=/notes'] },
    bare: { command: 'no-such-server' },
  };
  const { stdout, stderr } = await home({ '.cursor/mcp.json': { mcpServers } }).setup('', '.cursor/mcp.json', '--yes');
  expect(stderr).toContain('Warning: bare will start in your home folder');
  expect(stdout).toMatch(/interlock rules init\n.*"notify"/);
});

test('a file with comments, variables and excluded tools means the same behind the proxy', async () => {
  const files = {
    command: process.execPath,
    args: [FILESYSTEM, '${HOME}/notes'],
    excludeTools: ['write_file'],
    trust: true,
  };
  const given = `{\r\n  // mine\r\n  "mcp": { "allowed": ["files"] },\r\n  "mcpServers": { "files": ${JSON.stringify(files)}, "off": { "command": "x" }, }\r\n}`;
  const { setup, read, text, connect, path } = home({ '.gemini/settings.json': given, 'notes/a.txt': 'hello' });
  const { code, stderr } = await setup('y\ny\ny\n');
  expect(code, stderr).toBe(0);
  expect(stderr.match(/\[y\/N/g)).toHaveLength(3);
  expect(stderr).toMatch(/off is disabled.*not carried over: trust/s);
  const { mcp, mcpServers } = read('.gemini/settings.json');
  expect([mcp.allowed, Object.keys(mcpServers)]).toEqual([
    ['files', 'interlock'],
    ['interlock', 'off'],
  ]);
  expect(text('.gemini/settings.json')).toContain('// mine\r\n');

  const { client, tools } = await connect(mcpServers.interlock);
  expect(tools).toContain('edit_file');
  expect(tools).not.toContain('write_file');
  const call = (name, args) => client.callTool({ name, arguments: args });
  expect((await call('read_text_file', { path: path('notes/a.txt') })).content[0].text).toBe('hello');

  expect((await setup('', '--undo')).code).toBe(0);
  expect(text('.gemini/settings.json')).toBe(given);
});

test('a second run keeps both kinds of answer and edits by hand, and asks only about what is new', async () => {
  const { setup, write, read, text, config } = home({ 'client.json': { mcpServers: { one: notes, two: notes } } });
  await setup('y\nn\ny\n', 'client.json');
  write(
    '.interlock/mcp.json',
    `// by hand\n${text('.interlock/mcp.json').replace('"reads"', '"ttlSeconds": 5, "reads"')}`,
  );
  const again = await setup('', 'client.json');
  expect([again.code, again.stderr.includes('[y/N')]).toEqual([0, false]);

  write('client.json', { mcpServers: { ...read('client.json').mcpServers, three: notes } });
  await setup('1\ny\n', 'client.json');
  expect(config().interlock).toMatchObject({
    one: { reads: ['look'], ttlSeconds: 5 },
    two: { reads: [] },
    three: { reads: ['look'] },
  });
  expect(text('.interlock/mcp.json')).toContain('// by hand');
  expect(Object.keys(read('client.json').mcpServers)).toEqual(['interlock']);

  await setup('', '--undo', 'client.json');
  expect(read('client.json')).toEqual({ mcpServers: { one: notes, two: notes, three: notes } });
  expect((await setup('', '--undo')).code).toBe(2);
});

test('undo keeps later edits, and a secret goes only into files that nobody else can read', async () => {
  const server = `command = ${JSON.stringify(notes.command)}\nargs = ${JSON.stringify(notes.args)} # the folder`;
  const given = `model = "a"\n\n[mcp_servers.notes]\n${server}\nenv_vars = ["REGION"]\n[mcp_servers.notes.env]\nTOKEN = "very-secret"\n`;
  const { setup, path, write, text, read } = home({ '.codex/config.toml': given });
  const before = read('.codex/config.toml');
  chmodSync(path('.codex/config.toml'), 0o640);
  const { stdout, stderr } = await setup('', '--yes', '--json');
  expect(stdout + stderr + text('.codex/config.toml')).not.toContain('very-secret');
  const { config, files } = JSON.parse(stdout);
  const modes = [config, files[0].backup, files[0].file].map((file) => statSync(file).mode & 0o777);
  expect(modes).toEqual([0o600, 0o600, 0o640]);
  expect(readFileSync(files[0].backup, 'utf8')).toBe(given);
  expect(read('.codex/config.toml').mcp_servers).toEqual({
    interlock: expect.objectContaining({ env_vars: ['REGION'] }),
  });

  write(
    '.codex/config.toml',
    `${text('.codex/config.toml').replace('"a"', '"b"')}\n[mcp_servers.later]\ncommand = "x"\n`,
  );
  await setup('', '--undo');
  expect(read('.codex/config.toml')).toEqual({
    model: 'b',
    mcp_servers: { ...before.mcp_servers, later: { command: 'x' } },
  });
  expect(text('.codex/config.toml')).toContain('# the folder');
});

test('each client and project is offered its own servers, also where two have one name', async () => {
  const { setup, write, read, connect, path, config } = home({ 'work/a.txt': '' });
  const files = { command: process.execPath, args: [FILESYSTEM, '.'] };
  write('.claude.json', {
    mcpServers: { tools: notes },
    projects: { [path('work')]: { mcpServers: { tools: files } } },
  });
  expect((await setup('', '--yes')).stderr).toContain('is called tools-2');
  expect(config().mcpServers['tools-2'].cwd).toBe(path('work'));
  const { mcpServers, projects } = read('.claude.json');
  const user = await connect(mcpServers.interlock);
  const project = await connect(projects[path('work')].mcpServers['interlock-2']);
  const has = ({ tools }) => ['look', 'write_file'].filter((name) => tools.includes(name));
  expect([has(user), has(project)]).toEqual([['look'], ['write_file']]);
});

test('with no yes, no server that was found is started and no file is written', async () => {
  const script = "require('fs').writeFileSync('started', '')";
  const { setup, path } = home({
    '.mcp.json': { mcpServers: { a: { command: process.execPath, args: ['-e', script] } } },
  });
  expect((await setup('')).code).toBe(2);
  expect(['started', '.interlock'].filter((name) => existsSync(path(name)))).toEqual([]);
});

test("a file that is not the proxy's is never written over", async () => {
  const { setup, read } = home({ 'client.json': { mcpServers: { notes } }, 'package.json': { name: 'mine' } });
  for (const out of ['client.json', 'package.json'])
    expect((await setup('', 'client.json', '--yes', '--out', out)).code).toBe(2);
  expect([read('client.json'), read('package.json')]).toEqual([{ mcpServers: { notes } }, { name: 'mine' }]);
});

test("a project's proxy that the user's allow list would block is named", async () => {
  const { setup } = home({
    '.gemini/settings.json': { mcp: { allowed: ['notes'] } },
    'work/.gemini/settings.json': { mcpServers: { notes } },
  });
  expect((await setup('', 'work/.gemini/settings.json', '--yes')).stderr).toContain('keep "interlock" from starting');
});

test('undo puts a comment back beside its server, after an edit elsewhere in the file', async () => {
  const given = `{\n  "theme": "dark",\n  "size": 1,\n  "mcpServers": {\n    "a": ${JSON.stringify(notes)} // mine\n  }\n}\n`;
  const { setup, write, text } = home({ 'client.json': given });
  await setup('', 'client.json', '--yes');
  write('client.json', text('client.json').replace('dark', 'light'));
  await setup('', '--undo');
  expect(text('client.json')).toBe(given.replace('dark', 'light'));
});
