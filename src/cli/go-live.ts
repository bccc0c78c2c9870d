import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { durationText, msOfDuration } from '../../events/duration.ts';
import { utc } from '../../events/time.ts';
import { enablementMs, type GateQuestion } from '../guard/going-live.ts';
import type { Approver } from '../guard/open-approver.ts';
import { gateQuestionTexts } from '../reports/gate-question.ts';
import { when } from '../reports/scope.ts';
import { briefScopeText } from './approval-text.ts';
import { print, visible } from './output.ts';

type Question = GateQuestion & { conversation: string };
type Prompt = (text: string) => Promise<string>;

const POLL_MS = 100;
/** A call that still waits is rehearsed well within this time. */
const REHEARSAL_MS = 3000;
const CHECK_MS = 60_000;

/** Asks whether a tool goes live. Only a length of time means yes, so that a habitual "y" sends nothing. */
export async function askToGoLive(approver: Approver, question: Question, by: string, prompt: Prompt): Promise<void> {
  const { id, tool, waitingCall } = question;
  print('', ...gateQuestionTexts(question), ...(waitingCall ? [briefScopeText(waitingCall)] : []));
  for (;;) {
    const answer = (await prompt('Go live? Type how long, such as 1h or 7d, or [n]o, or [s]kip: '))
      .trim()
      .toLowerCase();
    if (/^s(kip)?$/.test(answer)) return;
    if (/^no?$/.test(answer)) {
      const decided = await approver.stayInDryRun(id, { by });
      const done = `${tool} stays in dry run, and you are not asked again. "interlock connector enable" takes it live.`;
      return print(visible(decided.ok ? done : decided.message));
    }
    const forMs = durationText.safeParse(answer).success ? msOfDuration(answer) : 0;
    if (enablementMs.safeParse(forMs).success) {
      const decided = await approver.goLive(id, { by, forMs, send: waitingCall !== undefined });
      const done = `${tool} is live until ${when(utc(Date.now() + forMs))}. Each write still needs its approval.`;
      return print(visible(decided.ok ? done : decided.message));
    }
    print('To go live, say for how long: a number with m, h or d, of at most 366d.');
  }
}

/** After a grant in dry run, waits for the rehearsal and the check. It gives their question, or says why there is none. */
export async function questionAfterGrant(approver: Approver, id: string, signal?: AbortSignal) {
  const began = performance.now();
  let isChecking = false;
  for (
    ;
    performance.now() - began < (isChecking ? CHECK_MS : REHEARSAL_MS);
    await sleep(POLL_MS, undefined, { signal })
  ) {
    const question = (await approver.gateQuestions()).find((each) => each.id === id);
    if (question?.state === 'open') return question;
    if (isChecking && !question) break;
    if (question && !isChecking) print('The dry run is recorded. Checking the safety rules with this tool…');
    isChecking = question !== undefined;
  }
  print(
    isChecking
      ? 'The check has not passed, so the tool stays in dry run. "interlock connector check NAME" says why.'
      : 'The dry run has not been made yet. After it, "interlock approvals watch" asks whether to go live.',
  );
  return undefined;
}

/** The same for a command that has no prompt open. Ctrl-C and Ctrl-D leave the question open. */
export async function askAfterGrant(approver: Approver, id: string, by: string): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new AbortController();
  const { signal } = closed;
  terminal.on('close', () => closed.abort()).on('SIGINT', () => terminal.close());
  try {
    const question = await questionAfterGrant(approver, id, signal);
    // Clear whatever was typed before the question was shown.
    terminal.write(null, { ctrl: true, name: 'u' });
    if (question) await askToGoLive(approver, question, by, (text) => terminal.question(text, { signal }));
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    terminal.close();
  }
}
