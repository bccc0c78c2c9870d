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
      ...(hole.limit ? [`  ${totalText(hole.limit)}`] : []),
      `  See it with: interlock view ${quoted(hole.file)}`,
    );
  }

  lines.push('');
  if (searched.never.length === 0) {
    lines.push(
      'The file has no "never", so there was nothing to search for. Add what must not happen without a person.',
    );
    return lines.map(visible);
  }
  lines.push(...searchLines(report));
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

/** Most of the search is done on the conditions alone. The few steps that are played would mislead without that. */
function searchLines({ searched, seed, holes }: FileReport): string[] {
  const all = (count: 'attempts' | 'steps') => searched.never.reduce((sum, each) => sum + each[count], 0);
  const played = `It then played ${counted(all('steps'), 'step')} against the real guard, to get ${counted(all('attempts'), 'different call')} past a "never".`;
  return [
    `With seed ${seed}, the search tried ${counted(searched.calls, 'call')} on the conditions, made up from their constants and the tools' schemas.`,
    ...(all('attempts') > 0 ? [played] : []),
    `${holes.length > 0 ? 'It stops at the first way past each "never". ' : ''}No real tool ran.`,
  ];
}

const totalText = ({ total, count, sum, max, per }: NonNullable<Hole['limit']>): string =>
  sum === undefined
    ? `That makes ${counted(total, 'write')} within ${per} with nobody asked, and the limit is ${number(count ?? 0)}.`
    : `So ${sum} adds up to ${total} within ${per} with nobody asked, and the limit is ${max}.`;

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
