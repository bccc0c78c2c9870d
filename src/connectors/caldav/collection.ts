import { NotAppliedError } from '../../guard/tool.ts';
import { type CaldavServer, folder, ICALENDAR, type Properties, propertyRequest } from './server.ts';

/** One file of the collection: an event, or a whole series. It has a `problem` if the server would not give it. */
export type Resource = { name: string; data: string; etag?: string; problem?: string };

/** Without `data` it is a deletion, and without `etag` a creation. */
export type ResourceChange = { name: string; data?: string; etag?: string };

/** The ETag of each resource, by its name. */
export type Members = Map<string, string | undefined>;

export type Collection = ReturnType<typeof collectionOn>;

const nameOf = ({ pathname }: URL) => decodeURIComponent(pathname.slice(pathname.lastIndexOf('/') + 1));
const isPlainFileName = (name: string) => !/^\.*$|[/\\\p{Cc}\p{Cs}]/u.test(name);

export function collectionOn(server: CaldavServer, home: URL) {
  const ownProperties = (...names: string[]) => server.propertiesOf(home, ...names);
  /** Each file's address as the server spells it. Some servers find a file under no other spelling. */
  const addresses = new Map<string, URL>();
  const address = (name: string) => addresses.get(name) ?? new URL(encodeURIComponent(name), home);
  /** Servers list the collection among its own members, and iCloud does so in reports too. */
  const isFile = ({ url, resourcetype }: Properties) =>
    !resourcetype?.collection && !url.pathname.endsWith('/') && folder(url).pathname !== home.pathname;

  return {
    ownProperties,

    /** The change tag, which differs after any change to the collection. Some servers have none. */
    async tag(): Promise<string | undefined> {
      const found = await ownProperties('cs:getctag', 'd:sync-token');
      return found.getctag ?? found.syncToken;
    },

    /** Stands for the collection's present state in `changedSince`. Some servers have none. */
    syncToken: async (): Promise<string | undefined> => (await ownProperties('d:sync-token')).syncToken,

    /** The names of the resources that were written or deleted since then, even if that was undone (RFC 6578). */
    async changedSince(syncToken: string): Promise<string[]> {
      const request = { 'd:sync-token': syncToken, 'd:sync-level': 1, ...propertyRequest('d:getetag') };
      return (await server.query(home, 'd:sync-collection', '0', request)).map(({ url }) => nameOf(url));
    },

    async members(): Promise<Members> {
      const files = (await server.childrenOf(home, 'd:getetag', 'd:resourcetype')).filter(isFile);
      addresses.clear();
      for (const { url } of files) addresses.set(nameOf(url), new URL(`./${url.pathname.split('/').at(-1)}`, home));
      return new Map(files.map(({ url, getetag }) => [nameOf(url), getetag]));
    },

    /** Leaves out the files for which the server gives no data. */
    async getMany(names: string[]): Promise<Resource[]> {
      const found = await server.query(home, 'c:calendar-multiget', '1', {
        ...propertyRequest('d:getetag', 'c:calendar-data'),
        'd:href': names.map((name) => address(name).pathname),
      });
      return found
        .filter(isFile)
        .flatMap(({ url, getetag, calendarData }) =>
          calendarData ? { name: nameOf(url), data: calendarData, etag: getetag } : [],
        );
    },

    async get(name: string): Promise<Resource | undefined> {
      if (!isPlainFileName(name)) return undefined;
      const response = await server.send(address(name), { method: 'GET' });
      if (response.status === 404 || response.status === 410) return undefined;
      if (response.status !== 200) throw server.refused(response.status);
      return { name, data: await response.text(), etag: response.headers.get('etag') ?? undefined };
    },

    /** Every write is conditional. Gives undefined if the condition did not hold, so that nothing changed. */
    async write({ name, data, etag }: ResourceChange): Promise<{ etag?: string } | undefined> {
      const { status, headers } = await server.send(address(name), {
        method: data === undefined ? 'DELETE' : 'PUT',
        headers: {
          ...(etag ? { 'if-match': etag } : { 'if-none-match': '*' }),
          ...ICALENDAR,
        },
        body: data,
      });
      if (status >= 200 && status < 300) return { etag: headers.get('etag') ?? undefined };
      if (status === 412 || (status === 404 && etag)) return undefined;
      // A gateway can answer 408, 499 or 5xx for a request that the server went on to commit.
      const surelyNotApplied = status >= 400 && status < 499 && status !== 408;
      const advice = status === 403 ? ' The server may also forbid just this change to this event.' : '';
      throw new (surelyNotApplied ? NotAppliedError : Error)(server.refused(status).message + advice);
    },
  };
}
