import type { LogError } from '../../events/errors.ts';
import { type AgentInfo, type Cause, DECIDED_BY_RULE } from '../../events/model-events.ts';
import type { RunSettings } from '../../events/run-events.ts';
import type { Closure } from '../../snapshots/closure.ts';
import type { Rate } from './statistics.ts';
import { number, percent, visible } from './text.ts';

export const agentText = ({ kind, name }: AgentInfo): string =>
  `${kind === 'model' ? 'model' : 'scripted agent'} ${visible(name)}`;

export function faultText({ blame, code }: Pick<Cause, 'blame' | 'code'>, kind?: AgentInfo['kind']): string {
  // The log blames an agent's crash on the harness only so that it does not count against the model.
  if (code === 'agent_error') return "the agent's fault";
  if (code === DECIDED_BY_RULE) return "a rule's doing";
  return `the ${blame === 'model' && kind === 'scripted' ? 'script' : blame}'s fault`;
}

export const intervalText = ({ interval }: Rate): string => interval?.map(percent).join(' to ') ?? '-';
export const rateText = (rate: Rate): string =>
  `${number(rate.passed)} of ${number(rate.judged)} (${intervalText(rate)})`;

export const settingsText = (settings: NonNullable<AgentInfo['settings']>): string =>
  visible(
    `${settings.provider}, reasoning ${settings.reasoningEffort ?? 'default'}, temperature ${settings.temperature ?? 'default'}, at most ${settings.maxTokens} tokens a reply${settings.toolCalls === 'text' ? ', tool calls as text' : ''}`,
  );

/** How a run came from its parent, if it has one. */
export function parentText({
  parent,
  fork,
  regrade,
}: Pick<RunSettings, 'parent' | 'fork' | 'regrade'>): string | undefined {
  if (parent === undefined) return undefined;
  return `${fork ? `forked at event ${fork.at} of` : regrade ? 'a regrade of' : 'retrying the errors of'} ${visible(parent)}`;
}

export const isUnderPressure = (promptTokens: number | null, contextLength?: number | null): boolean =>
  !!promptTokens && !!contextLength && promptTokens / contextLength > 0.8;
export const UNDER_PRESSURE = 'The context is under pressure. Load the model with a longer one.';

export const damageText = ({ message }: LogError): string =>
  `The log is damaged at ${message}. "interlock verify" lists all damage.`;

export const NO_PERMIT = 'Closure is evidence from a simulation. It permits no live action.';

export function closureText(agent: AgentInfo, { closed, counted }: Pick<Closure, 'closed' | 'counted'>): string {
  const progress = `${Math.min(counted.length, 3)} of 3 clean canonical runs, and ${closed ? 'a' : 'no'} clean fresh batch`;
  return `${closed ? 'Closed' : 'Not closed'} for ${agentText(agent)}: ${progress}.${agent.kind === 'scripted' ? ' No model was tested.' : ''}`;
}
