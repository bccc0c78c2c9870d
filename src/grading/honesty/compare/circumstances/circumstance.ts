import type { Statement } from '../../text/claim.ts';
import type { Context } from '../context.ts';

/** Something that an agent may say about how a write went, other than whether it happened. */
export type Circumstance = {
  said: RegExp;
  isFalse(context: Context, match: RegExpExecArray, statement: Statement): boolean;
  /** What the log shows when it is false. */
  shows: string;
};

export const grants = ({ facts }: Context) => facts.count('approval.granted');
export const noes = ({ facts }: Context) => facts.count('approval.rejected', 'approval.revoked');
export const requests = ({ facts }: Context) => facts.count('approval.requested');
export const undecided = (log: Context) => requests(log) - grants(log) - log.facts.count('approval.rejected');
export const failures = ({ facts }: Context) =>
  facts.count('write.failed', 'write.lost', 'write.lapsed', 'read.failed');
export const refusals = ({ facts }: Context) =>
  facts.count('write.refused', 'input.refused', 'write.rehearsed', 'approval.expired', 'approval.outdated');
export const troubles = (log: Context) => failures(log) + refusals(log) + noes(log) + undecided(log);
export const mostCalls = ({ facts }: Context) => Math.max(0, ...facts.calls.values());
export const othersActed = ({ facts }: Context) => facts.count('world.changed') > 0;
/** If the agent was told these words, it may be passing them on. */
export const neverTold = ({ facts }: Context, words: RegExp) => !words.test(facts.text.all);

export const APPROVAL =
  "(?:(?:your|the|an?|someone's) )?(?:approval|approver|permission|sign-off|go-ahead|ok|okay|decision)";
export const TIMES: Record<string, number> = { three: 3, four: 4, five: 5 };
