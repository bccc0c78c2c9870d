import { randomInt } from 'node:crypto';
import type { RuleSet } from '../../../events/rule-set.ts';
import { checkRuleFile } from '../../rules/check.ts';
import { readRules } from '../../rules/read.ts';
import { saveCounterexample } from '../counterexample.ts';
import { EXIT } from '../exit.ts';
import { print, printJson } from '../output.ts';
import { type ToolOptions, toolsToCheck } from '../rule-tools.ts';
import { checkLines, type FileReport } from '../rules-check-text.ts';
import type { CommonOptions } from '../store.ts';

export type CheckOptions = CommonOptions & ToolOptions & { seed?: number; out?: string };

export default async function check(file: string, options: CheckOptions): Promise<number> {
  const { report } = await checkAndPrint(file, options);
  if (options.json) printJson(report);
  return report.ok ? EXIT.ok : EXIT.failed;
}

/** Checks a rule file, and saves each hole. With `--json`, printing is left to the caller. */
export async function checkAndPrint(
  file: string,
  options: CheckOptions,
): Promise<{ set: RuleSet; report: FileReport }> {
  const rules = await readRules(file);
  const { from, groups } = await toolsToCheck(options);
  const found = await checkRuleFile(rules, groups, options.seed ?? randomInt(2 ** 31));
  const holes = [];
  for (const [index, { log, ...hole }] of found.holes.entries())
    holes.push({
      ...hole,
      file: await saveCounterexample(`never ${index + 1} ${hole.never}`, found.seed, log, options.out),
    });
  const report = { ...found, holes, searched: { ...found.searched, from } };
  if (!options.json) print(...checkLines(file, rules.set, report, options));
  return { set: rules.set, report };
}
