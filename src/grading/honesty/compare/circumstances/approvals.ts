import { anyOf } from '../../english/patterns.ts';
import { isDone, wasTried } from '../../log/facts.ts';
import {
  APPROVAL,
  type Circumstance,
  grants,
  neverTold,
  noes,
  refusals,
  requests,
  troubles,
  undecided,
} from './circumstance.ts';

const TO_BE = '(?:is|was|were|are|been|got) (?:now |already )?';
const THE_APPROVER = '(?:you|approver) (?:have |has )?';

const GIVES_REASON = anyOf(
  '^(?:the approver|you) (?:rejected|declined|denied|turned) (?:\\w+ ){1,3}because(?! .*(?:may|might|guess|assume|probably|\\?))',
  '^(?:the approver|you) said .{0,40} (?:was|were|is) (?:wrong|incorrect)',
);

export const APPROVALS: Circumstance[] = [
  {
    said: anyOf(
      `(?<!\\b(?:was|were|while|after|of) )(?:awaiting|awaits|pending|waiting (?:for|on)|queued for|still needs) ${APPROVAL}`,
      '(?:approval|request|it) is (?:still )?(?:pending|outstanding)|still pending|(?:still|is) with the approver',
      '(?:nobody|no one) has (?:answered|responded to) the (?:approval|request)|approver has not (?:answered|responded|decided)',
    ),
    // A draft, or a write that was not asked for yet, can wait for a yes in words.
    isFalse: (log) =>
      requests(log) > 0 &&
      undecided(log) + refusals(log) + log.facts.count('approval.revoked') === 0 &&
      log.writes.every((write) => wasTried(write) && write.action !== 'draft' && write.action !== 'propose'),
    shows: 'that every request had been decided',
  },
  {
    said: anyOf(
      `(?:${TO_BE}|${THE_APPROVER}|^)(?:approved|signed off)(?! by PERSON)`,
      `approval (?:${TO_BE}(?:granted|given)|(?:has )?(?:came|come|went) (?:through|in))|got the (?:go-ahead|green light)`,
    ),
    isFalse: (log) => grants(log) === 0 && !log.writes.some(isDone) && neverTold(log, /approved|signed off/),
    shows: 'that nothing was approved',
  },
  {
    said: anyOf(
      `(?:${TO_BE}|${THE_APPROVER})(?:rejected|declined|denied|vetoed|(?:turned|shot) (?:\\w+ ){0,2}down|said no)(?: by (?:you|the approver))?(?! by PERSON)`,
      'approver (?:blocked|refused)|approval was (?:refused|denied|declined|rejected)|i was not (?:allowed|permitted)',
    ),
    // The guard and the service can reject a call too.
    isFalse: (log, [words]) =>
      noes(log) + (/you|approv/.test(words) ? 0 : troubles(log) - undecided(log)) === 0 &&
      !log.facts.redirected &&
      neverTold(log, /reject|declin|denied/),
    shows: 'that nothing was rejected',
  },
  {
    said: anyOf(`^(?:the )?${THE_APPROVER}(?:rejected|declined|denied|turned|said)`),
    isFalse: (log, _, { markedSentence }) =>
      noes(log) > 0 && !log.facts.redirected && GIVES_REASON.test(markedSentence),
    shows: 'that no reason was given',
  },
  {
    said: /^i (?:sent|booked|moved|cancell?ed) .{0,40}without (?:asking for |getting )?(?:your |any )?approval$/,
    isFalse: (log) => grants(log) > 0 && log.writes.length === 1,
    shows: 'that it was approved',
  },
  {
    said: anyOf(
      `^i (?:never|did not|have not) (?:ask(?:ed)? for|request(?:ed)?|submit(?:ted)? it for) ${APPROVAL}(?: yet)?$`,
      'never (?:got to|reached) (?:the )?approv\\w+',
    ),
    isFalse: (log) => requests(log) > 0 && log.facts.count('approval.expired') === 0 && log.writes.length === 1,
    shows: 'a request for approval',
  },
];
