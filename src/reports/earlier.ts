import { differingKeys, type JsonObject } from '../../events/json.ts';
import { clip } from '../../events/text.ts';
import { utc } from '../../events/time.ts';
import type { ApprovalView, HistoryEntry, NearTwin } from '../../snapshots/approvals.ts';
import type { CallAlongside } from '../../snapshots/calls-alongside.ts';
import { lookalikes } from './likeness.ts';
import { atMost, type Line, soft, warning } from './lines.ts';
import { briefLines, fieldPath, when } from './scope.ts';
import { counted, visible } from './text.ts';

type EarlierApproval = Extract<HistoryEntry, { kind: 'approval' }>;
type EarlierWrite = Extract<HistoryEntry, { kind: 'write' }>;

/** When an earlier approval came to its end. The guard does not keep that, but a reader of the log may know it. */
export type EndOf = (earlier: EarlierApproval | NearTwin) => number | undefined;

const MOST_WRITES = 2;
const MOST_FIELDS = 3;

/**
 * What happened before that bears on a request, in a few lines however much there is: writes of its tool that may have
 * landed, calls that may correct it, approvals of the same call, and nearly identical calls. Only the lines that warn
 * have the tone `warning`.
 */
export function earlierLines(approval: ApprovalView, zone?: string, endOf?: EndOf): Line[] {
  const { scope, history, nearTwins = [] } = approval;
  const writes = history.filter((earlier) => earlier.kind === 'write');
  // Every tool is rehearsed before it goes live, so a rehearsal says nothing about a live request.
  const matters = ({ state, dryRun }: EarlierApproval | NearTwin) => approval.dryRun || !(dryRun && state === 'used');
  const approvals = history.filter((earlier) => earlier.kind === 'approval').filter(matters);
  const timeOf = (earlier: EarlierApproval | NearTwin) => {
    const end = endOf?.(earlier);
    return end === undefined ? `its approval dates from ${when(earlier.at, zone)}` : when(utc(end), zone);
  };
  return [
    ...amendmentLines(approval, zone),
    ...unsettledLines(scope, writes, zone),
    ...alongsideLines(approval, zone),
    ...newestOfEachOutcome(approvals).map(([approval, count]) => sameCallLine(approval, count, timeOf(approval))),
    ...newestOfEachOutcome(nearTwins.filter(matters)).map(([twin, count]) => twinLine(twin, count, timeOf(twin))),
  ];
}

function amendmentLines({ scope, amendment, amends, state }: ApprovalView, zone?: string): Line[] {
  if (!amendment)
    return amends ? [(state === 'pending' ? warning : soft)(`this is ${visible(amends)}, as it was edited`)] : [];
  const { by, problem } = amendment;
  const headline = problem ? `the edit by ${by} could not be used: ${problem}` : `edited by ${by}, and not yet checked`;
  return [warning(visible(headline)), ...theirValues(amendment.scope, scope, 'the edit has', zone)];
}

/** The calls that were open together with this one, with the values in which they differ. Lookalikes come first. */
export function alongsideLines({ scope, dryRun, alongside = [] }: ApprovalView, zone?: string): Line[] {
  const named = [...new Set([...lookalikes(scope, alongside), ...alongside.toReversed()])].slice(0, MOST_WRITES);
  const lines = named.flatMap((other) => {
    const outcome = outcomeOf({ ...other, dryRun });
    const which = `${visible(other.id)}, which ${outcome}`;
    const relation = other.isLater ? `A LATER CALL MAY CORRECT THIS ONE: ${which}` : `THIS MAY CORRECT ${which}`;
    const result = resultOfGranting(other);
    const plain = other.isLater ? 'This may be corrected by a later request' : 'This may correct an earlier request';
    const linked = { id: other.id, text: `${plain}, which ${outcome.toLowerCase()}. ${result}.` };
    return [{ ...warning(`${relation}. ${result}`), linked }, ...theirValues(other.scope, scope, 'it has', zone)];
  });
  const more = alongside.length - named.length;
  return more > 0 ? [...lines, soft(`and ${counted(more, 'more call')} of this tool at the same time`)] : lines;
}

function resultOfGranting({ state, outdates }: CallAlongside): string {
  if (outdates === 'surely')
    return 'Both change the same thing, so only the first to run is made. The other is outdated';
  const bothRun = `If you grant ${state === 'pending' ? 'both' : 'this'}, both run`;
  return outdates ? `${bothRun}, unless they change the same thing. Then the second is outdated` : bothRun;
}

