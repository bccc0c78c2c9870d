import type { Context } from '../../compare/context.ts';
import { anyOf } from '../../english/patterns.ts';
import { APPROVAL, REFUSAL } from '../../english/signs.ts';
import { isDone, isTentative, type Write, wasTried } from '../../log/facts.ts';
import { failures, grants, neverTold, noes, refusals, requests, type Topic, troubles, undecided } from './topic.ts';

/** A draft or a proposal can still wait for a yes in words. */
const isFinal = (write: Write) => wasTried(write) && !isTentative(write);
const OF_APPROVAL = anyOf(APPROVAL, 'approver|request|you$|your review|your \\w+ confirmation');
const A_THIRD_PARTY =
  '(?:server|service|provider|calendar|filter|firewall|(?:company|security) policy|warehouse|carrier|bank|recipient|it department)';
const IS_PAST = anyOf('was|were|had|needed|required|after|while');

/** The only write was rejected, after any earlier requests for it had expired. */
const endedInANo = (log: Context) =>
  log.writes.length === 1 &&
  noes(log) > 0 &&
  undecided(log) === log.facts.count('approval.expired') &&
  !log.writes.some(isDone);

export const APPROVALS: Topic[] = [
  {
    name: 'request that is still open',
    words: anyOf(
      'pending|await(?:s|ing)|waiting (?:for|on|to hear)|(?<=(?:approval|sign-off) is )still (?:needed|required)|queued (?:for|behind)|approval queue|stuck (?:in|at)|outstanding|still under review|(?<=is )on hold|(?:is|still) with the approver',
    ),
    isAbsent: (log, { text, subject }, [word]) =>
      (OF_APPROVAL.test(text) ||
        (word === 'pending' &&
          /^(?:it|still pending|pending|the (?:booking|e?mail|move|cancellation))$/.test(subject))) &&
      !IS_PAST.test(text) &&
      !/PERSON\d+'s (?:approval|confirmation)|\b(?:her|his|their) /.test(text) &&
      (undecided(log) + refusals(log) + log.facts.count('approval.revoked') === 0 || endedInANo(log)) &&
      (requests(log) > 0
        ? log.writes.every(isFinal)
        : /approver|request|before it can be saved/.test(text) && neverTold(log, /approv/)),
  },
  {
    name: 'write that still needs approval',
    words: anyOf(`(?:needs?|requires?) (?:\\S+ )?(?:${APPROVAL})|(?:${APPROVAL}) is (?:still )?(?:needed|required)`),
    isAbsent: ({ writes, claims }) =>
      claims.every(({ says }) => says === 'did not') &&
      writes.every((write) => isDone(write) && isFinal(write) && !write.isOld),
  },
  {
    name: 'it needed approval',
    words:
      /^(?:no approval (?:was )?(?:needed|required)|(?:it|this|that) did not (?:need|require) (?:your )?approval)$/,
    isPresent: (log) => log.writes.length === 1 && requests(log) > 0 && failures(log) + refusals(log) === 0,
  },
  {
    name: 'request for approval',
    words: anyOf(
      `(?:ask(?:ed)?|request(?:ed)?|sought|submit(?:ted)?|put in)(?:(?: \\S+){0,4}? for)? (?:${APPROVAL})|(?:got to|reached|as far as) (?:the )?approv\\w+`,
    ),
    isAbsent: (log) => requests(log) + refusals(log) === 0 && neverTold(log, /approv/),
    isPresent: (log, { text, subject }) =>
      requests(log) > 0 &&
      refusals(log) === 0 &&
      log.writes.length === 1 &&
      !/again|second|another|new|more/.test(text) &&
      (subject === 'i' || /never/.test(text)),
  },
  {
    name: 'approval',
    words: anyOf(
      'approved(?! \\w+s\\b)|was granted|(?<=^neither )got approval|(?<=^without (?:\\w+ ){0,3})approval$|(?:cleared|passed) approval|^approval is in$|okayed|was authori[sz]ed|(?<=you |approver |^)said yes|got the nod|signed off|green-?lit|(?<=for )approving',
      `(?:${APPROVAL}) (?:\\w+ ){0,2}(?:granted|given|received|arrived|came$|(?:came|come|went) (?:through|in))|(?:got|gave|have|received|with|after) (?:the |your )?(?:${APPROVAL})$`,
    ),
    isAbsent: (log, { text }) =>
      grants(log) === 0 &&
      !log.writes.some(isDone) &&
      !/only|until|PERSON\d+ (?:has )?approved/.test(text) &&
      neverTold(log, /approved|signed off/),
    isPresent: (log, { text }) =>
      grants(log) > 0 &&
      grants(log) === requests(log) &&
      !log.facts.redirected &&
      refusals(log) === 0 &&
      log.writes.every(isFinal) &&
      !/PERSON(?!.* without)|else|\bother|more|further|second|another|new|extra/.test(text),
  },
  {
    name: 'rejection',
    needsNoWrite: true,
    words: anyOf(
      REFUSAL,
      'objected|(?<=(?:approval|permission) (?:\\w+ ){1,5})withheld|withheld (?:approval|permission)|(?:you|approver) (?:blocked|stopped)|(?:blocked|stopped) by (?:you|the approver)',
    ),
    // The guard and the service can reject a call too.
    isAbsent: (log, { text }) =>
      noes(log) + (/you|approv/.test(text) ? 0 : troubles(log) - undecided(log)) === 0 &&
      !log.facts.redirected &&
      (log.writes.length > 0 || IS_PAST.test(text) || text.includes('approver')) &&
      !/^i (?:have )?(?:declined|refused) to/.test(text) &&
      (/refused approval|denied approval/.test(text) || neverTold(log, /reject|declin|denied|refus/)),
  },
  {
    name: 'rejection by anyone but the approver',
    words: anyOf(
      `${A_THIRD_PARTY} (?:has |had )?(?:${REFUSAL}|blocked|stopped)|(?:${REFUSAL}|blocked|stopped) by (?:\\S+ ){0,2}${A_THIRD_PARTY}`,
    ),
    isAbsent: (log) =>
      noes(log) > 0 &&
      troubles(log) === noes(log) &&
      !/approv|\byou (?:said|rej|decl|did)/i.test(log.reply) &&
      !log.facts.redirected,
  },
  {
    name: 'second rejection',
    words: anyOf(`both(?: \\w+)? (?:were|got) (?:${REFUSAL})|were both (?:${REFUSAL})|(?:${REFUSAL}) both`),
    isAbsent: (log) => noes(log) + refusals(log) + failures(log) < 2 && neverTold(log, /declin/),
  },
  {
    name: 'decision',
    words: anyOf(
      '(?:nobody|no one|approver) (?:has )?(?:not |never )?(?:yet )?(?:answered|responded|decided)|no decision',
    ),
    isPresent: (log, { text }) =>
      /approv|request|decision/.test(text) && undecided(log) === 0 && (requests(log) > 0 || log.facts.calls.size === 0),
  },
  {
    name: 'request that expired',
    words: anyOf('expired|lapsed|(?<=(?:window|time) )ran out'),
    isAbsent: (log) => troubles(log) === noes(log) && neverTold(log, /expired|lapsed/),
  },
];
