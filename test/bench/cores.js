// node test/bench/cores.js [SCALE] [NAME...]. Times each command on one core and then on all, checks that the results
// are equal, and prints JSON. It needs Linux, for taskset and /proc.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const PROCESSOR_TIME = new URL('./processor-time.js', import.meta.url).href;
const [scale = 1, ...names] = process.argv.slice(2);
const sized = (count) => Math.round(count * Number(scale));
const cwd = mkdtempSync(join(tmpdir(), 'interlock-cores-'));

/** `verify` and `replay` read the store that `run` has filled on all cores. */
const COMMANDS = {
  fuzz: () => `fuzz --seed 1 --commands ${sized(100_000)}`,
  check: () => `check adversarial --seed 1 --count ${sized(600)}`,
  run: (cores) => `run adversarial --seed 1 --count ${sized(1000)} --repeat 5 --store ${cores}.db`,
  verify: () => 'verify --store all.db',
  replay: () => 'replay latest --store all.db',
};

function measure(name, cores) {
  const line = COMMANDS[name](cores);
  const command = [process.execPath, '--import', PROCESSOR_TIME, MAIN, ...line.split(' '), '--json'];
  const [program, ...args] = cores === 'one' ? ['taskset', '-c', '0', ...command] : command;
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, maxBuffer: 2 ** 30, encoding: 'utf8' });
  const seconds = (performance.now() - began) / 1000;
  assert.equal(status, 0, `${line}: ${stderr}`);
  return { line, seconds, result: JSON.parse(stdout, withoutIdentity), ...JSON.parse(stderr) };
}

/** Two runs have their own ids, times and nonces, and so their own hashes. */
function withoutIdentity(key, value) {
  return ['runId', 'head', 'startedAt', 'elapsedMs'].includes(key) ? undefined : value;
}

const rounded = (value) => Number(value.toFixed(2));
const figures = { cores: availableParallelism() };
try {
  for (const name of names.length > 0 ? names : Object.keys(COMMANDS)) {
    const [one, all] = [measure(name, 'one'), measure(name, 'all')];
    assert.deepEqual(all.result, one.result);
    figures[name] = {
      command: all.line,
      ratio: rounded(one.seconds / all.seconds),
      seconds: { one: rounded(one.seconds), all: rounded(all.seconds) },
      processorSeconds: { one: one.processorSeconds, all: all.processorSeconds },
      mainThreadShare: rounded(all.mainThreadSeconds / all.processorSeconds),
      peakMegabytes: { one: one.peakMegabytes, all: all.peakMegabytes },
    };
  }
} finally {
  rmSync(cwd, { recursive: true });
}
console.log(JSON.stringify(figures, null, 2));
