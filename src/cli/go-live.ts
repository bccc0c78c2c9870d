import { createInterface } from 'node:readline/promises';
import { msOfDuration } from '../../events/duration.ts';
import { durationText } from '../../events/duration-text.ts';
import { utc } from '../../events/time.ts';
import { awaitGateQuestion, type ConnectorQuestion } from '../connectors/gate-question.ts';
import { enablementMs } from '../guard/going-live.ts';
import type { Approver } from '../guard/open-approver.ts';
import { gateQuestionTexts } from '../reports/gate-question.ts';
import { when } from '../reports/scope.ts';
import { briefScopeText } from './approval-text.ts';
import { print, visible } from './output.ts';

type AskPerson = (text: string) => Promise<string>;

const WHY_NO_QUESTION = {
  check: 'The check has not passed, so the tool stays in dry run. "interlock connector check NAME" says why.',
  rehearsal: 'The dry run has not been made yet. After it, "interlock approvals watch" asks whether to go live.',
};

export function gateQuestionText(question: ConnectorQuestion): string {
  const { waitingCall } = question;
  return [...gateQuestionTexts(question), ...(waitingCall ? [briefScopeText(waitingCall)] : [])].join('\n');
}

/** Asks whether a tool goes live. Only a length of time means yes, so that a habitual "y" sends nothing. */
export async function askToGoLive(
  approver: Approver,
  question: ConnectorQuestion,
  by: string,
  prompt: AskPerson,
): Promise<void> {
  const { id, tool, waitingCall } = question;
  print('', gateQuestionText(question));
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
  const onChecking = () => print('The dry run is recorded. Checking the safety rules with this tool…');
  const question = await awaitGateQuestion(approver, id, { signal, onChecking });
  if (!('missing' in question)) return question;
  print(WHY_NO_QUESTION[question.missing]);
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
