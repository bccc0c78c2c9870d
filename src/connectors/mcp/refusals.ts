import { subjectOf } from '../../../machines/guard/binding.ts';
import { freshnessOf } from '../../../machines/guard/freshness.ts';
import { approvalFor } from '../../../machines/guard/request.ts';
import { writeOf } from '../../../machines/guard/write-rule.ts';
import { summaryOf } from '../../../snapshots/approvals.ts';
import { parseArguments } from '../../guard/arguments.ts';
import { bindingNow } from '../../guard/gate.ts';
import type { Refusal } from '../../guard/refusal.ts';
import type { Tool } from '../../guard/tool.ts';
import { type FormatCommand, nextStep } from './advice.ts';
import type { GuardedConnector, OpenedConnector } from './guarded-connector.ts';

export const EXECUTE = 'interlock_execute';

/** A refusal as the proxy's client gets it. `command` is for the person to run. */
export type ProxyRefusal = Omit<Refusal, 'ok'> & { command?: string };

type RefusedCall = {
  guarded: GuardedConnector;
  opened: OpenedConnector;
  tool: Tool;
  args: unknown;
  formatCommand: FormatCommand;
};

/** Adds to a refused write what the person can do about it. It decides nothing, and records nothing. */
export async function withAdvice({ ok: _, ...refusal }: Refusal, call: RefusedCall): Promise<ProxyRefusal> {
  const { guarded, opened, tool, args, formatCommand } = call;
  const { name } = guarded;
  const parsed = parseArguments(tool, args);
  if ('problem' in parsed) return refusal;
  const binding = await guarded.look((state) => bindingNow(state, { ...tool, gated: true }, parsed.text));
  const subject = subjectOf(binding);
  const { write, approval, newestId } = await guarded.look(
    (state) => ({
      write: writeOf(state, subject).context,
      newestId: state.latest.get(subject),
      approval: state.approvals.get(approvalFor(state, binding) ?? ''),
    }),
    { binding },
  );
  const id = approval?.context.id ?? '';
  const advised = (advice: string, command?: string) => ({
    ...refusal,
    message: `${refusal.message} ${advice}`,
    command,
  });

  switch (refusal.code) {
    case 'approval_pending': {
      if (refusal.waitsToGoLive)
        return advised('Tell the user that it waits for their answer.', formatCommand('approvals', 'watch'));
      const dryRun = binding.dryRun
        ? `${tool.name} is in dry run, so the approved call will be recorded and not sent, unless the user then takes it live. `
        : '';
      const next = refusal.runsIfGranted
        ? 'Tell the user that it waits for them, and give them the command. If you now make a corrected call, tell them to reject this one.'
        : `First give the user the command, and stop until they have granted it. You can then also call ${EXECUTE} with this id.`;
      const advice = dryRun + next;
      return { approval: approval && summaryOf(approval), ...advised(advice, formatCommand('approvals', 'grant', id)) };
    }
    case 'too_many_pending':
      return { ...refusal, command: formatCommand('approvals', 'watch') };
    case 'approval_rejected':
    case 'approval_revoked':
      return advised('Only the user can reopen it, with the command.', formatCommand('connector', 'reopen', name, id));
    case 'already_done':
      // A write stays done when its tool's schema changes, so its approval may have another binding.
      if (newestId === undefined) return refusal;
      return advised(
        'Within the hour, only the user can allow it once more, with the command.',
        formatCommand('connector', 'reopen', name, newestId),
      );
    // Only `interlock_execute` gets these codes, because it never opens a request.
    case 'approval_required':
    case 'approval_expired':
    case 'scope_mismatch':
      return (
        (await gateRefusal(call)) ?? {
          code: refusal.code,
          message: `That approval no longer holds. Call ${tool.name} to ask again.`,
        }
      );
    case 'approval_outdated': {
      const again = `Calling ${tool.name} again asks for it.`;
      // One change is ordinary. Only a second in a row hints at a preview that is never the same.
      const previous = approval?.context.previous ?? '';
      const before = await guarded.look((state) => state.approvals.get(previous)?.value, { approval: previous });
      if (before !== 'outdated') return advised(`An earlier call of yours may have made that change. ${again}`);
      return advised(
        `${again} This has happened twice in a row. If nobody has changed anything, its preview may differ every time: tell the user, who can set interlock.${name}.tools.${tool.name}.preview to false.`,
      );
    }
    case 'stale_read':
      // A person can vouch only for a resource that the server itself has called stale.
      if (await guarded.look((state) => freshnessOf(state, parsed.call.resource).value === 'fresh')) return refusal;
      return advised(
        'If no read can do that, the user can vouch for it with the command.',
        formatCommand('approvals', 'fresh', parsed.call.resource, '--conversation', name),
      );
    case 'outcome_unknown':
      return advised(
        'Once the user has looked, they settle it with the command, adding --applied or --not-applied.',
        formatCommand('approvals', 'resolve', write.id),
      );
    case 'dry_run': {
      const step = nextStep(name, await opened.guard.gate.status(), [tool.name], formatCommand);
      return advised(`Going live needs ${step?.missing}.`, step?.command);
    }
    case 'connector_disabled':
      // The gate may have changed since it refused.
      return (await gateRefusal(call)) ?? { ...refusal, command: formatCommand('connector', 'status', name) };
    default:
      return refusal;
  }
}

/** If the gate is shut for the call's tool: why, and how the person can open it. */
async function gateRefusal({ guarded, opened, tool, formatCommand }: RefusedCall): Promise<ProxyRefusal | undefined> {
  const { name } = guarded;
  const status = await opened.guard.gate.status();
  const step = nextStep(name, status, [tool.name], formatCommand);
  const isRefused = status.tools.some((each) => each.name === tool.name && each.state === 'refused');
  if (!step || !isRefused || status.state === 'dry-run') return undefined;
  const why = {
    live: `${tool.name} is no longer enabled for live writes, or has changed since it was`,
    lapsed: `The enablement of ${name} lapsed at ${status.until}`,
    disabled: `${name} is disabled`,
  }[status.state];
  const message = `${why}, so nothing was sent. Do not try another way. Tell the user that it needs ${step.missing}.`;
  return { code: 'connector_disabled', message, command: step.command };
}
