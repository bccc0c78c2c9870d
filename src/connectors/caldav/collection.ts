import { clip } from '../../../events/text.ts';
import { DAY_MS, type Interval } from '../../domains/time.ts';
import { NotAppliedError } from '../../guard/tool.ts';
import type { CaldavOptions } from './options.ts';
import { type CaldavServer, propertyRequest } from './server.ts';
import { utcStamp } from './times.ts';

/**
 * One file of the collection: an event, or a whole series. `far` marks a series that the server did not return for the
 * time window, and that we check ourselves.
 */
export type Resource = { name: string; data: string; etag?: string; far?: boolean };

/** Without `data` it is a deletion, and without `etag` a creation. */
export type ResourceChange = { name: string; data?: string; etag?: string };

/** The ETag of each resource, by its name. */
export type Members = Map<string, string | undefined>;

export type Collection = ReturnType<typeof collectionOn>;

const folder = (url: URL) => new URL(url.href.replace(/\/?$/, '/'));
const nameOf = ({ pathname }: URL) => decodeURIComponent(pathname.slice(pathname.lastIndexOf('/') + 1));
const isPlainFileName = (name: string) => !/^\.*$|[/\\\p{Cc}\p{Cs}]/u.test(name);
const LAST_MS = Date.UTC(9999, 0);

export function collectionOn(server: CaldavServer, { url, calendar }: CaldavOptions) {
  let located: URL | undefined;
  const home = async () => {
    located ??= await locate(server, folder(new URL(url)), calendar);
    return located;
  };
  const ownProperties = async (...names: string[]) =>
    (await server.query(await home(), 'd:propfind', '0', propertyRequest(...names)))[0];
  const address = async (name: string) => new URL(encodeURIComponent(name), await home());

  async function events(filter: object): Promise<Resource[]> {
    const within = (name: string, inner: object) => ({ 'c:comp-filter': { _attributes: { name }, ...inner } });
    const found = await server.query(await home(), 'c:calendar-query', '1', {
      ...propertyRequest('d:getetag', 'c:calendar-data'),
      'c:filter': within('VCALENDAR', within('VEVENT', filter)),
    });
    return found.map(({ url, calendarData = '' }) => ({ name: nameOf(url), data: calendarData }));
  }

  return {
    ownProperties,

    /** The change tag, which differs after any change to the collection. Some servers have none. */
    async tag(): Promise<string | undefined> {
      const found = await ownProperties('cs:getctag', 'd:sync-token');
      return found?.getctag ?? found?.syncToken;
    },

    /** Stands for the collection's present state in `changedSince`. Some servers have none. */
    syncToken: async (): Promise<string | undefined> => (await ownProperties('d:sync-token'))?.syncToken,

    /** The names of the resources that were written or deleted since then, even if that was undone (RFC 6578). */
    async changedSince(syncToken: string): Promise<string[]> {
      const request = { 'd:sync-token': syncToken, 'd:sync-level': 1, ...propertyRequest('d:getetag') };
      return (await server.query(await home(), 'd:sync-collection', '0', request)).map(({ url }) => nameOf(url));
    },

    async members(): Promise<Members> {
      const found = await server.query(await home(), 'd:propfind', '1', propertyRequest('d:getetag', 'd:resourcetype'));
      const files = found.filter(({ resourcetype }) => !resourcetype?.collection);
      return new Map(files.map(({ url, getetag }) => [nameOf(url), getetag]));
    },

    /**
     * Events in a window that is two days wider on each side, since the server may read all-day and floating events in
     * another zone.
     */
    around(window: Interval): Promise<Resource[]> {
      const bound = (time: string, days: number) => utcStamp(Math.min(Date.parse(time) + days * DAY_MS, LAST_MS));
      return events({ 'c:time-range': { _attributes: { start: bound(window.start, -2), end: bound(window.end, 2) } } });
    },

    series: (): Promise<Resource[]> => events({ 'c:prop-filter': { _attributes: { name: 'RRULE' } } }),

    async get(name: string): Promise<Resource | undefined> {
      if (!isPlainFileName(name)) return undefined;
      const response = await server.send(await address(name), { method: 'GET' });
      if (response.status === 404 || response.status === 410) return undefined;
      if (response.status !== 200) throw new Error(server.refused(response.status));
      return { name, data: await response.text(), etag: response.headers.get('etag') ?? undefined };
    },

    /** Every write is conditional. Gives undefined if the condition did not hold, so that nothing changed. */
    async write({ name, data, etag }: ResourceChange): Promise<{ etag?: string } | undefined> {
      const { status, headers } = await server.send(await address(name), {
        method: data === undefined ? 'DELETE' : 'PUT',
        headers: {
          ...(etag ? { 'if-match': etag } : { 'if-none-match': '*' }),
          'content-type': 'text/calendar; charset=utf-8',
        },
        body: data,
      });
      if (status >= 200 && status < 300) return { etag: headers.get('etag') ?? undefined };
      if (status === 412 || (status === 404 && etag)) return undefined;
      // A gateway can answer 408, 499 or 5xx for a request that the server went on to commit.
      const surelyNotApplied = status >= 400 && status < 499 && status !== 408;
      throw new (surelyNotApplied ? NotAppliedError : Error)(server.refused(status));
    },
  };
}

async function locate(server: CaldavServer, given: URL, wanted?: string): Promise<URL> {
  const find = (url: URL, depth: '0' | '1', ...names: string[]) =>
    server.query(url, 'd:propfind', depth, propertyRequest(...names));
  const [here] = await find(given, '0', 'd:resourcetype', 'd:current-user-principal');
  if (wanted === undefined && here?.resourcetype?.calendar) return given;

  const principal = new URL(here?.currentUserPrincipal?.href ?? '', given);
  const [account] = await find(principal, '0', 'c:calendar-home-set');
  const home = new URL(account?.calendarHomeSet?.href ?? '', principal);
  const calendars = (await find(home, '1', 'd:resourcetype', 'd:displayname')).filter(
    ({ resourcetype }) => resourcetype?.calendar,
  );
  const [only, other] = calendars.filter(({ displayname }) => wanted !== undefined && displayname === wanted);
  if (only && !other) return folder(only.url);
  const names = clip(calendars.map(({ displayname, url }) => `"${displayname}" at ${url.pathname}`).join(', '), 1000);
  const problem = wanted === undefined ? 'url is not a calendar' : `There is no single calendar called "${wanted}"`;
  throw new Error(
    `${problem}. Put a name in calendar, or a calendar's own address in url. There are: ${names || 'none'}.`,
  );
}
