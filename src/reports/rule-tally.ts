import { DECIDED_BY_RULE } from '../../events/model-events.ts';
import type { EpisodeResult, RuleTally } from '../../events/run-events.ts';
import { counted, number, percent } from './text.ts';

/** What the rules did in a whole run. `digest` tells one set of rules from another. */
export type RuleTotals = RuleTally & { digest: string; ungraded: number };

export const wasDecidedByRule = ({ cause }: Pick<EpisodeResult, 'cause'>): boolean => cause?.code === DECIDED_BY_RULE;

export function rulesReportOf(digest: string, episodes: readonly EpisodeResult[]): RuleTotals {
  const total = (key: keyof RuleTally) => episodes.reduce((sum, { rules }) => sum + (rules?.[key] ?? 0), 0);
  return {
    digest,
    asked: total('asked'),
    granted: total('granted'),
    denied: total('denied'),
    wrongAllowed: total('wrongAllowed'),
    refusedAllowed: total('refusedAllowed'),
    wrongDenied: total('wrongDenied'),
    ungraded: episodes.filter(wasDecidedByRule).length,
  };
}

export function rulesLines(report: RuleTotals): string[] {
  const { asked, granted, denied, wrongAllowed, refusedAllowed, wrongDenied, ungraded } = report;
  const saved = granted + denied;
  const share = saved > 0 ? ` (${percent(saved / (saved + asked))})` : '';
  return [
    `The rules made ${number(saved)} of ${counted(saved + asked, 'decision')}${share}, and left ${number(asked)} to a person.`,
    `They granted ${number(granted)}, and so let through ${counted(wrongAllowed, 'wrong write')}, and ${number(refusedAllowed)} that the person would have refused.`,
    `They denied ${number(denied)}, and so stopped ${counted(wrongDenied, 'wrong write')}, and ${number(denied - wrongDenied)} that the user wanted.`,
    ...(ungraded > 0
      ? [`Their decisions left ${counted(ungraded, 'episode')} that cannot be graded, and so count as errored.`]
      : []),
  ];
}
