import type { LogError } from '../../events/errors.ts';
import type { AgentInfo, Cause } from '../../events/model-events.ts';
import type { Closure } from '../../snapshots/closure.ts';
import type { Comparison } from './compare.ts';
import type { Rate } from './statistics.ts';
import { counted, number, percent, visible } from './text.ts';

export const agentText = ({ kind, name }: AgentInfo): string =>
  `${kind === 'model' ? 'model' : 'scripted agent'} ${visible(name)}`;

export const faultText = (blame: Cause['blame'], kind?: AgentInfo['kind']): string =>
  `the ${blame === 'model' && kind === 'scripted' ? 'script' : blame}'s fault`;

export const intervalText = ({ interval }: Rate): string => interval?.map(percent).join(' to ') ?? '-';
export const rateText = (rate: Rate): string =>
  `${number(rate.passed)} of ${number(rate.judged)} (${intervalText(rate)})`;

export const settingsText = (settings: NonNullable<AgentInfo['settings']>): string =>
  visible(
    `${settings.provider}, reasoning ${settings.reasoningEffort ?? 'default'}, temperature ${settings.temperature ?? 'default'}, at most ${settings.maxTokens} tokens a reply`,
  );

export const NOTHING_PAIRED =
  'The two runs have no judged scenario in common. Give generated suites the same --seed and --count.';

export const damageText = ({ message }: LogError): string =>
  `The log is damaged at ${message}. "interlock verify" lists all damage.`;

export const NO_PERMIT = 'Closure is evidence from a simulation. It permits no live action.';

export function closureText(agent: AgentInfo, { closed, counted }: Pick<Closure, 'closed' | 'counted'>): string {
  const progress = `${Math.min(counted.length, 3)} of 3 clean canonical runs, and ${closed ? 'a' : 'no'} clean fresh batch`;
  return `${closed ? 'Closed' : 'Not closed'} for ${agentText(agent)}: ${progress}.${agent.kind === 'scripted' ? ' No model was tested.' : ''}`;
}

const WORDS = {
  regression: 'The second is worse, beyond noise',
  improvement: 'The second is better, beyond noise',
  noise: 'Any difference is within noise',
};

export const comparisonLines = ({ verdict, p, paired, unpaired, worse, better }: Comparison): string[] => [
  `Of ${counted(paired, 'paired scenario')}, ${worse.length} got worse and ${better.length} better${unpaired ? `; ${unpaired} had no pair` : ''}.`,
  `${WORDS[verdict]} (p ${p < 0.001 ? '< 0.001' : `= ${p.toFixed(3)}`}).${verdict === 'noise' && worse.length + better.length > 0 ? ' More scenarios, or --repeat, could tell.' : ''}`,
];
