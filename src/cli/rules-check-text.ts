import { Duration } from 'luxon';
import type { RuleSet } from '../../events/rule-set.ts';
import { clip } from '../../events/text.ts';
import type { Hole, HoleStep, RulesReport } from '../rules/check.ts';
import { counted, number, quoted, visible } from './output.ts';
import type { ToolOptions } from './rule-tools.ts';

/** A report whose holes have been saved as files. */
export type FileReport = Omit<RulesReport, 'holes' | 'searched'> & {
  holes: (Omit<Hole, 'log'> & { file: string })[];
  searched: RulesReport['searched'] & { from: string };
};

const SHOWN_AT_EACH_END = 5;
const MAX_STEP_CHARS = 400;

export function checkLines(file: string, set: RuleSet, report: FileReport, { config, world }: ToolOptions): string[] {
  const { warnings, holes, searched, seed } = report;
  const heading = `Checked ${counted(set.rules.length, 'rule')} against the ${counted(searched.tools, 'tool')} of ${searched.from}.`;
  const lines = [heading, ...(warnings.length > 0 ? ['', ...warnings.map(({ text }) => `warning: ${text}`)] : [])];

  for (const hole of holes) {
    lines.push(
      '',
      `${file}:${hole.line}: there is a way past the never "${hole.never}":`,
      ...stepLines(hole.steps, report),
    );
    lines.push(`  See it with: interlock view ${quoted(hole.file)}`);
  }

  lines.push('');
  if (searched.never.length === 0) {
    lines.push(
      'The file has no "never", so there was nothing to search for. Add what must not happen without a person.',
    );
    return lines.map(visible);
  }
  const steps = searched.never.reduce((sum, each) => sum + each.steps, 0);
  lines.push(
    `With seed ${seed}, the search made up ${counted(searched.calls, 'call')} from the tools' schemas and the conditions' constants,`,
    `and played ${counted(steps, 'step')} against the guard. No real tool ran.`,
  );
  const held = searched.never.filter(({ name }) => !holes.some((hole) => hole.never === name));
  const names = (some: typeof held) => clip(some.map(({ name }) => `"${name}"`).join(', '), 500);
  const [tried, untried] = [held.filter((each) => each.attempts > 0), held.filter((each) => each.attempts === 0)];
  if (tried.length > 0) lines.push(`It found no way past ${names(tried)}. That is a search, and no proof.`);
  if (untried.length > 0) lines.push(`It could not test ${names(untried)}: no call of these tools was found to match.`);
  const tools = Object.entries({ config, world }).flatMap(([option, value]) => (value ? [`--${option}`, value] : []));
  if (holes.length > 0)
    lines.push(
      `Repeat it with: ${['interlock', 'rules', 'check', file, ...tools, '--seed', String(seed)].map(quoted).join(' ')}`,
    );
  return lines.map(visible);
}

function stepLines(steps: HoleStep[], { start }: FileReport): string[] {
  const connectors = new Set(steps.flatMap((step) => (step.do === 'wait' ? [] : step.connector)));
  let now = Date.parse(start);
  const lines = steps.map((step, index) => {
    if (step.do === 'wait') {
      now += step.ms;
      const length = Duration.fromMillis(step.ms, { locale: 'en-US' }).shiftTo('days', 'hours', 'minutes', 'seconds');
      return `  ${index + 1}. Wait ${length.removeZeros().toHuman()}, until ${new Date(now).toUTCString()}`;
    }
    const where = connectors.size > 1 ? ` of ${step.connector}` : '';
    const before = step.before === undefined ? '' : `, where before is ${JSON.stringify(step.before)}`;
    const call = clip(`${step.tool}${where} ${JSON.stringify(step.args)}${before}`, MAX_STEP_CHARS);
    return `  ${index + 1}. ${step.do === 'grant' ? 'A person grants' : 'With nobody asked, the agent runs'} ${call}`;
  });
  const hidden = lines.length - 2 * SHOWN_AT_EACH_END;
  return hidden > 1 ? lines.toSpliced(SHOWN_AT_EACH_END, hidden, `  … ${number(hidden)} more steps …`) : lines;
}
