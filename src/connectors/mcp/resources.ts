import {
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  type Resource,
  ResourceNotFoundError,
  type ResourceTemplateType,
  UriTemplate,
} from '@modelcontextprotocol/server';
import { groupBy } from '../../../events/group.ts';
import { subscribeAt } from './ask-server.ts';
import { readContent } from './content-reads.ts';
import { type Connectors, listFromEach, type StartedServer, serversWith } from './servers.ts';

/** A URI or a template that a server has listed. */
type ListedUri = StartedServer & { uri: string };
/** `uri` is the server's own, and `prefix` is what the client puts before it. */
type ResourceRoute = ListedUri & { prefix: string };

/** Where two servers list one URI or template, each is offered under its own prefix. */
const prefixOf = ({ guarded }: StartedServer) => `interlock://server/${encodeURIComponent(guarded.name)}/`;

const offeredUri = (claim: ListedUri, all: ListedUri[]) =>
  all.some(({ uri, guarded }) => uri === claim.uri && guarded !== claim.guarded)
    ? prefixOf(claim) + claim.uri
    : claim.uri;

/** The resources of all servers as one list. A URI is sent only to the server that it belongs to. */
export class Resources {
  readonly #connectors: Connectors;
  #listed: ListedUri[] = [];
  #templates: ListedUri[] = [];

  constructor(connectors: Connectors) {
    this.#connectors = connectors;
  }

  async list(): Promise<Resource[]> {
    const servers = await serversWith(this.#connectors, 'resources');
    const found = await listFromEach(
      servers,
      async (client, options) => (await client.listResources({}, options)).resources,
    );
    const claims = found.map((each) => ({ ...each, uri: each.listed.uri }));
    this.#listed = claims;
    const sharing = groupBy(claims, ({ uri }) => uri);
    return claims.map((claim) => ({ ...claim.listed, uri: offeredUri(claim, sharing.get(claim.uri) ?? []) }));
  }

  async templates(): Promise<ResourceTemplateType[]> {
    const servers = await serversWith(this.#connectors, 'resources');
    const found = await listFromEach(
      servers,
      async (client, options) => (await client.listResourceTemplates({}, options)).resourceTemplates,
    );
    const claims = found.map((each) => ({ ...each, uri: each.listed.uriTemplate }));
    this.#templates = claims;
    return claims.map((claim) => ({ ...claim.listed, uriTemplate: offeredUri(claim, claims) }));
  }

  async read(uri: string): Promise<ReadResourceResult> {
    const route = await this.route(uri);
    const read = await readContent(await route.guarded.open(false), 'resources/read', { uri: route.uri });
    // The SDK checked the result as it came from the server.
    const result = read as ReadResourceResult;
    return { ...result, contents: result.contents.map((part) => ({ ...part, uri: route.prefix + part.uri })) };
  }

  /** Calls `onUpdated` with each URI that the server says has changed. It gives the function that ends this. */
  async subscribe(uri: string, onUpdated: (uri: string) => void): Promise<() => Promise<void>> {
    const route = await this.route(uri);
    return subscribeAt(route.upstream, route.uri, (changed) => onUpdated(route.prefix + changed));
  }

  /** The server of a URI, or of a template. */
  async route(uri: string): Promise<ResourceRoute> {
    const servers = await serversWith(this.#connectors, 'resources');
    const named = servers.find((server) => uri.startsWith(prefixOf(server)));
    if (named) return { ...named, uri: uri.slice(prefixOf(named).length), prefix: prefixOf(named) };
    let owners = servers.length === 1 ? servers : this.#ownersOf(uri, servers);
    if (owners.length !== 1) {
      await Promise.all([this.list(), this.templates()]);
      owners = this.#ownersOf(uri, servers);
    }
    if (owners.length === 0) owners = this.#usersOfScheme(uri, servers);
    const [owner, another] = owners;
    if (!owner) throw new ResourceNotFoundError(uri);
    if (!another) return { ...owner, uri, prefix: '' };
    const choices = owners.map((server) => prefixOf(server) + uri).join(' or ');
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Several servers may have ${uri}. Ask for ${choices}.`);
  }

  /** The servers that list the URI, or else that linked to it in a result, or else that have a template for it. */
  #ownersOf(uri: string, servers: StartedServer[]): StartedServer[] {
    const candidates = [
      claiming(servers, this.#listed, (listed) => listed === uri),
      servers.filter(({ upstream }) => upstream.linked.has(uri)),
      claiming(servers, this.#templates, (template) => template === uri || fits(uri, template)),
    ];
    return candidates.find((some) => some.length > 0) ?? [];
  }

  #usersOfScheme(uri: string, servers: StartedServer[]): StartedServer[] {
    const scheme = `${uri.split(':')[0]}:`;
    return claiming(servers, [...this.#listed, ...this.#templates], (other) => other.startsWith(scheme));
  }
}

const claiming = (servers: StartedServer[], claims: ListedUri[], matches: (uri: string) => boolean) =>
  servers.filter(({ guarded }) => claims.some((claim) => claim.guarded === guarded && matches(claim.uri)));

function fits(uri: string, template: string): boolean {
  try {
    return new UriTemplate(template).match(uri) !== null;
  } catch {
    return false;
  }
}
