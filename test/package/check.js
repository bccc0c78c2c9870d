// npm run package [SOURCE]. Installs the tarball, or a git URL, in an empty folder and uses it as a user would.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folder = mkdtempSync(join(tmpdir(), 'interlock-package-'));
const run = (command, cwd = folder) =>
  execSync(command, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
const write = (name, text) => writeFileSync(join(folder, name), text);
const { devDependencies, allowScripts } = JSON.parse(readFileSync('package.json', 'utf8'));

let source = process.argv[2];
if (!source) {
  run(`npm pack --silent --pack-destination "${folder}"`, '.');
  source = `./${readdirSync(folder)[0]}`;
}
write('package.json', JSON.stringify({ private: true, type: 'module', allowScripts }));
run(`npm install "${source}" zod "typescript@${devDependencies.typescript}" @types/node@20`);

const interlock = (args) => run(`npx --no -- interlock ${args}`);
assert.equal(JSON.parse(interlock('run --json')).totals.passed, 6);
interlock('view latest --out run.html');
assert.match(readFileSync(join(folder, 'run.html'), 'utf8'), /lost-acknowledgement/);
assert.match(interlock('chart write --format svg'), /<svg/);
interlock('init mine.yaml');
assert.equal(JSON.parse(interlock('check mine.yaml --json')).ok, true);

write(
  'use.ts',
  `import { defineTool, evaluate, instant, openGuard, sqliteStore } from 'agent-interlock';
import { z } from 'zod';

const remind = defineTool({ name: 'remind', input: z.object({ at: instant() }), run: ({ at }) => at.slice(0, 4) });
// @ts-expect-error The arguments' type comes from the schema.
defineTool({ name: 'wrong', input: z.object({ at: instant() }), run: ({ when }) => when });

const store = await sqliteStore('use.db');
const { agent, approver } = await openGuard({ store, conversation: 'c', tools: [remind] });
const asked = await agent.requestApproval('remind', { at: '2027-03-09T14:00-08:00' });
if (asked.ok) await approver.grant(asked.approval.id, { by: 'dana' });
const { totals } = await evaluate({ scenarios: 'mine.yaml', agent: () => 'No.', scripted: true });
console.log(JSON.stringify([await agent.call('remind', { at: '2027-03-09T22:00Z' }), totals.failed]));
`,
);
run('npx --no -- tsc --strict --module nodenext --target es2023 --types node use.ts');
assert.deepEqual(JSON.parse(run('node use.js')), [{ ok: true, value: '2027' }, 1]);

// The libraries are optional: everything above ran without them.
const libraries = ['ai', '@langchain/core', '@openai/agents'];
for (const name of libraries) assert.ok(!existsSync(join(folder, 'node_modules', name)), `${name} was installed`);
run(`npm install ${libraries.map((name) => `"${name}@${devDependencies[name]}"`).join(' ')}`);
write('adapters.ts', readFileSync('test/package/adapters.ts', 'utf8'));
run('npx --no -- tsc --strict --skipLibCheck --module nodenext --target es2023 --types node adapters.ts');
assert.deepEqual(JSON.parse(run('node adapters.js')), Array(3).fill('approval_pending'));

rmSync(folder, { recursive: true });
console.log(`Installed from ${source}: the command, the viewer, the library, the adapters and their types work.`);
