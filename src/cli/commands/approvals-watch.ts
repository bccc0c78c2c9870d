import { createInterface, type Interface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../../events/errors.ts';
import type { ApprovalView } from '../../../snapshots/approvals.ts';
import type { DecisionResult } from '../../guard/decision.ts';
import { approvalQuestionText, unknownQuestionText } from '../approval-text.ts';
import { type ApprovalsOptions, personOf, withApprover } from '../approver.ts';
import { amendAndReport, editScope } from '../edit-scope.ts';
import { EXIT } from '../exit.ts';
import { askToGoLive, questionAfterGrant } from '../go-live.ts';
import { print, visible } from '../output.ts';

const POLL_MS = 300;
const BELL = '\x07';

export default function watch(options: ApprovalsOptions): Promise<number> {
  if (options.json)
    throw new InputError('watch asks a person, and prints no JSON. Use "interlock approvals list --json".');
  return withApprover(options, true, async (approver) => {
    const terminal = createInterface({ input: process.stdin, output: process.stdout, prompt: '' });
    const closed = new AbortController();
    const { signal } = closed;
    terminal.on('close', () => closed.abort()).on('SIGINT', () => terminal.close());
    const by = personOf(options);
    const shown = new Set<string>();

    function announce(id: string) {
      shown.add(id);
      if (!terminal.terminal) return;
      // Clear whatever was typed before the question was shown.
      terminal.write(null, { ctrl: true, name: 'u' });
      process.stdout.write(BELL);
    }

    /** The dry run that was just granted. Its question comes before any other request. */
    let staysFor: string | undefined;
    async function grant({ id, dryRun }: ApprovalView, reason?: string) {
      const stays = dryRun && (await approver.stayForQuestion(id));
      const decided = await approver.grant(id, { by, reason });
      if (stays && decided.ok) staysFor = id;
      return decided;
    }

    async function nextGateQuestion() {
      const id = staysFor;
      staysFor = undefined;
      if (id !== undefined) return questionAfterGrant(approver, id, signal);
      return (await approver.gateQuestions()).find((each) => each.state === 'open' && !shown.has(`gate ${each.id}`));
    }

    /** A question stays even after its request expires, so that a late answer is never applied to the next request. */
    async function ask(
      id: string,
      text: string,
      question: string,
      record: (yes: boolean, reason?: string) => Promise<DecisionResult>,
      edit?: () => Promise<boolean>,
    ) {
      announce(id);
      print('', text);
      for (;;) {
        const answer = (
          await terminal.question(
            `${question} [y]es, [n]o and a reason if you like, ${edit ? '[e]dit, ' : ''}or [s]kip: `,
            { signal },
          )
        ).trim();
        if (/^s(kip)?$/i.test(answer)) return;
        if (edit && /^e(dit)?$/i.test(answer) && (await edit())) return;
        const no = /^no?(?:[\s,:]+(.*))?$/is.exec(answer);
        if (!no && !/^y(es)?$/i.test(answer)) continue;
        const decided = await record(!no, no?.[1]);
        return print(decided.ok ? `Recorded: ${no ? 'no' : 'yes'}.` : visible(decided.message));
      }
    }

    /** Whether the person has changed the scope. If their change cannot be used, the request is shown again. */
    async function edit(approval: ApprovalView): Promise<boolean> {
      const scope = lendingTerminal(terminal, () => editScope(approval));
      if (!scope) return false;
      print(visible((await amendAndReport(approver, approval.id, { by, scope })).message));
      shown.delete(approval.id);
      return true;
    }

    print('Waiting for approvals. Ctrl-C stops.');
    try {
      for (; ; await sleep(POLL_MS, undefined, { signal })) {
        const question = await nextGateQuestion();
        if (question) {
          announce(`gate ${question.id}`);
          await askToGoLive(approver, question, by, (text) => terminal.question(text, { signal }));
        }
        const approval = (await approver.pending()).find(({ id }) => !shown.has(id));
        const write = (await approver.unknown()).find(({ id }) => !shown.has(id));
        if (approval)
          await ask(
            approval.id,
            approvalQuestionText(approval),
            'Grant it?',
            (yes, reason) => (yes ? grant(approval, reason) : approver.reject(approval.id, { by, reason })),
            () => edit(approval),
          );
        else if (write)
          await ask(write.id, unknownQuestionText(write), 'Did it land?', (applied, reason) =>
            approver.resolve(write.id, { by, reason, applied }),
          );
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      return EXIT.ok;
    } finally {
      terminal.close();
    }
  });
}

/** Gives the keyboard to an editor. What went wrong there is printed, so that the question can be asked again. */
function lendingTerminal<T>(terminal: Interface, use: () => T): T | undefined {
  const wasRaw = process.stdin.isRaw;
  terminal.pause();
  if (wasRaw) process.stdin.setRawMode(false);
  try {
    return use();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    print(visible(error.message));
    return undefined;
  } finally {
    if (wasRaw) process.stdin.setRawMode(true);
    terminal.resume();
  }
}
