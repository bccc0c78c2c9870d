// npm run package [SOURCE...]. Installs the package in an empty folder and uses it as a user would.
// A source is "tarball" or "git", which are made from this folder, or anything that npm can install. The default is both.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const { devDependencies, allowScripts } = JSON.parse(readFileSync('package.json', 'utf8'));
const OPTIONAL_LIBRARIES = ['ai', '@langchain/core', '@openai/agents'];
const TSC = 'npx --no -- tsc --strict --module nodenext --target es2023 --types node';

// Where the SQLite driver has to be compiled, optimising it would take minutes for each installation.
const env = { CFLAGS: '-O0', CXXFLAGS: '-O0', ...process.env };
const shell = (command, cwd) => execSync(command, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

/** Each puts this folder's files in `folder`, and gives what to install. */
const MAKERS = new Map([
  ['tarball', makeTarball],
  ['git', makeRepository],
]);

for (const source of process.argv.length > 2 ? process.argv.slice(2) : MAKERS.keys()) {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-package-'));
  const address = MAKERS.get(source)?.(folder) ?? source;
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module', allowScripts }));
  // From version 12, npm installs from git only if the project allows it.
  writeFileSync(join(folder, '.npmrc'), 'allow-git=root\n');
  shell(`npm install "${address}" zod "typescript@${devDependencies.typescript}" @types/node@20`, folder);
  checkCommand(folder);
  checkLibrary(folder);
  checkAdapters(folder);
  rmSync(folder, { recursive: true });
  console.log(
    `Installed from ${source} on Node ${process.version}: the command, the viewer, the library, the adapters and their types work.`,
  );
}

function makeTarball(folder) {
  shell(`npm pack --silent --pack-destination "${folder}"`, '.');
  return `./${readdirSync(folder)[0]}`;
}

/** A repository of the files as they are now, so that changes are checked before they are committed. */
function makeRepository(folder) {
  const repository = join(folder, 'interlock.git');
  shell(`git init --quiet --bare --initial-branch main "${repository}"`, '.');
  const git = `git --git-dir "${repository}" --work-tree . -c user.name=Test -c user.email=test@example.test`;
  shell(`${git} add --all`, '.');
  shell(`${git} commit --quiet --no-gpg-sign --message Snapshot`, '.');
  return `git+${pathToFileURL(repository)}`;
}

function checkCommand(folder) {
  const interlock = (args) => shell(`npx --no -- interlock ${args}`, folder);
  assert.equal(JSON.parse(interlock('run --json')).totals.passed, 6);
  assert.equal(JSON.parse(interlock('verify --json')).ok, true);
  interlock('view latest --out run.html');
  assert.match(readFileSync(join(folder, 'run.html'), 'utf8'), /lost-acknowledgement/);
  assert.match(interlock('chart write --format svg'), /<svg/);
  interlock('init mine.yaml');
  assert.equal(JSON.parse(interlock('check mine.yaml --json')).ok, true);
}

function checkLibrary(folder) {
  assert.deepEqual(compileAndRun('library', folder), [{ ok: true, value: '2027' }, 1]);
}

function checkAdapters(folder) {
  // The libraries are optional: the command and the library have run without them.
  for (const name of OPTIONAL_LIBRARIES) {
    assert.ok(!existsSync(join(folder, 'node_modules', name)), `${name} was installed`);
  }
  shell(`npm install ${OPTIONAL_LIBRARIES.map((name) => `"${name}@${devDependencies[name]}"`).join(' ')}`, folder);
  assert.deepEqual(compileAndRun('adapters', folder, '--skipLibCheck'), Array(3).fill('approval_pending'));
}

/** Gives the JSON that one of the programs in this folder prints. */
function compileAndRun(name, folder, flags = '') {
  copyFileSync(new URL(`${name}.ts`, import.meta.url), join(folder, `${name}.ts`));
  shell(`${TSC} ${flags} ${name}.ts`, folder);
  return JSON.parse(shell(`node ${name}.js`, folder));
}
