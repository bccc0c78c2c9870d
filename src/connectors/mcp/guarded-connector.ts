import type { Tool as ListedTool } from '@modelcontextprotocol/client';
import { isErasedScope } from '../../../events/erased.ts';
import { InputError, ServerError } from '../../../events/errors.ts';
import type { Store } from '../../../events/stores/store.ts';
import { conversationStream } from '../../../events/streams.ts';
import type { Approval } from '../../../machines/guard/approval.ts';
import type { Conversation } from '../../../snapshots/conversation.ts';
import type { Needs } from '../../../snapshots/lookups.ts';
import { type Completion, runToCompletion, withTimeout } from '../../guard/attempt.ts';
import type { OpenedRequest } from '../../guard/guard.ts';
import { type Ledger, look, openLedger } from '../../guard/ledger.ts';
import type { Toolbox } from '../../guard/toolbox.ts';
import type { ConnectorEntry } from '../config.ts';
import { openConnector } from '../connector.ts';
import { sendNotice } from '../notices.ts';
import { refusedAgain } from './erased-call.ts';
import { type Offer, ownOffer, serverOffer } from './offer.ts';
import { type Listeners, Upstream } from './upstream.ts';

/** A connector's tools, with the guard that was opened for them. */
export type OpenedConnector = Offer & { guard: Awaited<ReturnType<typeof openConnector>>; toolbox: Toolbox };

/** One connector of the config file, behind its guard. The guard is opened again whenever the server's tools change. */
export class GuardedConnector {
  readonly name: string;
  /** The tools as they were last listed. They are still offered while the server is down. */
  last?: OpenedConnector;
  /** Its MCP server, if it is one and has been opened. */
  upstream?: Upstream;
  readonly #entry: ConnectorEntry;
  readonly #store: Store;
  readonly #listeners: Listeners;
  readonly #leaving?: AbortSignal;
  #opening?: Promise<Completion | undefined>;
  #openingRelists = false;
  #ledger?: Ledger;

  /** Until `leaving` aborts, a call that is granted after its wait is still run. */
  constructor(entry: ConnectorEntry, store: Store, listeners: Listeners = {}, leaving?: AbortSignal) {
    this.#leaving = leaving;
    this.name = entry.name;
    this.#entry = entry;
    this.#store = store;
    this.#listeners = listeners;
  }

  get settings(): ConnectorEntry['settings'] {
    return this.#entry.settings;
  }

  /**
   * Opens the connector, or throws after `startSeconds`. A slower start continues in the background, and later callers
   * share the first caller's deadline. With `relist`, the server's tools are first checked for changes, as they must be
   * before a write.
   */
  async open(relist = true): Promise<OpenedConnector> {
    const { startSeconds } = this.settings;
    if (this.#opening && relist && !this.#openingRelists) await this.#opening;
    if (!this.#opening) {
      const running = Promise.resolve(runToCompletion(() => this.#open(relist)));
      this.#openingRelists = relist;
      this.#opening = withTimeout(startSeconds * 1000, running);
      running.then(() => {
        this.#opening = undefined;
      });
    }
    const end = await this.#opening;
    if (end && 'error' in end) throw end.error;
    if (end && this.last) return this.last;
    throw new ServerError(
      `The server "${this.name}" has not answered within ${startSeconds} s. Try again shortly, or raise interlock.${this.name}.startSeconds.`,
    );
  }

  async #open(relist: boolean): Promise<void> {
    const offer = await this.#offer(relist);
    if (!offer) return;
    const guard = await openConnector({
      ...offer.connector,
      store: this.#store,
      conversation: this.name,
      approvalTtlMs: this.settings.ttlSeconds * 1000,
      writeTimeoutMs: this.settings.timeoutSeconds * 1000,
      onRequest: (request) => this.#notify(request),
    });
    const toolbox = guard.toolbox({ waitMs: this.settings.waitSeconds * 1000, runLateUntil: this.#leaving });
    this.last = { ...offer, guard, toolbox };
    for (const warning of offer.warnings) this.#listeners.onStderr?.(`interlock: ${warning}\n`);
    this.#listeners.onChanged?.();
  }

  async #notify(request: OpenedRequest): Promise<void> {
    const problem = this.settings.notify && (await sendNotice(this.settings.notify, request));
    if (problem) this.#listeners.onStderr?.(`interlock: No notice of ${request.id} was sent: ${problem}.\n`);
  }

  /** The tools to offer, or undefined if they have not changed. */
  async #offer(relist: boolean): Promise<Offer | undefined> {
    const entry = this.#entry;
    if ('open' in entry) return this.last ? undefined : ownOffer(await entry.open());
    this.upstream ??= new Upstream(entry, this.#listeners);
    const listed: ListedTool[] = await this.upstream.tools(relist);
    return listed === this.last?.listed ? undefined : serverOffer(entry, this.upstream, listed);
  }

  /** Reads the conversation, which needs no server. */
  async look<A>(answer: (state: Conversation) => A, needs?: Needs): Promise<A> {
    this.#ledger ??= await openLedger(this.#store, conversationStream(this.name));
    return look(this.#ledger, answer, needs);
  }

  async approval(id: string): Promise<Approval['context'] | undefined> {
    const approval = await this.look((state) => state.approvals.get(id)?.context, { approval: id });
    if (!approval || !isErasedScope(approval.scope)) return approval;
    const scope = await refusedAgain(this.#store, conversationStream(this.name), approval);
    if (scope === undefined)
      throw new InputError(`The arguments of ${id} were erased. Have the assistant make the call again first.`);
    return { ...approval, scope };
  }

  async close(): Promise<void> {
    await this.upstream?.close();
  }
}
