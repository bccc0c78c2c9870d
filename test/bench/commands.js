// node test/bench/commands.js. Times whole commands, once each, on runs of three sizes in a SQLite store.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const SIZES = [30, 1000, 10_000];
const seconds = new Map();

for (const count of SIZES) {
  const cwd = mkdtempSync(join(tmpdir(), 'interlock-commands-'));
  function time(line) {
    const began = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...line.split(' ')], {
      cwd,
      maxBuffer: 2 ** 30,
    });
    const name = line.split(' ')[0];
    // Only closure judges that a script has failed.
    if (status !== Number(name === 'closure')) throw new Error(`${line}: ${stderr}`);
    seconds.set(name, [...(seconds.get(name) ?? []), ((performance.now() - began) / 1000).toFixed(1)]);
    return stdout;
  }
  time(`run adversarial --count ${count} --seed 1`);
  const { id } = JSON.parse(time('report latest --json')).episodes.at(-1);
  for (const line of [
    `show latest ${id}`,
    'compare latest latest',
    'closure --model reference',
    'replay latest',
    'export latest --out run.jsonl',
    'verify run.jsonl',
    'import run.jsonl --store other.db',
    'view latest --out run.html',
    `fork latest ${id} --at 2`,
  ])
    time(line);
  rmSync(cwd, { recursive: true });
}

console.log(`| command | ${SIZES.map((size) => size.toLocaleString('en')).join(' | ')} |\n| --- | --- | --- | --- |`);
for (const [name, times] of seconds) console.log(`| \`${name}\` | ${times.join(' | ')} |`);
