import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../../events/errors.ts';
import { sameJson } from '../../../events/json.ts';
import type { ApprovalView, UnknownWrite } from '../../../snapshots/approvals.ts';
import type { DecisionResult } from '../../guard/decision.ts';
import type { Approver } from '../../guard/open-approver.ts';
import { earlierLines } from '../../reports/earlier.ts';
import { approvalQuestionText, unknownQuestionText } from '../approval-text.ts';
import { type ApprovalsOptions, personOf, withApprover } from '../approver.ts';
import { amendAndReport, editScope } from '../edit-scope.ts';
import { EXIT } from '../exit.ts';
import { askToGoLive, questionAfterGrant } from '../go-live.ts';
import { Outcomes } from '../outcomes.ts';
import { print, visible } from '../output.ts';
import { WatchTerminal } from '../watch-terminal.ts';

type Request = ApprovalView & { conversation: string };
type Answer = { choice: 'yes' | 'no' | 'skip' | 'edit' | 'outOfDate'; reason?: string };

/** An answer that comes this soon after a request was shown again was meant for the older showing. */
const TIME_TO_NOTICE_MS = 1500;

export default function watch(options: ApprovalsOptions): Promise<number> {
  if (options.json)
    throw new InputError('watch asks a person, and prints no JSON. Use "interlock approvals list --json".');
  return withApprover(options, true, (approver, store) =>
    new Watch(approver, new Outcomes(store, approver), personOf(options)).run(),
  );
}

class Watch {
  readonly #approver: Approver;
  readonly #outcomes: Outcomes;
  readonly #by: string;
  readonly #terminal = new WatchTerminal(() => this.#outcomes.news());
  readonly #shown = new Set<string>();
  /** The dry run that was just granted. Its question comes before any other request. */
  #staysFor?: string;

  constructor(approver: Approver, outcomes: Outcomes, by: string) {
    this.#approver = approver;
    this.#outcomes = outcomes;
    this.#by = by;
  }

  async run(): Promise<number> {
    const isNew = ({ id }: { id: string }) => !this.#shown.has(id);
    print('Waiting for approvals. Ctrl-C stops.');
    try {
      for (; ; await this.#terminal.idle()) {
        await this.#askAnyGateQuestion();
        const request = (await this.#approver.pending()).find(isNew);
        const write = (await this.#approver.unknown()).find(isNew);
        if (request) await this.#askToGrant(request);
        else if (write) await this.#askIfLanded(write);
      }
    } catch (error) {
      if (!this.#terminal.signal.aborted) throw error;
      return EXIT.ok;
    } finally {
      this.#terminal.close();
    }
  }

  #announce(id: string): void {
    this.#shown.add(id);
    this.#terminal.ring();
  }

  async #askAnyGateQuestion(): Promise<void> {
    const granted = this.#staysFor;
    this.#staysFor = undefined;
    const question = granted
      ? await questionAfterGrant(this.#approver, granted, this.#terminal.signal)
      : (await this.#approver.gateQuestions()).find(
          ({ id, state }) => state === 'open' && !this.#shown.has(`gate ${id}`),
        );
    if (!question) return;
    this.#announce(`gate ${question.id}`);
    await askToGoLive(this.#approver, question, this.#by, async (text) => (await this.#terminal.ask(text)) ?? '');
    if (question.waitingCall) this.#outcomes.follow(question.id);
  }

  /** A question stays even after its request expires, so that a late answer is never applied to the next request. */
  async #askToGrant(first: Request): Promise<void> {
    const { id } = first;
    const by = this.#by;
    let [shown, latest] = [first, first];
    let edited: object | undefined;
    const hasNewWarnings = async () => {
      latest = (await this.#approver.pending()).find((each) => each.id === id) ?? shown;
      return !sameJson(warningsOf(latest), warningsOf(shown));
    };
    this.#announce(id);
    print('', approvalQuestionText(shown));
    for (;;) {
      const { choice, reason } = await this.#answerTo('Grant it?', { canEdit: true, isOutOfDate: hasNewWarnings });
      if (choice === 'skip') return;
      if (choice === 'yes') return report(await this.#grant(shown), choice);
      if (choice === 'no') return report(await this.#approver.reject(id, { by, reason }), choice);
      if (choice === 'edit') {
        const scope = this.#terminal.lend(() => editScope(shown, edited));
        if (!scope) continue;
        if (!(await hasNewWarnings())) return this.#amend(id, scope);
        edited = scope;
      }
      shown = latest;
      this.#announce(id);
      const kept = edited ? ' Your edit is kept: [e]dit opens it again.' : '';
      print('', `The warnings for this request have changed. Nothing was decided.${kept}`, approvalQuestionText(shown));
      await sleep(TIME_TO_NOTICE_MS, undefined, { signal: this.#terminal.signal });
    }
  }

  async #grant({ id, dryRun }: Request): Promise<DecisionResult> {
    const stays = dryRun && (await this.#approver.stayForQuestion(id));
    const decided = await this.#approver.grant(id, { by: this.#by });
    if (!decided.ok) return decided;
    if (stays) this.#staysFor = id;
    this.#outcomes.follow(id);
    return decided;
  }

  /** If the change cannot be used, the request is pending again, and so is shown again. */
  async #amend(id: string, scope: object): Promise<void> {
    const outcome = await amendAndReport(this.#approver, id, { by: this.#by, scope });
    print(visible(outcome.message));
    this.#shown.delete(id);
    if (outcome.ok && outcome.state !== 'pending') this.#outcomes.follow(id);
  }

  async #askIfLanded(write: UnknownWrite & { conversation: string }): Promise<void> {
    const text = unknownQuestionText(write, await this.#outcomes.causeOf(write.id));
    this.#announce(write.id);
    print('', text);
    const { choice, reason } = await this.#answerTo('Did it land?');
    if (choice !== 'skip')
      report(await this.#approver.resolve(write.id, { by: this.#by, reason, applied: choice === 'yes' }), choice);
  }

  /** Asks until it gets an answer that it knows. */
  async #answerTo(
    question: string,
    { canEdit, isOutOfDate }: { canEdit?: boolean; isOutOfDate?(): Promise<boolean> } = {},
  ): Promise<Answer> {
    const prompt = `${question} [y]es, [n]o and a reason if you like, ${canEdit ? '[e]dit, ' : ''}or [s]kip: `;
    for (;;) {
      const typed = (await this.#terminal.ask(prompt, isOutOfDate))?.trim();
      if (typed === undefined) return { choice: 'outOfDate' };
      if (/^y(es)?$/i.test(typed)) return { choice: 'yes' };
      if (/^s(kip)?$/i.test(typed)) return { choice: 'skip' };
      if (canEdit && /^e(dit)?$/i.test(typed)) return { choice: 'edit' };
      const no = /^no?(?:[\s,:]+(.*))?$/is.exec(typed);
      if (no) return { choice: 'no', reason: no[1] };
    }
  }
}

const warningsOf = (request: Request): string[] => earlierLines(request).map(({ text }) => text);

function report(decided: DecisionResult, choice: Answer['choice']): void {
  print(decided.ok ? `Recorded: ${choice}.` : visible(decided.message));
}
