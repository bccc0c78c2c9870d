import { randomBytes } from 'node:crypto';
import {
  type CallToolRequestParams,
  type CallToolResult,
  createRequestStateCodec,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { digest } from '../../../events/chain.ts';
import { messageOf } from '../../../events/errors.ts';
import { canonical } from '../../../events/json.ts';
import { answerRehearsed } from '../../guard/write-answers.ts';
import type { FormKind } from './chat-form.ts';
import type { AskedInChat, ChatQuestion, ChatQuestions } from './chat-questions.ts';
import { type ClientConnection, capabilitiesOf } from './client-side.ts';
import { type OnWait, refuse } from './proxy.ts';

/** Makes the client's call. Once `stop` has aborted, the call starts no write, now or later. */
export type MakeCall = (onWait?: OnWait, stop?: AbortSignal) => Promise<CallToolResult>;

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Asks the person in the client's own window. */
export class ChatApproval {
  readonly #connection: ClientConnection;
  readonly #questions: ChatQuestions;
  /** A newer client carries for us what it was asked about, and so that is signed. A machine refuses a late answer. */
  readonly #signer = createRequestStateCodec<AskedInChat & { call: string }>({
    key: randomBytes(32),
    ttlSeconds: 366 * 86_400,
  });
  /** The forms that an older client has open, by approval. Aborting one closes it. */
  readonly #openForms = new Map<string, AbortController>();

  constructor(connection: ClientConnection, questions: ChatQuestions) {
    this.#connection = connection;
    this.#questions = questions;
  }

  call(
    params: CallToolRequestParams,
    context: ServerContext,
    makeCall: MakeCall,
  ): Promise<CallToolResult | InputRequiredResult> {
    const { elicitation } = capabilitiesOf(this.#connection, context);
    // A client that names no mode means forms.
    const showsForms = elicitation && (elicitation.form || !elicitation.url);
    if (!showsForms) return makeCall();
    if (this.#connection.era === 'legacy') return this.#askWhileWaiting(context, makeCall);
    return this.#askAndBeCalledAgain(params, context, makeCall);
  }

  /**
   * An older client is sent the form while the call waits as usual, so a decision from anywhere else ends the call too.
   * If the wait ends first, the form stays, and its answer is a late grant.
   */
  async #askWhileWaiting({ mcpReq }: ServerContext, makeCall: MakeCall): Promise<CallToolResult> {
    const asked = new Set<string>();
    const result = await makeCall(async ({ id, expiresAt }) => {
      const kind = await this.#questions.kindOf(id);
      asked.add(id);
      if (!kind || this.#openForms.has(id)) return undefined;
      const form = new AbortController();
      this.#openForms.set(id, form);
      const timeout = Math.min(Date.parse(expiresAt) - Date.now(), LONGEST_TIMER_MS);
      this.#sendForm(kind, id, { signal: form.signal, timeout })
        .catch((error) => console.error(`interlock: ${messageOf(error)}`))
        .finally(() => this.#openForms.delete(id));
      return undefined;
    });
    for (const id of asked) {
      const isOver = mcpReq.signal.aborted || !(await this.#questions.kindOf(id).catch(() => true));
      if (isOver) this.#openForms.get(id)?.abort();
    }
    return result;
  }

  async #sendForm(kind: FormKind, id: string, options: { signal: AbortSignal; timeout: number }): Promise<void> {
    const question = await this.#questions.questionOf(kind, id);
    if (!question) return;
    // A form that fails, or that nobody answers, decides nothing.
    const answer = await this.#connection.server
      .request({ method: 'elicitation/create', params: question.form }, options)
      .catch(() => undefined);
    const outcome = await this.#questions.record(question, answer);
    if (outcome === 'question follows') await this.#sendForm('gate', id, options);
  }

  /** A newer client gets the form as the call's answer, and makes the call again with what the person chose. */
  async #askAndBeCalledAgain(
    { name, arguments: args = {} }: CallToolRequestParams,
    context: ServerContext,
    makeCall: MakeCall,
  ): Promise<CallToolResult | InputRequiredResult> {
    const call = digest(canonical([name, args]));
    const state = context.mcpReq.requestState();
    const signed =
      typeof state === 'string' ? await this.#signer.verify(state, context).catch(() => undefined) : undefined;
    const answered = signed?.call === call ? signed : undefined;
    const outcome = answered && (await this.#questions.record(answered, context.mcpReq.inputResponses?.approval));
    // To make the call again would ask for another dry run.
    if (outcome === 'stays in dry run') return refuse(answerRehearsed(name));

    let toAsk: ChatQuestion | undefined;
    const stop = new AbortController();
    const result = await makeCall(async ({ id }) => {
      const kind = await this.#questions.kindOf(id);
      const wasJustAsked = id === answered?.id && kind === answered.kind;
      if (!kind || wasJustAsked) return undefined;
      toAsk = await this.#questions.questionOf(kind, id);
      if (!toAsk) return undefined;
      // A client that gives up at the form tells nobody. So the write runs only if the call comes again.
      stop.abort();
      return 'answer now';
    }, stop.signal);
    if (!toAsk) return result;
    const { form, ...asked } = toAsk;
    return inputRequired({
      inputRequests: { approval: inputRequired.elicit(form) },
      requestState: await this.#signer.mint({ ...asked, call }),
    });
  }
}
