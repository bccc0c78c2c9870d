import { randomInt } from 'node:crypto';
import { MACHINES } from '../../../machines/guard/rules.ts';
import { canaries, canaryCatcher } from '../../fuzz/canaries.ts';
import { MAX_CANARY_STEPS } from '../../fuzz/canary.ts';
import { sample } from '../../fuzz/sample.ts';
import { type Counterexample, search } from '../../fuzz/search.ts';
import { spread } from '../../threads/spread.ts';
import { saveCounterexample } from '../counterexample.ts';
import { EXIT } from '../exit.ts';
import { counted, print, printJson, visible } from '../output.ts';
import type { CommonOptions } from '../store.ts';
import { table } from '../table.ts';
import { threadsFor } from '../threads.ts';

type Options = CommonOptions & {
  commands?: number;
  seed?: number;
  canaries?: boolean;
  exhaustive?: boolean;
  out?: string;
};

export default async function fuzz(options: Options): Promise<number> {
  const { seed = randomInt(2 ** 31), out } = options;
  const say = (...lines: string[]) => options.json || print(...lines);
  const save = (name: string, { log }: Counterexample) => saveCounterexample(name, seed, log, out);

  const result = await search(sample, seed, options.commands ?? 20_000, threadsFor({ jobs: 'trials', seed }));
  const { commands, effects, transitions } = result;
  const written = Object.values(effects).reduce((sum, count) => sum + count, 0);
  const verdict = result.violations.length > 0 ? 'a rule is broken' : 'no violation';
  say(
    `Seed ${seed}: ${counted(commands, 'command')}, ${counted(written, 'effect')}, ${verdict}.`,
    `Covered ${transitions.covered} of ${transitions.total} transitions of the machines ${Object.keys(MACHINES).join(', ')}.`,
    ...transitions.missed.map((name) => `  not taken: ${name}`),
  );

  const violations = [];
  for (const found of result.violations) {
    const { rule, message, steps } = found;
    const repeat = `interlock fuzz --seed ${seed} --commands ${commands}`;
    say('', `The rule "${rule}" is broken: ${visible(message)}.`);
    say(...steps.map((step, index) => `  ${index + 1}. ${step}`), `Repeat it with: ${repeat}`);
    const file = await save(rule, found);
    say(`Saved as ${visible(file)}, for "interlock show" and "interlock verify".`);
    violations.push({ rule, message, steps, repeat, file });
  }

  const canaryResults = [];
  const wanted = options.canaries ? canaries.keys() : [];
  for await (const { name, found } of spread(wanted, canaryCatcher(seed), threadsFor({ jobs: 'canaries', seed }))) {
    const file = found && out !== undefined ? await save(`canary ${name}`, found) : undefined;
    const steps = found?.steps.length ?? null;
    canaryResults.push({ name, caught: !!found, steps, rule: found?.rule, message: found?.message, file });
  }
  const caught = canaryResults.filter(({ steps }) => steps !== null && steps <= MAX_CANARY_STEPS).length;
  if (options.canaries) {
    const rows = canaryResults.map(({ name, rule, steps }) => [name, rule ?? 'NOT CAUGHT', String(steps ?? '-')]);
    say('', table(['canary', 'caught breaking', 'steps'], rows));
    say(`Caught ${caught} of ${canaryResults.length} canaries within ${MAX_CANARY_STEPS} steps.`);
    if (out !== undefined) say(`Their counterexamples are in ${visible(out)}.`);
  }

  const exhaustive = options.exhaustive
    ? await (await import('../../fuzz/exhaustive/report.ts')).searchExhaustively()
    : undefined;
  if (exhaustive) say('', ...exhaustive.lines);

  const ok = violations.length === 0 && caught === canaryResults.length && exhaustive?.ok !== false;
  if (options.json) printJson({ ok, ...result, violations, canaries: canaryResults, exhaustive: exhaustive?.json });
  return ok ? EXIT.ok : EXIT.failed;
}
