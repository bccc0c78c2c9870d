// Counts what a person does to set up the proxy and to work through a day: node test/bench/day.js [--screens]
// It types into a real terminal, and needs "npm run build", tmux, git and mcp-server-git. A script makes the calls.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const main = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const home = realpathSync(mkdtempSync(join(tmpdir(), 'interlock-')));
const env = { HOME: home, PATH: process.env.PATH, LANG: 'C.UTF-8' };
const notes = join(home, 'notes');
const clientFile = join(home, '.config', 'Claude', 'claude_desktop_config.json');
const run = (command, ...args) => execFileSync(command, args, { cwd: home, env, encoding: 'utf8' });
const tmux = (...args) => run('tmux', '-S', join(home, 'tmux'), ...args);

function installServers() {
  const official = (name, ...args) => ({
    command: process.execPath,
    args: [createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
  });
  const mcpServers = {
    files: official('filesystem', notes),
    memory: { ...official('memory'), env: { MEMORY_FILE_PATH: join(home, 'memory.jsonl') } },
    git: { command: 'mcp-server-git', args: ['--repository', notes] },
  };
  mkdirSync(dirname(clientFile), { recursive: true });
  writeFileSync(clientFile, JSON.stringify({ mcpServers }, null, 2));
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Dana\nemail = dana@corp.test\n');
  run('git', 'init', '--quiet', notes);
  run('git', '-C', notes, 'commit', '--quiet', '--allow-empty', '--message', 'Begin');
}

/** The person, at a terminal. They say yes to every question, and count each kind. */
const person = {
  counts: {},
  type(text) {
    if (process.argv.includes('--screens')) console.log(`${this.screen()} «${text}»\n`);
    // The screen is wiped, so that a question is answered only once.
    tmux('send-keys', '-R', ';', 'clear-history', ';', 'send-keys', text, 'Enter');
  },
  screen: () => tmux('capture-pane', '-p', '-J', '-S', '-').trim(),
  async answerUntil(isDone) {
    this.counts = { grants: 0, goLive: 0, setUp: 0 };
    for (const began = Date.now(); !isDone(); await sleep(100)) {
      assert(Date.now() - began < 300_000, `Nothing happens:\n${this.screen()}`);
      const last = this.screen().split('\n').at(-1);
      const kind = /^Grant it\?/.test(last)
        ? 'grants'
        : /^Go live\?/.test(last)
          ? 'goLive'
          : /\?.*[:\]]$/.test(last) && 'setUp';
      if (!kind) continue;
      this.counts[kind]++;
      this.type(kind === 'goLive' ? '7d' : 'y');
    }
    return this.counts;
  },
  answerDuring(work) {
    let isDone = false;
    const working = work.finally(() => (isDone = true));
    return Promise.all([this.answerUntil(() => isDone), working]).then(([counts]) => counts);
  },
};

async function startClient() {
  const [entry] = Object.values(JSON.parse(readFileSync(clientFile, 'utf8')).mcpServers);
  const client = new Client({ name: 'day', version: '1' });
  await client.connect(new StdioClientTransport({ ...entry, env: { ...env, ...entry.env }, stderr: 'ignore' }));
  return client;
}

/** Each call is made once, and must give the server's own result. So nobody ever says "go on". */
async function makeCalls(client, calls) {
  for (const [name, args] of calls) {
    const result = await client.callTool({ name, arguments: args });
    assert(!result.isError, `${name}: ${JSON.stringify(result.content)}`);
  }
}

/** Twenty writes with eight tools, and the reads that an assistant would make between them. */
function dayOf(day) {
  const path = (name) => join(notes, day, name);
  const write = (name) => ['write_file', { path: path(name), content: `# ${name}\nopen\n` }];
  const read = (name) => ['read_text_file', { path: path(name) }];
  const edit = (name, newText) => ['edit_file', { path: path(name), edits: [{ oldText: 'open', newText }] }];
  const meet = (name) => [
    'create_entities',
    { entities: [{ name: name + day, entityType: 'person', observations: [] }] },
  ];
  const learn = (name, fact) => ['add_observations', { observations: [{ entityName: name + day, contents: [fact] }] }];
  const commit = (message) => [
    ['git_status', { repo_path: notes }],
    ['git_add', { repo_path: notes, files: [day] }],
    ['git_commit', { repo_path: notes, message: `${day}: ${message}` }],
  ];
  return [
    ['create_directory', { path: path('') }],
    ...['todo.md', 'standup.md', 'ideas.txt'].map(write),
    ...[read('todo.md'), edit('todo.md', 'Book the room\nopen'), edit('todo.md', 'Call the bank\nopen')],
    ...[['read_graph', {}], meet('Bo'), learn('Bo', 'Prefers mornings')],
    ...commit('morning notes'),
    ...[write('budget.csv'), write('report.py'), read('standup.md'), edit('standup.md', 'done')],
    ['move_file', { source: path('ideas.txt'), destination: path('plans.txt') }],
    ...[meet('Al'), learn('Al', 'Leads the audit'), read('todo.md'), edit('todo.md', 'done'), write('summary.md')],
    ...commit('afternoon notes'),
  ];
}

/** One edit adds one "x" each time that it takes effect. The call is lost in some way while it waits, and made again. */
async function effectsAfter(loss, lose) {
  const path = join(notes, `${loss}.py`);
  writeFileSync(path, 'end');
  const call = (client) =>
    client
      .callTool({ name: 'edit_file', arguments: { path, edits: [{ oldText: 'end', newText: 'xend' }] } })
      .catch(() => {});
  const [first, second] = await Promise.all([startClient(), startClient()]);
  const waiting = call(first);
  while (!/Grant it\?.*$/.test(person.screen())) await sleep(100);
  await lose(first);
  const repeats = Promise.all([waiting, call(second)]).then(() => call(second));
  await sleep(1000);
  const { grants } = await person.answerDuring(repeats);
  await sleep(1000);
  await Promise.all([first.close(), second.close()]);
  return { grants, effects: readFileSync(path, 'utf8').indexOf('end') };
}

installServers();
tmux('new-session', '-d', '-x', '120', '-y', '50', 'env PS1="$ " sh');
try {
  person.type(`${process.execPath} ${main} mcp setup; echo finished $?`);
  console.log('set-up', await person.answerUntil(() => /^finished 0/m.test(person.screen())));
  const client = await startClient();
  person.type(`${process.execPath} ${main} approvals watch`);
  const first = [['write_file', { path: join(notes, 'first.md'), content: 'Hello\n' }]];
  console.log('first live write', await person.answerDuring(makeCalls(client, first)));
  console.log('first day, with seven more tools', await person.answerDuring(makeCalls(client, dayOf('monday'))));
  console.log('a day with no rules', await person.answerDuring(makeCalls(client, dayOf('tuesday'))));
  run(process.execPath, main, 'rules', 'init', 'rules.yaml', '--domain', 'corp.test');
  run(process.execPath, main, 'rules', 'set', 'rules.yaml');
  console.log('a day with the starter', await person.answerDuring(makeCalls(client, dayOf('wednesday'))));
  await client.close();

  console.log('a lost client', await effectsAfter('lost', (lost) => lost.close()));
  console.log(
    'a killed proxy',
    await effectsAfter('killed', ({ transport }) => process.kill(transport.pid, 'SIGKILL')),
  );
  console.log('a second proxy', await effectsAfter('second', () => {}));
  console.log(run(process.execPath, main, 'verify', '--store', join(home, '.interlock', 'live.db')).trim());
} finally {
  tmux('kill-server');
  rmSync(home, { recursive: true });
}
