import { clip } from '../../../events/text.ts';
import { type ApprovalSummary, viewOf } from '../../../snapshots/approvals.ts';
import { latestOf, liveApprovals, subjectOf, writeOf } from '../../../snapshots/conversation.ts';
import { parseArguments } from '../../guard/arguments.ts';
import { RESOLVED_NOT_APPLIED } from '../../guard/decide.ts';
import { boundSchema } from '../../guard/gate.ts';
import { MAY_HAVE_LANDED, type Refusal } from '../../guard/refusal.ts';
import type { Tool } from '../../guard/tool.ts';
import { nextStep, type Spell } from './advice.ts';
import type { Guarded, Opened } from './guarded.ts';

export const EXECUTE = 'interlock_execute';
const MOST_PENDING = 20;

export type Told = { code: string; message: string; command?: string; approval?: ApprovalSummary; value?: unknown };
/** `byId` marks a call of the proxy's own tool, which never opens an approval. */
export type Refused = { guarded: Guarded; opened: Opened; tool: Tool; args: unknown; byId: boolean; spell: Spell };

/** Follows up a refusal: opens an approval where one is due, and gives the next step and the person's command. */
export async function followUp({ code, message, value }: Refusal, refused: Refused): Promise<Told> {
  const { guarded, opened, tool, args, byId, spell } = refused;
  const parsed = parseArguments(tool, args);
  if ('problem' in parsed || code === 'tool_failed' || code === 'in_progress') return { code, message };
  const { name } = guarded;
  const told = (words: string, command?: string): Told => ({ code, message: words, command, value });
  if (code === 'stale_read') {
    const command = spell('approvals', 'fresh', parsed.call.resource, '--conversation', name);
    return told(`${message} If no read can do that, the user can vouch for it with the command.`, command);
  }

  const subject = subjectOf(tool.name, parsed.text);
  const standing = () =>
    guarded.look((state) => {
      const latest = latestOf(state, subject, boundSchema(state, { ...tool, gated: true }));
      return {
        latest: latest && viewOf(state, latest),
        write: writeOf(state, subject),
        waiting: liveApprovals(state).filter((approval) => approval.value === 'pending').length,
      };
    });
  let { latest, write, waiting } = await standing();
  if (code === 'outcome_unknown') {
    const command = spell('approvals', 'resolve', write.context.id, '--applied');
    return told(
      `${message} Once the user has looked, they settle it with the command, or with --not-applied.`,
      command,
    );
  }

  const status = await opened.guard.gate.status();
  const step = nextStep(name, status, [tool.name], spell);
  if (code === 'dry_run') return told(`${message} Going live needs ${step?.missing}.`, step?.command);
  const done = code === 'already_done' ? `This ${tool.name} call is already done, and was not repeated. ` : '';
  // Nobody is asked to approve what the gate would refuse.
  if (step && status.state !== 'dry-run') {
    if (done) return told(`${done}Move on.`);
    const why = {
      live: `${tool.name} is not enabled for live writes, or has changed since it was`,
      lapsed: `The enablement of ${name} lapsed at ${status.until}`,
      disabled: `${name} is disabled`,
    }[status.state];
    const words = `${why}, so nothing was sent. Do not try another way. Tell the user that it needs ${step.missing}.`;
    return { ...told(words, step.command), code: 'connector_disabled' };
  }
  if (code === 'connector_disabled') return told(message, spell('connector', 'status', name));

  if (latest?.state === 'rejected' || (latest?.state === 'revoked' && latest.reason !== RESOLVED_NOT_APPLIED)) {
    const words = `${message} Only the user can reopen it, with the command.`;
    return told(words, spell('connector', 'reopen', name, latest.id));
  }
  if (latest?.state !== 'pending' && latest?.state !== 'granted') {
    if (byId) return told(done ? `${done}Move on.` : `That approval no longer holds. Call ${tool.name} to ask again.`);
    if (waiting >= MOST_PENDING) {
      const words = `${done}${waiting} approvals are waiting, so no other was opened. Stop, and ask the user to decide them.`;
      return told(words, spell('approvals', 'watch'));
    }
    const asked = await opened.guard.agent.requestApproval(tool.name, args);
    if (!asked.ok) return { code: asked.code, message: asked.message };
    ({ latest, write } = await standing());
  }
  if (!latest) return told('The gate has just changed. Make the same call again.');

  const { id, state, expiresAt, history, dryRun } = latest;
  const repeat = done || history.some((past) => past.kind === 'approval' && past.state === 'used' && !past.dryRun);
  const words = [
    repeat
      ? `This ${tool.name} call is already done, and was not repeated. Move on, unless the user wants it done once more.`
      : 'Nothing was sent.',
    code === 'approval_expired' && 'The earlier approval expired.',
    code === 'scope_mismatch' && `${clip(message.split('. Use exactly')[0] ?? '', 300)}.`,
    write.value === 'unknown' && MAY_HAVE_LANDED,
    `Approval ${id}${repeat ? ', for a repeat,' : ''} is pending until ${expiresAt}.`,
    dryRun && `${name} is in dry run, so the approved call will be recorded and not sent.`,
    `Give the user the command, and stop. Once they have granted it, make exactly the same call, or call ${EXECUTE} with this id.`,
  ];
  return {
    ...told(words.filter(Boolean).join(' '), spell('approvals', 'grant', id)),
    code: done ? code : 'approval_pending',
    approval: { id, state, expiresAt },
  };
}
