import { isErasedScope } from '../../events/erased.ts';
import type { Fact } from '../../events/event.ts';
import { copyOf, differingKeys, scopeText } from '../../events/json.ts';
import { clip, sentence } from '../../events/text.ts';
import { type Approval, isAmended } from '../../machines/guard/approval.ts';
import { subjectOf } from '../../machines/guard/binding.ts';
import { approvalFor } from '../../machines/guard/request.ts';
import { writeOf } from '../../machines/guard/write-rule.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { parseArguments, withTarget } from './arguments.ts';
import { decideReplacement, decideReturn } from './decide-amendment.ts';
import { inspectAndDecide } from './inspect-and-decide.ts';
import { look } from './ledger.ts';
import { type Amended, type RefusalCode, type Result, refusal } from './refusal.ts';
import type { GuardParts } from './settings.ts';
import { approvalNow } from './waiting.ts';
import type { WantedWrite } from './wanted-write.ts';
import { answerDone, answerRehearsed, answerWithoutGrant } from './write-answers.ts';

const CHANGED_AND_ERASED = 'The user changed this call, and the changed call has been erased. Neither is made now.';
const ANSWER_FOR_ERASED =
  'The user changed this call. This answer is for the changed call, which has been erased. The call as you made it is never sent.';

type RunWrite = (guard: GuardParts, wanted: WantedWrite) => Promise<Result>;

/** Answers a call whose scope a person has changed. The changed call is made in its place, and at most once. */
export async function runAmended(
  guard: GuardParts,
  wanted: WantedWrite,
  original: Approval,
  runWrite: RunWrite,
): Promise<Result> {
  const { tool, untold } = wanted;
  if (original.value === 'amended') await checkAmendment(guard, wanted, original.context);
  const { id, schema, dryRun } = original.context;
  const { replacedBy: scope, amendment } = (await approvalNow(guard.ledger, id))?.context ?? {};
  if (scope === undefined || !amendment) return runWrite(guard, wanted);

  const binding = { tool: tool.name, schema, scope, dryRun };
  const { approval, write } = await look(
    guard.ledger,
    (state) => ({
      approval: state.approvals.get(approvalFor(state, binding) ?? ''),
      write: writeOf(state, subjectOf(binding)),
    }),
    { binding },
  );
  if (!approval) throw new Error(`${id} was replaced by no approval.`);

  const isUnsettled = write.value !== 'ready' && write.value !== 'done';
  let result: Result;
  if (approval.value === 'granted' || isAmended(approval) || isUnsettled) {
    if (isErasedScope(scope)) return refusal('approval_rejected', CHANGED_AND_ERASED);
    // The model did not ask for the changed call, so its repeats never open a request for that.
    const changed = { ...wanted, parsed: withTarget(tool, scope), onCall: undefined, awaited: approval.context.id };
    result = await runWrite(guard, changed);
  } else if (approval.value !== 'used') result = answerWithoutGrant(approval);
  else result = dryRun ? answerRehearsed(tool.name) : (untold ?? answerDone(tool.name, write));
  if (result === untold) return result;
  // The changed call may have been changed again.
  const last = result.amended ?? { by: amendment.by, scope: JSON.parse(scope) };
  return { ...result, amended: describe(wanted, last) };
}

function describe({ parsed }: WantedWrite, { by, scope }: Pick<Amended, 'by' | 'scope'>): Amended {
  if (isErasedScope(scopeText(scope))) return { by, fields: [], scope: copyOf(scope), message: ANSWER_FOR_ERASED };
  const fields = differingKeys(parsed.call.args, scope);
  const message = `The user changed ${clip(fields.join(', '), 200)} in this call. This answer is for the changed call, whose arguments are in "scope". The call as you made it is never sent. If you are told to ask again, use the changed arguments.`;
  return { by, fields, scope: copyOf(scope), message };
}

/** Validates and previews the person's scope. Afterwards the approval is replaced, or is theirs to decide again. */
async function checkAmendment(
  guard: GuardParts,
  { tool, seen }: WantedWrite,
  { id, schema, dryRun, scope: asked, amendment }: Approval['context'],
): Promise<void> {
  if (!amendment) return;
  /** Another process may have dealt with this amendment meanwhile, and the person may have made another. */
  const isCurrent = (state: Conversation) => state.approvals.get(id)?.context.amendment?.seq === amendment.seq;
  const handBack = (code: RefusalCode, message: string, ...following: Fact[]) =>
    guard.ledger.transact({
      needs: () => ({ approval: id }),
      decide(state, at) {
        const facts = isCurrent(state) ? decideReturn(state, { id, code, message }, at) : [];
        return { facts: facts.length > 0 ? [...facts, ...following] : [], answer() {} };
      },
    });

  const parsed = parseArguments(tool, JSON.parse(amendment.scope));
  if ('problem' in parsed)
    return handBack('invalid_scope', `The changed scope does not fit ${tool.name}: ${sentence(parsed.problem)}`);
  if (parsed.text === asked) {
    const { by, reason } = amendment;
    const grant: Fact = { type: 'approval.granted', data: { id, by, reason } };
    return handBack('invalid_scope', 'The changed scope is the one that was asked for.', grant);
  }

  const terms = { tool: tool.name, schema, dryRun, scope: parsed.call.args, ttlMs: guard.settings.approvalTtlMs };
  const failure = await inspectAndDecide(guard, {
    tool,
    parsed,
    approval: id,
    decide(state, at, inspection) {
      const { found, preview } = inspection ?? {};
      const request = { ...terms, preview, found, seen: found && (seen ?? state.seq), amends: id };
      const facts = isCurrent(state) ? decideReplacement(state, request, at) : [];
      return { facts, asksService: facts.length > 0 ? 'always' : undefined, answer: () => undefined };
    },
  });
  if (failure) await handBack(failure.code, failure.message);
}
