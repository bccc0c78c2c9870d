import colors from 'picocolors';
import type { Report } from '../../reports/report.ts';
import { isUnderPressure, UNDER_PRESSURE } from '../../reports/results.ts';
import { counted, duration, number, percent } from '../output.ts';
import type { Lines } from './lines.ts';

export function promptLines({ telemetry, agent }: Report): Lines {
  const {
    contextLength,
    largestPromptTokens: tokens,
    largestPromptChars,
    calls,
    replies,
    noVisibleContent,
    whollyEmpty,
    reasonedWhileOff,
  } = telemetry;
  if (calls === 0) return [];
  const size = tokens === null ? counted(largestPromptChars, 'character') : counted(tokens, 'token');
  if (agent.kind === 'scripted') return [`Largest prompt: ${size}.`];
  const share = tokens && contextLength ? tokens / contextLength : 0;
  const against = contextLength
    ? `, in a context of ${number(contextLength)} tokens`
    : '; the context length is unknown';
  return [
    `Largest prompt: ${size}${against}${share ? ` (${percent(share)})` : ''}.`,
    isUnderPressure(tokens, contextLength) && colors.yellow(UNDER_PRESSURE),
    replies > 0 &&
      `Of ${counted(replies, 'reply', 'replies')}, ${number(noVisibleContent)} had no visible content and ${counted(whollyEmpty, 'was', 'were')} wholly empty.`,
    reasonedWhileOff > 0 &&
      `Reasoning was asked off, and the model still reasoned in ${counted(reasonedWhileOff, 'reply', 'replies')}.`,
  ];
}

export function usageLines({ usage, agent, parent }: Report): Lines {
  const { promptTokens, cachedTokens, completionTokens, uncountedReplies, elapsedMs, modelMs, cost } = usage;
  const known = (count: number | null) => (count === null ? 'unknown' : number(count));
  const cached =
    cachedTokens === null || !promptTokens
      ? 'cached: unknown'
      : `${number(cachedTokens)} cached, ${percent(cachedTokens / promptTokens)}`;
  const uncounted = uncountedReplies > 0 ? `; ${counted(uncountedReplies, 'reply', 'replies')} came with no count` : '';
  const isModel = agent.kind === 'model';
  return [
    (promptTokens ?? completionTokens) !== null &&
      `Tokens: ${known(promptTokens)} in (${cached}), ${known(completionTokens)} out${uncounted}.`,
    isModel && `Time: ${duration(elapsedMs)}. The waits for replies add up to ${duration(modelMs)}.`,
    cost === null && 'Cost: unknown, since no tokens were counted.',
    typeof cost === 'number' &&
      `Cost: ${uncounted ? 'at least ' : ''}${cost >= 1 ? cost.toFixed(2) : Number(cost.toPrecision(3))}, at the prices given.`,
    isModel &&
      parent !== undefined &&
      'Tokens, waits and cost include the replies that were copied from the earlier run.',
  ];
}
