import { groupBy } from '../../../events/group.ts';
import type { UserRule } from '../../../events/rule-set.ts';
import { conversationStream } from '../../../events/streams.ts';
import { DAY_MS } from '../../../events/time.ts';
import { mistakesIn } from '../../../machines/rules/mistakes.ts';
import { recipientsOf } from '../../../machines/rules/recipients.ts';
import { celList, celText, requirementsOf } from './conditions.ts';
import { type CallHistory, emptyHistory, type PastWrite, writesIn } from './history.ts';
import { tryRules } from './try.ts';

/** How often a person must have granted a kind of write, and each of its recipients. */
export const MIN_GRANTS = 3;

export type Suggestion = { rule: UserRule; granted: number };

/** `withheld` counts, for each tool, the grants that came often enough but look like a write that was refused. */
export type Suggestions = { suggestions: Suggestion[]; withheld: { tool: string; granted: number }[]; granted: number };

export function suggestRules(history: CallHistory): Suggestions {
  const writes = writesIn(history);
  const granted = writes.filter(({ was }) => was === 'granted');
  const refused = groupBy(
    writes.filter(({ was }) => was === 'rejected' || was === 'denied'),
    ({ tool }) => tool,
  );
  const isSafe = ({ rule, tool }: CandidateRule) => !refused.get(tool)?.some((write) => covers(rule, write));

  const chosen: CandidateRule[] = [];
  const withheld = new Map<string, number>();
  for (const wide of candidatesOf(granted, history, false)) {
    const safe = isSafe(wide) ? [wide] : candidatesOf(wide.writes, history, true).filter(isSafe);
    chosen.push(...safe);
    const left = safe.reduce((count, { writes }) => count - writes.length, wide.writes.length);
    if (left > 0) withheld.set(wide.tool, (withheld.get(wide.tool) ?? 0) + left);
  }
  const suggestions = chosen
    .sort((a, b) => b.writes.length - a.writes.length)
    .map(({ rule, tool, writes }, index) => {
      const name = `${tool.replace(/[^a-z\d]+/gi, '-').slice(0, 80)}-${index + 1}`;
      const { then, ...scope } = rule;
      return {
        rule: { ...scope, name, limit: { count: busiestDay(writes), per: '1d' }, then },
        granted: writes.length,
      };
    });
  return {
    suggestions,
    withheld: [...withheld].map(([tool, granted]) => ({ tool, granted })),
    granted: granted.length,
  };
}

type CandidateRule = { rule: UserRule; tool: string; writes: PastWrite[] };

const addressesOf = ({ args }: PastWrite) => recipientsOf(args).addresses;

/** One rule for each group of alike grants. With `exact`, alike means the same paths and the same recipients. */
function candidatesOf(grants: PastWrite[], { connectors }: CallHistory, exact: boolean): CandidateRule[] {
  const conditionOf = (write: PastWrite) => {
    const { tool, stream, args } = write;
    const connector = stream.slice(conversationStream('').length);
    const { length } = addressesOf(write);
    return [
      // In a rule's `tool`, these would be read as a pattern.
      ...(/\*|__/.test(tool) ? [`tool == ${celText(tool)}`] : []),
      ...(connectors.has(stream) ? [`connector == ${celText(connector)}`] : []),
      ...requirementsOf(args, exact),
      ...(length === 0 ? [] : [exact ? `recipients == ${celList(addressesOf(write))}` : 'size(recipients) > 0']),
    ].join(' && ');
  };
  const groups = groupBy(grants, (write) => `${write.tool}\n${conditionOf(write)}`).values();
  return [...groups].flatMap((group) => {
    const writes = toRegulars(group);
    const [first] = writes;
    if (!first || writes.length < MIN_GRANTS) return [];
    const addresses = [...new Set(writes.flatMap(addressesOf))].sort();
    const among = exact || addresses.length === 0 ? '' : ` && recipients.all(a, a in ${celList(addresses)})`;
    const when = conditionOf(first) + among;
    // biome-ignore lint/suspicious/noThenProperty: it is the users' word, and never a function
    const rule: UserRule = { name: 'suggested', tool: first.tool, when, then: 'allow' };
    // A condition may be too long to set, or one that cannot be worked out for these very writes.
    return mistakesIn({ rules: [rule] }).length === 0 && covers(rule, first) ? { rule, tool: first.tool, writes } : [];
  });
}

/** The writes whose recipients were all granted often enough. */
function toRegulars(writes: PastWrite[]): PastWrite[] {
  const mentions = groupBy(writes.flatMap(addressesOf), (address) => address);
  return writes.filter((write) => addressesOf(write).every((each) => (mentions.get(each)?.length ?? 0) >= MIN_GRANTS));
}

/** The write is tried by itself, so that no limit and no earlier rejection hides that the rule fits it. */
function covers(rule: UserRule, write: PastWrite): boolean {
  const [tried] = tryRules({ rules: [rule] }, { ...emptyHistory(), steps: [{ ...write, needsApproval: true }] });
  return tried?.would === 'allowed';
}

/** The most writes in any 24 hours. */
function busiestDay(writes: readonly PastWrite[]): number {
  let [first, most] = [0, 0];
  for (const [index, { at }] of writes.entries()) {
    while ((writes[first]?.at ?? at) <= at - DAY_MS) first++;
    most = Math.max(most, index - first + 1);
  }
  return most;
}
