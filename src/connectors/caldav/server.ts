import { davRequest } from 'tsdav';
import { z } from 'zod';
import type { CaldavOptions } from './options.ts';

const NAMESPACES = {
  'xmlns:d': 'DAV:',
  'xmlns:c': 'urn:ietf:params:xml:ns:caldav',
  'xmlns:cs': 'http://calendarserver.org/ns/',
};

/** The XML parser turns text that looks like a number or a boolean into one, and an empty element into `{}`. */
const text = z
  .union([z.string(), z.number(), z.boolean(), z.object({ _cdata: z.string() }).transform(({ _cdata }) => _cdata)])
  .transform(String)
  .optional()
  .catch(undefined);
const oneOrMany = <Item extends z.ZodType>(item: Item) => z.preprocess((given) => [given].flat(), z.array(item));
const links = z
  .object({ href: oneOrMany(text) })
  .transform(({ href }) => href.filter((each) => each !== undefined))
  .optional()
  .catch(undefined);
const children = z.record(z.string(), z.unknown()).optional().catch(undefined);

const properties = z.object({
  getctag: text,
  syncToken: text,
  getetag: text,
  displayname: text,
  calendarData: text,
  currentUserPrincipal: links,
  owner: links,
  calendarHomeSet: links,
  calendarUserAddressSet: links,
  scheduleInboxURL: links,
  scheduleOutboxURL: links,
  scheduleDefaultCalendarURL: links,
  supportedCalendarComponentSet: children,
  resourcetype: children,
  currentUserPrivilegeSet: children,
});

export type Properties = z.output<typeof properties> & { url: URL };

const scheduleResponse = z.object({
  scheduleResponse: z.object({
    response: oneOrMany(z.object({ recipient: links, requestStatus: text, calendarData: text })),
  }),
});

/** The server answered, and not with what was asked for. */
export class RefusedError extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export const folder = (url: URL): URL => new URL(url.href.replace(/\/?$/, '/'));

export const ICALENDAR = { 'content-type': 'text/calendar; charset=utf-8' };

type QueryRoot = 'd:propfind' | 'c:calendar-multiget' | 'd:sync-collection';

export const propertyRequest = (...names: string[]) => ({
  'd:prop': Object.fromEntries(names.map((name) => [name, {}])),
});

export type CaldavServer = ReturnType<typeof serverAt>;

/** The one place that knows the password. No message quotes the body of a reply, which might echo it. */
export function serverAt({ url, username, passwordEnv, timeoutMs }: CaldavOptions, password: string) {
  const { origin } = new URL(url);
  // In UTF-8, as RFC 7617 has it. tsdav would send Latin-1, which sabre/dav refuses.
  const login = { authorization: `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` };

  async function send(target: URL, init: RequestInit): Promise<Response> {
    if (target.origin !== origin) {
      throw new Error(`The calendar is said to be at ${target.origin}. If you trust that server, put it in url.`);
    }
    // A compressing proxy would alter ETags.
    const headers = new Headers({ ...login, 'accept-encoding': 'identity' });
    for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(target, { ...init, headers, signal, redirect: 'manual' });
      const body = await response.text();
      return new Response(body || null, { status: response.status, headers: response.headers });
    } catch (error) {
      const code = String(Object(Object(error).cause).code);
      if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
        throw new Error(
          `The certificate of ${origin} is not trusted (${code}). Check url, or name its authority in NODE_EXTRA_CA_CERTS.`,
        );
      }
      const how = signal.aborted ? `within ${timeoutMs} ms` : 'at all, or the connection broke';
      throw new Error(`The calendar server at ${origin} did not answer ${how}.`);
    }
  }

  function refused(status = 0): RefusedError {
    const advice =
      status === 401 || status === 403
        ? ` Check the username, the password in ${passwordEnv} and the account's rights.`
        : status === 404 || status < 400
          ? ' Check that url is the final address of a CalDAV calendar.'
          : '';
    return new RefusedError(`The calendar server at ${origin} answered with HTTP ${status}.${advice}`, status);
  }

  /**
   * A read-only request. It throws unless the answer is complete, so that an error never looks like an empty calendar.
   */
  async function query(target: URL, root: QueryRoot, depth: '0' | '1', body: object): Promise<Properties[]> {
    const replies = await davRequest({
      url: target.href,
      init: {
        method: root === 'd:propfind' ? 'PROPFIND' : 'REPORT',
        headers: { depth },
        body: { [root]: { _attributes: NAMESPACES, ...body } },
      },
      fetch: (_, init = {}) => send(target, init),
    });
    return replies.flatMap(({ ok, status, raw, href, props }) => {
      // In a report, 404 marks a resource that was deleted.
      const deleted = root !== 'd:propfind' && status === 404;
      if (!(ok || deleted) || !raw?.multistatus) throw refused(status);
      return href ? [{ url: new URL(href, target), ...properties.parse(props) }] : [];
    });
  }

  return {
    send,
    refused,
    query,

    async propertiesOf(target: URL, ...names: string[]): Promise<Properties> {
      const [found] = await query(target, 'd:propfind', '0', propertyRequest(...names));
      return { ...found, url: target };
    },

    childrenOf: (target: URL, ...names: string[]) => query(target, 'd:propfind', '1', propertyRequest(...names)),

    /** The list in the DAV header, or undefined if the server gives none. */
    async featuresOf(target: URL): Promise<string[] | undefined> {
      const { headers } = await send(target, { method: 'OPTIONS' });
      return headers.get('dav')?.split(/\s*,\s*/);
    },

    /** Sends a request for busy times, which changes nothing and tells nobody. Gives the answer for each person. */
    async askOutbox(outbox: URL, body: string) {
      const [reply] = await davRequest({
        url: outbox.href,
        init: { method: 'POST', headers: ICALENDAR, body },
        convertIncoming: false,
        fetch: (_, init = {}) => send(outbox, init),
      });
      const answer = scheduleResponse.safeParse(reply?.raw);
      if (!answer.success) throw refused(reply?.status);
      return answer.data.scheduleResponse.response;
    },
  };
}
