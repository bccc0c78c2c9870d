import { isErasedScope } from '../../events/erased.ts';
import { messageOf } from '../../events/errors.ts';
import { clip, sentence } from '../../events/text.ts';
import { hasRules } from '../../machines/rules/rulebook.ts';
import { type ParsedCall, parseArguments, withTarget } from './arguments.ts';
import { followUp, wantsFollowUps } from './follow-ups.ts';
import { bindingNow } from './gate.ts';
import { dependsOnReads } from './inspect.ts';
import { type Ledger, look, record } from './ledger.ts';
import { type Refusal, type RefusalCode, type Result, refusal } from './refusal.ts';
import { type ReadSettings, runRead } from './run-read.ts';
import { needsNoApproval, type RequestResult, runRequest } from './run-request.ts';
import { runWrite } from './run-write.ts';
import type { GuardParts, GuardSettings } from './settings.ts';
import { isRead, needsApproval, type Tool } from './tool.ts';

/**
 * The position in the log up to which a caller has seen results. If it is undefined, the guard uses the position at
 * which it first looks at the call.
 */
export type SeenPosition = number | Promise<number> | undefined;

/** Handles a model's calls and requests for one open guard. Both `agent` and the toolbox delegate to it. */
export class CallHandler implements GuardParts {
  readonly ledger: Ledger;
  readonly tools: ReadonlyMap<string, Tool>;
  readonly settings: GuardSettings;
  readonly #reading: ReadSettings;
  #readsRunning = 0;

  constructor(ledger: Ledger, tools: ReadonlyMap<string, Tool>, settings: GuardSettings) {
    this.ledger = ledger;
    this.tools = tools;
    this.settings = settings;
    this.#reading = { readTimeoutMs: settings.readTimeoutMs, keepsBaselines: [...tools.values()].some(dependsOnReads) };
  }

  /** Refuses input that is too wrong for the safety rules to check, such as an unknown tool, and records that. */
  async refuse(tool: unknown, code: RefusalCode, message: string): Promise<Refusal> {
    await record(this.ledger, [{ type: 'input.refused', data: { tool: printableName(tool), code, message } }]);
    return refusal(code, message);
  }

  refuseUnknownTool(name: unknown, offered = [...this.tools.keys()]): Promise<Refusal> {
    const message = `There is no tool "${printableName(name)}". Use one of: ${clip(offered.join(', '), 1000)}.`;
    return this.refuse(name, 'unknown_tool', message);
  }

  refuseArguments(tool: Tool, code: RefusalCode, problem: string): Promise<Refusal> {
    const message = `The arguments do not fit ${tool.name}: ${sentence(problem)} Correct them and try again.`;
    return this.refuse(tool.name, code, message);
  }

  /**
   * Fixes the seen position at once if a read is running. The caller has not seen that read's result, even though the
   * log may hold it by the time the call is checked.
   */
  seenNow(): number | undefined {
    return this.#readsRunning > 0 ? this.ledger.state.seq : undefined;
  }

  /** The position for all the calls of a turn that begins now. */
  seenByTurn(): SeenPosition {
    const seen = this.seenNow();
    if (seen !== undefined) return seen;
    const looking = look(this.ledger, (state) => state.seq);
    // A broken store is reported by the first call that needs the position.
    looking.catch(() => {});
    return looking;
  }

  async requestApproval(name: string, scope: unknown, seen: SeenPosition = this.seenNow()): Promise<RequestResult> {
    const tool = this.tools.get(name);
    if (!tool) return this.refuseUnknownTool(name);
    if (!needsApproval(tool) && (isRead(tool) || !(await look(this.ledger, hasRules))))
      return this.refuse(name, 'invalid_scope', needsNoApproval(tool).message);
    const parsed = parseArguments(tool, scope);
    if ('problem' in parsed) return this.refuseArguments(tool, 'invalid_scope', parsed.problem);
    return runRequest(this, tool, parsed, await seen);
  }

  async call(name: string, args: unknown, seen: SeenPosition = this.seenNow(), signal?: AbortSignal): Promise<Result> {
    const tool = this.tools.get(name);
    if (!tool) return this.refuseUnknownTool(name);
    const parsed = parseArguments(tool, args);
    if ('problem' in parsed) return this.refuseArguments(tool, 'invalid_arguments', parsed.problem);
    if (!isRead(tool)) return this.#write(tool, parsed, seen, signal);
    this.#readsRunning++;
    try {
      if (wantsFollowUps(this)) await followUp(this);
      return await runRead(this.ledger, tool, parsed, this.#reading);
    } finally {
      this.#readsRunning--;
    }
  }

  /** Calls an approval's tool with the approved arguments. */
  async execute(given: string, seen: SeenPosition = this.seenNow(), signal?: AbortSignal): Promise<Result> {
    const id = printableName(given);
    const [approval, seq] = await look(this.ledger, (state) => [state.approvals.get(id)?.context, state.seq] as const, {
      approval: id,
    });
    if (!approval) return this.refuse('', 'unknown_approval', `There is no approval "${id}". Request one first.`);
    if (isErasedScope(approval.scope))
      return this.refuse('', 'unknown_approval', `The arguments of approval ${id} were erased. Request a new one.`);
    const tool = this.tools.get(approval.tool);
    if (!tool) return this.refuseUnknownTool(approval.tool);
    const { schema, dryRun } = bindingNow(this.ledger.state, tool, approval.scope);
    // A user's rule may have asked for approval of a write that otherwise needs none.
    const takesApproval = needsApproval(tool) || (!isRead(tool) && hasRules(this.ledger.state));
    if (!takesApproval || schema !== approval.schema || dryRun !== approval.dryRun) {
      const message = `${tool.name}${tool.gated ? ' or its gate' : ''} has changed since then. Call it with its arguments.`;
      return this.refuse(tool.name, 'approval_required', message);
    }
    let parsed: ParsedCall;
    try {
      parsed = withTarget(tool, approval.scope);
    } catch (error) {
      return this.refuseArguments(tool, 'invalid_arguments', messageOf(error));
    }
    return this.#write(tool, parsed, seen ?? seq, signal);
  }

  async #write(tool: Tool, parsed: ParsedCall, seen: SeenPosition, signal?: AbortSignal): Promise<Result> {
    return runWrite(this, { tool, parsed, seen: seen instanceof Promise ? await seen : seen, signal });
  }
}

/** Makes a caller's name or id safe to print. It may have any type and any length. */
const printableName = (name: unknown) => (typeof name === 'string' ? clip(name, 100) : typeof name);
