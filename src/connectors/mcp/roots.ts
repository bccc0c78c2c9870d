import { setTimeout as delay } from 'node:timers/promises';
import type { Root } from '@modelcontextprotocol/server';
import { isObject, sameJson } from '../../../events/json.ts';
import { ROOTS_FIELD, WIDER_ROOTS_FIELD } from '../../../events/roots.ts';
import { liesWithin } from './own-folders.ts';

/** What a write's scope says of the roots. */
export type RootFields = { [ROOTS_FIELD]: string[]; [WIDER_ROOTS_FIELD]?: true };

/** A client's first message is normally there before the proxy has started. */
const FIRST_MESSAGE_MS = 1000;
/** A server gives up on its own request after a minute. */
const FIRST_ROOTS_MS = 30_000;

/** The roots of the proxy's client: the folders that it wants its servers to work in. */
export class ClientRoots {
  list: Root[] = [];
  /** Whether the client has answered, with roots or without. */
  hasAnswered = false;
  /** Whether they come from an earlier write's scope, which shows that the server asks for roots. */
  areFromScope = false;
  /** Whether to tell servers that there are roots. If the client is slow to say, they are told that there are. */
  readonly offered: Promise<boolean>;
  /** Settles once the client has given its roots, or is not going to. */
  readonly known: Promise<unknown>;
  #setOffered = (_: boolean) => {};
  #setKnown = () => {};

  constructor() {
    const declared = new Promise<boolean>((resolve) => {
      this.#setOffered = resolve;
    });
    const given = new Promise<void>((resolve) => {
      this.#setKnown = resolve;
    });
    this.offered = Promise.race([declared, delay(FIRST_MESSAGE_MS, true, { ref: false })]);
    this.known = Promise.race([given, delay(FIRST_ROOTS_MS, undefined, { ref: false })]);
  }

  declare(hasRoots: boolean): void {
    this.#setOffered(hasRoots);
    if (!hasRoots) this.#setKnown();
  }

  /** Says whether they have changed. */
  set(list: Root[]): boolean {
    const changed = JSON.stringify(list) !== JSON.stringify(this.list);
    this.list = list;
    this.hasAnswered = true;
    this.#setKnown();
    return changed;
  }
}

/** The roots that a write was asked for under, for a command that has no client to give them. */
export function rootsOfScope(scope: unknown): ClientRoots | undefined {
  const { roots: uris } = splitRoots(scope);
  if (!Array.isArray(uris)) return undefined;
  const roots = new ClientRoots();
  roots.areFromScope = true;
  roots.declare(true);
  roots.set(uris.map((uri) => ({ uri })));
  return roots;
}

/** How long a server may take to ask again after a change. */
const ASKING_AGAIN_MS = 1000;
/** MCP has no way for a server to say that it has applied its roots. The filesystem server first looks at each folder. */
const APPLYING_MS = 100;

/** What one connection to a server has been told of the client's roots. */
export class ServerRoots {
  /** The roots that the server asked for outside any call, and so keeps for later calls. */
  kept?: string[];
  readonly #client: ClientRoots;
  readonly #ownFolders: string[];
  #answering: Promise<unknown> = Promise.resolve();
  #telling: Promise<unknown> = Promise.resolve();
  #asked = () => {};
  #everAsked: boolean;

  constructor(client: ClientRoots, ownFolders: string[]) {
    this.#client = client;
    this.#ownFolders = ownFolders;
    this.#everAsked = client.areFromScope;
  }

  /** The roots that the server has, or would get if it asked again. There are none until it first asks. */
  get fields(): RootFields | undefined {
    const uris = this.kept ?? (this.#everAsked ? this.#client.list.map(({ uri }) => uri) : []);
    if (uris.length === 0) return undefined;
    const widen = uris.some((uri) => !liesWithin(uri, this.#ownFolders));
    return { [ROOTS_FIELD]: uris, ...(widen && { [WIDER_ROOTS_FIELD]: true }) };
  }

  /** Answers the server's `roots/list`. */
  answer(duringCall: boolean, ownFoldersOnly: boolean): Promise<{ roots: Root[] }> {
    this.#everAsked = true;
    const keeps = !duringCall || this.kept !== undefined;
    const answer = this.#client.known.then(() => {
      const roots = this.#client.list.filter(({ uri }) => !ownFoldersOnly || liesWithin(uri, this.#ownFolders));
      if (keeps) this.kept = roots.map(({ uri }) => uri);
      return { roots };
    });
    if (keeps) this.#answering = answer.then(() => delay(APPLYING_MS));
    this.#asked();
    return answer;
  }

  /** Tells the server of a change, once its running calls have ended. */
  tell(calls: Iterable<Promise<unknown>>, notify: () => Promise<void>): void {
    if (!this.#everAsked) return;
    this.#telling = this.#telling
      .then(() => Promise.all(calls))
      .then(() => this.#tellAndWait(notify))
      .catch(() => {});
  }

  async #tellAndWait(notify: () => Promise<void>): Promise<void> {
    await this.#answering;
    const uris = this.#client.list.map(({ uri }) => uri);
    if (this.kept && sameJson(this.kept, uris)) return;
    const asked = new Promise<void>((resolve) => {
      this.#asked = resolve;
    });
    await notify();
    if (this.kept) await Promise.race([asked, delay(ASKING_AGAIN_MS)]);
    await this.#answering;
  }

  /** Waits until the server has applied the roots that it asked for. */
  async applied(): Promise<void> {
    // A newer client is first asked with its first call, and a list that it fetches before that must not wait.
    if (!this.#client.hasAnswered) return;
    await this.#telling;
    await this.#answering;
  }
}

/** A write's scope, as the server's own arguments and the roots that it was asked for under. */
export function splitRoots<Scope>(scope: Scope): { args: Scope; roots?: unknown } {
  if (!isObject(scope)) return { args: scope };
  const { [ROOTS_FIELD]: roots, [WIDER_ROOTS_FIELD]: _, ...args } = scope;
  // It is the same object, but for our own fields.
  return { args: args as Scope, roots };
}
