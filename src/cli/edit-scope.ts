import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../../events/errors.ts';
import { decodeTextFile } from '../../events/text-file.ts';
import type { ApprovalView } from '../../snapshots/approvals.ts';
import type { Decision } from '../guard/decision.ts';
import type { Approver } from '../guard/open-approver.ts';
import { parseScope } from '../guard/parse-scope.ts';
import { type Refusal, refusal } from '../guard/refusal.ts';

/** How long to wait for the process that holds the tool to check a changed scope. */
const CHECK_WITHIN_MS = 3000;
const POLL_MS = 50;

/**
 * Opens a request's scope in the person's editor, or their last try at it. It gives undefined if they leave the file as
 * it was, or empty it. A `draft` is an edit that was not recorded, and it counts even if it is left as it is.
 */
export function editScope({ scope, amendment }: ApprovalView, draft?: object): object | undefined {
  const editor = editorCommand();
  const file = join(mkdtempSync(join(tmpdir(), 'interlock-')), 'scope.json');
  const shown = `${JSON.stringify(draft ?? amendment?.scope ?? scope, null, 2)}\n`;
  writeFileSync(file, shown);
  let edited: object | undefined;
  try {
    // The editor's name may come with options, as "code --wait" does, so a shell reads it.
    const { status } =
      process.platform === 'win32'
        ? spawnSync(`${editor} "${file}"`, { shell: true, stdio: 'inherit' })
        : spawnSync('sh', ['-c', `${editor} "$1"`, 'sh', file], { stdio: 'inherit' });
    if (status !== 0) throw new Error(`the editor, ${editor}, ended with an error`);
    const text = decodeTextFile(file, readFileSync(file));
    edited = (text === shown && !draft) || text.trim() === '' ? undefined : parseScope(text);
  } catch (error) {
    throw new InputError(`Nothing was decided: ${messageOf(error)}. Your text is kept in ${file}.`);
  }
  rmSync(dirname(file), { recursive: true, force: true });
  return edited;
}

function editorCommand(): string {
  const chosen = process.env.VISUAL || process.env.EDITOR;
  if (chosen) return chosen;
  if (!process.stdin.isTTY) throw new InputError('There is no terminal for an editor. Give the scope with --scope.');
  return process.platform === 'win32' ? 'notepad' : 'vi';
}

/** With `next`, the changed scope waits for another grant under that id. */
export type EditOutcome =
  { ok: true; state: 'checked' | 'unchecked' | 'pending'; message: string; next?: string } | Refusal;

/** Amends an approval, and waits briefly to say what the process that holds the tool made of it. */
export async function amendAndReport(
  approver: Approver,
  id: string,
  decision: Decision & { scope: unknown },
): Promise<EditOutcome> {
  const amended = await approver.amend(id, decision);
  if (!amended.ok) return amended;
  const isUnchecked = async () => (await approver.granted()).some((each) => each.id === id && each.state === 'amended');
  for (const deadline = performance.now() + CHECK_WITHIN_MS; await isUnchecked(); await sleep(POLL_MS)) {
    if (performance.now() < deadline) continue;
    const message = `Changed ${id}. No call has taken it up yet. It is checked, and then run, when the assistant's call reaches it.`;
    return { ok: true, state: 'unchecked', message };
  }
  const pending = await approver.pending();
  const problem = pending.find((each) => each.id === id)?.amendment?.problem;
  if (problem) return refusal('invalid_scope', `${problem} Nothing was granted, and ${id} is pending again.`);
  const next = pending.find(({ amends }) => amends === id)?.id;
  if (!next) return { ok: true, state: 'checked', message: `Granted ${id}, as you changed it.` };
  const message = `The changed call touches something that you have not been shown, so it needs another grant, as ${next}.`;
  return { ok: true, state: 'pending', message, next };
}