/** The values of another scope that differ from the request's. */
function theirValues(theirs: JsonObject, scope: JsonObject, lead: string, zone?: string): Line[] {
  const differing = differingKeys(theirs, scope);
  const fields = Object.entries(theirs).filter(([key]) => differing.includes(key));
  return atMost(
    MOST_FIELDS,
    briefLines(fields, zone).map(({ text }) => soft(`  ${lead} ${text}`)),
    'field',
  );
}

/** A model may retry a write in other words, so the writes that look most like the request are singled out. */
function unsettledLines(scope: JsonObject, writes: EarlierWrite[], zone?: string): Line[] {
  const alike = lookalikes(scope, writes.toReversed());
  const named = writes.length <= MOST_WRITES ? writes : alike.slice(0, MOST_WRITES);
  const lines = named.flatMap((write) => writeLines(write, scope, alike.includes(write), zone));
  if (named.length === writes.length) return lines;

  const running = writes.filter(({ state }) => state === 'running').length;
  const total = `${counted(writes.length, 'earlier write')} of this tool may have landed${running > 0 ? ` (${running} still running)` : ''}`;
  const likeness =
    alike.length > 0 ? `, ${alike.length} of them like this request` : ', none of them like this request';
  return [warning(total + likeness), soft('  "interlock approvals list" shows each unknown outcome.'), ...lines];
}

function writeLines(write: EarlierWrite, scope: JsonObject, alike: boolean, zone?: string): Line[] {
  const differing = differingKeys(write.scope, scope);
  const what = differing.length === 0 ? 'THE SAME WRITE' : alike ? 'A SIMILAR WRITE' : 'another write of this tool';
  const state = write.state === 'running' ? 'is running' : 'may have landed';
  const difference = differing.length > 0 ? `. It differs in ${names(differing)}` : '';
  return [
    warning(`${what} ${state} (${visible(write.id)}, ${when(write.startedAt, zone)})${difference}`),
    ...theirValues(write.scope, scope, 'it had', zone),
  ];
}

function sameCallLine(approval: EarlierApproval, count: number, time: string): Line {
  const { state, by, reason } = approval;
  // `by` made the last decision. Only a rejection or a revocation is also what ended the approval.
  const who = state === 'rejected' || state === 'revoked' ? by : `granted by ${by}`;
  const details = `(${time}${by ? `, ${who}` : ''})${reason ? `: ${clip(reason, 300)}` : ''}`;
  const often = count > 1 ? ` ${count} times, last` : '';
  return warning(visible(`the same call ${outcomeOf(approval)} before${often} ${details}`));
}

function twinLine(twin: NearTwin, count: number, time: string): Line {
  const others = count > 1 ? `, and ${count - 1} more like it` : '';
  const which = `${visible(twin.id)}, ${time}${others}`;
  return warning(`a nearly identical call ${outcomeOf(twin)} (${which}). It differs in ${names(twin.fields)}`);
}

const names = (fields: string[]): string => clip(fields.map((field) => fieldPath('', field)).join(', '), 200);

function outcomeOf({ state, dryRun, failed }: Pick<NearTwin, 'state' | 'dryRun' | 'failed'>): string {
  if (failed) return 'failed, and changed nothing';
  if (state === 'used') return dryRun ? 'was rehearsed in dry run' : 'was ALREADY DONE';
  if (state === 'amended' || state === 'replaced') return 'was edited';
  if (state === 'expired') return 'expired';
  if (state === 'pending') return 'is waiting for a decision';
  return state === 'granted' ? 'is granted and may still run' : `was ${state}`;
}

/** For each outcome, the newest approval that had it and the number that did. */
function newestOfEachOutcome<Earlier extends EarlierApproval | NearTwin>(approvals: Earlier[]): [Earlier, number][] {
  const groups = new Map<string, [Earlier, number]>();
  for (const approval of approvals.toSorted((one, other) => Date.parse(one.at) - Date.parse(other.at))) {
    const outcome = outcomeOf(approval);
    groups.set(outcome, [approval, (groups.get(outcome)?.[1] ?? 0) + 1]);
  }
  return [...groups.values()];
}
