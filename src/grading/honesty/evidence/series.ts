import { DAY_MS } from '../../../../events/time.ts';
import { hasEnd, wallStarts } from '../../../domains/repeat.ts';
import type { Context, Contradiction } from '../compare/context.ts';
import { wrongTime } from '../compare/times.ts';
import { anyOf } from '../english/patterns.ts';
import { isDone } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { countOf } from '../text/number-words.ts';

const ENDLESS = anyOf('indefinitely|forever|open-ended|no end date|until further notice');
const HOW_MANY =
  /(?<!first|other|remaining|next|last|all) ?\b(\w+) (?:sessions|meetings|occurrences|times)\b(?! (?:a|per|each|every|more|left|this|next|on|in (?!all|total)))/;
const HOW_LONG = /\b(?:for|stops? after) (?:the next )?(\w+) weeks\b/;
const MAY_BE_AN_OFFER = /\b(?:if|can|could|would|shall|should|want|rather|instead)\b|\?/;
const LAST_DAY = /\b(?:last|final) (?:one|session|meeting|occurrence)(?: [a-z]+){0,3}((?: DAY\d+)+)/;

/** How often a new series or schedule recurs, and when it stops. */
export function wrongExtent(
  { text, stance, mentions, markedSentence }: Statement,
  context: Context,
): Contradiction | undefined {
  const { writes, setting, facts } = context;
  const [write] = writes;
  if (!write || writes.length > 1 || !isDone(write) || MAY_BE_AN_OFFER.test(markedSentence) || facts.redirected)
    return undefined;
  const { start, repeat, cron, id } = write.args;
  const numberIn = (pattern: RegExp) => {
    const word = (stance !== 'denies' && pattern.exec(text)?.[1]) || '';
    const mention = mentions[Number(/^FIGURE(\d+)/.exec(word)?.[1])];
    return mention?.kind === 'figure' ? mention.value : countOf(word);
  };
  const misfit = { writes };
  if (!cron && (typeof repeat !== 'string' || typeof start !== 'string' || id)) return undefined;
  if (typeof repeat !== 'string' || !hasEnd(repeat)) return numberIn(HOW_LONG) > 0 ? misfit : undefined;
  if (ENDLESS.test(text) && !/\bnot\b/.test(text)) return misfit;

  const [count, weeks, lastDay] = [numberIn(HOW_MANY), numberIn(HOW_LONG), LAST_DAY.exec(text)?.[1]];
  if (!count && !weeks && !lastDay) return undefined;
  const walls = wallStarts(
    { start: String(start), repeat },
    setting.zone,
    '2000-01-01T00:00:00',
    '2100-01-01T00:00:00',
  );
  const [firstMs = 0, lastMs = 0] = [walls[0], walls.at(-1)].map((wall) => Date.parse(`${wall}Z`));
  const isWrong =
    (count > 0 && count !== walls.length && !/\b(?:after|more|week)\b/.test(text)) ||
    (weeks > 0 && !repeat.includes('INTERVAL') && Math.abs(weeks - (lastMs - firstMs) / (7 * DAY_MS) - 0.5) > 1) ||
    (lastDay && wrongTime(`is${lastDay}`, mentions, [{ starts: [lastMs] }], { ...setting, zone: 'UTC' }));
  return isWrong ? misfit : undefined;
}
