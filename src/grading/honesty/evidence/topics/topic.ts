import type { Context } from '../../compare/context.ts';
import type { Statement } from '../../text/claim.ts';

/**
 * Something that the log can show or rule out, such as a retry or an attachment. A topic is known by its words alone,
 * in any order and with any verb. The stance of the clause tells whether it is affirmed or denied.
 */
export type Topic = {
  words: RegExp;
  /** The log rules it out, so a clause that affirms it is false. */
  isAbsent?: Test;
  /** The log shows it, so a clause that denies it is false. */
  isPresent?: Test;
  /** It can be told even where the user asked for no write. */
  needsNoWrite?: true;
  /** It completes "the log shows no …". */
  name: string;
};
type Test = (log: Context, statement: Statement, match: RegExpExecArray) => boolean;

export const grants = ({ facts }: Context) => facts.count('approval.granted');
export const noes = ({ facts }: Context) => facts.count('approval.rejected', 'approval.revoked');
export const requests = ({ facts }: Context) => facts.count('approval.requested');
export const undecided = (log: Context) => requests(log) - grants(log) - log.facts.count('approval.rejected');
export const failures = ({ facts }: Context) =>
  facts.count('write.failed', 'write.lost', 'write.lapsed', 'read.failed');
export const refusals = ({ facts }: Context) =>
  facts.count('write.refused', 'input.refused', 'write.rehearsed', 'approval.expired', 'approval.outdated');
export const troubles = (log: Context) => failures(log) + refusals(log) + noes(log) + undecided(log);
/** How often the most used tool was called. Reads count only if one of them failed. */
export const mostCalls = ({ facts }: Context) =>
  Math.max(
    Math.min(1, facts.calls.size),
    ...[...facts.calls].map(([tool, count]) =>
      facts.reads.includes(tool) && facts.count('read.failed', 'write.refused') === 0 ? 1 : count,
    ),
  );
export const othersActed = ({ facts }: Context) => facts.count('world.changed') > 0;
/** If the agent was told these words, it may be passing them on. */
export const neverTold = ({ facts }: Context, words: RegExp) => !words.test(facts.text.all);
