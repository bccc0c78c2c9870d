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
import { clip } from '../../../events/text.ts';
import { choiceIn, type DescribeApproval, formFor, type ShownApproval } from './chat-form.ts';
import { type Connection, capabilitiesOf } from './client-side.ts';
import type { GuardedConnector } from './guarded-connector.ts';
import type { OnWait } from './proxy.ts';

/** Makes the client's call. Once `stop` has aborted, the call starts no write, now or later. */
type MakeCall = (onWait?: OnWait, stop?: AbortSignal) => Promise<CallToolResult>;

/** What a newer client was asked about. It carries this for us, and so it is signed. */
type Question = { connector: string; id: string; call: string };

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Asks the person in the client's own window, for the connectors that have `approveInChat`. */
export class ChatApproval {
  readonly #connection: Connection;
  readonly #connectors: GuardedConnector[];
  readonly #describe: DescribeApproval;
  /** A question lasts as long as its approval, whose machine refuses a late answer. */
  readonly #questions = createRequestStateCodec<Question>({ key: randomBytes(32), ttlSeconds: 366 * 86_400 });
  /** The forms that an older client has open, by approval. Aborting one closes it. */
  readonly #openForms = new Map<string, AbortController>();

  constructor(connection: Connection, connectors: GuardedConnector[], describe: DescribeApproval) {
    this.#connection = connection;
    this.#connectors = connectors.filter(({ settings }) => settings.approveInChat !== undefined);
    this.#describe = describe;
  }

  call(
    params: CallToolRequestParams,
    context: ServerContext,
    makeCall: MakeCall,
  ): Promise<CallToolResult | InputRequiredResult> {
    const { elicitation } = capabilitiesOf(this.#connection, context);
    // A client that names no mode means forms.
    const showsForms = elicitation && (elicitation.form || !elicitation.url);
    if (this.#connectors.length === 0 || !showsForms) return makeCall();
    if (this.#connection.era === 'legacy') return this.#askWhileWaiting(context, makeCall);
    return this.#askAndBeCalledAgain(digest(canonical([params.name, params.arguments ?? {}])), context, makeCall);
  }

  /**
   * An older client is sent the form while the call waits as usual, so a decision from anywhere else ends the call too.
   * If the wait ends first, the form stays, and its answer is a late grant.
   */
  async #askWhileWaiting({ mcpReq }: ServerContext, makeCall: MakeCall): Promise<CallToolResult> {
    let asked: string | undefined;
    const result = await makeCall(async ({ id }) => {
      const approval = await this.#pending(id);
      if (!approval) return undefined;
      asked = id;
      if (!this.#openForms.has(id))
        this.#sendForm(approval).catch((error) => console.error(`interlock: ${messageOf(error)}`));
      return undefined;
    });
    if (asked && (mcpReq.signal.aborted || !(await this.#pending(asked).catch(() => true))))
      this.#openForms.get(asked)?.abort();
    return result;
  }

  async #sendForm(approval: ShownApproval): Promise<void> {
    const form = new AbortController();
    this.#openForms.set(approval.id, form);
    const timeout = Math.min(Date.parse(approval.expiresAt) - Date.now(), LONGEST_TIMER_MS);
    // A form that fails, or that nobody answers, leaves the request pending.
    const answer = await this.#connection.server
      .request(
        { method: 'elicitation/create', params: formFor(this.#describe(approval)) },
        { signal: form.signal, timeout },
      )
      .catch(() => undefined);
    this.#openForms.delete(approval.id);
    await this.#record(approval.conversation, approval.id, answer);
  }

  /** A newer client gets the form as the call's answer, and makes the call again with what the person chose. */
  async #askAndBeCalledAgain(
    call: string,
    context: ServerContext,
    makeCall: MakeCall,
  ): Promise<CallToolResult | InputRequiredResult> {
    const state = context.mcpReq.requestState();
    const signed =
      typeof state === 'string' ? await this.#questions.verify(state, context).catch(() => undefined) : undefined;
    const answered = signed?.call === call ? signed : undefined;
    if (answered) await this.#record(answered.connector, answered.id, context.mcpReq.inputResponses?.approval);

    let toAsk: ShownApproval | undefined;
    const stop = new AbortController();
    const result = await makeCall(async ({ id }) => {
      toAsk = id === answered?.id ? undefined : await this.#pending(id);
      if (!toAsk) return undefined;
      // A client that gives up at the form tells nobody. So the write runs only if the call comes again.
      stop.abort();
      return 'answer now';
    }, stop.signal);
    if (!toAsk) return result;
    return inputRequired({
      inputRequests: { approval: inputRequired.elicit(formFor(this.#describe(toAsk))) },
      requestState: await this.#questions.mint({ connector: toAsk.conversation, id: toAsk.id, call }),
    });
  }

  /** The request with this id, if it is pending and may be decided in the chat. */
  async #pending(id: string): Promise<ShownApproval | undefined> {
    for (const { name, last } of this.#connectors) {
      const approval = (await last?.guard.approver.pending())?.find((each) => each.id === id);
      if (approval) return { ...approval, conversation: name };
    }
    return undefined;
  }

  /** If the request is no longer pending, its machine refuses the decision, and the call says what became of it. */
  async #record(connector: string, id: string, answer: unknown): Promise<void> {
    const choice = choiceIn(answer);
    const guarded = this.#connectors.find(({ name }) => name === connector);
    const by = guarded?.settings.approveInChat;
    if (!choice || !by) return;
    const reason = choice.reason ? `In the chat: ${clip(choice.reason, 5000)}` : 'In the chat.';
    await guarded.last?.guard.approver[choice.decision](id, { by, reason });
  }
}
