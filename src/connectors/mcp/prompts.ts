import {
  type GetPromptRequestParams,
  type GetPromptResult,
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { clip } from '../../../events/text.ts';
import { readContent } from './content-reads.ts';
import { byOfferedName } from './offered-names.ts';
import { type Connectors, listFromEach, type StartedServer, serversWith } from './servers.ts';

/** The prompts of all servers as one list. */
export class Prompts {
  readonly #connectors: Connectors;
  #routes = new Map<string, StartedServer & { listed: Prompt }>();

  constructor(connectors: Connectors) {
    this.#connectors = connectors;
  }

  async list(): Promise<Prompt[]> {
    const servers = await serversWith(this.#connectors, 'prompts');
    const found = await listFromEach(
      servers,
      async (client, options) => (await client.listPrompts({}, options)).prompts,
    );
    this.#routes = byOfferedName(found);
    return [...this.#routes].map(([name, { listed }]) => ({ ...listed, name }));
  }

  async route(name: string): Promise<StartedServer & { listed: Prompt }> {
    if (!this.#routes.has(name)) await this.list();
    const route = this.#routes.get(name);
    if (route) return route;
    throw new ProtocolError(
      ProtocolErrorCode.InvalidParams,
      `There is no prompt "${clip(name, 100)}". List them again.`,
    );
  }

  async get({ name, arguments: given }: GetPromptRequestParams): Promise<GetPromptResult> {
    const { guarded, listed } = await this.route(name);
    const params = { name: listed.name, ...(given && { arguments: given }) };
    // The SDK checked the result as it came from the server.
    return (await readContent(await guarded.open(false), 'prompts/get', params)) as GetPromptResult;
  }
}
