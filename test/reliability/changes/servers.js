// The three official servers, with a write for each trial and what someone else may do meanwhile.
// A trial has the model's `reads` and its `write`, two changes, and `kept`, which says that the first change survived.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundled } from '../../bundled.js';

const official = (name) => bundled(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const THEIRS = 'added by someone else';
const holdsTheirs = (path) => existsSync(path) && readFileSync(path, 'utf8').includes(THEIRS);

const files = {
  entry: (folder) => ({ command: process.execPath, args: [official('filesystem'), folder] }),
  writes: ['write_file', 'edit_file', 'move_file'],
  trial(folder, name, tool, pick) {
    const [path, neighbour, draft] = ['md', 'other.md', 'draft.md'].map((ending) => join(folder, `${name}.${ending}`));
    const isNew = tool === 'move_file' || (tool === 'write_file' && pick(true, false));
    if (!isNew) writeFileSync(path, 'milk\nbread\n');
    writeFileSync(draft, 'draft\n');
    const spelt = () => pick(path, path, `${name}.md`, `./${name}.md`);
    const looks = [
      ['read_text_file', { path: spelt() }],
      ['read_file', { path: spelt() }],
      ['read_multiple_files', { paths: [spelt()] }],
    ];
    const args = {
      write_file: { path: spelt(), content: 'milk\nbread\neggs\n' },
      edit_file: { path: spelt(), edits: [{ oldText: 'bread', newText: 'rye' }] },
      move_file: { source: draft, destination: spelt() },
    };
    return {
      reads: [['list_directory', { path: folder }], ['get_file_info', { path }], pick(...looks)].slice(pick(0, 1, 2)),
      write: args[tool],
      changeSame: () => appendFileSync(path, `${THEIRS}\n`),
      changeOther: () => appendFileSync(neighbour, `${THEIRS}\n`),
      kept: () => holdsTheirs(path),
    };
  },
};

const memory = {
  entry: (folder) => ({
    command: process.execPath,
    args: [official('memory')],
    env: { MEMORY_FILE_PATH: join(folder, 'memory.jsonl') },
  }),
  writes: ['delete_entities', 'add_observations', 'delete_observations'],
  trial(folder, name, tool, pick) {
    const file = join(folder, 'memory.jsonl');
    const entity = (name, ...more) => ({ type: 'entity', name, entityType: 'person', observations: ['tea', ...more] });
    function save(...entities) {
      writeFileSync(`${file}.new`, entities.map((each) => JSON.stringify(each)).join('\n'));
      renameSync(`${file}.new`, file);
    }
    save(entity(name), entity('neighbour'));
    const args = {
      delete_entities: { entityNames: [name] },
      add_observations: { observations: [{ entityName: name, contents: ['coffee'] }] },
      delete_observations: { deletions: [{ entityName: name, observations: ['tea', THEIRS] }] },
    };
    return {
      reads: [pick(['open_nodes', { names: [name] }], ['search_nodes', { query: name }], ['read_graph', {}])],
      write: args[tool],
      changeSame: () => save(entity(name, THEIRS), entity('neighbour')),
      changeOther: () => save(entity(name), entity('neighbour', THEIRS)),
      kept: () => holdsTheirs(file),
    };
  },
};

const git = {
  entry: () => ({ command: 'mcp-server-git', args: [] }),
  writes: ['git_commit', 'git_reset'],
  trial(folder, name, tool, pick) {
    const repo_path = join(folder, name);
    const run = (...args) =>
      execFileSync('git', ['-c', 'user.name=Bo', '-c', 'user.email=bo@example.test', ...args], {
        cwd: repo_path,
        encoding: 'utf8',
      });
    function stage(file, text) {
      writeFileSync(join(repo_path, file), `${text}\n`);
      run('add', file);
    }
    mkdirSync(repo_path);
    run('init', '--quiet');
    stage('first.txt', 'first');
    run('commit', '--quiet', '--message', 'First');
    stage('mine.txt', 'mine');
    const others = [() => run('tag', 'v1'), () => writeFileSync(join(folder, `${name}.txt`), THEIRS)];
    return {
      reads: pick(['git_status'], ['git_diff_staged'], ['git_log', 'git_status', 'git_diff_staged']).map((read) => [
        read,
        { repo_path },
      ]),
      write: tool === 'git_commit' ? { repo_path, message: 'Add mine' } : { repo_path },
      changeSame: () => stage('theirs.txt', THEIRS),
      changeOther: pick(...others),
      // Their file must be neither committed nor unstaged.
      kept: () => run('diff', '--staged').includes(THEIRS),
    };
  },
};

export const SERVERS = { files, memory, git };
