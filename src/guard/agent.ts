import { messageOf } from '../../events/errors.ts';
import type { Fact } from '../../events/event.ts';
import type { RefusalCode } from '../../events/guard-events.ts';
import { clip, sentence } from '../../events/text.ts';
import { type ApprovalSummary, summaryOf } from '../../snapshots/approvals.ts';
import { latestOf, subjectOf } from '../../snapshots/conversation.ts';
import { type Parsed, parseArguments, targeted } from './arguments.ts';
import { decideRequest } from './decide.ts';
import { boundSchema } from './gate.ts';
import { type Ledger, look } from './ledger.ts';
import { type Refusal, type Result, refusal } from './refusal.ts';
import { runRead } from './run-read.ts';
import { runWrite } from './run-write.ts';
import { isRead, needsApproval, type Tool } from './tool.ts';

/** All that a model may reach. A refusal is a value, and is never thrown. */
export type AgentSide = {
  requestApproval(tool: string, scope: unknown): Promise<{ ok: true; approval: ApprovalSummary } | Refusal>;
  call(tool: string, args: unknown): Promise<Result>;
  /** Calls an approval's stored scope, under every rule. */
  execute(approvalId: string): Promise<Result>;
  /** The same methods, with every call counted as made now. Take one for each reply of the model. */
  turn(): AgentSide;
};

export type Settings = { approvalTtlMs: number; writeTimeoutMs: number };

export function agentSide(ledger: Ledger, tools: ReadonlyMap<string, Tool>, settings: Settings): AgentSide {
  let reading = 0;

  const refuse = (tool: unknown, code: RefusalCode, message: string): Promise<Refusal> =>
    ledger.transact(
      (): Fact[] => [{ type: 'input.refused', data: { tool: nameOf(tool), code, message } }],
      () => refusal(code, message),
    );

  const unknownTool = (name: unknown) => refuse(name, 'unknown_tool', noSuchTool(name, [...tools.keys()]));

  const invalid = (tool: Tool, code: RefusalCode, problem: string) =>
    refuse(tool.name, code, `The arguments do not fit ${tool.name}: ${sentence(problem)} Correct them and try again.`);

  async function requestApproval(name: string, scope: unknown): ReturnType<AgentSide['requestApproval']> {
    const tool = tools.get(name);
    if (!tool) return unknownTool(name);
    if (!needsApproval(tool)) return refuse(name, 'invalid_scope', `${name} needs no approval. Call it directly.`);
    const parsed = parseArguments(tool, scope);
    if ('problem' in parsed) return invalid(tool, 'invalid_scope', parsed.problem);
    const request = { tool: name, scope: parsed.call.args, ttlMs: settings.approvalTtlMs };
    return ledger.transact(
      (state) => decideRequest(state, { ...request, schema: boundSchema(state, tool) }),
      (state) => {
        const approval = latestOf(state, subjectOf(name, parsed.text), boundSchema(state, tool));
        if (!approval) throw new Error('A request left no approval.');
        return { ok: true, approval: summaryOf(approval) };
      },
    );
  }

  const write = (tool: Tool, parsed: Parsed, seen?: number) =>
    runWrite(ledger, tool, parsed, settings.writeTimeoutMs, seen);

  /** While a read of ours is under way, its caller has not seen it, even if the log is about to hold it. */
  const seenNow = () => (reading > 0 ? ledger.state.seq : undefined);

  function side(position?: Promise<number>): AgentSide {
    return {
      requestApproval,
      async call(name, args) {
        const tool = tools.get(name);
        if (!tool) return unknownTool(name);
        const parsed = parseArguments(tool, args);
        if ('problem' in parsed) return invalid(tool, 'invalid_arguments', parsed.problem);
        if (!isRead(tool)) return write(tool, parsed, position ? await position : seenNow());
        reading++;
        try {
          return await runRead(ledger, tool, parsed);
        } finally {
          reading--;
        }
      },
      async execute(id) {
        const early = position ?? seenNow();
        const [approval, seq] = await look(ledger, (state) => [state.approvals.get(id)?.context, state.seq] as const);
        if (!approval)
          return refuse('', 'unknown_approval', `There is no approval "${nameOf(id)}". Request one first.`);
        const tool = tools.get(approval.tool);
        if (!tool) return unknownTool(approval.tool);
        if (!needsApproval(tool) || boundSchema(ledger.state, tool) !== approval.schema) {
          return refuse(
            tool.name,
            'approval_required',
            `${tool.name}${tool.gated ? ' or its gate' : ''} has changed since then. Call it with its arguments.`,
          );
        }
        let parsed: Parsed;
        try {
          parsed = targeted(tool, approval.scope);
        } catch (error) {
          return invalid(tool, 'invalid_arguments', messageOf(error));
        }
        return write(tool, parsed, (await early) ?? seq);
      },
      turn() {
        const seen = seenNow();
        const now = seen === undefined ? look(ledger, (state) => state.seq) : Promise.resolve(seen);
        // A broken store is reported by the first call that needs the position.
        now.catch(() => {});
        return side(now);
      },
    };
  }
  return side();
}

const nameOf = (name: unknown) => (typeof name === 'string' ? clip(name, 100) : typeof name);

export const noSuchTool = (name: unknown, names: readonly string[]): string =>
  `There is no tool "${nameOf(name)}". Use one of: ${clip(names.join(', '), 1000)}.`;
